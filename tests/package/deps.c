/* make deps, on a mock system: a PATH with few programs, and an apt-get that only echoes. */
#include "support/check.h"
#include "support/shell.h"

/* The mock compiler finds every header. */
static struct outcome deps_with(const char *programs, const char *goals)
{
    shell_ok("set -e; rm -rf $HERE/bin; mkdir $HERE/bin; cd $HERE/bin\n"
             "for real in cut env; do ln -s $(command -v $real) .; done\n"
             "printf '#!/bin/sh\\necho 0' >id\n"
             "for mock in %s; do printf '#!/bin/sh\\necho \"$*\"' >$mock; chmod +x $mock; done\n"
             "chmod +x id",
             programs);
    return shell("PATH=$HERE/bin CC=cc /bin/sh src/package/deps.sh %s", goals);
}

TEST(deps_installs_only_what_the_goal_lacks)
{
    CHECK_TEXT(deps_with("apt-get cc", "deps run").out, "");
    CHECK_CONTAINS(deps_with("apt-get", "deps run").out,
                   "--no-install-recommends gcc libc6-dev libncurses-dev\n");
    CHECK_CONTAINS(deps_with("apt-get cc c++ pkg-config", "deps check").out,
                   "--no-install-recommends tmux\n");
}

TEST(off_debian_deps_names_the_packages)
{
    struct outcome outcome = deps_with("cc", "deps check");
    CHECK_EQUAL(outcome.status, 1);
    CHECK_CONTAINS(outcome.err, "tmux");
}
