/* Energy, momentum and angular momentum. The sums are exact, so the bodies' order cannot matter. */
#include "base/record.h"
#include "geometry/exact_sum.h"
#include "query/pairs.h"
#include "world/attraction.h"

#include <phys2d/query.h>

struct sums {
    struct p2_exact kinetic, potential, momentum_x, momentum_y, angular_momentum;
};

static void add_body(struct sums *sums, double mass, const phys2d_motion *motion, vec gravity)
{
    vec momentum = vec_scale(motion->velocity, mass);
    double own_turning = motion->inertia * motion->spin;
    p2_exact_add(&sums->kinetic,
                 (vec_dot(momentum, motion->velocity) + own_turning * motion->spin) / 2);
    p2_exact_add(&sums->potential, -mass * vec_dot(gravity, motion->position));
    p2_exact_add(&sums->momentum_x, momentum.x);
    p2_exact_add(&sums->momentum_y, momentum.y);
    p2_exact_add(&sums->angular_momentum, vec_cross(motion->position, momentum) + own_turning);
}

static void add_balls(struct sums *sums, const phys2d_world *world)
{
    for (size_t i = 0; i < world->balls.count; i++) {
        const struct p2_ball *ball = &world->balls.at[i];
        if (ball->flags & P2_FIXED)
            continue;
        const struct p2_body *body = &world->bodies.at[ball->body];
        phys2d_motion motion = {.position = ball->position,
                                .velocity = ball->velocity,
                                .spin = ball->spin,
                                .inertia =
                                    body->mass * ball->radius * ball->radius * body->inertia};
        add_body(sums, body->mass, &motion, world->settings.gravity);
    }
}

static void add_outlines(struct sums *sums, const phys2d_world *world)
{
    for (size_t i = 0; i < world->outlines.count; i++) {
        const struct p2_outline *outline = &world->outlines.at[i];
        phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
        if (p2_outline_is_free(outline) &&
            phys2d_body_motion(world, p2_id_of(world, outline->body), &motion) == PHYS2D_OK)
            add_body(sums, world->bodies.at[outline->body].mass, &motion, world->settings.gravity);
    }
}

static void add_springs(struct sums *sums, const phys2d_world *world)
{
    for (size_t i = 0; i < world->links.count; i++) {
        const struct p2_link *link = &world->links.at[i];
        vec a = p2_ball_in(world, link->a)->position, b = p2_ball_in(world, link->b)->position;
        p2_exact_add(&sums->potential, p2_link_energy(link, vec_length(vec_sub(b, a))));
    }
    for (size_t i = 0; i < world->joints.count; i++)
        p2_exact_add(&sums->potential, p2_joint_energy(world, &world->joints.at[i]));
}

phys2d_status phys2d_world_stats(const phys2d_world *world, unsigned parts, phys2d_stats *stats)
{
    if (!world || parts & ~(unsigned)PHYS2D_STATS_ALL)
        return PHYS2D_ERR_RANGE;
    phys2d_stats found = PHYS2D_INIT(phys2d_stats);
    if (parts & PHYS2D_STATS_OVERLAP && !p2_worst_overlap(world, &found.overlap))
        return PHYS2D_ERR_MEMORY;
    if (parts & PHYS2D_STATS_CROSSINGS && !p2_count_crossings(world, &found.crossings))
        return PHYS2D_ERR_MEMORY;

    struct sums sums = {0};
    add_balls(&sums, world);
    add_outlines(&sums, world);
    add_springs(&sums, world);
    p2_add_attraction_energy(world, &sums.potential);
    found.kinetic = p2_exact_round(&sums.kinetic);
    found.energy = found.kinetic + p2_exact_round(&sums.potential);
    found.momentum = (vec){p2_exact_round(&sums.momentum_x), p2_exact_round(&sums.momentum_y)};
    found.angular_momentum = p2_exact_round(&sums.angular_momentum);
    found.awake = phys2d_world_awake(world);
    return p2_record_copy(stats, &found);
}
