/* What make compiles, and with which flags. */
#include "support/check.h"
#include "support/shell.h"

#include <string.h>

#define OBJECT " $HERE/build/src/base/status.o"

/* Returns the commands that make ran, in a build of the test's own. */
static const char *make(const char *arguments)
{
    return shell_ok("unset MAKEFLAGS MAKELEVEL CC CPPFLAGS CFLAGS LDFLAGS LDLIBS; "
                    "${MAKE:-make} BUILD=$HERE/build %s",
                    arguments);
}

static bool compiles(const char *arguments)
{
    return strstr(make(arguments), " -c ") != NULL;
}

TEST(new_flags_rebuild_and_the_same_flags_do_not)
{
    CHECK(compiles("CFLAGS=-O0" OBJECT));
    CHECK(!compiles("CFLAGS=-O0" OBJECT));
    CHECK(compiles("CFLAGS=-O1" OBJECT));
    CHECK(compiles("CFLAGS=-O1 CPPFLAGS=\"-DWORDS='a, b'\"" OBJECT));
    CHECK(!compiles("CFLAGS=-O1 CPPFLAGS=\"-DWORDS='a, b'\"" OBJECT));
}

TEST(an_install_that_names_no_flags_keeps_what_was_built)
{
    make("CFLAGS=-O0" OBJECT);
    CHECK(!strstr(make("-n install"), "base/status.c"));
    CHECK_CONTAINS(make("-n install CFLAGS=-O1"), "base/status.c");
}

TEST(the_front_end_is_compiled_with_the_flags_of_ncurses)
{
    write_file("pkg-config", "echo -I/opt/curses -D_XOPEN_SOURCE=600\n");
    const char *commands =
        make("-n PKG_CONFIG=\"sh $HERE/pkg-config\" $HERE/build/src/tui/terminal/terminfo.o");
    CHECK_CONTAINS(commands, " -I/opt/curses ");
    CHECK(!strstr(commands, "=600"));
}
