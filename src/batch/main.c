/* The command line of phys2d. */
#include "batch/batch.h"
#include "cli/levels.h"
#include "cli/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const double LONGEST_TIME = 1e9; /* s */

static bool read_seconds(const char *word, double *seconds)
{
    return phys2d_number_read(word, seconds) == PHYS2D_OK && *seconds >= 0 &&
           *seconds <= LONGEST_TIME;
}

static const char *set_time(void *settings, const char *value)
{
    struct request *request = settings;
    return read_seconds(value, &request->time) ? NULL : "seconds from 0 to 1e9, such as 2.5";
}

static const char *set_every(void *settings, const char *value)
{
    struct request *request = settings;
    return read_seconds(value, &request->every) ? NULL : "seconds from 0 to 1e9, such as 0.1";
}

static const char *set_only(void *settings, const char *value)
{
    struct request *request = settings;
    if (request->only_count == MAX_NAMES)
        return "no more names than 64 in all";
    request->only[request->only_count++] = value;
    return NULL;
}

static const char *set_threads(void *settings, const char *value)
{
    struct request *request = settings;
    return cli_whole_number(value, 0, PHYS2D_MAX_THREADS, &request->threads)
               ? NULL
               : "a whole number from 1 to 64, or 0 for as many as help";
}

static const char *set_size(void *settings, const char *value)
{
    struct request *request = settings;
    char columns[16] = "";
    size_t size = strcspn(value, "xX");
    if (value[size] && size < sizeof columns)
        memcpy(columns, value, size);
    return cli_whole_number(columns, 1, PHYS2D_MAX_CANVAS, &request->columns) &&
                   cli_whole_number(value + size + 1, 1, PHYS2D_MAX_CANVAS, &request->rows)
               ? NULL
               : "columns and rows from 1 to 4096, such as 80x24";
}

static const char *set_glyphs(void *settings, const char *value)
{
    struct request *request = settings;
    request->has_glyphs = true;
    return cli_read_glyphs(value, &request->glyphs);
}

static const char *const FORMAT_NAMES[] = {
    [FORMAT_TEXT] = "text", [FORMAT_ANSI] = "ansi", [FORMAT_SVG] = "svg", [FORMAT_CAST] = "cast"};

static const char FORMAT_CHOICES[] = "text, ansi or svg for draw, and svg or cast for film";

static const char *set_format(void *settings, const char *value)
{
    struct request *request = settings;
    for (request->format = FORMAT_TEXT; request->format <= FORMAT_CAST; request->format++)
        if (strcmp(value, FORMAT_NAMES[request->format]) == 0)
            return NULL;
    return FORMAT_CHOICES;
}

static const char *set_trails(void *settings, const char *value)
{
    (void)value;
    ((struct request *)settings)->trails = true;
    return NULL;
}

static const struct cli_option OPTIONS[] = {
    {"--time", "S", "seconds to simulate (10; 0 for crossings, draw and save)", set_time},
    {"--every", "S", "seconds between rows (one tick), or a film's frames (1/30)", set_every},
    {"--only", "NAME", "just this body or group; may be repeated", set_only},
    {"--threads", "N", "the most threads to use; the result is the same", set_threads},
    {"--format", "KIND", "of draw: text, ansi or svg (text); of film: svg or cast (svg)",
     set_format},
    {"--trails", NULL, "with draw --format svg, add the paths so far", set_trails},
    {"--size", "COLUMNSxROWS", "of a picture in characters (80x24)", set_size},
    {"--glyphs", "KIND", "braille, blocks, ascii; or solid: halves, quadrants, sextants",
     set_glyphs},
};

static void introduce(void)
{
    printf("Runs a level with no screen, and prints what happens.\n"
           "LEVEL is a file, the name of a shipped level, or - for standard input.\n"
           "\nCommands:\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].help);
}

static const struct cli_usage USAGE = {
    "phys2d",
    "COMMAND LEVEL [OPTION]...",
    introduce,
    OPTIONS,
    sizeof OPTIONS / sizeof *OPTIONS,
    "Example: phys2d trace box --time 2 --every 0.5\n"
    "Tables are CSV, in SI units. See phys2d(1), and phys2d-level(5) for levels.\n"};

static const struct command *find_command(const char *word)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(word, COMMANDS[i].name) == 0)
            return &COMMANDS[i];
    cli_misuse(
        &USAGE,
        "\"%s\" is not a command: write trace, stats, measure, events, crossings, draw, film, save "
        "or check, then the level",
        word);
}

/* Fills in the format and glyphs that were not given, and refuses those that do not apply. */
static void resolve_format(const struct command *command, struct request *request)
{
    bool is_offered = false;
    if (request->format == FORMAT_NONE)
        request->format = command->formats[0];
    for (size_t i = 0; i < sizeof command->formats / sizeof *command->formats; i++)
        is_offered |= command->formats[i] == request->format;
    if (!is_offered)
        cli_misuse(&USAGE, "%s cannot write %s: --format takes %s", command->name,
                   FORMAT_NAMES[request->format], FORMAT_CHOICES);
    if (request->trails && (command->finish != draw_finish || request->format != FORMAT_SVG))
        cli_misuse(&USAGE, "--trails is for a figure, as in \"phys2d draw box --time 2 --format "
                           "svg --trails\"");
    if (!request->has_glyphs)
        request->glyphs = request->format == FORMAT_TEXT ? PHYS2D_BRAILLE : PHYS2D_QUADRANTS;
}

int main(int argc, char **argv)
{
    struct request request = {.time = -1, .every = -1, .columns = 80, .rows = 24};
    int words = cli_parse(&USAGE, argc, argv, &request);
    if (words == 0)
        cli_misuse(&USAGE, "give a command and a level, as in \"phys2d draw box\"");
    const struct command *command = find_command(argv[1]);
    if (words == 1)
        cli_misuse(&USAGE, "%s needs a level, as in \"phys2d %s box\"", argv[1], argv[1]);
    if (words > 2 && command->moments != NEVER)
        cli_misuse(&USAGE, "%s takes one level, and \"%s\" is a second", argv[1], argv[3]);
    if (request.only_count > 0 && !command->takes_only)
        cli_misuse(&USAGE, "%s is of the whole world, and takes no --only", argv[1]);
    resolve_format(command, &request);

    /* A closed pipe or a file past its quota then shows as a failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    int status = EXIT_SUCCESS;
    for (int i = 2; i <= words; i++) {
        char path[CLI_PATH_SIZE];
        cli_find_level(argv[0], argv[i], path);
        int result = run_command(command, &request, path);
        status = result > status ? result : status;
    }
    return status;
}
