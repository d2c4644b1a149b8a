/* A run of a level, which can be wound back. It keeps every input as an action, and copies of the
 * level that thin out with age; any past moment is the copy before it, played forward again.
 *
 * A tick that takes too long goes on in the background. Meanwhile `level` is a copy from before it,
 * and anything that changes the run gives that tick up. */
#ifndef TUI_TIMELINE_H
#define TUI_TIMELINE_H

#include "recorder.h"
#include "stepper.h"
#include "tui/document/problem.h"

enum { MAX_SNAPSHOTS = 96 };

struct timed_input {
    uint64_t tick;
    char *action;
    size_t recorder_size; /* before it was written */
};

/* The level at the start of a tick, before that tick's inputs. */
struct snapshot {
    uint64_t tick;
    phys2d_level *level;
    size_t bytes;
};

struct timeline {
    phys2d_level *level;
    double rate;      /* ticks a second */
    uint64_t present; /* a tick; after a rewind, the level has yet to catch up with it */
    struct snapshot snapshots[MAX_SNAPSHOTS + 1]; /* oldest first */
    size_t snapshot_count;
    struct timed_input *inputs;
    size_t input_count, input_capacity, inputs_done;
    struct recorder recorder;

    struct stepper stepper;
    bool is_overdue;     /* a tick is going on in the background */
    bool is_replaying;   /* the tick that was begun last ends no later than the present */
    bool was_slow;       /* the last tick took long, so the level is copied before the next */
    uint64_t slow_tick;  /* the level is also copied before this tick, which was once given up */
    phys2d_level *spare; /* that copy; while the tick is overdue, the level being stepped */
    size_t spare_inputs_done;
};

/* Each of these is false if memory runs out, and the timeline is then still whole. */

/* Starts a run, and a take on the recorder, from a level and the text that it was read from. */
bool timeline_start(struct timeline *timeline, const phys2d_level *level, phys2d_text text);

/* Goes back to a tick, or as far as is remembered, and forgets what came after it. */
bool timeline_rewind(struct timeline *timeline, uint64_t tick);

/* Runs work that calls timeline_step, or else resumes the work whose tick is overdue. */
void timeline_run(struct timeline *timeline, stepper_work *work, void *context);

/* Gives up an overdue tick that would pass the present, if the level is behind until it ends. */
void timeline_stay(struct timeline *timeline);

/* Advances one tick, or while the level is behind, replays one tick or input. */
bool timeline_step(struct timeline *timeline);

/* Performs an action now and remembers it. It is also false for an action that the level refuses,
 * and while the level is behind; *problem says why. */
bool timeline_act(struct timeline *timeline, const char *action, struct problem *problem);

/* What to say to a command that needs the present while the level is behind. */
extern const char timeline_busy_message[];

bool timeline_is_behind(const struct timeline *timeline);

void timeline_free(struct timeline *timeline);

#endif
