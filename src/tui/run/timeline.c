#include "timeline.h"

#include <stdlib.h>
#include <string.h>

static const size_t memory_budget = (size_t)128 << 20; /* bytes, for all the snapshots */
static const double remembered = 600;                  /* s */
static const double min_interval = 0.25;               /* s between snapshots */
static const double resting_interval = 10; /* s: a world at rest is replayed in no time */
static const double copy_rate = 16e6;      /* bytes for each simulated second: about 1% of a core */

/* Real seconds. */
static const double overdue_time = 0.15; /* a longer tick goes on in the background */
static const double slow_time = 0.1;     /* a longer tick suggests that the next will be overdue */
static const double resume_time = 0.02;  /* to wait for an overdue tick, before keys get a turn */

const char timeline_busy_message[] = "The level is still catching up. Try again in a moment.";

/* Ticks before the end of a replay at which it leaves a snapshot. */
enum { REPLAY_MARGIN = 8 };

static uint64_t tick_of(const phys2d_level *level)
{
    return phys2d_world_ticks(phys2d_level_world(level));
}

static void drop_snapshot(struct timeline *timeline, size_t index)
{
    struct snapshot *snapshot = &timeline->snapshots[index];
    phys2d_level_destroy(snapshot->level);
    memmove(snapshot, snapshot + 1, (--timeline->snapshot_count - index) * sizeof *snapshot);
}

static void drop_inputs(struct timeline *timeline, size_t first, size_t end)
{
    if (first == end)
        return;
    for (size_t i = first; i < end; i++)
        free(timeline->inputs[i].action);
    memmove(timeline->inputs + first, timeline->inputs + end,
            (timeline->input_count - end) * sizeof *timeline->inputs);
    timeline->input_count -= end - first;
}

static size_t inputs_before(const struct timeline *timeline, uint64_t tick)
{
    size_t count = timeline->input_count;
    while (count > 0 && timeline->inputs[count - 1].tick >= tick)
        count--;
    return count;
}

static void forget_distant_past(struct timeline *timeline)
{
    if ((double)(timeline->present - timeline->snapshots[1].tick) < remembered * timeline->rate)
        return;
    drop_snapshot(timeline, 0);
    size_t forgotten = inputs_before(timeline, timeline->snapshots[0].tick);
    drop_inputs(timeline, 0, forgotten);
    timeline->inputs_done -= forgotten;
}

static bool is_overfull(const struct timeline *timeline)
{
    size_t bytes = 0;
    for (size_t i = 0; i < timeline->snapshot_count; i++)
        bytes += timeline->snapshots[i].bytes;
    return timeline->snapshot_count > MAX_SNAPSHOTS || bytes > memory_budget;
}

/* The snapshot whose loss leaves the smallest gap for its age. Never the oldest or the newest. */
static size_t least_useful(const struct timeline *timeline)
{
    const struct snapshot *snapshots = timeline->snapshots;
    size_t newest = timeline->snapshot_count - 1, best = 1;
    double min_loss = INFINITY;
    for (size_t i = 1; i < newest; i++) {
        double gap = (double)(snapshots[i + 1].tick - snapshots[i - 1].tick);
        double loss = gap / (double)(snapshots[newest].tick - snapshots[i].tick);
        if (loss < min_loss) {
            min_loss = loss;
            best = i;
        }
    }
    return best;
}

static bool take_snapshot(struct timeline *timeline, const phys2d_level *level)
{
    struct snapshot snapshot = {.tick = tick_of(level), .bytes = phys2d_level_bytes(level)};
    if (phys2d_level_copy(level, &snapshot.level) != PHYS2D_OK)
        return false;
    timeline->snapshots[timeline->snapshot_count++] = snapshot;
    return true;
}

