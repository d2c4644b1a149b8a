/* Once an impact has its impulses, two more solutions of the same rows follow. One keeps the paths
 * from closing, where they differ from the true velocities. The other cancels the acceleration that
 * presses on a point which did not bounce, so that it rests until the solver takes it. */
#include "impacts/new_paths.h"
#include "collision/classify.h"
#include "collision/restitution.h"
#include "impacts/impulses.h"
#include "impacts/joint_rows.h"
#include "impacts/predict.h"
#include "impacts/supports.h"
#include "impacts/surfaces.h"
#include "impacts/zones.h"
#include "motion/flight.h"

static bool is_idle(const struct p2_cluster_member *member)
{
    return vec_is_zero(member->change) && member->spin_change == 0;
}

/* A body in flight that is being eased out of an overlap goes on being so. */
static void relaunch(struct p2_bodies *bodies, uint32_t body, double time)
{
    const bool flies = !(p2_flags_of(bodies, body) & P2_CONSTRAINED);
    const struct p2_extension before = *p2_extend(bodies, body);
    p2_launch(bodies, body, time);
    if (flies)
        p2_deflect_path(bodies, body, time, vec_scale(before.velocity_offset, -1),
                        -before.spin_offset);
}

void p2_renew_path(struct p2_loop *loop, uint32_t body)
{
    struct p2_bodies *bodies = loop->bodies;
    uint32_t flags = p2_flags_of(bodies, body);
    if (flags & P2_IN_ZONE)
        p2_follow_zone(loop, body);
    else if (p2_feels_more_than_gravity(bodies, body) && !(flags & (P2_LINKED | P2_PIVOTED)) &&
             (!(flags & P2_CONSTRAINED) || p2_until(bodies, body) <= loop->now))
        relaunch(bodies, body, loop->now);
    else if (flags & P2_EXTENDED)
        bodies->extensions.at[body].until = bodies->extensions.at[body].end;
}

/* A new path costs a search for new events. A body that only links or joints lead to a soft meeting
 * does without one, if its change times that many seconds would hardly move it before the solver
 * gives it the next. */
static bool keeps_path(const struct p2_loop *loop, const struct p2_cluster_member *member,
                       double scale)
{
    const struct p2_bodies *bodies = loop->bodies;
    if (loop->cluster.exact || member->meets ||
        (p2_flags_of(bodies, member->body) & (P2_CONSTRAINED | P2_PENDING | P2_IN_ZONE)) !=
            P2_CONSTRAINED)
        return false;
    const struct p2_properties own = p2_properties_of(bodies, member->body);
    const double speed =
        fabs(member->change.x) + fabs(member->change.y) + fabs(member->spin_change) * own.extent;
    return speed * scale * (bodies->extensions.at[member->body].end - loop->now) <
           P2_SINK_ALLOWANCE * own.size;
}

static void offset_velocity(struct p2_bodies *bodies, const struct p2_cluster_member *member,
                            double scale)
{
    struct p2_extension *own = &bodies->extensions.at[member->body];
    own->velocity_offset = vec_mul_add(own->velocity_offset, member->change, scale);
    own->spin_offset += member->spin_change * scale;
}

void p2_change_velocities(struct p2_loop *loop)
{
    struct p2_bodies *bodies = loop->bodies;
    EACH_MEMBER (&loop->cluster) {
        loop->struck_paces |= loop->cluster.exact ? p2_pace_bit(loop->solver, member->body) : 0;
        if (keeps_path(loop, member, 1)) {
            offset_velocity(bodies, member, 1);
            continue;
        }
        p2_will_change(loop, member->body);
        p2_extend(bodies, member->body);
        struct p2_history *history = p2_record(bodies, member->body);
        history->last_impact = loop->now;
        history->struck |= loop->cluster.exact;
        p2_deflect(&bodies->states.at[member->body], loop->now, member->change,
                   member->spin_change);
        if (!p2_release_support(loop, member))
            p2_renew_path(loop, member->body);
    }
}

/* The bodies of an impact zone must keep to its path, since no event watches them. */
void p2_deflect_paths(struct p2_loop *loop)
{
    EACH_MEMBER (&loop->cluster) {
        if (is_idle(member) || keeps_path(loop, member, 1) ||
            (p2_flags_of(loop->bodies, member->body) & P2_IN_ZONE))
            continue;
        p2_will_change(loop, member->body);
        p2_deflect_path(loop->bodies, member->body, loop->now, member->change, member->spin_change);
    }
}

