/* Runs the chosen engines on the chosen scenes, and prints a Markdown table as it goes. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/utsname.h>
#include <unistd.h>

#define BRIEF_SECONDS 0.1

/* Box2D comes first, because its time is the yardstick for the rows below. */
static const struct engine *const engines[] = {
#ifdef HAVE_BOX2D
    &box2d_engine,
#endif
    &phys2d_engine,
#ifdef HAVE_CHIPMUNK
    &chipmunk_engine,
#endif
};

/* One bit for each scene or engine, by its place in its list. */
struct choice {
    unsigned scenes, engines;
    bool defaults; /* leaves out every other setup */
    bool brief;    /* runs each scene for BRIEF_SECONDS */
};

static _Noreturn void refuse(const char *word)
{
    fprintf(stderr, "bench: no scene or installed engine is named %s; choose from:\n ", word);
    for (const struct scene *scene = scenes; scene->name; scene++)
        fprintf(stderr, " %s", scene->name);
    for (size_t i = 0; i < COUNT(engines); i++)
        fprintf(stderr, " %s", engines[i]->name);
    fprintf(stderr, " defaults brief\n");
    exit(2);
}

static struct choice named_by(const char *word)
{
    for (size_t i = 0; scenes[i].name; i++)
        if (strcasecmp(word, scenes[i].name) == 0)
            return (struct choice){.scenes = 1U << i};
    for (size_t i = 0; i < COUNT(engines); i++)
        if (strcasecmp(word, engines[i]->name) == 0)
            return (struct choice){.engines = 1U << i};
    if (strcasecmp(word, "defaults") == 0)
        return (struct choice){.defaults = true};
    if (strcasecmp(word, "brief") == 0)
        return (struct choice){.brief = true};
    refuse(word);
}

/* To name no scene is to choose them all, and likewise for engines. */
static struct choice choose(char **words)
{
    struct choice all = {0};
    for (; *words; words++) {
        struct choice one = named_by(*words);
        all.scenes |= one.scenes;
        all.engines |= one.engines;
        all.defaults |= one.defaults;
        all.brief |= one.brief;
    }
    all.scenes = all.scenes ? all.scenes : ~0U;
    all.engines = all.engines ? all.engines : ~0U;
    return all;
}

/* Only Linux names the model this way. */
static void print_processor_model(void)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    for (char line[256], model[256]; fgets(line, sizeof line, file);)
        if (sscanf(line, "model name : %255[^\n]", model) == 1) {
            printf("%s, ", model);
            break;
        }
    fclose(file);
}

static void print_heading(struct choice choice)
{
    for (size_t i = 0; i < COUNT(engines); i++)
        if (choice.engines >> i & 1) {
            printf("- %s ", engines[i]->name);
            engines[i]->print_version();
            printf("\n");
        }
#ifdef COMPILER
    printf("- %s\n", COMPILER);
#endif
    struct utsname system = {0};
    uname(&system);
    printf("- ");
    print_processor_model();
    printf("%ld cores, %s %s\n\n", sysconf(_SC_NPROCESSORS_ONLN), system.machine, system.sysname);
    puts("| Scene | Engine | Setup | CPU ms | Wall ms | Speed | MiB "
         "| Overlap | Energy | Sag | Stretch | Gap | Lost |\n"
         "| --- | --- | --- | --: | --: | --: | --: | --: | --: | --: | --: | --: | --: |");
}

static void print_cell(double figure, const char *unit)
{
    if (!isnan(figure))
        printf(" %.2f%s", figure, unit);
    printf(" |");
}

/* The yardstick is the CPU time of Box2D at its defaults, or 0 if that did not run. */
static void print_figures(const struct scene *scene, const struct result *result, double yardstick)
{
    printf(" %.3f | %.3f |", result->cpu, result->wall);
    if (yardstick > 0)
        printf(" %.2fx", yardstick / result->cpu);
    printf(" | %.1f | %.1f%% |", result->mebibytes, 100 * result->quality.overlap);
    if (scene->family & (GASES | PISTON))
        printf(" %+.3g%%", 100 * result->quality.drift);
    printf(" |");
    print_cell(scene->family & STACK ? 1000 * result->quality.sag : NAN, " mm");
    print_cell(100 * result->quality.stretch, "%");
    print_cell(1000 * result->quality.gap, " mm");
    printf(" %zu |\n", result->quality.lost);
}

/* Returns whether every run came to its end. */
static bool run_engine(const struct scene *scene, FILE *file, const struct engine *engine,
                       bool defaults, double *yardstick)
{
    bool whole = true;
    for (const struct setup *setup = engine->setups; setup->name; setup++) {
        if (!(setup->families & scene->family) || (defaults && setup != engine->setups))
            continue;
        printf("| %s | %s%s | %s |", scene->name, engine->name, engine->debug ? " (debug)" : "",
               setup->name);
        struct result result;
        if (!run_measure(scene, file, engine, setup, &result)) {
            printf(" failed |\n");
            whole = false;
            continue;
        }
        if (strcmp(engine->name, "Box2D") == 0 && setup == engine->setups)
            *yardstick = result.cpu;
        print_figures(scene, &result, *yardstick);
    }
    return whole;
}

static bool run_scene(struct scene scene, struct choice choice)
{
    if (choice.brief) {
        scene.seconds = BRIEF_SECONDS;
        scene.lead_in = 0;
    }
    FILE *file = run_prepare(&scene);
    double yardstick = 0;
    bool whole = true;
    for (size_t i = 0; i < COUNT(engines); i++)
        if (choice.engines >> i & 1)
            whole &= run_engine(&scene, file, engines[i], choice.defaults, &yardstick);
    fclose(file);
    return whole;
}

int main(int argc, char **argv)
{
    struct choice choice = choose(argv + (argc > 0));
    print_heading(choice);
    bool whole = true;
    for (size_t i = 0; scenes[i].name; i++)
        if (choice.scenes >> i & 1)
            whole &= run_scene(scenes[i], choice);
    return whole && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
