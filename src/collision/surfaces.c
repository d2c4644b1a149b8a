#include "collision/surfaces.h"
#include "collision/curves.h"
#include "world/traits.h"

static const struct p2_body *slot_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return &shapes->bodies->world->bodies.at[p2_shape_slot(shapes, shape)];
}

double p2_boost_of(const struct p2_shapes *shapes, const struct p2_pair *pair)
{
    return slot_of(shapes, pair->a)->boost + slot_of(shapes, pair->b)->boost;
}

bool p2_filter_by_traits(const struct p2_shapes *shapes, struct p2_pair *pair)
{
    const phys2d_world *world = shapes->bodies->world;
    if (world->has_surfaces && !(p2_is_movable(shapes->bodies, pair->bodies[0]) &&
                                 p2_is_movable(shapes->bodies, pair->bodies[1]))) {
        const struct p2_body *other = slot_of(shapes, pair->b);
        bool curve = p2_shape_is_curve(shapes, pair->b);
        if (p2_shape_is_curve(shapes, pair->a) ||
            (other->kind == PHYS2D_ARC && curve != p2_shape_is_ball(shapes, pair->a)))
            return false;
        pair->surface = (uint8_t)((curve              ? P2_CURVE
                                   : other->belt != 0 ? P2_BELT
                                                      : 0) |
                                  (p2_boost_of(shapes, pair) > 0 ? P2_BUMPER : 0));
    }
    return p2_layers_meet(world, p2_shape_slot(shapes, pair->a), p2_shape_slot(shapes, pair->b));
}

double p2_belt_slip(const struct p2_shapes *shapes, uint32_t belt, vec normal, double time)
{
    struct p2_core edge = p2_core_at(shapes, belt, time);
    vec along = vec_unit(vec_sub(edge.points[edge.count - 1], edge.points[0]), (vec){0, 0});
    return slot_of(shapes, belt)->belt * vec_cross(normal, along);
}
