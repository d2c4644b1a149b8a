#include "solver/islands.h"
#include "collision/curves.h"
#include "motion/joints.h"
#include "solver/joints/joint.h"
#include "solver/joints/link.h"
#include "solver/pace.h"

#include <float.h>
#include <string.h>

P2_INLINE float greater(float a, float b)
{
    return a > b ? a : b;
}

P2_INLINE void add_demand(struct p2_demand *own, float rate_squared, uint32_t work)
{
    own->rate_squared = greater(own->rate_squared, rate_squared);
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
    own->tied_rate_squared = greater(own->tied_rate_squared, rate);
    add_demand(own, rate, work);
    p2_union(&islands->parents, a, b);
}

static void raise_least_rate(struct p2_islands *islands, uint32_t body, double rate_squared)
{
    float *least = &islands->demands.at[body].least_rate_squared;
    *least = greater(*least, (float)p2_min(rate_squared, 1e30));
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
        raise_least_rate(islands, a, fabs(joint->load.force) * joint->turning / P2_SAFE_RINGING);
        islands->demands.at[a].limited |= p2_joint_has_limit(joint);
        islands->demands.at[a].agility = greater(islands->demands.at[a].agility, joint->agility);
    }
}

/* Squared. A ball that has a joint gives way to its link as a contact does to a steady load. */
P2_INLINE double rate_at_joints(const struct p2_bodies *bodies, const struct p2_link_state *link)
{
    const double mobility = p2_jointed_mobility(bodies, link);
    return mobility > 0 ? fabs(link->load.tension) * mobility / (P2_LOAD_SQUEEZE * link->length)
                        : 0;
}

