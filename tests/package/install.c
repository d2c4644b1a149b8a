/* What make install and make dist give. */
#include "support/check.h"
#include "support/shell.h"

#include <phys2d/base.h>

#include <sys/stat.h>

/* Makes a goal in a copy of the built tree, which saves compiling it again and leaves it alone. */
static struct outcome try_in_a_copy(const char *arguments)
{
    return shell("set -e; unset MAKEFLAGS MAKELEVEL; built=${PHYS2D_BUILD:-build}\n"
                 "if [ ! -d $HERE/source ]; then\n"
                 "    mkdir -p $HERE/source/build\n"
                 "    cp -Rp Makefile README.md include levels man src $HERE/source\n"
                 "    cp -Rp $built/src $built/lib* $built/command $HERE/source/build\n"
                 "fi\n"
                 "cd $HERE/source; ${MAKE:-make} -s %s",
                 arguments);
}

static void make_in_a_copy(const char *arguments)
{
    struct outcome outcome = try_in_a_copy(arguments);
    if (outcome.status != 0)
        FAIL("make %s: %s", arguments, outcome.err);
}

static void install(void)
{
    make_in_a_copy("install PREFIX=$HERE/prefix");
    shell_ok("rm -rf $HERE/source");
}

TEST(installed_programs_find_their_levels_from_any_folder_with_the_source_gone)
{
    install();
    CHECK_TEXT(shell_ok("cd / && $HERE/prefix/bin/phys2d draw levels/box.txt"),
               shell_ok("\"$PHYS2D\" draw levels/box.txt"));
    CHECK_CONTAINS(shell_ok("$HERE/prefix/bin/phys2d-tui --version"), PHYS2D_VERSION);
    CHECK_TEXT(shell_ok("ls $HERE/prefix/share/phys2d/levels"), shell_ok("cd levels; ls *.txt"));
    CHECK_TEXT(shell_ok("cd $HERE/prefix/share/man; ls */*"),
               shell_ok("cd man; ls phys2d* | sed 's|.*\\.\\(.\\)|man\\1/&|' | sort"));
}

TEST(a_staged_install_stays_in_destdir_and_uninstall_takes_it_all_away)
{
    make_in_a_copy("install PREFIX=$HERE/prefix DESTDIR=\"$HERE/a stage\"");
    CHECK(shell("test -e $HERE/prefix").status != 0);
    CHECK_CONTAINS(shell_ok("cat \"$HERE/a stage$HERE/prefix/lib/pkgconfig/phys2d.pc\""),
                   text_of("prefix=%s/prefix\n", test_folder()));
    make_in_a_copy("uninstall PREFIX=$HERE/prefix DESTDIR=\"$HERE/a stage\"");
    CHECK_TEXT(shell_ok("cd \"$HERE/a stage$HERE\"; find . ! -type d -o -name 'phys2d*'"), "");
}

TEST(a_folder_that_is_not_absolute_is_refused_before_anything_is_installed)
{
    CHECK_CONTAINS(try_in_a_copy("install 'PREFIX=~/.local' DESTDIR=$HERE/stage/").err,
                   "PREFIX is \"~/.local\", which is not an absolute path");
    CHECK_CONTAINS(try_in_a_copy("install libdir=lib64 DESTDIR=$HERE/stage/").err,
                   "LIBDIR is \"lib64\"");
    CHECK_CONTAINS(try_in_a_copy("install 'DESTDIR=~/stage'").err, "DESTDIR is \"~/stage\"");
    CHECK_TEXT(shell_ok("cd $HERE; find . -name stage"), "");
}

TEST(gnus_names_for_folders_work_and_the_pc_file_follows_its_prefix)
{
    make_in_a_copy("install prefix=/opt/p libdir=/opt/p/lib64 includedir=/opt/plain "
                   "DESTDIR=$HERE/stage");
    shell_ok("test -x $HERE/stage/opt/p/bin/phys2d");
    CHECK_CONTAINS(shell_ok("cat $HERE/stage/opt/p/lib64/pkgconfig/phys2d.pc"),
                   "prefix=/opt/p\nlibdir=${prefix}/lib64\nincludedir=/opt/plain\n"
                   "leveldir=${prefix}/share/phys2d/levels\n");
}

/* Root would own a new folder in build/, and then nobody else could empty it. */
TEST(installing_changes_no_folders_mode_and_adds_no_folder_to_the_build)
{
    shell_ok("mkdir -p $HERE/prefix/bin && chmod 770 $HERE/prefix/bin");
    make_in_a_copy("all");
    const char *folders = shell_ok("find $HERE/source -type d | sort");
    umask(077);
    make_in_a_copy("install PREFIX=$HERE/prefix");
    CHECK_TEXT(shell_ok("find $HERE/source -type d | sort"), folders);
    CHECK_TEXT(shell_ok("cd $HERE/prefix; ls -ld bin share/man | cut -c 1-10"),
               "drwxrwx---\ndrwxr-xr-x\n");
}

