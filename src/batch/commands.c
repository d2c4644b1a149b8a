/* What each command prints at one moment. */
#include "batch/batch.h"
#include "cli/levels.h"

#include <stdlib.h>

static void output_vec(phys2d_vec vec)
{
    output_number(vec.x);
    output_number(vec.y);
}

static phys2d_status print_trace(struct run *run)
{
    char time[PHYS2D_NUMBER_SIZE];
    phys2d_number_write(phys2d_world_time(run->world), time);
    for (phys2d_id id = {0}; (id = phys2d_body_next(run->world, id)).bits;) {
        phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
        phys2d_body body = PHYS2D_INIT(phys2d_body);
        if (phys2d_body_motion(run->world, id, &motion) != PHYS2D_OK || !motion.can_move ||
            phys2d_body_get(run->world, id, &body) != PHYS2D_OK || !run_shows(run, body.name))
            continue;
        output_word(time);
        output_word(body.name);
        output_vec(motion.position);
        output_vec(motion.velocity);
        output_number(motion.angle);
        output_number(motion.spin);
        output_end_row();
    }
    return PHYS2D_OK;
}

static phys2d_status print_stats(struct run *run)
{
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    phys2d_status status = phys2d_world_stats(run->world, PHYS2D_STATS_ALL, &stats);
    if (status != PHYS2D_OK)
        return status;
    output_number(phys2d_world_time(run->world));
    output_number(stats.energy);
    output_number(stats.kinetic);
    output_vec(stats.momentum);
    output_number(stats.overlap);
    output_number((double)stats.crossings);
    output_number((double)stats.awake);
    output_end_row();
    return PHYS2D_OK;
}

static phys2d_status start_measuring(struct run *run)
{
    phys2d_status status = columns_find(&run->columns, run->level);
    if (status != PHYS2D_OK)
        return status;
    if (run->columns.count == 0) {
        run_complain(run, "there is nothing to measure: add a plot to the level, such as "
                          "\"plot energy\" or \"plot cue x\"");
        return PHYS2D_ERR_LEVEL;
    }
    const char *counter = columns_clashing_counter(&run->columns);
    if (counter) {
        char message[MESSAGE_SIZE];
        (void)snprintf(message, sizeof message,
                       "two columns would be named \"%s\": give the counter another name", counter);
        run_complain(run, message);
        return PHYS2D_ERR_LEVEL;
    }
    columns_print_header(&run->columns);
    return PHYS2D_OK;
}

static phys2d_status print_measures(struct run *run)
{
    columns_print_row(&run->columns, run->level);
    phys2d_level_end_sample(run->level);
    return PHYS2D_OK;
}

static bool shows_either(struct run *run, const char *a, const char *b)
{
    bool first = run_shows(run, a), second = run_shows(run, b);
    return first || second;
}

/* An action decides a run at the start of a tick, so its row comes before that tick's events. */
static void print_outcome(struct run *run)
{
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    (void)phys2d_level_outcome(run->level, &outcome);
    if (run->is_decided || outcome.result == PHYS2D_UNDECIDED || outcome.goal.bits)
        return;
    run->is_decided = true;
    output_number(outcome.time);
    output_word(outcome.result == PHYS2D_WON ? "win" : "lose");
    for (int empty = 0; empty < 5; empty++)
        output_word("");
    output_end_row();
}

static phys2d_status print_events(struct run *run)
{
    static const char *const kinds[] = {"impact", "enter", "leave", "snap"};
    print_outcome(run);
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(run->world, i, &event) == PHYS2D_OK; i++) {
        if (!shows_either(run, event.a_name, event.b_name))
            continue;
        output_number(event.time);
        output_word(kinds[event.kind]);
        output_word(event.a_name);
        output_word(event.b_name);
        output_vec(event.point);
        output_number(event.impulse);
        output_end_row();
    }
    return PHYS2D_OK;
}

static bool print_meeting(void *run, const phys2d_meeting *meeting)
{
    static const char *const kinds[] = {"apart", "cross", "touch", "overlap"};
    if (!shows_either(run, meeting->a_name, meeting->b_name))
        return true;
    output_word(meeting->a_name);
    output_word(meeting->b_name);
    output_word(kinds[meeting->kind]);
    output_vec(meeting->point);
    output_end_row();
    return true;
}

static phys2d_status print_crossings(struct run *run)
{
    return phys2d_world_meetings(run->world, print_meeting, run);
}

static phys2d_status print_level(struct run *run)
{
    phys2d_text text = {0};
    progress_clear();
    phys2d_status status = phys2d_level_write(run->level, &text, cli_print_error, run->path);
    if (status == PHYS2D_OK)
        output_text(text.bytes, text.size);
    phys2d_text_free(&text);
    return status;
}

const struct command COMMANDS[] = {
    {"trace", "where each moving body is, and how it moves", "time,name,x,y,vx,vy,angle,spin",
     .time = 10, .moments = SAMPLES, .takes_only = true, .sample = print_trace},
    {"stats", "energy, momentum, overlap and crossings",
     "time,energy,kinetic,px,py,overlap,crossings,awake", .time = 10, .moments = SAMPLES,
     .sample = print_stats},
    {"measure", "the quantities that the level plots", .time = 10, .moments = SAMPLES,
     .start = start_measuring, .sample = print_measures},
    {"events", "each impact, snap, entry, exit, and win or lose action",
     "time,kind,a,b,x,y,impulse", .time = 10, .moments = EACH_TICK, .takes_only = true,
     .sample = print_events},
    {"crossings", "the segments that meet, and where", "a,b,kind,x,y", .moments = THE_END,
     .takes_only = true, .sample = print_crossings},
    {"draw", "one picture: as text, in colour, or as SVG", .moments = SAMPLES,
     .formats = {FORMAT_TEXT, FORMAT_ANSI, FORMAT_SVG}, .sample = draw_sample,
     .finish = draw_finish},
    {"film", "a moving picture: a looping SVG, or an asciicast", .time = 10, .every = 1.0 / 30,
     .moments = SAMPLES, .formats = {FORMAT_SVG, FORMAT_CAST}, .sample = film_sample,
     .finish = film_finish},
    {"save", "one moment, as a level that starts there", .moments = THE_END, .sample = print_level},
    {"check", "the errors in one or more levels", .moments = NEVER},
};
const size_t COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS;
