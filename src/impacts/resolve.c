/* An impact follows Poisson's hypothesis: the impulses that would just stop every point are raised
 * by the restitution. Coulomb friction then acts on what slip is left. */
#include "impacts/resolve.h"
#include "collision/restitution.h"
#include "impacts/elimination.h"
#include "impacts/impulses.h"
#include "impacts/joint_rows.h"
#include "impacts/new_paths.h"
#include "impacts/stalls.h"
#include "impacts/surfaces.h"
#include "impacts/yielding.h"
#include "impacts/zones.h"

/* A motor never gives way, so a body that it crushes would bounce for ever. A lone ball's impacts
 * cost little, though. */
static uint32_t most_impacts(const struct p2_bodies *bodies, const struct p2_pair *pair,
                             uint32_t body)
{
    const uint32_t flags =
        p2_flags_of(bodies, pair->bodies[0]) | p2_flags_of(bodies, pair->bodies[1]);
    return (flags & P2_MOTOR) && (!p2_is_ball(bodies, body) || (flags & P2_LINKED))
               ? P2_MAX_MOTOR_IMPACTS
               : P2_MAX_BODY_IMPACTS;
}

/* Returns the restitution that is left to a meeting, and adds to its bodies' losses. Only those
 * with the shortest intervals count it. Each of their new paths may bring an event, and those would
 * add up in a body whose count is cleared less often. */
static double count_losses(struct p2_loop *loop, const struct p2_meeting *meeting)
{
    struct p2_bodies *bodies = loop->bodies;
    const struct p2_pair *pair = &meeting->pair;
    bool hard = p2_is_hard(meeting);
    double losses = p2_losses_of(bodies, pair);
    bool collapsed = losses > P2_COLLAPSE_LOSSES, gives_up = losses > P2_NO_BOUNCE_LOSSES;
    double bounce = hard && !gives_up ? pair->bounce : 0;
    const uint32_t most = p2_most_intervals(loop->solver, pair);
    if (hard && gives_up && pair->bounce > 0) {
        bodies->counters.inelastic_collapses++;
        bodies->counters.inelastic_collapse_body =
            p2_id_of_body(bodies, p2_movable_of(bodies, pair, 0));
    }
    for (size_t i = 0; i < 3; i++) {
        uint32_t body = pair->bodies[i];
        if (!p2_is_movable(bodies, body))
            continue;
        struct p2_history *history = p2_record(bodies, body);
        bool endless = bodies->states.at[body].changes > most_impacts(bodies, pair, body) ||
                       loop->events > P2_MAX_WORLD_IMPACTS;
        bool instant = loop->now - history->last_impact < P2_SAME_MOMENT * bodies->dt;
        if (p2_intervals_of(loop->solver, body) == most)
            history->losses +=
                endless ? 1 : p2_max(1 - bounce * bounce, instant ? P2_INSTANT_LOSS : 0);
        history->doublings = 0;
        if (collapsed)
            bodies->states.at[body].flags |= P2_IN_PILE | P2_NEXT_IN_PILE | P2_NEXT_SUPPORTED;
    }
    return bounce;
}

static void add_meeting(struct p2_loop *loop, const struct p2_meeting *meeting, uint32_t index)
{
    double bounce = meeting->bears ? 0 : count_losses(loop, meeting);
    for (size_t i = 0; i < meeting->manifold.count; i++) {
        struct p2_row *row =
            p2_cluster_add(&loop->cluster, &meeting->pair, &meeting->manifold.points[i]);
        if (!row)
            continue;
        loop->cluster.exact |= meeting->blow;
        loop->cluster.bearing |=
            meeting->bears && !p2_is_ball(loop->bodies, meeting->pair.bodies[0]);
        row->meeting = index;
        row->bounce = bounce;
        row->normal.speed = meeting->approaches[i].closing;
        row->tangent.speed = -meeting->approaches[i].slip;
        for (size_t k = 0; k < 3; k++)
            loop->cluster.members.at[row->members[k]].struck |=
                p2_is_hard_at(meeting, &meeting->approaches[i]);
    }
}

/* J: what the impulses add to the work of the solver's forces on bodies with links or joints. Those
 * forces were found without the impulses, and may be about to stop the very same motion. Any other
 * body that is struck leaves its support instead. */
