/* Finding each ball's next events: from the lists of pairs at first, and then by looking around
 * whenever its path has changed. */
#include "balls/envelope.h"
#include "balls/view.h"
#include "physics/sense.h"

/* A ball that sees fewer others than the first takes longer strides, and with the second, shorter.
 */
enum { FEW_NEIGHBOURS = 3, MANY_NEIGHBOURS = 12, LONGEST_STRIDE = 40 };

/* Forecasts go to the list of a part, which has a thread of its own, or with no list to the queue.
 */
static inline bool expect(struct p2_flock *flock, p2_forecasts *list, double time, uint32_t a,
                          uint32_t b)
{
    if (!(time <= flock->slice.span))
        return true;
    const uint32_t *stamps = flock->stamps.at;
    struct p2_forecast forecast = {time, a, b, stamps[a], b & P2_OBSTACLE_KEY ? 0 : stamps[b]};
    return list ? P2_PUSH(*list, forecast) : p2_queue_add(&flock->sweep.queue, forecast);
}

static inline bool expect_look(struct p2_flock *flock, p2_forecasts *list, uint32_t index,
                               const struct p2_track *track)
{
    return track->until >= flock->slice.span || expect(flock, list, track->until, index, P2_LOOK);
}

static inline bool expect_sink(struct p2_flock *flock, p2_forecasts *list, uint32_t index,
                               const struct p2_track *track)
{
    if (!p2_has_sensors(flock->world))
        return true;
    double time =
        p2_sink_time(flock->world, track->radius, track->path, track->until - track->time);
    return expect(flock, list, track->time + time, index, P2_SINK);
}

