#include "solver/islands.h"
#include "collision/curves.h"
#include "motion/joints.h"
#include "solver/island_sums.h"
#include "solver/joints/joint.h"
#include "solver/joints/link.h"
#include "solver/look_ahead.h"
#include "solver/pace.h"

/* A rope or machine in a pile is kept within this, since its load may double in a tick. */
#define SAFE_RINGING (P2_MAX_RINGING / 2)

P2_INLINE void add_demand(struct p2_demand *own, float rate_squared, uint32_t work)
{
    own->rate_squared = p2_maxf(own->rate_squared, rate_squared);
    own->work += work;
}

/* For a link or joint. One that joins a body to itself stands for one with an end that cannot move.
 */
static void tie(struct p2_islands *islands, uint32_t a, uint32_t b, double rate_squared,
                uint32_t work)
{
    struct p2_demand *own = &islands->demands.at[a];
    const float rate = (float)p2_min(rate_squared, 1e30);
    own->held |= a == b;
    own->tied_work += work;
    own->tied_rate_squared = p2_maxf(own->tied_rate_squared, rate);
    add_demand(own, rate, work);
    p2_union(&islands->parents, a, b);
}

static void raise_least_rate(struct p2_islands *islands, uint32_t body, double rate_squared)
{
    float *least = &islands->demands.at[body].least_rate_squared;
    *least = p2_maxf(*least, (float)p2_min(rate_squared, 1e30));
}

/* Joints are solved after contacts, so a body that has both gives way between them, by the
 * acceleration of its contacts' load times the square of a substep. */
static void note_borne_loads(struct p2_islands *islands, const struct p2_bodies *bodies,
                             const struct p2_contacts *contacts)
{
    for (size_t i = 0; i < 2 * contacts->contacts.count; i++) {
        const struct p2_contact *contact = &contacts->contacts.at[i / 2];
        const uint32_t body = contact->bodies[i % 2];
        const struct p2_range joints = p2_joints_of(bodies, body);
        if (joints.first == joints.end || (i % 2 && contact->anchored))
            continue;
        const struct p2_properties own = p2_properties_of(bodies, body);
        islands->demands.at[body].least_rate_squared +=
            (float)(p2_mean_load(&contacts->loads.at[i / 2]) * own.inverse_mass /
                    (P2_IMPACT_SQUEEZE * own.size));
    }
}

static void join_jointed(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->joints.count; i++) {
        const struct p2_joint_state *joint = &bodies->joints.at[i];
        const uint32_t *ends = joint->ends;
        uint32_t a = ends[!p2_is_movable(bodies, ends[0])],
                 b = ends[p2_is_movable(bodies, ends[1])];
        if (!p2_is_awake(bodies, a))
            continue;
        tie(islands, a, b, p2_joint_rate_squared(bodies, i), P2_JOINT_WORK);
        raise_least_rate(islands, a, fabs(joint->load.force) * joint->turning / SAFE_RINGING);
        islands->demands.at[a].limited |= p2_joint_has_limit(joint);
        islands->demands.at[a].agility = p2_maxf(islands->demands.at[a].agility, joint->agility);
    }
}

P2_INLINE void add_contact(struct p2_demand *demands, uint32_t *grounds,
                           const struct p2_contact *contact, uint32_t index)
{
    const uint32_t a = contact->bodies[0], b = contact->bodies[1], loaded = contact->loaded;
    demands[a].loads += loaded;
    if (__builtin_expect(contact->anchored, 0)) {
        if (loaded || !demands[a].anchored)
            grounds[a] = index;
        demands[a].anchored = true;
    } else {
        demands[b].loads += loaded;
    }
    add_demand(&demands[a], contact->rate_squared, 1);
}

struct joining {
    struct p2_islands *islands;
    const struct p2_contacts *contacts;
    uint32_t left_ends[P2_MAX_PARTS];
};

