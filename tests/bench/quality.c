/* Judges every engine by the same arithmetic, none of which is phys2d's. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

struct ball {
    phys2d_vec at;
    double radius;
};

static double kinetic_energy(double mass, phys2d_vec velocity)
{
    return mass * (velocity.x * velocity.x + velocity.y * velocity.y) / 2;
}

static bool inside(phys2d_vec at, phys2d_vec size)
{
    return at.x >= 0 && at.x <= size.x && at.y >= 0 && at.y <= size.y;
}

static int by_x(const void *a, const void *b)
{
    double first = ((const struct ball *)a)->at.x, second = ((const struct ball *)b)->at.x;
    return (first > second) - (first < second);
}

static double overlap_among(struct ball *balls, size_t count)
{
    double largest = 0, worst = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, balls[i].radius);
    qsort(balls, count, sizeof *balls, by_x);
    const struct ball *end = balls + count;
    for (const struct ball *a = balls; a < end; a++)
        for (const struct ball *b = a + 1; b < end && b->at.x - a->at.x < 2 * largest; b++) {
            double depth = a->radius + b->radius - hypot(b->at.x - a->at.x, b->at.y - a->at.y);
            worst = fmax(worst, depth / fmin(a->radius, b->radius));
        }
    return worst;
}

static double overlap_with(const struct piece *segment, struct state now, const struct ball *balls,
                           size_t count)
{
    double heading = atan2(segment->half.y, segment->half.x) + now.angle;
    double c = cos(heading), s = sin(heading), reach = hypot(segment->half.x, segment->half.y);
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        double x = balls[i].at.x - now.position.x, y = balls[i].at.y - now.position.y;
        double distance = hypot(fmax(0, fabs(x * c + y * s) - reach), y * c - x * s);
        worst = fmax(worst, 1 + (segment->body.radius - distance) / balls[i].radius);
    }
    return worst;
}

struct quality quality_of(const struct engine *engine, const struct layout *layout,
                          const struct piece *pieces)
{
    struct ball *balls = allocate(layout->balls, sizeof *balls);
    size_t kept = 0;
    double before = 0, after = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const phys2d_body *body = &pieces[i].body;
        if (body->kind != PHYS2D_BALL)
            continue;
        struct state now = engine->state(i);
        before += kinetic_energy(body->mass, body->velocity);
        after += kinetic_energy(body->mass, now.velocity);
        if (inside(now.position, layout->settings.size))
            balls[kept++] = (struct ball){now.position, body->radius};
    }

    double overlap = overlap_among(balls, kept);
    for (size_t i = 0; i < layout->count; i++)
        if (pieces[i].body.kind == PHYS2D_SEGMENT)
            overlap = fmax(overlap, overlap_with(&pieces[i], engine->state(i), balls, kept));
    free(balls);
    return (struct quality){overlap, before > 0 ? after / before - 1 : 0, layout->balls - kept};
}