/* m/s at which the paths are to part, since a pair near its greatest depth would have its next
 * event at once. One that was laid so is left to depenetration, and a jam to an impact zone. */
static double parting_speed(const struct p2_loop *loop, const struct p2_pair *pair, double gap)
{
    const struct p2_bodies *bodies = loop->bodies;
    const uint32_t flags = p2_sides_of(bodies, pair).either;
    const double excess = -gap - P2_UNWATCHED_DEPTH * p2_max_depth_of(pair, flags),
                 left = loop->cluster.left;
    if (excess <= 0 || left <= 0 || (flags & P2_SPAWNED) ||
        p2_losses_of(bodies, pair) > P2_NO_BOUNCE_LOSSES)
        return 0;
    return p2_min(excess / left, P2_DEPENETRATION_RATE * pair->size / bodies->dt);
}

/* The paths count as closing until they part at that speed. */
static struct p2_approach approach_of(const struct p2_loop *loop, const struct p2_meeting *meetings,
                                      const struct p2_row *row)
{
    const struct p2_pair *pair = &meetings[row->meeting].pair;
    struct p2_approach approach = p2_approach_of(loop->bodies, pair, &row->point, loop->now);
    approach.path_closing += parting_speed(loop, pair, row->point.gap);
    return approach;
}

/* A bounce at one point can leave another closing. That has an impact of its own at once, which
 * neither a new path nor a force must keep from it. */
static bool bounces_again(const struct p2_meeting *meetings, const struct p2_row *row,
                          const struct p2_approach *approach)
{
    return row->bounce > 0 && p2_is_hard_at(&meetings[row->meeting], approach);
}

/* A few passes may leave a stopped point parting, so slowly that it would fall back at once. An
 * outline may rest on one corner while it is watched for another. If it is being eased out of an
 * overlap its path parts faster, and would fall back too. */
static bool is_resting(const struct p2_loop *loop, const struct p2_meeting *meeting,
                       const struct p2_approach *approach)
{
    const double closing = p2_is_ball(loop->bodies, meeting->pair.bodies[0])
                               ? approach->path_closing
                               : p2_max(approach->closing, approach->path_closing);
    return closing >=
           -p2_max(approach->noise, P2_DEAD_BAND * approach->pressing * loop->cluster.left);
}

/* The solver ignored a limit that has just been struck, so the paths may bear the whole force of a
 * motor against it. */
static bool holds_limit(const struct p2_cluster *cluster, const struct p2_row *row)
{
    return cluster->at_limit && (row->pushes_only || row->is_motor);
}

/* Returns whether any point is left at rest on the other body. */
static bool stop_paths(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    struct p2_cluster *cluster = &loop->cluster;
    bool closes = false, rests = false;
    p2_cluster_clear(cluster);
    EACH_ROW (cluster) {
        row->normal.speed = 0;
        if (holds_limit(cluster, row)) {
            row->normal.speed = p2_closing_on_joint(cluster, row, loop->now, P2_PATH_SPEED);
            closes = rests = true;
        }
        if (row->meeting == P2_NONE)
            continue;
        struct p2_approach approach = approach_of(loop, meetings, row);
        if (bounces_again(meetings, row, &approach)) {
            row->normal.speed = -INFINITY;
            continue;
        }
        row->normal.speed = approach.path_closing;
        closes |= approach.path_closing > approach.noise;
        rests |= is_resting(loop, &meetings[row->meeting], &approach);
    }
    if (closes) {
        p2_cluster_solve(cluster, P2_CONTACT_ROWS | P2_LINK_ROWS);
        p2_deflect_paths(loop);
    }
    return rests;
}

/* Whether the normal is that of a fixed edge, and so does not turn with the body. */
static bool is_on_fixed_face(const struct p2_loop *loop, const struct p2_meeting *meeting)
{
    if (!(meeting->pair.b & P2_STATIC))
        return false;
    const struct p2_obstacle *edge = p2_obstacle_of(loop->shapes, meeting->pair.b);
    const vec along = vec_sub(edge->b, edge->a);
    return fabs(vec_dot(along, meeting->manifold.points->normal)) < P2_SLOP * vec_length(along);
}

/* Friction is to end the slip by the time that the bodies get new paths. */
static void set_accelerations(const struct p2_loop *loop, const struct p2_meeting *meetings,
                              struct p2_row *row)
{
    const struct p2_meeting *meeting = &meetings[row->meeting];
    struct p2_approach approach = approach_of(loop, meetings, row);
    double left = loop->cluster.left;
    double curving = meeting->manifold.round
                         ? approach.sliding * approach.sliding / p2_reach(&meeting->pair)
                         : 0;

