/* The pull is taken where the bodies would drift to by the middle of the tick, and held for the
 * whole tick. That is the leapfrog method, so the energy of an orbit does not drift. */
#include "world/attraction.h"

struct source {
    vec position;
    double mass, radius;
    bool attracts, dynamic;
};

struct attractors {
    struct source at[PHYS2D_MAX_ATTRACTORS];
    size_t indices[PHYS2D_MAX_ATTRACTORS];
    size_t count;
};

/* The balls and then the outlines, `time` seconds ahead. A sensor has a mass only if it attracts.
 */
static struct source source_at(const phys2d_world *world, size_t index, double time)
{
    if (index < world->balls.count) {
        const struct p2_ball *ball = &world->balls.at[index];
        const struct p2_body *body = &world->bodies.at[ball->body];
        bool attracts = body->flags & PHYS2D_ATTRACTS;
        return (struct source){vec_mul_add(ball->position, ball->velocity, time),
                               attracts || body->role == PHYS2D_SOLID ? body->mass : 0,
                               ball->radius, attracts, !(ball->flags & P2_FIXED)};
    }
    const struct p2_outline *outline = &world->outlines.at[index - world->balls.count];
    vec centre = p2_outline_to_world(outline, p2_rotation(outline->angle), outline->centre);
    vec swing = vec_scale(vec_perp(p2_outline_arm(outline)), outline->spin);
    return (struct source){vec_mul_add(centre, vec_add(outline->velocity, swing), time),
                           world->bodies.at[outline->body].mass, outline->radius, false,
                           p2_outline_is_free(outline)};
}

static void find_attractors(const phys2d_world *world, double time, struct attractors *found)
{
    found->count = 0;
    for (size_t i = 0; i < world->balls.count; i++) {
        if (!(world->bodies.at[world->balls.at[i].body].flags & PHYS2D_ATTRACTS))
            continue;
        P2_ASSERT(found->count < PHYS2D_MAX_ATTRACTORS);
        found->indices[found->count] = i;
        found->at[found->count++] = source_at(world, i, time);
    }
}

/* Two attractors are a pair once, in the turn of the later. */
static bool is_pair(const struct attractors *all, size_t attractor, const struct source *other,
                    size_t index)
{
    return other->mass > 0 && (other->dynamic || all->at[attractor].dynamic) &&
           (!other->attracts || all->indices[attractor] < index);
}

bool p2_update_pulls(phys2d_world *world)
{
    size_t count = p2_has_attraction(world) ? world->balls.count + world->moving_outlines : 0;
    if (!P2_RESIZE(world->pulls, count))
        return false;
    if (count == 0)
        return true;
    P2_ZERO(world->pulls);
    vec *pulls = world->pulls.at;
    double half_tick = 0.5 / world->settings.rate;
    struct attractors all;
    find_attractors(world, half_tick, &all);
    for (size_t i = 0; i < count; i++) {
        struct source own = source_at(world, i, half_tick);
        for (size_t k = 0; k < all.count; k++) {
            if (!is_pair(&all, k, &own, i))
                continue;
            vec apart = vec_sub(all.at[k].position, own.position);
            double distance = p2_max(vec_length(apart), p2_max(own.radius, all.at[k].radius));
            vec field =
                vec_scale(apart, world->settings.attraction / (distance * distance * distance));
            pulls[i] = vec_mul_add(pulls[i], field, all.at[k].mass);
            pulls[all.indices[k]] = vec_mul_add(pulls[all.indices[k]], field, -own.mass);
        }
    }
    for (size_t i = 0; i < count; i++)
        pulls[i] = vec_clamp_length(pulls[i], PHYS2D_MAX_GRAVITY);
    return true;
}

/* 1/d, and within the radius R, (3R² - d²) / 2R³. */
static double nearness_of(const struct source *a, const struct source *b)
{
    double distance = vec_length(vec_sub(a->position, b->position));
    double radius = p2_max(a->radius, b->radius), fraction = distance / radius;
    return fraction < 1 ? (3 - fraction * fraction) / (2 * radius) : 1 / distance;
}

void p2_add_attraction_energy(const phys2d_world *world, struct p2_exact *sum)
{
    if (!p2_has_attraction(world))
        return;
    struct attractors all;
    find_attractors(world, 0, &all);
    for (size_t i = 0; i < world->balls.count + world->outlines.count; i++) {
        struct source own = source_at(world, i, 0);
        for (size_t k = 0; k < all.count; k++)
            if (is_pair(&all, k, &own, i))
                p2_exact_add(sum, -world->settings.attraction * (own.mass * all.at[k].mass) *
                                      nearness_of(&own, &all.at[k]));
    }
}
