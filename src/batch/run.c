/* Stepping a level through the time that was asked for. */
#include "batch/batch.h"
#include "cli/fall_backs.h"
#include "cli/levels.h"
#include "cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A name also stands for the members of its group. */
static bool matches(const char *wanted, const char *name)
{
    size_t size = strlen(wanted);
    return strncasecmp(wanted, name, size) == 0 && (name[size] == '\0' || name[size] == '.');
}

bool run_shows(struct run *run, const char *name)
{
    bool shown = run->request->only_count == 0;
    for (size_t i = 0; i < run->request->only_count; i++)
        if (matches(run->request->only[i], name))
            shown = run->seen[i] = true;
    return shown;
}

void run_complain(const struct run *run, const char *message)
{
    progress_clear();
    cli_print_error(run->path, &(phys2d_error){sizeof(phys2d_error), 0, 0, message});
}

static bool has_seen_all(const struct run *run)
{
    return !memchr(run->seen, false, run->request->only_count);
}

/* Notes which names of --only the bodies now have. */
static void look_for_names(struct run *run)
{
    for (phys2d_id id = {0}; !has_seen_all(run) && (id = phys2d_body_next(run->world, id)).bits;) {
        phys2d_body body = PHYS2D_INIT(phys2d_body);
        if (phys2d_body_get(run->world, id, &body) == PHYS2D_OK)
            run_shows(run, body.name);
    }
}

static int refuse_unseen(const struct run *run)
{
    size_t unseen = 0;
    while (run->seen[unseen])
        unseen++;
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message,
                   "--only \"%.130s\" matches no body in this run: \"phys2d save\" lists the names",
                   run->request->only[unseen]);
    run_complain(run, message);
    return EXIT_USAGE;
}

static void tell_fall_backs(struct run *run)
{
    for (char text[CLI_FALL_BACK_SIZE]; cli_next_fall_back(run->world, &run->fall_backs, text);)
        run_complain(run, text);
}

static uint64_t ticks_in(double seconds, double rate)
{
    return (uint64_t)floor(seconds * rate + 0.5);
}

static bool is_moment(enum moments moments, uint64_t tick, uint64_t every, uint64_t last)
{
    if (moments == EACH_TICK)
        return tick > 0;
    return tick == last || (moments == SAMPLES && tick % every == 0);
}

static phys2d_status play(const struct command *command, struct run *run)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_world_settings(run->world, &settings);
    const struct request *request = run->request;
    uint64_t last = ticks_in(request->time < 0 ? command->time : request->time, settings.rate);
    double interval = request->every < 0 ? command->every : request->every;
    uint64_t every = ticks_in(fmax(interval, 1 / settings.rate), settings.rate);
    run->interval = (double)every / settings.rate;
    run->intervals = last / every;

    phys2d_status status = phys2d_world_set_threads(run->world, request->threads);
    if (status == PHYS2D_OK && command->start)
        status = command->start(run);
    for (uint64_t tick = 0; status == PHYS2D_OK; tick++) {
        if (is_moment(command->moments, tick, every, last))
            status = command->sample(run);
        if (tick == last || status != PHYS2D_OK)
            break;
        phys2d_id newest = phys2d_body_previous(run->world, (phys2d_id){0});
        status = phys2d_level_step(run->level);
        tell_fall_backs(run);
        if (phys2d_body_previous(run->world, (phys2d_id){0}).bits != newest.bits)
            look_for_names(run);
        progress_show((double)(tick + 1) / settings.rate, (double)last / settings.rate);
    }
    return status == PHYS2D_OK && command->finish ? command->finish(run) : status;
}

static void refuse_size(const struct run *run)
{
    const struct request *request = run->request;
    const char *remedy = "give a shorter --time or a longer --every";
    if (request->format == FORMAT_CAST)
        remedy = "give a shorter --time, a longer --every or a smaller --size";
    else if (run->animation.frames <= 1 && !request->trails)
        remedy = "it has too many bodies for SVG, so use draw --format ansi or film --format cast";
    char message[MESSAGE_SIZE];
    (void)snprintf(
        message, sizeof message,
        "at time %g, the output is sure to pass the limit of %d MB, so none was written: %s",
        phys2d_world_time(run->world), MAX_MEGABYTES, remedy);
    run_complain(run, message);
}

/* Rules that wait for an event do not count as pending, but the level's saved text has them. */
static bool may_add_bodies(const phys2d_level *level)
{
    phys2d_text text = {0};
    bool may = phys2d_level_pending(level) > 0 ||
               phys2d_level_write(level, &text, NULL, NULL) != PHYS2D_OK ||
               strstr(text.bytes, "\non ");
    phys2d_text_free(&text);
    return may;
}

static int run_level(const struct command *command, struct run *run)
{
    look_for_names(run);
    if (!has_seen_all(run) && !may_add_bodies(run->level))
        return refuse_unseen(run);

    if (command->header)
        output_line(command->header);
    progress_start();
    phys2d_status status = play(command, run);
    progress_clear();
    output_flush();
    if (status == PHYS2D_ERR_LIMIT)
        refuse_size(run);
    else if (status != PHYS2D_OK && status != PHYS2D_ERR_LEVEL)
        run_complain(run, phys2d_status_text(status));
    if (status != PHYS2D_OK)
        return EXIT_FAILURE;
    return has_seen_all(run) ? EXIT_SUCCESS : refuse_unseen(run);
}

int run_command(const struct command *command, const struct request *request, char *path)
{
    struct run run = {.request = request, .path = path};
    if (!cli_open_level(path, &run.level, NULL, cli_print_error, path))
        return EXIT_FAILURE;
    run.world = phys2d_level_world(run.level);
    run.animation.world = run.world;
    run.cast =
        (struct cast){request->columns, request->rows, .title = phys2d_level_title(run.level)};
    int status = command->moments == NEVER ? EXIT_SUCCESS : run_level(command, &run);
    columns_free(&run.columns);
    phys2d_canvas_destroy(run.canvas);
    animation_free(&run.animation);
    cast_free(&run.cast);
    phys2d_level_destroy(run.level);
    return status;
}