static void join_touching(struct p2_islands *islands, const struct p2_contacts *contacts)
{
    struct p2_demand *demands = islands->demands.at;
    struct p2_ends *edge = islands->edges.at;
    const struct p2_contact *contact = contacts->contacts.at;
    for (size_t left = contacts->contacts.count; left > 0; left--, contact++) {
        P2_PREFETCH_AHEAD(contact);
        const uint32_t a = contact->bodies[0], b = contact->bodies[1], loaded = contact->loaded;
        demands[a].loads += loaded;
        if (__builtin_expect(contact->anchored, 0))
            demands[a].anchored = true;
        else
            demands[b].loads += loaded;
        add_demand(&demands[a], contact->rate_squared, 1);
        *edge++ = p2_ends_of(a, b);
    }
    p2_union_all(&islands->parents, islands->edges.at, islands->edges.count);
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
        tie(islands, a, b, p2_max(rate_squared, rate_at_joints(bodies, link)), 1);
        if (!link->springy)
            raise_least_rate(
                islands, a, rate_squared * (P2_TENSION_PHASE * P2_TENSION_PHASE / P2_SAFE_RINGING));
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

/* The least power of 2 that is not under a square of slices, by its exponent. */
P2_INLINE uint32_t level_of(float square)
{
    int32_t bits;
    memcpy(&bits, &square, sizeof bits);
    int32_t level = ((bits - 1) >> (FLT_MANT_DIG - 1)) - (FLT_MAX_EXP - 2);
    level = level > 0 ? level : 0;
    return (uint32_t)(level < P2_DEMANDS ? level : P2_DEMANDS - 1);
}

/* What only a body with links, joints or a pivot adds to its island. Returns whether it is nearly
 * still. If it is not, `lasting` falls to what its joints and an impact at its speed ask for. */
P2_INLINE bool add_tied_body(struct p2_island *island, const struct p2_bodies *bodies,
                             uint32_t body, const struct p2_demand *demand, float *lasting)
{
    const struct p2_state *state = &bodies->states.at[body];
    struct p2_properties own = p2_properties_of(bodies, body);
    own.size = p2_min(own.size, P2_MAX_SIZE_IN_RADII * state->radius);
    struct p2_range links = p2_links_of(bodies, body);
    double speed =
        fabs(state->velocity.x) + fabs(state->velocity.y) + fabs(state->spin) * own.extent;

    island->linked += links.first < links.end;
    island->jointed += (state->flags & P2_LINKED) != 0;
    island->tied.held |= demand->held | ((state->flags & P2_PIVOTED) != 0);
    island->tied.touched |= demand->work > demand->tied_work;
    island->anchored |= island->tied.held;
    island->springy |= demand->springy;
    island->tied.least_rate_squared =
        greater(island->tied.least_rate_squared, demand->least_rate_squared);
    island->tied.agility = greater(island->tied.agility, demand->agility);
    if (bodies->joints.count > 0 && own.inverse_mass > 0) {
        const double mass = 1 / own.inverse_mass;
        island->tied.mass += mass;
        island->tied.mobility = greater(island->tied.mobility, (float)own.inverse_mass);
        island->tied.momentum = vec_mul_add(island->tied.momentum, state->velocity, mass);
        island->tied.twice_energy += mass * vec_length_squared(state->velocity);
    }
    island->limited |= demand->limited;
    island->bouncy |= own.bounce > 0 && ((state->flags & P2_LINKED) || p2_swings(bodies, body));
    if (state->flags & P2_SPAWNED)
        return false;
    if (speed * bodies->dt <= P2_IMPACT_SQUEEZE * own.size)
        return true;
    const double impact = speed / (P2_IMPACT_SQUEEZE * own.size);
    *lasting = (float)p2_clamp(impact * impact, demand->tied_rate_squared, *lasting);
    const double slice = bodies->dt / P2_SLICE,
                 squeezing =
                     vec_length(bodies->gravity) * own.inverse_mass / (P2_LOAD_SQUEEZE * own.size);
    island->demand_per_kg = greater(island->demand_per_kg, (float)(2 * squeezing * slice * slice));
    return false;
}

/* Adds the bodies from the first on to its island, for as long as they are in it. Returns where it
 * has stopped. The sums stay in registers meanwhile. */
P2_INLINE uint32_t add_run(const struct p2_islands *islands, const struct p2_bodies *bodies,
                           uint32_t body, uint32_t end, bool balls)
{
    const uint32_t *island_of = islands->island_of.at, index = island_of[body];
    const struct p2_last_island *last = bodies->world->cache->islands.at;
    const float per_rate = (float)(bodies->dt * (1.0 / P2_SLICE)), per_square = per_rate * per_rate;
    const float gravity = (float)(fabs(bodies->gravity.x) + fabs(bodies->gravity.y));
    struct p2_island *island = &islands->all.at[index];
    float most_lasting = island->lasting_demand, force = island->force, heaviest = island->heaviest;
    uint32_t work = 0, bearing = 0, last_slices = 0;
    p2_axes velocities = p2_axes_of(island->velocities);
    bool anchored = false;
    island->size -= body;
    do {
        const struct p2_state *state = &bodies->states.at[body];
        const struct p2_demand *demand = &islands->demands.at[body];
        P2_PREFETCH_AHEAD(state);
        const struct p2_properties own =
            balls ? p2_properties_of_ball(bodies, body) : p2_properties_of(bodies, body);
        const uint32_t flags = state->flags;
        float mass = 1 / (float)own.inverse_mass, pull = gravity, lasting = demand->rate_squared;
        bool still = false;
        if (__builtin_expect((flags & (P2_EXTENDED | P2_LINKED | P2_PIVOTED)) != 0, 0)) {
            vec acceleration = p2_acceleration_of(bodies, body);
            pull = (float)(fabs(acceleration.x) + fabs(acceleration.y));
            mass = flags & P2_PIVOTED ? (float)bodies->world->bodies.at[own.slot].mass : mass;
            if (flags & (P2_LINKED | P2_PIVOTED))
                still = add_tied_body(island, bodies, body, demand, &lasting);
        }
        island->demands[!still][level_of(demand->rate_squared * per_square)]++;
        most_lasting = greater(most_lasting, lasting * per_square);
        work += demand->work;
        velocities += p2_axes_of(state->velocity);
        if (!balls)
            island->turning |=
                state->spin * state->spin * own.extent > P2_STILL_BODY * P2_STILL_BODY * gravity;
        bearing += demand->loads > 1 || (own.bounce <= 0 && !(flags & P2_LINKED));
        force += mass * pull;
        heaviest = greater(heaviest, mass);
        last_slices += flags & P2_SUPPORTED ? last[own.slot].slices : 1;
        anchored |= demand->anchored;
    } while (++body < end && island_of[body] == index);
    island->size += body;
    island->lasting_demand = most_lasting, island->force = force, island->heaviest = heaviest;
    island->work += work, island->bearing += bearing, island->last_slices += last_slices;
    island->velocities = p2_vec_of(velocities);
    island->anchored |= anchored;
    return body;
}

/* Adds each body to its island, once those are numbered. */
static void add_bodies(const struct p2_islands *all, const struct p2_bodies *shared)
{
    const struct p2_bodies bodies = *shared;
    const struct p2_islands islands = *all;
    for (uint32_t body = bodies.first_free_ball; body < bodies.ground;) {
        if (islands.island_of.at[body] == P2_NONE)
            body++;
        else if (p2_is_ball(&bodies, body))
            body = add_run(&islands, &bodies, body, bodies.first_outline, true);
        else
            body = add_run(&islands, &bodies, body, bodies.ground, false);
    }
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

static void note_targets(struct p2_islands *islands, const struct p2_contacts *contacts)
{
    for (const struct p2_contacts_part *part = contacts->parts;
         part < contacts->parts + contacts->part_count; part++) {
        for (size_t i = 0; i < part->targets.count; i++) {
            const uint32_t index = islands->island_of.at[part->targets.at[i]];
            if (index != P2_NONE)
                islands->all.at[index].targeted = true;
        }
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
        island->force += (float)stalled_force(bodies, i);
        if (!joint->looped)
            continue;
        struct p2_tied_sums *tied = &island->tied;
        tied->loop_force = greater(tied->loop_force, (float)p2_min(joint->load.peak, 1e30));
        tied->loop_size = greater(tied->loop_size, (float)joint->size);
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
    bool any = contacts->contacts.count > 0 || (bodies->flags & (P2_LINKED | P2_PIVOTED));
    size_t count = any ? bodies->ground : 0;
    islands->all.count = 0;
    if (!p2_union_find_reset(&islands->parents, count) || !P2_RESIZE(islands->island_of, count) ||
        !P2_RESIZE(islands->demands, count) || !P2_RESIZE(islands->edges, contacts->contacts.count))
        return false;
    if (!any)
        return true;
    P2_ZERO(islands->demands);
    if (bodies->joints.count > 0)
        note_borne_loads(islands, bodies, contacts);
    join_touching(islands, contacts);
    join_linked(islands, bodies);
    join_jointed(islands, bodies);

    if (!number_islands(islands, bodies))
        return false;
    add_bodies(islands, bodies);
    note_loops_and_motors(islands, bodies);
    note_targets(islands, contacts);
    if (bodies->world->has_surfaces)
        note_curves(islands, contacts);
    for (size_t i = 0; i < islands->all.count; i++)
        p2_choose_pace(&islands->all.at[i], bodies);
    return true;
}
