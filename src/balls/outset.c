/* The forecasts at the start of the sweep, from the lists of pairs and edges. */
#include "balls/expect.h"
#include "balls/view.h"

static inline double forecast_pair(const struct p2_flock *flock, uint32_t a, uint32_t b, double now)
{
    struct p2_track spares[2];
    const struct p2_track *first = p2_track_view(flock, a, &spares[0]);
    const struct p2_track *second = p2_track_view(flock, b, &spares[1]);
    return (first->flags | second->flags) & (P2_ABSENT | P2_PENDING)
               ? INFINITY
               : p2_forecast_balls(flock, first, second, now);
}

/* In a lazy flock all fall alike, so placements tell which pairs stay apart, if their rounding is
 * allowed for. */
static inline bool may_meet(const struct p2_flock *flock, struct p2_pair pair, float span)
{
    const struct p2_placement *a = p2_placement_of(flock, pair.a),
                              *b = p2_placement_of(flock, pair.b);
    float x = a->x - b->x, y = a->y - b->y, opening = x * (a->vx - b->vx) + y * (a->vy - b->vy);
    float reach = (a->radius + b->radius) * 1.001F +
                  0x1p-20F * (fabsf(a->x) + fabsf(a->y) + a->roam + b->roam);
    return x * x + y * y + (opening - fabsf(opening)) * span < reach * reach;
}

static void forecast_pairs(struct p2_flock *flock, struct p2_part *part)
{
    enum { RUN = 32 };
    const struct p2_pair *pairs = part->pairs.at;
    for (size_t first = 0; first < part->pairs.count; first += RUN) {
        struct p2_pair likely[RUN] = {{0}};
        size_t count = 0, end = first + RUN < part->pairs.count ? first + RUN : part->pairs.count;
        for (size_t i = first; i < end; i++) {
            likely[count] = pairs[i];
            count += flock->lazy ? may_meet(flock, pairs[i], (float)flock->slice.span)
                                 : !flock->solver.ran || part->pair_verdicts.at[i] == P2_SWEPT;
        }
        for (size_t i = 0; flock->lazy && i < count; i++) {
            p2_fetch_ball(p2_ball_of(flock, likely[i].a));
            p2_fetch_ball(p2_ball_of(flock, likely[i].b));
        }
        for (size_t i = 0; i < count; i++)
            p2_part_expect(part, p2_expect(flock, &part->forecasts,
                                           forecast_pair(flock, likely[i].a, likely[i].b, 0),
                                           likely[i].a, likely[i].b));
    }
}

static void forecast_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    const uint32_t skipped = P2_ABSENT | P2_PENDING;
    p2_forecasts *list = &part->forecasts;
    struct p2_track spare;
    list->count = 0;
    forecast_pairs(flock, part);
    for (size_t i = 0; i < part->edges.count; i++) {
        struct p2_pair pair = part->edges.at[i];
        const struct p2_track *ball = p2_track_view(flock, pair.a, &spare);
        if (ball->flags & skipped)
            continue;
        double time = p2_forecast_edge(flock, ball, &flock->world->obstacles.at[pair.b], 0);
        p2_part_expect(part, p2_expect(flock, list, time, pair.a, P2_OBSTACLE_KEY | pair.b));
    }
    for (size_t i = 0; i < part->hoppers.count; i++) {
        const struct p2_track *ball = p2_track_view(flock, part->hoppers.at[i], &spare);
        if (!(ball->flags & skipped))
            p2_part_expect(part, p2_expect_look(flock, list, part->hoppers.at[i], ball));
    }
    for (uint32_t i = part->first; p2_has_sensors(flock->world) && i < part->end; i++)
        if (!(flock->tracks.at[i].flags & skipped))
            p2_part_expect(part, p2_expect_sink(flock, list, i, &flock->tracks.at[i]));
}

/* A ball that the solver or easing has sent elsewhere has left its first envelope already. */
static bool list_companies(struct p2_flock *flock)
{
    struct p2_sweep *sweep = &flock->sweep;
    const struct p2_part *end = flock->parts + flock->part_count;
    size_t pairs = 0;
    for (const struct p2_part *part = flock->parts; part < end; part++)
        pairs += part->pairs.count;
    bool sparse = pairs < flock->tracks.count && !(p2_flock_flags(flock) & P2_SMOTHERED);
    if (!P2_RESIZE(sweep->companies, sparse ? flock->tracks.count : 0))
        return false;
    P2_ZERO(sweep->companies);
    for (const struct p2_part *part = flock->parts; sparse && part < end; part++) {
        for (size_t i = 0; i < part->pairs.count; i++) {
            p2_company_add(&sweep->companies.at[part->pairs.at[i].a], part->pairs.at[i].b);
            p2_company_add(&sweep->companies.at[part->pairs.at[i].b], part->pairs.at[i].a);
        }
        for (size_t i = 0; i < part->edges.count; i++)
            p2_company_forget(&sweep->companies.at[part->edges.at[i].a]);
        for (size_t i = 0; i < part->restless.count; i++)
            p2_company_forget(&sweep->companies.at[part->restless.at[i]]);
    }
    return true;
}

bool p2_first_forecasts(struct p2_flock *flock)
{
    if (!p2_flock_run(flock, forecast_part) || !list_companies(flock))
        return false;
    const p2_forecasts *lists[P2_MOST_PARTS];
    for (size_t i = 0; i < flock->part_count; i++)
        lists[i] = &flock->parts[i].forecasts;
    return p2_queue_start(&flock->sweep.queue, lists, flock->part_count, flock->slice.span);
}
