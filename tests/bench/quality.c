/* Judges every engine by the same arithmetic, none of which is phys2d's. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

phys2d_vec carried(const struct piece *piece, struct state now, phys2d_vec point)
{
    phys2d_vec arm = minus(point, piece->motion.position);
    double c = cos(now.angle - piece->motion.angle), s = sin(now.angle - piece->motion.angle);
    return (phys2d_vec){now.position.x + c * arm.x - s * arm.y,
                        now.position.y + s * arm.x + c * arm.y};
}

static double distance(phys2d_vec a, phys2d_vec b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static double kinetic_energy(const struct piece *piece, phys2d_vec velocity, double spin)
{
    double square = velocity.x * velocity.x + velocity.y * velocity.y;
    return (piece->body.mass * square + piece->motion.inertia * spin * spin) / 2;
}

static bool in_box(phys2d_vec at, phys2d_vec size)
{
    return at.x >= 0 && at.x <= size.x && at.y >= 0 && at.y <= size.y;
}

/* Counts the edges that a ray to the right crosses. */
static bool in_polygon(phys2d_vec at, const struct piece *polygon, struct state now)
{
    size_t count = polygon->body.point_count;
    bool inside = false;
    phys2d_vec a = carried(polygon, now, polygon->body.points[count - 1]);
    for (size_t i = 0; i < count; i++) {
        phys2d_vec b = carried(polygon, now, polygon->body.points[i]);
        if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y))
            inside = !inside;
        a = b;
    }
    return inside;
}

static size_t count_lost(const struct layout *layout, const struct piece *pieces,
                         const struct state *states)
{
    bool *escaped = allocate(layout->count, sizeof *escaped);
    for (size_t p = 0; p < layout->count; p++) {
        const struct piece *vessel = &pieces[p];
        if (vessel->body.kind != PHYS2D_POLYGON || is_free(vessel))
            continue;
        struct state laid = {.position = vessel->motion.position, .angle = vessel->motion.angle};
        for (size_t i = 0; i < layout->count; i++)
            escaped[i] |= !in_polygon(states[i].position, vessel, states[p]) &&
                          in_polygon(pieces[i].motion.position, vessel, laid);
    }
    size_t lost = 0;
    for (size_t i = 0; i < layout->count; i++)
        if (is_free(&pieces[i]))
            lost += escaped[i] || !in_box(states[i].position, layout->settings.size);
    free(escaped);
    return lost;
}

static void judge_joint(const struct piece *joint, const struct piece *pieces,
                        const struct state *states, struct quality *quality)
{
    struct state a = states[joint->a], b = states[joint->b];
    if (joint->body.kind == PHYS2D_LINK) {
        double stretch = distance(a.position, b.position) / joint->body.length - 1;
        quality->stretch = fmax(quality->stretch, fabs(stretch));
    } else {
        phys2d_vec pin = joint->body.position;
        double gap =
            distance(carried(&pieces[joint->a], a, pin), carried(&pieces[joint->b], b, pin));
        quality->gap = fmax(quality->gap, gap);
    }
}

struct quality quality_of(const struct engine *engine, const struct layout *layout,
                          const struct piece *pieces)
{
    struct state *states = allocate(layout->count, sizeof *states);
    for (size_t i = 0; i < layout->count; i++)
        if (!is_joint(&pieces[i]))
            states[i] = engine->state(i);

    struct quality quality = {.overlap = worst_overlap(pieces, states, layout->count),
                              .sag = NAN,
                              .stretch = NAN,
                              .gap = NAN,
                              .lost = count_lost(layout, pieces, states)};
    double before = 0, after = 0, highest = -INFINITY;
    for (size_t i = 0; i < layout->count; i++) {
        const struct piece *piece = &pieces[i];
        if (is_joint(piece))
            judge_joint(piece, pieces, states, &quality);
        if (!is_free(piece))
            continue;
        before += kinetic_energy(piece, piece->motion.velocity, piece->motion.spin);
        after += kinetic_energy(piece, states[i].velocity, states[i].spin);
        if (piece->motion.position.y > highest) {
            highest = piece->motion.position.y;
            quality.sag = highest - states[i].position.y;
        }
    }
    quality.drift = before > 0 ? after / before - 1 : NAN;
    free(states);
    return quality;
}