/* Joins a part's own bodies. The contacts with any other body go to its stretch of `left`. */
static void join_part(void *context, size_t index)
{
    struct joining *joining = context;
    struct p2_islands *islands = joining->islands;
    const struct p2_range bodies = joining->contacts->parts[index].bodies,
                          found = joining->contacts->parts[index].found;
    const struct p2_contact *all = joining->contacts->contacts.at;
    struct p2_demand *demands = islands->demands.at;
    struct p2_ends *edges = islands->edges.at + found.first, *edge = edges;
    uint32_t *parents = islands->parents.at, *left = islands->left.at, left_end = found.first;
    p2_union_find_clear(parents, bodies.first, bodies.end);
    p2_fill_bytes(demands + bodies.first, 0, (bodies.end - bodies.first) * sizeof *demands);
    for (uint32_t i = found.first; i < found.end; i++) {
        const struct p2_contact *contact = &all[i];
        P2_PREFETCH_AHEAD(contact);
        const struct p2_ends ends = p2_ends_of(contact->bodies[0], contact->bodies[1]);
        if (ends.lesser < bodies.first || ends.greater >= bodies.end) {
            left[left_end++] = i;
            continue;
        }
        add_contact(demands, islands->grounds.at, contact, i);
        edge = p2_hook(parents, ends, edge);
    }
    p2_union_rest(&islands->parents, bodies.first, bodies.end, edges, (size_t)(edge - edges));
    joining->left_ends[index] = left_end;
}

/* Neither the demands nor the sets depend on the order, and so not on the number of parts. */
static void join_touching(struct p2_islands *islands, const struct p2_bodies *bodies,
                          const struct p2_contacts *contacts)
{
    struct joining joining = {islands, contacts, {0}};
    p2_thread_pool_run(bodies->pool, join_part, &joining, contacts->part_count);
    for (size_t part = 0; part < contacts->part_count; part++) {
        for (uint32_t i = contacts->parts[part].found.first; i < joining.left_ends[part]; i++) {
            const struct p2_contact *contact = &contacts->contacts.at[islands->left.at[i]];
            add_contact(islands->demands.at, islands->grounds.at, contact, islands->left.at[i]);
            p2_union(&islands->parents, contact->bodies[0], contact->bodies[1]);
        }
    }
}

static void join_linked(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[i];
        P2_PREFETCH_AHEAD(link);
        uint32_t a = p2_is_movable(bodies, link->a) ? link->a : link->b;
        uint32_t b = p2_is_movable(bodies, link->b) ? link->b : link->a;
        if (!p2_link_is_awake(bodies, link))
            continue;
        const double rate_squared = p2_link_rate_squared(bodies, i);
        tie(islands, a, b,
            p2_max(rate_squared, p2_rate_at_joints(bodies, link, link->load.tension)), 1);
        if (!link->springy)
            raise_least_rate(islands, a,
                             rate_squared * (P2_TENSION_PHASE * P2_TENSION_PHASE / SAFE_RINGING));
        islands->demands.at[a].limited |= p2_link_has_limit(link);
        if (link->springy &&
            (bodies->world->links.at[i].damping == 0 || p2_properties_of(bodies, a).bounce > 0 ||
             p2_properties_of(bodies, b).bounce > 0))
            islands->demands.at[a].springy = true;
    }
    for (uint32_t body = bodies->first_outline;
         (bodies->flags & P2_PIVOTED) && body < bodies->ground; body++) {
        double rate = bodies->states.at[body].spin / P2_SUBSTEP_TURN;
        if (p2_swings(bodies, body))
            tie(islands, body, body, rate * rate, 1);
    }
}

/* A ball keeps its energy on an arc only if the normal is found anew in each substep. Without
 * weight, the same is needed for a body to stay pressed to a motor that turns. */
