/* Commands, files and text for tests. All text returned lasts until the test ends. */
#ifndef SHELL_H
#define SHELL_H

#define LIKE_PRINTF __attribute__((format(printf, 1, 2)))

struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    const char *out, *err;
};

/* Runs a command of sh in the top folder. $PHYS2D and $PHYS2D_TUI name the programs under test,
 * and $HERE the test's own folder. */
struct outcome shell(const char *format, ...) LIKE_PRINTF;

/* The same, but fails the test unless the status is 0. Returns the standard output. */
const char *shell_ok(const char *format, ...) LIKE_PRINTF;

/* Skips the test unless the shell finds the program. */
void need_program(const char *name);

char *text_of(const char *format, ...) LIKE_PRINTF;

/* The whole of a file, which must exist. */
char *read_file(const char *path);

/* Writes a file in the test's folder, and returns its path. */
const char *write_file(const char *name, const char *text);

#endif
