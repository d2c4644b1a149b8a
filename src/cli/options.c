#include "cli/options.h"

#include "cli/levels.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { COMPLAINT_SIZE = 400, LABEL_SIZE = 40, LABEL_WIDTH = 18 };

void cli_misuse(const struct cli_usage *usage, const char *format, ...)
{
    char complaint[COMPLAINT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    cli_print_error((void *)usage->program, &(phys2d_error){sizeof(phys2d_error), 0, 0, complaint});
    (void)fprintf(stderr, "Try \"%s --help\".\n", usage->program);
    exit(EXIT_USAGE);
}

static _Noreturn void exit_after_printing(const struct cli_usage *usage)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        exit(EXIT_SUCCESS);
    perror(usage->program);
    exit(EXIT_FAILURE);
}

static void print_option(const char *name, const char *value, const char *help)
{
    char label[LABEL_SIZE];
    (void)snprintf(label, sizeof label, "%s %s", name, value ? value : "");
    if (strlen(label) > LABEL_WIDTH)
        printf("  %s\n  %*s %s\n", label, LABEL_WIDTH, "", help);
    else
        printf("  %-*s %s\n", LABEL_WIDTH, label, help);
}

static _Noreturn void print_help(const struct cli_usage *usage)
{
    printf("Usage: %s %s\n", usage->program, usage->synopsis);
    if (usage->introduce)
        usage->introduce();
    printf("\nOptions:\n");
    for (size_t i = 0; i < usage->option_count; i++)
        print_option(usage->options[i].name, usage->options[i].value, usage->options[i].help);
    print_option("--help", NULL, "show this help");
    print_option("--version", NULL, "show the version");
    if (usage->closing && *usage->closing)
        printf("\n%s%s", usage->closing, strchr(usage->closing, '\0')[-1] == '\n' ? "" : "\n");
    exit_after_printing(usage);
}

static size_t shared_start(const char *a, const char *b)
{
    size_t size = 0;
    while (a[size] && a[size] == b[size])
        size++;
    return size;
}

static const struct cli_option *find_option(const struct cli_usage *usage, const char *word)
{
    size_t size = strcspn(word, "="), most_shared = 1;
    const char *nearest = NULL;
    for (size_t i = 0; i < usage->option_count; i++) {
        const char *name = usage->options[i].name;
        if (strlen(name) == size && strncmp(name, word, size) == 0)
            return &usage->options[i];
        size_t shared = shared_start(name + 2, word + strspn(word, "-"));
        if (shared > most_shared) {
            most_shared = shared;
            nearest = name;
        }
    }
    if (nearest)
        cli_misuse(usage, "there is no option \"%.*s\": did you mean %s?", (int)size, word,
                   nearest);
    cli_misuse(usage, "there is no option \"%.*s\"", (int)size, word);
}

/* Returns how many words after the first it took. `words` ends with NULL. */
static int take_option(const struct cli_usage *usage, char **words, void *settings)
{
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0)
        print_help(usage);
    if (strcmp(words[0], "--version") == 0) {
        printf("%s %s\n", usage->program, phys2d_version());
        exit_after_printing(usage);
    }
    const struct cli_option *option = find_option(usage, words[0]);
    const char *equals = strchr(words[0], '=');
    const char *value = equals ? equals + 1 : option->value ? words[1] : NULL;
    if (value && !option->value)
        cli_misuse(usage, "%s takes no value", option->name);
    if (!value && option->value)
        cli_misuse(usage, "%s needs a value: %s %s", option->name, option->name, option->value);
    const char *wanted = option->set(settings, value);
    if (wanted)
        cli_misuse(usage, "%s takes %s, not \"%s\"", option->name, wanted, value ? value : "");
    return value && !equals;
}

int cli_parse(const struct cli_usage *usage, int argc, char **argv, void *settings)
{
    int count = 0;
    bool options_over = false;
    for (int i = 1; i < argc; i++) {
        if (options_over || argv[i][0] != '-' || argv[i][1] == '\0')
            argv[++count] = argv[i];
        else if (strcmp(argv[i], "--") == 0)
            options_over = true;
        else
            i += take_option(usage, &argv[i], settings);
    }
    return count;
}

bool cli_whole_number(const char *word, int low, int high, int *number)
{
    char *end = NULL;
    long value = strtol(word, &end, 10);
    if (end == word || *end || value < low || value > high)
        return false;
    *number = (int)value;
    return true;
}

const char *cli_glyphs_name(phys2d_glyphs glyphs)
{
    static const char *const names[] = {
        [PHYS2D_BRAILLE] = "braille",     [PHYS2D_BLOCKS] = "blocks",
        [PHYS2D_ASCII] = "ascii",         [PHYS2D_HALVES] = "halves",
        [PHYS2D_QUADRANTS] = "quadrants", [PHYS2D_SEXTANTS] = "sextants"};
    return names[glyphs];
}

const char *cli_read_glyphs(const char *word, phys2d_glyphs *glyphs)
{
    for (*glyphs = PHYS2D_BRAILLE; *glyphs <= PHYS2D_SEXTANTS; ++*glyphs)
        if (strcmp(word, cli_glyphs_name(*glyphs)) == 0)
            return NULL;
    return "halves, quadrants, sextants, braille, blocks or ascii";
}
