#include "impacts/stalls.h"
#include "collision/classify.h"
#include "impacts/yielding.h"
#include "solver/joints/joint.h"

/* W: a motor's greatest effort, times the speed that the impulses take from it. */
static double lost_power(const struct p2_loop *loop, uint32_t slot)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_cluster *cluster = &loop->cluster;
    const uint32_t joint = bodies->world->bodies.at[slot].index,
                   *both = bodies->joints.at[joint].ends;
    const struct p2_joint_drive *drive = &bodies->world->joints.at[joint].drive;
    const struct p2_coordinates all = p2_coordinates_at(bodies, joint, loop->now);
    double change = 0;
    for (size_t i = 0; i < 2; i++) {
        if (!p2_is_movable(bodies, both[i]) || !p2_cluster_has(cluster, both[i]))
            continue;
        const struct p2_cluster_member *end = &cluster->members.at[cluster->member_of.at[both[i]]];
        change += (i ? -1 : 1) * vec_dot(all.at[all.locked].direction, end->change) +
                  all.at[all.locked].arms[i] * end->spin_change;
    }
    return change * drive->speed < 0 ? drive->effort * fabs(change) : 0;
}

/* A motor drives the bodies together again if the blow took under half of its impulse once the
 * motor had yielded. By reciprocity, the lost power over that impulse is the acceleration with
 * which it does so. As for any pair, a rebound that would be over within the tick is not made. */
void p2_hand_over_stalls(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    struct p2_cluster *cluster = &loop->cluster;
    const double impulse = p2_contact_impulse(cluster);
    if (impulse <= 0 || 2 * impulse > cluster->rigid_impulse)
        return;
    double pressure = 0, bounce = 0, closing = 0;
    for (size_t i = 0; i < cluster->yielding.count; i++)
        if (cluster->yielding.at[i].is_motor)
            pressure += lost_power(loop, cluster->yielding.at[i].joint) / impulse;
    EACH_ROW (cluster) {
        bounce = p2_max(bounce, row->bounce);
        closing = p2_max(closing, row->meeting == P2_NONE ? 0 : row->normal.speed);
    }
    if (closing <= 0 || bounce * closing >= pressure * loop->bodies->dt / 2)
        return;
    EACH_ROW (cluster) {
        p2_cluster_scale(cluster, row, 1 / (1 + bounce));
        if (row->meeting != P2_NONE && row->normal.impulse > 0)
            loop->failed |=
                !p2_promise_contact(loop->solver->contacts, &meetings[row->meeting].pair,
                                    row->normal.impulse * pressure / closing);
    }
}
