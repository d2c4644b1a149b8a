/* Building programs of a user's against the library under test. */
#ifndef CLIENT_H
#define CLIENT_H

#include "support/shell.h"

/* Builds a C file strictly, with the flags that built the library, and returns the program. */
static inline const char *build_client(const char *source)
{
    shell_ok("${CC:-cc} $CFLAGS -std=c11 -Wall -Wextra -pedantic -Werror -Iinclude %s "
             "\"${PHYS2D_BUILD:-build}/libphys2d.a\" $LDFLAGS -lm -pthread -o $HERE/client -O0",
             source);
    return "$HERE/client";
}

#endif
