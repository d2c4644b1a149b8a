#include "impacts/depenetration.h"
#include "collision/restitution.h"
#include "impacts/new_paths.h"

static void add_overlap(struct p2_loop *loop, const struct p2_pair *pair)
{
    struct p2_bodies *bodies = loop->bodies;
    struct p2_manifold manifold;
    p2_collide(loop->shapes, pair, 0, &manifold);
    double depth = -manifold.points[0].gap;
    if (depth <= P2_UNLOADED_OVERLAP * pair->size)
        return;
    bool spawned = p2_sides_of(bodies, pair).either & P2_SPAWNED;
    for (size_t i = 0; (spawned || depth > P2_SLEEP_OVERLAP * pair->size) && i < 3; i++)
        if (p2_is_movable(bodies, pair->bodies[i]))
            bodies->states.at[pair->bodies[i]].flags |=
                spawned ? P2_NEXT_SPAWNED : P2_NEXT_OVERLAPPED;

    /* A body keeps the speed until it gets a new path. */
    double dt = 0;
    for (size_t i = 0; i < 3; i++)
        if (p2_is_movable(bodies, pair->bodies[i]))
            dt = p2_max(dt, p2_flags_of(bodies, pair->bodies[i]) & P2_EXTENDED
                                ? bodies->extensions.at[pair->bodies[i]].end
                                : bodies->dt);
    for (size_t i = 0; i < manifold.count; i++) {
        struct p2_row *row = p2_cluster_add(&loop->cluster, pair, &manifold.points[i]);
        double excess = -manifold.points[i].gap - P2_DEAD_BAND * pair->size;
        if (!row)
            continue;

        /* Rows that push one way share their softness, and must still not open a gap. */
        double travel = p2_min(p2_min(excess / (1 + P2_DEPENETRATION_SOFTNESS),
                                      P2_DEPENETRATION_RATE * (excess + pair->size / 4)),
                               pair->size * p2_cluster_leverage(&loop->cluster, row));
        row->normal.speed = (1 + P2_DEPENETRATION_SOFTNESS) * travel / dt;
        row->normal.softness = P2_DEPENETRATION_SOFTNESS * row->normal.inverse_mass;
    }
}

/* A new ball that overlaps nothing and touches nothing is like any other from now on. */
static void clear_new_balls(struct p2_loop *loop)
{
    struct p2_bodies *bodies = loop->bodies;
    for (uint32_t ball = bodies->first_free_ball; ball < bodies->first_outline; ball++)
        if (p2_flags_of(bodies, ball) == (P2_SPAWNED | P2_OVERLAPPED) &&
            !p2_solver_has(loop->solver, ball))
            bodies->states.at[ball].flags = 0;
}

void p2_depenetrate(struct p2_loop *loop)
{
    const struct p2_contacts *contacts = loop->solver->contacts;
    loop->failed |= !p2_cluster_reset(&loop->cluster, loop->bodies);
    loop->cluster.easing = true;
    for (const struct p2_contacts_part *part = contacts->parts;
         !loop->failed && part < contacts->parts + contacts->part_count; part++) {
        for (size_t i = 0; i < part->overlaps.count; i++) {
            struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
            size_t count = p2_filter_pair(loop->shapes, part->overlaps.at[i], pairs);
            for (size_t k = 0; k < count; k++)
                add_overlap(loop, &pairs[k]);
        }
    }
    if (loop->bodies->flags & P2_SPAWNED)
        clear_new_balls(loop);
    if (!loop->failed)
        p2_cluster_add_links(&loop->cluster, 0, P2_MAX_IMPACT_LINKS + 2 * loop->cluster.rows.count);
    loop->failed |= loop->cluster.failed;
    if (loop->failed || loop->cluster.rows.count == 0)
        return;
    p2_cluster_solve(&loop->cluster, P2_CONTACT_ROWS | P2_LINK_ROWS);

    /* What is laid where it cannot get clear, such as a knot tied within a wall, may still sleep.
     */
    EACH_MEMBER (&loop->cluster) {
        struct p2_properties own = p2_properties_of(loop->bodies, member->body);
        if ((vec_length(member->change) + fabs(member->spin_change) * own.extent) *
                loop->bodies->dt >
            P2_SLOP * own.size)
            loop->bodies->states.at[member->body].flags |=
                p2_flags_of(loop->bodies, member->body) & P2_NEXT_SPAWNED ? P2_NEXT_OVERLAPPED : 0U;
    }
    p2_deflect_paths(loop);
}
