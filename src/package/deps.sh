#!/bin/sh
# Installs the packages that are missing for the given goals of make. Off Debian it names them.
# It leaves out what only one test needs, and that test is then skipped: gnuplot, GNU parallel, which
# brings timers with it, and an ssh server, which is a daemon.
set -eu

missing=

# need PACKAGE PROGRAM
need() {
    command -v "$2" >/dev/null || missing="$missing $1"
}

# need_header PACKAGE HEADER
need_header() {
    # shellcheck disable=SC2086 # CC and CPPFLAGS may be several words
    echo "#include <$2>" | ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null 2>&1 || missing="$missing $1"
}

need gcc "$(echo "${CC:-cc}" | cut -d ' ' -f 1)"
need_header libc6-dev stdio.h
need_header libncurses-dev curses.h

case " $* " in
*" check "*)
    need tmux tmux
    need pkg-config pkg-config
    need g++ c++
    ;;
esac

case " $* " in
*" fuzz "*)
    need clang clang
    ls "$(clang -print-runtime-dir 2>/dev/null)"/libclang_rt.fuzzer* >/dev/null 2>&1 ||
        missing="$missing libclang-rt-dev"
    ;;
esac

[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Please install these, by whatever names your system has for them:$missing" >&2
    exit 1
fi

as_root=
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "Please run this as root, then try again: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing$missing"
# A source that cannot be reached need not be one that these packages come from.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
