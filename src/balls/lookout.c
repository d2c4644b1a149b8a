/* Finding a ball's next events by looking around, whenever its path has changed. */
#include "balls/envelope.h"
#include "balls/expect.h"
#include "balls/view.h"

/* With fewer neighbours than the first, an envelope doubles; past the second, it halves. */
enum { FEW_NEIGHBOURS = 3, MANY_NEIGHBOURS = 12, MOST_DOUBLINGS = 40 };

static inline bool expect_own(struct p2_flock *flock, uint32_t index)
{
    const struct p2_track *track = p2_track_at(flock, index);
    return p2_expect_look(flock, NULL, index, track) && p2_expect_sink(flock, NULL, index, track);
}

static void file_envelope(struct p2_flock *flock, uint32_t index, struct p2_circle envelope)
{
    struct p2_track *track = p2_track_at(flock, index);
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
        p2_envelope_limit(&flock->grid, track->radius) * (double)((uint64_t)1 << track->doublings);
    double swell = p2_envelope_swell(track->path, flock->drift, left);
    double share = p2_envelope_share(track->radius, swell, limit);
    if (share < 1)
        track->until =
            p2_min(track->until, track->time + p2_max(share * left, P2_SHORTEST_HOP * span));
    return p2_envelope_of(flock, track);
}

static bool expect_balls(struct p2_flock *flock, uint32_t index, const uint32_t *others,
                         size_t count)
{
    struct p2_course course = p2_course_of(flock, index, p2_track_at(flock, index)->time);
    for (size_t i = 0; i < count; i++)
        if (!p2_expect_ball(flock, NULL, &course, others[i]))
            return false;
    return true;
}

static bool look_for_balls(struct p2_flock *flock, uint32_t index, struct p2_circle envelope)
{
    struct p2_track *track = p2_track_at(flock, index);
    p2_flock_search(flock, envelope);
    file_envelope(flock, index, envelope);
    size_t count = flock->found.count;
    flock->sweep.work += count;
    if (count < FEW_NEIGHBOURS && track->doublings < MOST_DOUBLINGS &&
        track->until < flock->slice.span)
        track->doublings++;
    else if (count > MANY_NEIGHBOURS && track->doublings > 0)
        track->doublings--;

    struct p2_company *companies = flock->sweep.companies.count ? flock->sweep.companies.at : NULL;
    for (size_t i = 0; companies && i < count; i++)
        p2_company_add_once(companies, flock->found.at[i], index);
    if (companies)
        p2_company_forget(&companies[index]);
    return expect_balls(flock, index, flock->found.at, count);
}

/* An event with an obstacle voids the later ones, so only the earliest so far are kept. */
static bool look_for_edges(struct p2_flock *flock, uint32_t index, const struct p2_tree *tree)
{
    const struct p2_track *track = p2_track_at(flock, index);
    double span = track->until - track->time, latest = INFINITY;
    struct p2_box box = p2_path_box(track->path, span, track->radius * (1 + 1e-6));
    for (uint32_t cursor = 0, i; (i = p2_tree_next(tree, box, &cursor)) != P2_NONE;) {
        double time = p2_forecast_edge(flock, track, &flock->world->obstacles.at[i], track->time);
        flock->sweep.work++;
        if (time > latest)
            continue;
        latest = p2_min(latest, time + P2_SAME_MOMENT * flock->slice.span);
        if (!p2_expect(flock, NULL, time, index, P2_OBSTACLE_KEY | i))
            return false;
    }
    return true;
}

/* The ball is within its first envelope now, so it stays there if it ends there. That envelope is
 * drawn again from the ball, which is at hand; leaving out the fall only makes it smaller. */
static bool keeps_company(const struct p2_flock *flock, uint32_t index)
{
    const struct p2_track *track = p2_track_at(flock, index);
    if (flock->sweep.companies.count == 0 ||
        !p2_company_is_known(&flock->sweep.companies.at[index]) || (track->flags & P2_LOFTED))
        return false;
    const struct p2_ball *ball = &flock->world->balls.at[track->home];
    if (ball->flags & P2_ASLEEP)
        return false; /* nobody has looked for the obstacles near it */
    struct p2_path first = {ball->position, ball->velocity, {0, 0}};
    double span = flock->slice.span, left = span - track->time;
    double radius = P2_ENVELOPE_SKIN * ball->radius + p2_envelope_swell(first, flock->drift, span);
    double bulge =
        (fabs(track->path.acceleration.x) + fabs(track->path.acceleration.y)) * left * left / 8;
    double room = p2_envelope_widened(flock, radius) - ball->radius - bulge;
    vec end = vec_step(p2_path_point(track->path, left), flock->drift, -span);
    return bulge < (P2_ENVELOPE_SKIN - 1) * ball->radius &&
           vec_square(vec_sub(end, p2_envelope_centre(first, flock->drift, 0, span))) < room * room;
}

static bool look_around(struct p2_flock *flock, uint32_t index)
{
    const phys2d_world *world = flock->world;
    struct p2_track *track = p2_track_at(flock, index);
    bool hopping = track->until < flock->slice.span;
    track->until = flock->slice.span;
    if (!(track->flags & P2_HELD))
        p2_track_launch(flock, track);
    if (!hopping && keeps_company(flock, index)) {
        const struct p2_company *companies = flock->sweep.companies.at;
        uint32_t others[P2_MOST_COMPANY];
        for (size_t i = 0; i < P2_MOST_COMPANY; i++)
            others[i] = p2_companion(companies, index, i);
        return expect_balls(flock, index, others, companies[index].count) &&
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
        if (!(p2_track_at(flock, index)->flags & P2_GONE) && !look_around(flock, index))
            return false;
        p2_track_at(flock, index)->flags &= ~(uint32_t)P2_PENDING;
    }
    flock->sweep.members.count = 0;
    return true;
}