static inline bool expect_own(struct p2_flock *flock, uint32_t index)
{
    const struct p2_track *track = &flock->tracks.at[index];
    return expect_look(flock, NULL, index, track) && expect_sink(flock, NULL, index, track);
}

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
        struct p2_pair likely[RUN];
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
            p2_part_expect(part, expect(flock, &part->forecasts,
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
        p2_part_expect(part, expect(flock, list, time, pair.a, P2_OBSTACLE_KEY | pair.b));
    }
    for (size_t i = 0; i < part->hoppers.count; i++) {
        const struct p2_track *ball = p2_track_view(flock, part->hoppers.at[i], &spare);
        if (!(ball->flags & skipped))
            p2_part_expect(part, expect_look(flock, list, part->hoppers.at[i], ball));
    }
    for (uint32_t i = part->first; p2_has_sensors(flock->world) && i < part->end; i++)
        if (!(flock->tracks.at[i].flags & skipped))
            p2_part_expect(part, expect_sink(flock, list, i, &flock->tracks.at[i]));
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

static void file_envelope(struct p2_flock *flock, uint32_t index, struct p2_circle envelope)
{
    struct p2_track *track = &flock->tracks.at[index];
    if (track->flags & P2_LOFTED) {
        p2_loft_move(&flock->loft, index, envelope);
    } else if (!p2_grid_update(&flock->grid, index, envelope)) {
        p2_grid_hide(&flock->grid, index);
        p2_loft_add(&flock->loft, index, envelope);
        track->flags |= P2_LOFTED;
    }
}

static struct p2_circle draw_envelope(struct p2_flock *flock, struct p2_track *track)
{
    double span = flock->slice.span, left = span - track->time;
    double limit =
        p2_envelope_limit(&flock->grid, track->radius) * (double)((uint64_t)1 << track->stride);
    double swell = p2_envelope_swell(track->path, flock->drift, left);
    double share = p2_envelope_share(track->radius, swell, limit);
    if (share < 1)
        track->until =
            p2_min(track->until, track->time + p2_max(share * left, P2_SHORTEST_HOP * span));
    return p2_envelope_of(flock, track);
}

/* A pending ball, this one included, will find the pair when its own turn comes. */
static bool expect_balls(struct p2_flock *flock, uint32_t index, const uint32_t *others,
                         size_t count)
{
    const struct p2_track *track = &flock->tracks.at[index];
    for (size_t i = 0; i < count; i++) {
        struct p2_track spare;
        const struct p2_track *other = p2_track_view(flock, others[i], &spare);
        if (!(other->flags & (P2_ABSENT | P2_PENDING)) &&
            !expect(flock, NULL, p2_forecast_balls(flock, track, other, track->time), index,
                    others[i]))
            return false;
    }
    return true;
}

static bool look_for_balls(struct p2_flock *flock, uint32_t index, struct p2_circle envelope)
{
    struct p2_track *track = &flock->tracks.at[index];
    p2_flock_search(flock, envelope);
    file_envelope(flock, index, envelope);
    size_t count = flock->found.count;
    flock->sweep.work += count;
    if (count < FEW_NEIGHBOURS && track->stride < LONGEST_STRIDE &&
        track->until < flock->slice.span)
        track->stride++;
    else if (count > MANY_NEIGHBOURS && track->stride > 0)
        track->stride--;

    struct p2_company *companies = flock->sweep.companies.count ? flock->sweep.companies.at : NULL;
    for (size_t i = 0; companies && i < count; i++)
        p2_company_add_once(&companies[flock->found.at[i]], index);
    if (companies)
        p2_company_forget(&companies[index]);
    return expect_balls(flock, index, flock->found.at, count);
}

/* An event with an obstacle voids the later ones, so only the earliest so far are kept. */
static bool look_for_edges(struct p2_flock *flock, uint32_t index, const struct p2_tree *tree)
{
    const struct p2_track *track = &flock->tracks.at[index];
    double span = track->until - track->time, latest = INFINITY;
    struct p2_box box = p2_path_box(track->path, span, track->radius * (1 + 1e-6));
    for (uint32_t cursor = 0, i; (i = p2_tree_next(tree, box, &cursor)) != P2_NONE;) {
        double time = p2_forecast_edge(flock, track, &flock->world->obstacles.at[i], track->time);
        flock->sweep.work++;
        if (time > latest)
            continue;
        latest = p2_min(latest, time + P2_SAME_MOMENT * flock->slice.span);
        if (!expect(flock, NULL, time, index, P2_OBSTACLE_KEY | i))
            return false;
    }
    return true;
}

/* The ball is within its first envelope now, so it stays there if it ends there. */
static bool keeps_company(const struct p2_flock *flock, uint32_t index)
{
    const struct p2_track *track = &flock->tracks.at[index];
    if (flock->sweep.companies.count == 0 ||
        !p2_company_is_known(&flock->sweep.companies.at[index]) || (track->flags & P2_LOFTED))
        return false;
    double left = flock->slice.span - track->time;
    double bulge =
        (fabs(track->path.acceleration.x) + fabs(track->path.acceleration.y)) * left * left / 8;
    vec end = vec_step(p2_path_point(track->path, left), flock->drift, -flock->slice.span);
    return bulge < (P2_ENVELOPE_SKIN - 1) * track->radius &&
           p2_grid_holds(&flock->grid, index, (struct p2_circle){end, track->radius + bulge});
}

static bool look_around(struct p2_flock *flock, uint32_t index)
{
    const phys2d_world *world = flock->world;
    struct p2_track *track = &flock->tracks.at[index];
    bool hopping = track->until < flock->slice.span;
    track->until = flock->slice.span;
    if (!(track->flags & P2_HELD))
        p2_track_launch(flock, track);
    if (!hopping && keeps_company(flock, index)) {
        const struct p2_company *company = &flock->sweep.companies.at[index];
        return expect_balls(flock, index, company->others, company->count) &&
               expect_own(flock, index);
    }
    struct p2_circle envelope = draw_envelope(flock, track);
    if (flock->zones && p2_zones_meet(flock->zones, envelope.centre, envelope.radius) &&
        !P2_PUSH(flock->trespassers, track->home))
        return false;
    if (!(track->flags & P2_SMOTHERED) && !look_for_balls(flock, index, envelope))
        return false;
    if (!(track->flags & P2_STALLED) &&
        (!look_for_edges(flock, index, &world->fixed_tree) ||
         (world->motor_tree.nodes.count && !look_for_edges(flock, index, &world->motor_tree))))
        return false;
    return expect_own(flock, index);
}

bool p2_renew_forecasts(struct p2_flock *flock)
{
    for (size_t i = 0; i < flock->sweep.members.count; i++) {
        uint32_t index = flock->sweep.members.at[i].track;
        if (index == P2_NONE)
            continue;
        if (!(flock->tracks.at[index].flags & P2_GONE) && !look_around(flock, index))
            return false;
        flock->tracks.at[index].flags &= ~(uint32_t)P2_PENDING;
    }
    flock->sweep.members.count = 0;
    return true;
}
