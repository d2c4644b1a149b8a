#include "impacts/impulses.h"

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
