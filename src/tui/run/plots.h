/* The live plots: those that the level asks for, then the standard ones that any level has. This is
 * what they are, which of them are on screen, and their recent samples, in fixed memory. */
#ifndef TUI_PLOTS_H
#define TUI_PLOTS_H

#include "tui/basics.h"

enum {
    MAX_OWN_PLOTS = 32, /* of the level's; the rest are left to phys2d measure */
    MAX_PLOTS = MAX_OWN_PLOTS + 10,
    MAX_CURVES = 4, /* on one pair of axes */
    MAX_SAMPLES = 8192,
    NAME_SIZE = PHYS2D_MAX_NAME + 1,
    UNIT_SIZE = 16
};

/* The key p shows one of these at a time, or as much of it as fits. */
enum topic { TOPIC_OWN, TOPIC_WORLD, TOPIC_POSITION, TOPIC_VELOCITY, TOPIC_PHASE };

struct plot {
    enum topic topic; /* from TOPIC_POSITION on, the subject is the selected body */
    phys2d_plot_kind kind;
    char subject[NAME_SIZE], quantity[NAME_SIZE], against[NAME_SIZE];
    char unit[UNIT_SIZE], against_unit[UNIT_SIZE];
};

struct range {
    double low, high;
};

/* Consecutive plots that share their axes. */
struct chart {
    size_t first, count;
    struct range values, counts; /* those that a histogram last showed */
};

/* A ring of samples, in order of time. A value that was not measured is NAN. */
struct history {
    double times[MAX_SAMPLES];
    phys2d_id selected[MAX_SAMPLES];
    phys2d_vec points[MAX_PLOTS][MAX_SAMPLES];
    size_t next, count;
};

struct plots {
    struct plot at[MAX_PLOTS];
    struct chart charts[MAX_PLOTS];
    size_t count, chart_count;
    bool shown;
    size_t first_shown; /* a chart */
    struct history history;
};

/* Lists a level's plots. If they are not those listed before, it shows them, or nothing. */
void plots_load(struct plots *plots, const phys2d_level *level);

/* Call before each tick, also in a replay, so that a force is the mean since the last sample. */
void plots_prepare(phys2d_level *level);

/* Call at the start and after each new tick. */
void plots_observe(struct plots *plots, const phys2d_level *level, phys2d_id selected);

/* Forgets what came after a time. */
void plots_rewind(struct plots *plots, double time);

enum topic plots_topic(const struct plots *plots, size_t chart);

/* How many charts are on screen, from first_shown on, where there is room for `room`. */
size_t plots_on_screen(const struct plots *plots, size_t room);

/* Goes on to the next charts, from the last to none, and from none to the first. */
void plots_turn(struct plots *plots, size_t room);

/* The name to measure: empty for the world or a counter, NULL if no body is selected. */
const char *plot_subject(const struct plot *plot, const phys2d_level *level, phys2d_id selected);

/* A curve's point now: x is the time, or the quantity that it is plotted against. */
phys2d_vec plot_measure(const struct plot *plot, const phys2d_level *level, phys2d_id selected);

/* Its point in the sample that has `age` newer ones. False if that is not kept, or is older than
 * `since`. */
bool plots_recall(const struct plots *plots, size_t index, size_t age, double since,
                  phys2d_id selected, phys2d_vec *point);

#endif