/* A replay also leaves a snapshot just short of its end, since one step back is seldom the last. */
static bool is_snapshot_due(const struct timeline *timeline)
{
    const struct snapshot *newest = &timeline->snapshots[timeline->snapshot_count - 1];
    uint64_t tick = tick_of(timeline->level);
    bool at_rest = phys2d_world_awake(phys2d_level_world(timeline->level)) == 0;
    double interval =
        fmax(at_rest ? resting_interval : min_interval, (double)newest->bytes / copy_rate);
    return (double)(tick - newest->tick) >= interval * timeline->rate ||
           timeline->present - tick == REPLAY_MARGIN;
}

/* A snapshot that cannot be made only makes a rewind slower. */
static void remember(struct timeline *timeline)
{
    if (!is_snapshot_due(timeline) || !take_snapshot(timeline, timeline->level))
        return;
    forget_distant_past(timeline);
    while (timeline->snapshot_count > 2 && is_overfull(timeline))
        drop_snapshot(timeline, least_useful(timeline));
}

static void abandon_overdue_tick(struct timeline *timeline)
{
    if (!timeline->is_overdue)
        return;
    stepper_abandon(&timeline->stepper);
    timeline->spare = NULL;
    timeline->is_overdue = false;
    timeline->was_slow = true;
}

static void forget_all(struct timeline *timeline)
{
    abandon_overdue_tick(timeline);
    timeline->was_slow = false;
    timeline->slow_tick = UINT64_MAX;
    while (timeline->snapshot_count > 0)
        drop_snapshot(timeline, timeline->snapshot_count - 1);
    drop_inputs(timeline, 0, timeline->input_count);
    timeline->inputs_done = 0;
    timeline->present = 0;
    phys2d_level_destroy(timeline->level);
    timeline->level = NULL;
}

bool timeline_start(struct timeline *timeline, const phys2d_level *level, phys2d_text text)
{
    phys2d_level *copy = NULL;
    if (phys2d_level_copy(level, &copy) != PHYS2D_OK || !take_snapshot(timeline, level)) {
        phys2d_level_destroy(copy);
        return false;
    }
    struct snapshot first = timeline->snapshots[--timeline->snapshot_count];
    forget_all(timeline);
    timeline->snapshots[timeline->snapshot_count++] = first;
    timeline->level = copy;
    timeline->rate = settings_of(phys2d_level_world(level)).rate;
    recorder_begin(&timeline->recorder, text);
    return true;
}

static bool advance(struct timeline *timeline)
{
    bool may_be_slow = timeline->was_slow || tick_of(timeline->level) == timeline->slow_tick;
    if (may_be_slow && phys2d_level_copy(timeline->level, &timeline->spare) == PHYS2D_OK)
        timeline->spare_inputs_done = timeline->inputs_done;
    timeline->is_replaying = tick_of(timeline->level) < timeline->present;
    double start = now();
    phys2d_status status = stepper_step(&timeline->stepper, timeline->level);
    timeline->was_slow = now() - start > slow_time;
    phys2d_level_destroy(timeline->spare);
    timeline->spare = NULL;
    if (status != PHYS2D_OK)
        return false;
    if (!timeline->is_replaying)
        timeline->present++;
    remember(timeline);
    return true;
}

bool timeline_is_behind(const struct timeline *timeline)
{
    return timeline->level && (tick_of(timeline->level) < timeline->present ||
                               timeline->inputs_done < timeline->input_count);
}

static bool is_input_due(const struct timeline *timeline)
{
    size_t next = timeline->inputs_done;
    return next < timeline->input_count && timeline->inputs[next].tick <= tick_of(timeline->level);
}

static bool replay_input(struct timeline *timeline)
{
    const char *action = timeline->inputs[timeline->inputs_done].action;
    if (phys2d_level_act(timeline->level, action, NULL, NULL, NULL) == PHYS2D_ERR_MEMORY)
        return false;
    timeline->inputs_done++;
    return true;
}

bool timeline_step(struct timeline *timeline)
{
    return is_input_due(timeline) ? replay_input(timeline) : advance(timeline);
}

