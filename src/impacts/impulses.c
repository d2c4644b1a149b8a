#include "impacts/impulses.h"
#include "motion/flight.h"

void p2_sum_cluster_impulses(const struct p2_loop *loop, const struct p2_meeting *meetings,
                             double factor)
{
    phys2d_world *world = loop->bodies->world;
    for (size_t i = 0; world->impulse_sums.count > 0 && i < loop->cluster.rows.count; i++) {
        const struct p2_row *row = &loop->cluster.rows.at[i];
        vec impulse = vec_scale(
            vec_rotate((vec){row->normal.impulse, row->tangent.impulse}, row->direction), factor);
        if (row->meeting == P2_NONE) {
            vec *sum = &world->impulse_sums.at[row->joint].impulse;
            *sum = vec_mul_add(*sum, impulse, row->weights[1]);
        } else {
            const struct p2_pair *pair = &meetings[row->meeting].pair;
            p2_sum_impulse(world, p2_shape_slot(loop->shapes, pair->a),
                           p2_shape_slot(loop->shapes, pair->b), impulse);
        }
    }
}

/* Adds what a change of acceleration gives a body until its path ends. */
static void sum_change(const struct p2_bodies *bodies, uint32_t body, double time, vec change)
{
    if (bodies->world->impulse_sums.count > 0)
        p2_sum_impulse(bodies->world, P2_NONE, bodies->slots.at[body],
                       vec_scale(change, (bodies->extensions.at[body].end - time) /
                                             p2_properties_of(bodies, body).inverse_mass));
}

void p2_launch_and_sum(struct p2_bodies *bodies, uint32_t body, double time)
{
    const vec before = bodies->extensions.at[body].acceleration;
    p2_launch(bodies, body, time);
    sum_change(bodies, body, time, vec_sub(bodies->extensions.at[body].acceleration, before));
}

void p2_accelerate_and_sum(struct p2_bodies *bodies, uint32_t body, double time, vec change)
{
    struct p2_motion motion = p2_motion_at(bodies, body, time);
    motion.path.acceleration = vec_add(motion.path.acceleration, change);
    p2_set_motion(bodies, body, time, motion);
    sum_change(bodies, body, time, change);
}