static void note_supports(struct p2_islands *islands, const struct p2_contacts *contacts)
{
    const struct p2_shapes *shapes = contacts->broad->shapes;
    const struct p2_bodies *bodies = shapes->bodies;
    const bool weightless = vec_is_zero(bodies->gravity);
    if (!weightless && !bodies->world->has_surfaces)
        return;
    for (size_t i = 0; i < contacts->contacts.count; i++) {
        const struct p2_contact *contact = &contacts->contacts.at[i];
        if (contact->kind != P2_FIXED_CONTACT)
            continue;
        struct p2_island *island = &islands->all.at[islands->island_of.at[contact->bodies[0]]];
        island->bouncy |= p2_shape_is_curve(shapes, contact->b);
        island->turning |=
            weightless && bodies->states.at[p2_carriers_of(shapes, contact->b).first].spin != 0;
    }
}

/* N: a motor that is held back presses with all that it has. */
static double stalled_force(const struct p2_bodies *bodies, size_t index)
{
    const struct p2_joint_state *own = &bodies->joints.at[index];
    if (!(own->form & 1 << P2_MOTOR_TERM) || own->load.bounds[P2_MOTOR_TERM] == 0)
        return 0;
    return bodies->world->joints.at[index].drive.effort /
           (p2_kind_of_form(own->form) == PHYS2D_HINGE ? own->size : 1);
}

static void note_loops_and_motors(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (size_t i = 0; i < bodies->joints.count; i++) {
        const struct p2_joint_state *joint = &bodies->joints.at[i];
        if (!joint->looped && !joint->has_motor)
            continue;
        const uint32_t body = joint->ends[!p2_is_movable(bodies, joint->ends[0])];
        if (!p2_is_awake(bodies, body))
            continue;
        struct p2_island *island = &islands->all.at[islands->island_of.at[body]];
        island->force += stalled_force(bodies, i);
        if (!joint->looped)
            continue;
        struct p2_tied_sums *tied = &island->tied;
        tied->loop_force = p2_maxf(tied->loop_force, (float)p2_min(joint->load.peak, 1e30));
        tied->loop_size = p2_maxf(tied->loop_size, (float)joint->size);
    }
}

/* A body's parent is less than it is, and so is numbered before it. A root that has no work of its
 * own is known to be in an island only once a child turns up. */
static bool number_islands(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    uint32_t *island_of = islands->island_of.at;
    const uint32_t *parents = islands->parents.at;
    for (uint32_t body = 0; body < bodies->ground; body++) {
        const uint32_t parent = parents[body];
        island_of[body] = P2_NONE;
        if (island_of[parent] == P2_NONE &&
            (parent != body || islands->demands.at[body].work > 0)) {
            island_of[parent] = (uint32_t)islands->all.count;
            if (!P2_PUSH(islands->all,
                         (struct p2_island){.anchored = bodies->world->settings.floor > 0}))
                return false;
        }
        island_of[body] = island_of[parent];
    }
    return true;
}

bool p2_find_islands(struct p2_islands *islands, struct p2_bodies *bodies,
                     const struct p2_contacts *contacts)
{
    const size_t count = bodies->ground;
    islands->all.count = islands->island_of.count = islands->demands.count = 0;
    if (contacts->contacts.count == 0 && !(bodies->flags & (P2_LINKED | P2_PIVOTED)))
        return true;
    if (!P2_RESIZE(islands->parents, count) || !P2_RESIZE(islands->island_of, count) ||
        !P2_RESIZE(islands->demands, count) || !P2_RESIZE(islands->grounds, count) ||
        !P2_RESERVE(islands->edges, contacts->contacts.count + 1) || /* so it is not NULL */
        !P2_RESERVE(islands->left, contacts->contacts.count + count))
        return false;
    join_touching(islands, bodies, contacts);
    if (bodies->joints.count > 0)
        note_borne_loads(islands, bodies, contacts);
    join_linked(islands, bodies);
    join_jointed(islands, bodies);

    if (!number_islands(islands, bodies) || !p2_sum_islands(islands, bodies))
        return false;
    note_loops_and_motors(islands, bodies);
    p2_look_ahead(islands, bodies, contacts);
    note_supports(islands, contacts);
    p2_choose_paces(islands, bodies);
    return true;
}