#ifdef __ELF__
TEST(the_shared_library_has_a_soname_and_exports_just_the_public_functions)
{
    const char *library = "${PHYS2D_BUILD:-build}/libphys2d.so." PHYS2D_VERSION;
    const char *dynamic = shell_ok("readelf -d %s | grep -E 'SONAME|curses|tinfo'", library);
    CHECK_CONTAINS(dynamic, "[libphys2d.so.1]\n");
    CHECK_EQUAL(shell("readelf -d %s | grep -E 'curses|tinfo'", library).status, 1);
    CHECK_TEXT(shell_ok("nm -D --defined-only %s | awk '$3 !~ /^_/ { print $3 }' | sort", library),
               shell_ok("grep -h ^PHYS2D_API include/phys2d/*.h | grep -oE 'phys2d_[a-z_]+\\(' | "
                        "tr -d '(' | sort"));
}

TEST(the_static_library_keeps_to_its_own_names_and_never_prints_or_exits)
{
    const char *library = "${PHYS2D_BUILD:-build}/libphys2d.a";
    CHECK_TEXT(shell_ok("nm -g --defined-only %s | awk 'NF == 3 && $3 !~ /^(phys2d_|p2_|P2_|_)/'",
                        library),
               "");
    CHECK_TEXT(shell_ok("nm -u %s | awk '$2 ~ /^(_?exit|abort|printf|puts|perror|"
                        "stdout|stderr)$/'",
                        library),
               "");
#ifndef P2_ASSERTIONS
    CHECK_TEXT(shell_ok("nm -u %s | awk '$2 == \"__assert_fail\"'", library), "");
#endif
}
#endif

static const char *run_as_cpp(const char *release, const char *level)
{
    shell_ok("c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -c tests/compat/%s/client.c "
             "$(PKG_CONFIG_PATH=$HERE/prefix/lib/pkgconfig pkg-config --cflags phys2d) "
             "-fno-exceptions -o $HERE/client.o",
             release);
    shell_ok(
        "${CC:-cc} $CFLAGS $LDFLAGS $HERE/client.o -Wl,-rpath,$HERE/prefix/lib -o $HERE/client "
        "$(PKG_CONFIG_PATH=$HERE/prefix/lib/pkgconfig pkg-config --libs phys2d)");
    return shell_ok("$HERE/client <tests/compat/%s/%s", release, level);
}

TEST(a_cpp_program_builds_with_pkg_config_and_runs_on_the_shared_library)
{
    need_program("pkg-config");
    need_program("c++");
    install();
    CHECK_CONTAINS(run_as_cpp("1.0", "every-statement.txt"), "Every statement\n");
    CHECK_CONTAINS(run_as_cpp("1.1", "new-words.txt"), "a disc of 3 m\n");
}

static const char *completions(const char *program, const char *previous, const char *word)
{
    return shell_ok("cd $HERE; PATH=$HERE/prefix/bin:$PATH bash -c '"
                    ". prefix/share/bash-completion/completions/$0; COMP_CWORD=2; "
                    "[ $1 = $0 ] && COMP_CWORD=1; _phys2d_complete $0 $2 $1; echo ${COMPREPLY[*]}' "
                    "%s %s %s",
                    program, previous, word);
}

TEST(bash_completes_commands_flags_values_and_levels)
{
    need_program("bash");
    install();
    CHECK_TEXT(completions("phys2d", "phys2d", "tr"), "trace\n");
    CHECK_TEXT(completions("phys2d", "trace", "--ev"), "--every\n");
    CHECK_TEXT(completions("phys2d", "--glyphs", "b"), "braille blocks\n");
    CHECK_TEXT(completions("phys2d-tui", "phys2d-tui", "--pa"), "--paused\n");
    CHECK_TEXT(completions("phys2d-tui", "phys2d-tui", "bo"), "box\n");
}

TEST(the_tarball_holds_the_whole_source_in_one_folder_and_nothing_built)
{
    shell_ok(
        "set -e; mkdir $HERE/source; cp -R Makefile README.md include levels man src tests .ci "
        ".clang-* .gitignore $HERE/source; cd $HERE/source; unset MAKEFLAGS MAKELEVEL; "
        "touch phys2d; ${MAKE:-make} -s dist; mv phys2d-*.tar.gz ..; rm -r phys2d build");
    shell_ok("cd $HERE; tar -xzf phys2d-" PHYS2D_VERSION
             ".tar.gz; diff -r source phys2d-" PHYS2D_VERSION);
}