    /* A steady force cannot follow a face that turns far while it lasts, or a point that slides far
     * along a turning one, and would do work. One in line with a pivot would have no bound. */
    const bool skims = fabs(approach.sliding) * left > meeting->pair.size &&
                       p2_turns_in_flight(loop->bodies, &meeting->pair, loop->now);

    /* Nor can it turn a ball round a curve by over a radian without adding to its speed. */
    const bool loops = fabs(approach.sliding * row->point.curvature) * left > 1;
    bool rests = !skims && !loops && is_resting(loop, meeting, &approach) &&
                 !bounces_again(meetings, row, &approach) && left > 0 &&
                 (left <= p2_time_to_turn(loop->bodies, &meeting->pair, loop->now) ||
                  is_on_fixed_face(loop, meeting)) &&
                 p2_cluster_leverage(&loop->cluster, row) > P2_DEAD_BAND;
    row->normal.speed = rests ? approach.pressing - curving : -INFINITY;
    row->tangent.speed = rests ? -approach.slip / left : 0;
    for (size_t i = 0; i < 3; i++) {
        struct p2_motion motion = p2_motion_at(loop->bodies, meeting->pair.bodies[i], loop->now);
        row->tangent.speed -=
            row->weights[i] * vec_cross(row->direction, motion.path.acceleration) +
            row->tangent.arms[i] * motion.spin_rate;
    }
}

/* What presses a pair together may be another contact's friction or a joint, which the next tick's
 * narrow phase knows nothing of. It would take the speed that this gives for a new impact. */
static void promise_contacts(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    EACH_ROW (&loop->cluster) {
        if (row->meeting == P2_NONE || row->normal.impulse <= 0)
            continue;
        const struct p2_pair *pair = &meetings[row->meeting].pair;
        if (!p2_is_elastic(pair) &&
            !(p2_sides_of(loop->bodies, pair).either & (P2_IN_PILE | P2_KNOT)))
            loop->failed |= !p2_promise_contact(loop->solver->contacts, pair, row->normal.impulse);
    }
}

/* A force must end for all the bodies at once, or it would make momentum. So one whose path lasts
 * longer than another's takes the whole impulse now. */
static void stop_accelerations(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    struct p2_bodies *bodies = loop->bodies;
    struct p2_cluster *cluster = &loop->cluster;
    const double left = loop->cluster.left;
    p2_cluster_clear(cluster);
    EACH_ROW (cluster) {
        row->normal.speed = 0;
        if (row->meeting != P2_NONE)
            set_accelerations(loop, meetings, row);
        else if (holds_limit(cluster, row))
            row->normal.speed = p2_closing_on_joint(cluster, row, loop->now, P2_PATH_ACCELERATION);
    }
    p2_cluster_solve(cluster, P2_CONTACT_ROWS | P2_LINK_ROWS | P2_FRICTION_ROWS);
    promise_contacts(loop, meetings);
    if (bodies->world->has_surfaces)
        p2_keep_speed_on_curves(loop, meetings);
    p2_sum_cluster_impulses(loop, meetings, left);
    EACH_MEMBER (cluster) {
        /* A lone body may be following a curve, though nothing presses it there. */
        if (cluster->members.count == 2)
            bodies->states.at[member->body].flags |= P2_NEXT_SUPPORTED;
        if (is_idle(member))
            continue;
        if (keeps_path(loop, member, left / 2)) {
            offset_velocity(bodies, member, left);
            continue;
        }
        p2_will_change(loop, member->body);
        if (bodies->extensions.at[member->body].end - loop->now > left) {
            p2_deflect(&bodies->states.at[member->body], loop->now, vec_scale(member->change, left),
                       member->spin_change * left);
        } else {
            struct p2_motion motion = p2_motion_at(bodies, member->body, loop->now);
            motion.path.acceleration = vec_add(motion.path.acceleration, member->change);
            motion.spin_rate += member->spin_change;
            p2_set_motion(bodies, member->body, loop->now, motion);
        }
        bodies->states.at[member->body].flags |= P2_CONSTRAINED | P2_NEXT_SUPPORTED;
    }
}

void p2_stop_closing(struct p2_loop *loop, const struct p2_meeting *meetings, bool may_rest)
{
    double end = loop->bodies->dt;
    EACH_MEMBER (&loop->cluster)
        end = p2_min(end, loop->bodies->extensions.at[member->body].end);
    loop->cluster.left = end - loop->now;
    if (stop_paths(loop, meetings) && may_rest)
        stop_accelerations(loop, meetings);
}
