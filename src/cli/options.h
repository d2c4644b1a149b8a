/* The command line. One table of options feeds both parsing and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <phys2d/raster.h>

enum { EXIT_USAGE = 2 };

struct cli_option {
    const char *name;  /* "--fps" */
    const char *value; /* "N", or NULL for a flag */
    const char *help;
    /* Stores the value, which is NULL for a flag, and returns NULL. For a bad value it returns what
     * it takes instead: "a whole number from 1 to 240". */
    const char *(*set)(void *settings, const char *value);
};

struct cli_usage {
    const char *program;
    const char *synopsis;    /* what follows the program's name */
    void (*introduce)(void); /* prints the part of --help between the synopsis and the options */
    const struct cli_option *options;
    size_t option_count;
    const char *closing; /* the last lines of --help */
};

/* Takes "--name value" and "--name=value" anywhere before a "--". Moves the other words to argv[1]
 * on, and returns how many they are. Exits after --help, --version or bad usage. */
int cli_parse(const struct cli_usage *usage, int argc, char **argv, void *settings);

/* Prints a complaint about the command line, points to --help, and exits with EXIT_USAGE. */
_Noreturn void cli_misuse(const struct cli_usage *usage, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* True if the word is a whole number from low to high. */
bool cli_whole_number(const char *word, int low, int high, int *number);

/* The value of --glyphs. Reading it returns what a cli_option's `set` does. */
const char *cli_read_glyphs(const char *word, phys2d_glyphs *glyphs);
const char *cli_glyphs_name(phys2d_glyphs glyphs);

#endif
