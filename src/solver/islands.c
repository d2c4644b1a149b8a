#include "solver/islands.h"
#include "base/union_find.h"
#include "collision/curves.h"
#include "solver/joints/joint.h"
#include "solver/joints/link.h"
#include "solver/pace.h"

#include <float.h>
#include <string.h>

P2_INLINE void join(struct p2_islands *islands, uint32_t a, uint32_t b, struct p2_demand demand)
{
    struct p2_demand *own = &islands->demands.at[a];
    own->rate_squared =
        own->rate_squared > demand.rate_squared ? own->rate_squared : demand.rate_squared;
    own->work += demand.work;
    own->anchored |= demand.anchored;
    islands->island_of.at[a] = islands->island_of.at[b] = 0;
    p2_union(&islands->parents, a, b);
}

static void join_jointed(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->joints.count; i++) {
        const uint32_t *ends = bodies->joints.at[i].ends;
        uint32_t a = ends[!p2_is_movable(bodies, ends[0])],
                 b = ends[p2_is_movable(bodies, ends[1])];
        if (p2_is_awake(bodies, a))
            join(islands, a, b,
                 (struct p2_demand){(float)p2_min(p2_joint_rate_squared(bodies, i), 1e30),
                                    P2_JOINT_WORK, 0, a == b});
    }
}

static void join_all(struct p2_islands *islands, const struct p2_bodies *bodies,
                     const struct p2_contacts *contacts)
{
    struct p2_islands arrays = *islands;
    for (size_t i = 0, count = contacts->contacts.count; i < count; i++) {
        const struct p2_contact *contact = &contacts->contacts.at[i];
        const uint32_t a = contact->bodies[0], b = contact->bodies[1], loaded = contact->loaded,
                       anchored = contact->anchored;
        join(&arrays, a, b, (struct p2_demand){contact->rate_squared, 1, 0, anchored});
        arrays.demands.at[a].loads += loaded;
        arrays.demands.at[b].loads += loaded & ~anchored;
    }
    for (uint32_t i = 0; i < bodies->links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[i];
        uint32_t a = p2_is_movable(bodies, link->a) ? link->a : link->b;
        uint32_t b = p2_is_movable(bodies, link->b) ? link->b : link->a;
        if (p2_link_is_awake(bodies, link))
            join(islands, a, b,
                 (struct p2_demand){(float)p2_min(p2_link_rate_squared(bodies, i), 1e30), 1, 0,
                                    a == b});
    }
    for (uint32_t body = bodies->first_outline;
         (bodies->flags & P2_PIVOTED) && body < bodies->ground; body++) {
        double rate = bodies->states.at[body].spin / P2_SUBSTEP_TURN;
        if (p2_swings(bodies, body))
            join(islands, body, body, (struct p2_demand){(float)(rate * rate), 1, 0, true});
    }
}

/* The least power of 2 that is not under a square of slices, by its exponent. */
P2_INLINE uint32_t level_of(float square)
{
    uint32_t bits;
    memcpy(&bits, &square, sizeof bits);
    uint32_t level = square > 1 ? ((bits - 1) >> (FLT_MANT_DIG - 1)) - (FLT_MAX_EXP - 2) : 0;
    return level < P2_DEMANDS ? level : P2_DEMANDS - 1;
}

P2_INLINE void add_body(struct p2_island *island, const struct p2_bodies *bodies, uint32_t body,
                        struct p2_demand demand)
{
    const phys2d_world *world = bodies->world;
    const struct p2_state *state = &bodies->states.at[body];
    struct p2_properties own = p2_properties_of(bodies, body);
    uint32_t flags = state->flags, slices = world->cache->slices.at[own.slot];
    float mass =
        flags & P2_PIVOTED ? (float)world->bodies.at[own.slot].mass : 1 / (float)own.inverse_mass;
    float slices_per_rate = (float)(bodies->dt * (1.0 / P2_SLICE));
    vec pull = p2_acceleration_of(bodies, body);
    double speed =
        fabs(state->velocity.x) + fabs(state->velocity.y) + fabs(state->spin) * own.extent;
    bool restless = speed * bodies->dt > P2_NEARLY_STILL * own.size || (flags & P2_SPAWNED);
    island->demands[restless][level_of(demand.rate_squared * slices_per_rate * slices_per_rate)]++;
    island->work += demand.work;
    island->size++;
    island->bearing += (demand.loads > 1) | (own.bounce == 0 && !(flags & P2_LINKED));
    island->restless += restless;
    struct p2_range links = p2_links_of(bodies, body);
    island->linked += links.first < links.end;
    island->jointed += (flags & P2_LINKED) != 0;
    island->force += mass * (float)(fabs(pull.x) + fabs(pull.y));
    island->heaviest = island->heaviest > mass ? island->heaviest : mass;
    island->last_slices += flags & P2_SUPPORTED ? slices : 1;
    island->anchored |= demand.anchored || (flags & P2_PIVOTED) || world->settings.floor > 0;
    if (flags & (P2_LINKED | P2_PIVOTED))
        island->bouncy |= own.bounce > 0 && ((flags & P2_LINKED) || p2_swings(bodies, body));
}

/* A ball keeps its energy on an arc only if the normal is found anew in each substep. */
static void note_curves(struct p2_islands *islands, const struct p2_contacts *contacts)
{
    for (size_t i = 0; i < contacts->contacts.count; i++) {
        const struct p2_contact *contact = &contacts->contacts.at[i];
        if (contact->kind == P2_FIXED_CONTACT &&
            p2_shape_is_curve(contacts->broad->shapes, contact->b))
            islands->all.at[islands->island_of.at[contact->bodies[0]]].bouncy = true;
    }
}

bool p2_find_islands(struct p2_islands *islands, struct p2_bodies *bodies,
                     const struct p2_contacts *contacts)
{
    bool any = contacts->contacts.count > 0 || (bodies->flags & (P2_LINKED | P2_PIVOTED));
    size_t count = any ? bodies->ground : 0;
    islands->all.count = 0;
    if (!p2_union_find_reset(&islands->parents, count) || !P2_RESIZE(islands->island_of, count) ||
        !P2_RESIZE(islands->demands, count))
        return false;
    if (!any)
        return true;
    P2_FILL_NONE(islands->island_of);
    P2_ZERO(islands->demands);
    join_all(islands, bodies, contacts);
    join_jointed(islands, bodies);

    /* A root is the least body of its island, so it is numbered before the rest. */
    uint32_t *island_of = islands->island_of.at;
    for (uint32_t body = bodies->first_free_ball; body < count; body++) {
        if (island_of[body] == P2_NONE)
            continue;
        uint32_t root = p2_find_root(&islands->parents, body);
        island_of[body] = root == body ? (uint32_t)islands->all.count : island_of[root];
        if (root == body && !P2_PUSH(islands->all, (struct p2_island){0}))
            return false;
        add_body(&islands->all.at[island_of[body]], bodies, body, islands->demands.at[body]);
    }
    if (bodies->world->has_surfaces)
        note_curves(islands, contacts);
    for (size_t i = 0; i < islands->all.count; i++)
        p2_choose_pace(&islands->all.at[i], bodies);
    return true;
}
