/* How each kind of body appears in a solid picture, as shapes in metres. The terminal's rasteriser
 * and the SVG writer both draw from these. */
#ifndef P2_APPEARANCE_H
#define P2_APPEARANCE_H

#include <phys2d/raster.h>

/* The values of phys2d_shape.layer. Moving outlines take a range, in which the smaller is higher,
 * so that a box inside another one shows. */
enum {
    P2_SHAPES_SENSOR = 1,
    P2_SHAPES_WALL,
    P2_SHAPES_FIXED,
    P2_SHAPES_LINK,
    P2_SHAPES_CLOTH,
    P2_SHAPES_OUTLINE,
    P2_SHAPES_BALL = P2_SHAPES_OUTLINE + 100,
    P2_SHAPES_SPOT,
    P2_SHAPES_PIN,
    P2_SHAPES_SELECTION
};

/* The core of a bumper or a hoop, as a fraction of its radius, and the least inertia of a hoop. */
#define P2_CORE_RADIUS 0.6
#define P2_HOOP_INERTIA 0.9

struct p2_shape_output {
    const phys2d_style *style;
    double resolution; /* m, the width of the thinnest line */
    phys2d_shape_visitor *visit;
    void *context;
    bool shows_hidden;
};

/* Visits the shapes of one body, which must exist. */
void p2_body_shapes(const phys2d_world *world, phys2d_id id, const struct p2_shape_output *output);

/* Where a hinge, slider or weld bears its mark. */
phys2d_vec p2_place_of_joint(const phys2d_world *world, phys2d_id id, int64_t kind);

/* The colour of a body by its speed; or 0 if the style does not ask for that, or it cannot move. */
uint8_t p2_color_by_speed(const phys2d_world *world, phys2d_id id, const phys2d_style *style);

/* Fibonacci hashing: the id times the golden ratio, as a fraction of 2^32. */
static inline uint32_t p2_hash_id(phys2d_id id)
{
    return (uint32_t)((id.bits * 0x9e3779b97f4a7c15U) >> 32);
}

#endif