static void swap_with_spare(struct timeline *timeline)
{
    phys2d_level *level = timeline->level;
    size_t inputs_done = timeline->inputs_done;
    timeline->level = timeline->spare;
    timeline->inputs_done = timeline->spare_inputs_done;
    timeline->spare = level;
    timeline->spare_inputs_done = inputs_done;
}

/* For a tick that was overdue without warning. The copy may be behind the present. */
static bool make_spare(struct timeline *timeline)
{
    const struct snapshot *newest = &timeline->snapshots[timeline->snapshot_count - 1];
    timeline->spare_inputs_done = inputs_before(timeline, newest->tick);
    return phys2d_level_copy(newest->level, &timeline->spare) == PHYS2D_OK;
}

/* With no memory for a copy, there is nothing to do but wait for the tick. */
void timeline_run(struct timeline *timeline, stepper_work *work, void *context)
{
    double timeout = timeline->is_overdue ? resume_time : overdue_time;
    if (timeline->is_overdue)
        swap_with_spare(timeline);
    timeline->is_overdue = false;
    do {
        if (stepper_run(&timeline->stepper, work, context, timeout))
            return;
    } while (!timeline->spare && !make_spare(timeline));
    timeline->is_overdue = true;
    swap_with_spare(timeline);
    while (is_input_due(timeline) && replay_input(timeline))
        continue;
}

void timeline_stay(struct timeline *timeline)
{
    if (!timeline->is_overdue || timeline->is_replaying || !timeline_is_behind(timeline))
        return;
    abandon_overdue_tick(timeline);
    timeline->slow_tick = timeline->present;
}

/* Goes to the newest snapshot that is not after a tick, and drops those that are. */
static bool restore(struct timeline *timeline, uint64_t tick)
{
    size_t index = timeline->snapshot_count - 1;
    while (timeline->snapshots[index].tick > tick)
        index--;
    phys2d_level *copy = NULL;
    if (phys2d_level_copy(timeline->snapshots[index].level, &copy) != PHYS2D_OK)
        return false;
    phys2d_level_destroy(timeline->level);
    timeline->level = copy;
    timeline->inputs_done = inputs_before(timeline, tick_of(copy));
    while (timeline->snapshot_count > index + 1)
        drop_snapshot(timeline, timeline->snapshot_count - 1);
    return true;
}

bool timeline_rewind(struct timeline *timeline, uint64_t tick)
{
    abandon_overdue_tick(timeline);
    if (tick < timeline->snapshots[0].tick)
        tick = timeline->snapshots[0].tick;
    if (tick < tick_of(timeline->level) && !restore(timeline, tick))
        return false;
    timeline->present = tick;
    size_t kept = inputs_before(timeline, tick + 1);
    if (kept < timeline->input_count)
        recorder_cut(&timeline->recorder, timeline->inputs[kept].recorder_size);
    drop_inputs(timeline, kept, timeline->input_count);
    return true;
}

bool timeline_act(struct timeline *timeline, const char *action, struct problem *problem)
{
    problem_clear(problem);
    if (timeline_is_behind(timeline)) {
        format(problem->message, MESSAGE_SIZE, "%s", timeline_busy_message);
        return false;
    }
    abandon_overdue_tick(timeline);
    struct timed_input *inputs = with_room(timeline->inputs, timeline->input_count,
                                           &timeline->input_capacity, sizeof *inputs);
    if (!inputs)
        return false;
    timeline->inputs = inputs;

    struct timed_input timed_input = {timeline->present, strdup(action), timeline->recorder.size};
    if (!timed_input.action ||
        phys2d_level_act(timeline->level, action, NULL, problem_record, problem) != PHYS2D_OK) {
        free(timed_input.action);
        return false;
    }
    inputs[timeline->input_count++] = timed_input;
    timeline->inputs_done++;
    recorder_write(&timeline->recorder, phys2d_world_time(phys2d_level_world(timeline->level)),
                   action);
    return true;
}

void timeline_free(struct timeline *timeline)
{
    forget_all(timeline);
    free(timeline->inputs);
    recorder_close(&timeline->recorder);
}
