/* A locked coordinate is a row that pushes and pulls, and a limit that has been reached is one that
 * only pushes. A spring has a finite force, and so takes no part in an impact. Nor does a motor, or
 * a joint with a strength, unless it could take the whole of its impulse.
 *
 * The rows of one joint are made orthogonal in the metric of the masses, by Gram-Schmidt. One pass
 * then solves that joint exactly, however far it lies from a small body. */
#include "impacts/joint_rows.h"
#include "impacts/yielding.h"
#include "solver/joints/joint.h"

static double coupling(const struct p2_cluster *cluster, const struct p2_row *a,
                       const struct p2_row *b)
{
    double sum = 0;
    for (size_t i = 0; i < 2; i++) {
        const struct p2_cluster_member *member = &cluster->members.at[a->members[i]];
        sum += vec_dot(a->direction, b->direction) * member->inverse_mass +
               a->normal.arms[i] * b->normal.arms[i] * member->inverse_inertia;
    }
    return sum;
}

/* `row` has its members. The joint's earlier rows begin at `first`. */
static void add_row(struct p2_cluster *cluster, struct p2_row row, size_t first,
                    const struct p2_coordinate *coordinate, double sign,
                    const struct p2_joint_end ends[2])
{
    row.direction = vec_scale(coordinate->direction, sign);
    for (size_t i = 0; i < 2; i++) {
        row.normal.arms[i] = sign * coordinate->arms[i];
        if (row.members[i] == 0)
            row.carried += row.weights[i] * vec_dot(row.direction, ends[i].velocity) +
                           row.normal.arms[i] * ends[i].spin;
    }
    double whole = coupling(cluster, &row, &row);
    for (size_t k = first; k < cluster->rows.count; k++) {
        const struct p2_row *earlier = &cluster->rows.at[k];
        if (earlier->pushes_only)
            continue;
        double share = coupling(cluster, &row, earlier) / earlier->normal.inverse_mass;
        row.direction = vec_mul_add(row.direction, earlier->direction, -share);
        row.carried -= share * earlier->carried;
        for (size_t i = 0; i < 2; i++)
            row.normal.arms[i] -= share * earlier->normal.arms[i];
    }
    row.normal.inverse_mass = coupling(cluster, &row, &row);
    row.least = row.pushes_only ? 0 : -INFINITY;
    if (row.normal.inverse_mass > P2_NOISE * whole)
        cluster->failed |= !P2_PUSH(cluster->rows, row);
}

static void add_joint(struct p2_cluster *cluster, uint32_t index, double time)
{
    const struct p2_bodies *bodies = cluster->bodies;
    const uint32_t *both = bodies->joints.at[index].ends;
    const struct p2_joint *joint = &bodies->world->joints.at[index];
    const struct p2_joint_drive *drive = &joint->drive;
    const double spare =
        joint->strength > 0 ? joint->strength - bodies->joints.at[index].load.filtered : 0;
    if (joint->snapped ||
        (joint->strength > 0 &&
         !p2_cluster_trusts(cluster, (struct p2_yielding){joint->body, false}, spare)))
        return;
    const struct p2_coordinates all = p2_coordinates_at(bodies, index, time);
    const struct p2_joint_end *ends = all.ends;
    const struct p2_coordinate *free = all.count > all.locked ? &all.at[all.locked] : NULL;
    double near =
        P2_SLOP * (free && !vec_is_zero(free->direction) ? bodies->joints.at[index].size : 1);
    bool at_min = free && free->value < drive->min + near,
         at_max = free && free->value > drive->max - near;
    if (all.locked == 0 && !at_min && !at_max)
        return;

    struct p2_row row = {.weights = {1, -1},
                         .meeting = P2_NONE,
                         .joint = joint->body,
                         .capacity = spare * P2_SNAP_TIME};
    for (size_t i = 0; i < 2; i++)
        row.members[i] = p2_cluster_include(cluster, both[i]);
    cluster->jointed = true;
    size_t first = cluster->rows.count;
    for (uint32_t i = 0; i < all.locked; i++)
        add_row(cluster, row, first, &all.at[i], 1, ends);
    const double unspent =
        drive->effort * (P2_SNAP_TIME - p2_max(bodies->joints.at[index].busy_until - time, 0));
    row.is_motor =
        free && p2_cluster_trusts(cluster, (struct p2_yielding){joint->body, true}, unspent);

    /* A motor that needs its whole effort to get to its speed has none to spare. One that is
     * stalled can take a blow off whatever it presses on. */
    const double rate = free ? p2_rate_of(free, ends) : 0;
    const bool saturated =
        bodies->joints.at[index].load.bounds[P2_MOTOR_TERM] && drive->speed != 0 && !at_min &&
        !at_max && p2_min(fabs(rate), fabs(rate - drive->speed)) > P2_GRAZE * fabs(drive->speed);
    row.capacity = !row.is_motor ? row.capacity : saturated ? 0 : unspent;

    /* A limit or a load may hold a motor back, and an impact must not then bring it up to speed. */
    if (row.is_motor)
        row.carried = (at_min ? -1 : 1) * p2_clamp(rate, at_min ? 0 : p2_min(drive->speed, 0),
                                                   at_max ? 0 : p2_max(drive->speed, 0));
    row.pushes_only = at_min != at_max && !row.is_motor;
    if (at_min || at_max || row.is_motor)
        add_row(cluster, row, first, free, at_min ? 1 : -1, ends);
}

void p2_cluster_add_joints(struct p2_cluster *cluster, size_t member, double time, size_t most)
{
    const struct p2_bodies *bodies = cluster->bodies;
    uint32_t body = cluster->members.at[member].body;
    for (struct p2_range own = p2_joints_of(bodies, body);
         own.first < own.end && cluster->rows.count < most && !cluster->failed; own.first++) {
        uint32_t index = bodies->joints_by_body.at[own.first];
        const uint32_t *ends = bodies->joints.at[index].ends;
        uint32_t other = ends[ends[0] == body];
        bool added = p2_is_movable(bodies, other) && p2_cluster_has(cluster, other) &&
                     cluster->member_of.at[other] < member;
        if (!added && p2_is_own_joint(bodies, index))
            add_joint(cluster, index, time);
    }
}

double p2_closing_on_joint(const struct p2_cluster *cluster, const struct p2_row *row, double time,
                           enum p2_joint_rate rate)
{
    const bool of_speed = rate != P2_PATH_ACCELERATION;
    double closing = of_speed ? -row->carried : 0;
    for (size_t i = 0; i < 2; i++) {
        const uint32_t body = cluster->members.at[row->members[i]].body;
        const struct p2_motion own = rate == P2_TRUE_SPEED
                                         ? p2_true_motion_at(cluster->bodies, body, time)
                                         : p2_motion_at(cluster->bodies, body, time);
        closing -= row->weights[i] * vec_dot(of_speed ? own.path.velocity : own.path.acceleration,
                                             row->direction) +
                   row->normal.arms[i] * (of_speed ? own.spin : own.spin_rate);
    }
    return closing;
}