static double added_work(const struct p2_loop *loop)
{
    const struct p2_bodies *bodies = loop->bodies;
    double work = 0;
    EACH_MEMBER (&loop->cluster) {
        if (~p2_flags_of(bodies, member->body) & (P2_CONSTRAINED | P2_LINKED))
            continue;
        const struct p2_extension *own = &bodies->extensions.at[member->body];
        double power = member->inverse_mass > 0
                           ? vec_dot(member->change, vec_sub(own->acceleration, bodies->gravity)) /
                                 member->inverse_mass
                           : 0;
        if (member->inverse_inertia > 0)
            power += member->spin_change * own->spin_rate / member->inverse_inertia;
        work += power * (own->end - loop->now);
    }
    return work;
}

/* Points of unlike restitution, friction that reverses a slip off the centre, or rows that have not
 * converged could gain energy. Scaling all impulses by s changes it by s (B s / 2 - A), which the
 * scale keeps from being positive. */
static void limit_energy(struct p2_loop *loop)
{
    struct p2_cluster *cluster = &loop->cluster;
    double work = 0, twice_energy = 0;
    bool elastic = !cluster->at_limit;
    EACH_ROW (cluster) {
        work += row->normal.impulse * row->normal.speed + row->tangent.impulse * row->tangent.speed;
        elastic &= row->meeting == P2_NONE || (row->bounce == 1 && row->tangent.impulse == 0);
    }
    EACH_MEMBER (cluster) {
        twice_energy += member->inverse_mass > 0
                            ? vec_length_squared(member->change) / member->inverse_mass
                            : 0;
        twice_energy += member->inverse_inertia > 0
                            ? member->spin_change * member->spin_change / member->inverse_inertia
                            : 0;
    }
    double added = elastic ? 0 : p2_max(added_work(loop), 0);
    double scale = p2_max(2 * (work - added) / twice_energy, 0);
    if (twice_energy > 0 && (elastic ? cluster->rows.count > 1 : scale < 1))
        EACH_ROW (cluster)
            p2_cluster_scale(cluster, row, scale);
}

/* Impulses that ignored how fast a link or joint already stretches could do work on it. */
static void measure_links(struct p2_loop *loop)
{
    EACH_ROW (&loop->cluster)
        if (row->meeting == P2_NONE)
            row->normal.speed = p2_closing_on_joint(&loop->cluster, row, loop->now, P2_TRUE_SPEED);
}

/* Whether all the points push one body the same way, as a floor does that has a seam. */
static bool push_one_way(const struct p2_cluster *cluster)
{
    const struct p2_row *first = cluster->rows.at;
    bool lone = true, shared[2] = {true, true};
    EACH_ROW (cluster) {
        if (row->meeting == P2_NONE)
            continue;
        const size_t flipped = vec_dot(row->direction, first->direction) < 0;
        lone &= row->meeting == first->meeting;
        for (size_t i = 0; i < 2; i++)
            shared[i] &= row->members[i ^ flipped] == first->members[i] && row->members[2] == 0 &&
                         fabs(vec_cross(row->direction, first->direction)) < P2_DEAD_BAND;
    }
    return lone || shared[0] || shared[1];
}

/* Readies the rows for friction, which off a body's centre also acts along the normal. Points that
 * push one way keep their speeds of rebound. Others keep their impulses instead: they could wedge,
 * and no impulses would then give them their speeds. */
static void hold_rebounds(struct p2_cluster *cluster)
{
    const bool one_way = push_one_way(cluster);
    EACH_ROW (cluster) {
        const bool pushes = row->meeting != P2_NONE && row->normal.impulse > 0;
        row->rebound = pushes && one_way
                           ? p2_max(-p2_speed_left(cluster, row, &row->normal, row->direction), 0)
                           : 0;
        row->least = pushes && !one_way ? row->normal.impulse : row->least;
        row->normal.speed += row->rebound;
    }
}

static void find_impulses(struct p2_loop *loop)
{
    struct p2_cluster *cluster = &loop->cluster;
    void (*solve)(struct p2_cluster *, unsigned) =
        cluster->jointed && cluster->exact ? p2_cluster_solve_jointed : p2_cluster_solve;
    double most_bounce = 0, most_friction = 0;
    solve(cluster, P2_CONTACT_ROWS | P2_LINK_ROWS);
    EACH_ROW (cluster) {
        most_bounce = p2_max(most_bounce, row->bounce);
        most_friction = p2_max(most_friction, row->friction);
        p2_cluster_push(cluster, row,
                        row->normal.impulse *
                            (row->meeting == P2_NONE ? most_bounce : row->bounce));
    }
    if (cluster->rows.count > 1 && most_bounce > 0)
        solve(cluster, P2_LINK_ROWS);
    if (most_bounce > 0 || most_friction == 0)
        limit_energy(loop);
    if (most_friction == 0)
        return;
    hold_rebounds(cluster);
    solve(cluster, P2_CONTACT_ROWS | P2_LINK_ROWS | P2_FRICTION_ROWS);
    EACH_ROW (cluster)
        row->normal.speed -= row->rebound;
    limit_energy(loop);
}

