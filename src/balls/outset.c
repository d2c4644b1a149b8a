/* The forecasts at the start of the sweep, from the lists of pairs and edges. */
#include "balls/expect.h"
#include "balls/fetch.h"

enum {
    RUN = 64,        /* pairs that are sifted at a time: a bit each */
    PAIRS_AHEAD = 32 /* whose balls are fetched meanwhile */
};

static void forecast_pair(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair)
{
    struct p2_course course = p2_course_of(flock, pair.a, 0);
    if (!(course.flags & (P2_ABSENT | P2_PENDING)))
        p2_part_expect(part, p2_expect_ball(flock, &part->forecasts, &course, pair.b));
}

/* A bit for each pair of a run that may meet. In a lazy flock all fall alike, so the balls alone
 * tell. It is a coin toss, so there is no branch on it. */
static uint64_t sift(const struct p2_flock *flock, const p2_pairs *pairs, size_t first)
{
    const struct p2_ball *balls = p2_flock_balls(flock);
    const struct p2_pair *at = pairs->at;
    const uint32_t *order = flock->order.at;
    const size_t count = pairs->count, end = first + RUN < count ? first + RUN : count;
    uint64_t likely = 0;
    for (size_t i = first; i < end; i++) {
        if (i + PAIRS_AHEAD < count) {
            __builtin_prefetch(&balls[order[at[i + PAIRS_AHEAD].a]]);
            __builtin_prefetch(&balls[order[at[i + PAIRS_AHEAD].b]]);
        }
        const struct p2_ball *a = &balls[order[at[i].a]], *b = &balls[order[at[i].b]];
        double reach = a->radius + b->radius;
        bool clear =
            p2_least_square(vec_sub(a->position, b->position), vec_sub(a->velocity, b->velocity),
                            flock->slice.span) > reach * reach * P2_NEARLY;
        likely |= (uint64_t)!clear << (i - first);
    }
    return likely;
}

static void forecast_pairs(struct p2_flock *flock, struct p2_part *part)
{
    for (size_t i = 0; !flock->lazy && i < part->pairs.count; i++)
        if (!flock->solver.ran || part->pair_verdicts.at[i] == P2_SWEPT)
            forecast_pair(flock, part, part->pairs.at[i]);
    for (size_t first = 0; flock->lazy && first < part->pairs.count; first += RUN)
        for (uint64_t likely = sift(flock, &part->pairs, first); likely; likely &= likely - 1)
            forecast_pair(flock, part, part->pairs.at[first + (size_t)__builtin_ctzll(likely)]);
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
            struct p2_pair pair = part->pairs.at[i];
            p2_company_add(sweep->companies.at, pair.a, pair.b);
            p2_company_add(sweep->companies.at, pair.b, pair.a);
        }
        for (size_t i = 0; i < part->edges.count; i++)
            p2_company_forget(&sweep->companies.at[part->edges.at[i].a]);

        /* These have left their first envelopes already. */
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
