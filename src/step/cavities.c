#include "step/cavities.h"
#include "collision/bounds.h"
#include "world/traits.h"

static bool reaches(const struct p2_shapes *shapes, uint32_t shape, vec centre, double radius)
{
    const struct p2_core core = p2_core_at(shapes, shape, shapes->bodies->dt);
    return vec_length(p2_from_core(&core, centre)) < radius + p2_shape_radius(shapes, shape);
}

/* Whether a shape is a loose ball of a pile of more than a few, which another ball can hit. */
static bool is_grain(const struct p2_shapes *shapes, uint32_t shape, uint32_t other)
{
    const phys2d_world *world = shapes->bodies->world;
    const uint32_t slot = p2_shape_slot(shapes, shape);
    return p2_shape_is_ball(shapes, shape) &&
           (p2_flags_of(shapes->bodies, shape) & (P2_IN_PILE | P2_LINKED)) == P2_IN_PILE &&
           !world->cache->islands.at[slot].few &&
           p2_layers_meet(world, slot, p2_shape_slot(shapes, other));
}

bool p2_is_in_cavity(const struct p2_scratch *scratch, uint32_t ball, vec up, vec heading)
{
    const struct p2_bodies *bodies = &scratch->bodies;
    const struct p2_broad_phase *broad = &scratch->broad;
    const double radius = bodies->states.at[ball].radius;
    const vec centre = vec_mul_add(p2_path_at(bodies, ball, bodies->dt).position, up, 2 * radius);
    const struct p2_aabb box = p2_segment_aabb(centre, centre, radius);
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(&bodies->world->fixed_tree, box, &cursor)) != P2_NONE;)
        if (reaches(&scratch->shapes, P2_STATIC | i, centre, radius))
            return false;
    const size_t count = p2_search_grids(
        broad, p2_drifted(box, vec_scale(broad->drift, -1), 0, bodies->dt), broad->found.at);
    bool covered = false;
    for (const uint32_t *shape = broad->found.at; shape < broad->found.at + count; shape++) {
        if (*shape == ball || !reaches(&scratch->shapes, *shape, centre, radius))
            continue;
        if (!is_grain(&scratch->shapes, *shape, ball))
            return false;
        covered |= vec_dot(vec_sub(bodies->states.at[*shape].position, centre), heading) >= 0;
    }
    return covered;
}
