/* In order of time, events leap all over the memory of a large flock. Most are known from the
 * start, so what they will read is fetched ahead. Each stage reads what the one before fetched. */
#include "balls/fetch.h"

enum {
    STAGE = 2,       /* events between one stage and the next */
    MOST_FETCHED = 3 /* of a ball's company; few have more */
};

/* With more balls than the first, events fetch their own; with the second, their neighbours too. */
enum { CACHED_BALLS = 4000, FAR_MORE_BALLS = 20000 };

P2_INLINE void fetch_entry(const struct p2_flock *flock, uint32_t index)
{
    if (flock->lazy)
        __builtin_prefetch(&flock->berths.at[index]);
    if (flock->sweep.companies.count > 0)
        __builtin_prefetch(&flock->sweep.companies.at[index]);
}

P2_INLINE void fetch_body(const struct p2_flock *flock, uint32_t index)
{
    if (p2_track_is_filled(flock, index)) {
        p2_fetch_track(p2_track_at(flock, index));
    } else {
        __builtin_prefetch(p2_unfilled_ball(flock, index));
        __builtin_prefetch(p2_makeup_of(flock->world, p2_unfilled_ball(flock, index)));
    }
}

P2_INLINE void fetch_neighbours_entries(const struct p2_flock *flock, uint32_t index)
{
    for (size_t i = 0; i < MOST_FETCHED; i++)
        __builtin_prefetch(&flock->berths.at[p2_companion(flock->sweep.companies.at, index, i)]);
}

P2_INLINE void fetch_neighbours(const struct p2_flock *flock, uint32_t index)
{
    for (size_t i = 0; i < MOST_FETCHED; i++)
        p2_fetch_course(flock, p2_companion(flock->sweep.companies.at, index, i));
}

/* The two that an event some stages ahead is likely to fill. */
P2_INLINE void fetch_vacant_tracks(const struct p2_flock *flock)
{
    size_t first = flock->filled + 3 * (size_t)STAGE;
    if (first + 1 < flock->tracks.count) {
        p2_fetch_track(&flock->tracks.at[first]);
        p2_fetch_track(&flock->tracks.at[first + 1]);
    }
}

static inline uint32_t second_ball(const struct p2_forecast *event)
{
    return event->b & P2_OBSTACLE_KEY ? event->a : event->b;
}

void p2_fetch_ahead(struct p2_flock *flock)
{
    struct p2_sweep *sweep = &flock->sweep;
    const p2_forecasts *waiting = &sweep->queue.waiting;
    if (flock->tracks.count <= CACHED_BALLS)
        return;
    for (;
         sweep->fetched < sweep->queue.next && sweep->fetched + 3 * (size_t)STAGE < waiting->count;
         sweep->fetched++) {
        const struct p2_forecast *near = &waiting->at[sweep->fetched + STAGE];
        const struct p2_forecast *middle = near + STAGE, *far = middle + STAGE;
        fetch_entry(flock, far->a);
        fetch_entry(flock, second_ball(far));
        fetch_body(flock, middle->a);
        fetch_body(flock, second_ball(middle));
        if (!flock->lazy || sweep->companies.count <= FAR_MORE_BALLS)
            continue;
        fetch_vacant_tracks(flock);
        fetch_neighbours_entries(flock, middle->a);
        fetch_neighbours_entries(flock, second_ball(middle));
        fetch_neighbours(flock, near->a);
        fetch_neighbours(flock, second_ball(near));
    }
}
