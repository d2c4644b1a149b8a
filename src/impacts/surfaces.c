#include "impacts/surfaces.h"
#include "collision/restitution.h"
#include "collision/surfaces.h"

/* A body that is wedged against a bumper, or is past the limit on speed, gets no more. */
static double boost_for(const struct p2_loop *loop, const struct p2_meeting *meeting,
                        const struct p2_row *row)
{
    if (!(meeting->pair.surface & P2_BUMPER) || row->normal.speed > PHYS2D_MAX_SPEED ||
        row->normal.speed <= meeting->threshold + meeting->approaches[0].noise ||
        p2_losses_of(loop->bodies, &meeting->pair) > P2_COLLAPSE_LOSSES)
        return 0;
    return p2_boost_of(loop->shapes, &meeting->pair);
}

/* The rows are solved again, with a boosted row's speed raised by its rebound and its boost. No
 * impulse may shrink, so a row whose neighbour has already thrown it clear adds nothing. */
void p2_add_boosts(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    struct p2_cluster *cluster = &loop->cluster;
    bool any = false;
    EACH_ROW (cluster) {
        if (row->meeting == P2_NONE)
            continue;
        double boost = boost_for(loop, &meetings[row->meeting], row);
        row->least = row->normal.impulse;
        if (boost > 0)
            row->normal.speed += row->bounce * row->normal.speed + boost;
        any |= boost > 0;
    }
    if (any)
        p2_cluster_solve(cluster, P2_CONTACT_ROWS | P2_LINK_ROWS);
}

/* A steady acceleration that turns a velocity v by an angle θ gives it v θ sideways, so only
 * v sqrt(1 - θ²) may be left of it ahead. */
void p2_keep_speed_on_curves(struct p2_loop *loop, const struct p2_meeting *meetings)
{
    struct p2_cluster *cluster = &loop->cluster;
    EACH_ROW (cluster) {
        if (row->meeting == P2_NONE || row->point.curvature == 0 || row->normal.impulse == 0)
            continue;
        const uint32_t *both = meetings[row->meeting].pair.bodies;
        vec tangent = vec_perp(row->direction);
        double speed =
            vec_dot(vec_sub(p2_true_motion_at(loop->bodies, both[0], loop->now).path.velocity,
                            p2_true_motion_at(loop->bodies, both[1], loop->now).path.velocity),
                    tangent);
        double left = p2_until(loop->bodies, both[0]) - loop->now;
        double turn = p2_min(fabs(speed * row->point.curvature) * left, 1);
        vec *change = &cluster->members.at[row->members[0]].change;
        if (left > 0)
            *change = vec_mul_add(*change, tangent, speed * (sqrt(1 - turn * turn) - 1) / left);
    }
}