/* A meeting too slow to be an impact is still reported if it is faster than a tick's fall. One
 * that other meetings have stopped may be left with an impulse that is only rounding. */
static void report_meetings(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    const struct p2_cluster *cluster = &loop->cluster;
    const struct p2_row *row = cluster->rows.at, *end = row + cluster->rows.count;
    double slowest = p2_max(vec_length(loop->bodies->gravity) * loop->bodies->dt, 1e-6);
    while (row < end && row->meeting != P2_NONE) {
        const struct p2_meeting *meeting = &meetings[row->meeting];
        double impulse = 0, closing = 0;
        const double mobility = row->normal.inverse_mass, noise = meeting->approaches[0].noise;
        vec point = row->point.position;
        for (; row < end && row->meeting == (uint32_t)(meeting - meetings); row++) {
            impulse += row->normal.impulse;
            closing = p2_max(closing, row->normal.speed);
            if (impulse > 0)
                point = vec_mul_add(point, vec_sub(row->point.position, point),
                                    row->normal.impulse / impulse);
        }
        bool swapped =
            (meeting->pair.a & P2_STATIC) || !p2_is_movable(loop->bodies, meeting->pair.bodies[0]);
        if (impulse * mobility > noise && closing > p2_min(slowest, meeting->threshold + noise))
            p2_report_impact(
                loop, p2_shape_slot(loop->shapes, swapped ? meeting->pair.b : meeting->pair.a),
                p2_shape_slot(loop->shapes, swapped ? meeting->pair.a : meeting->pair.b), point,
                vec_scale(meeting->manifold.points[0].normal, swapped ? -1 : 1), impulse);
    }
}

static bool needs_zone(const struct p2_bodies *bodies, const struct p2_pair *pair)
{
    return (p2_sides_of(bodies, pair).either & P2_IN_ZONE) ||
           p2_losses_of(bodies, pair) > P2_ZONE_LOSSES;
}

void p2_resolve(struct p2_loop *loop, const struct p2_meeting *meetings, size_t count,
                const uint32_t *stopped)
{
    struct p2_cluster *cluster = &loop->cluster;
    loop->failed |= !p2_cluster_reset(cluster, loop->bodies);
    cluster->exact = cluster->at_limit = stopped != NULL;
    for (size_t i = 0; stopped && !loop->failed && i < 2; i++)
        p2_cluster_include(cluster, stopped[i]);
    for (uint32_t i = 0; !loop->failed && i < count; i++)
        add_meeting(loop, &meetings[i], i);
    do {
        if (!loop->failed)
            p2_cluster_add_links(cluster, loop->now, P2_MAX_IMPACT_LINKS);
        loop->failed |= cluster->failed;
        if (!loop->failed && cluster->rows.count > 0) {
            measure_links(loop);
            find_impulses(loop);
        }
    } while (!loop->failed && cluster->exact && p2_cluster_retract(cluster));
    loop->failed |= cluster->failed;
    if (loop->failed)
        return;
    if (cluster->rows.count > 0) {
        if (cluster->jointed) {
            p2_hand_over_stalls(loop, meetings);
            p2_charge_motors(cluster, loop->now);
        }
        if (loop->bodies->world->has_surfaces)
            p2_add_boosts(loop, meetings);
        report_meetings(loop, meetings);
        p2_sum_cluster_impulses(loop, meetings, 1);
    }
    p2_change_velocities(loop);
    cluster->exact &= cluster->members.count <= 3;

    /* A zone takes its bodies off the paths that a resting force is found for, so that force would
     * do work. */
    bool zoned = false;
    for (size_t i = 0; i < count; i++)
        zoned |= needs_zone(loop->bodies, &meetings[i].pair);
    if (cluster->rows.count > 0)
        p2_stop_closing(loop, meetings, !zoned);
    EACH_MEMBER (cluster)
        if (p2_flags_of(loop->bodies, member->body) & P2_IN_ZONE)
            p2_follow_zone(loop, member->body);
    for (size_t i = 0; zoned && i < count; i++)
        if (needs_zone(loop->bodies, &meetings[i].pair))
            p2_join_zone(loop, &meetings[i].pair);
}
