/* Greedy graph colouring. No two contacts of one colour share a body, so eight can be solved at
 * once, and in any order with the same result. */
#include "collision/narrow_phase.h"
#include "solver/surfaces.h"

/* The contacts of hubs take the later colours. One that fits no colour has a batch to itself. */
enum { FIRST_HUB_COLOUR = 12, COLOURS = 31, OVERFLOW = COLOURS };

static const size_t STRIDES[P2_CONTACT_KINDS] = {
    sizeof(struct p2_disc_batch), sizeof(struct p2_link_batch), sizeof(struct p2_hull_batch),
    sizeof(struct p2_hull_batch)};

/* Of a member's used colours, in the place of the overflow. */
static const uint64_t HUB = 1U << OVERFLOW;

enum { COLOURS_PER_KIND = COLOURS + 1 };

/* Counts of contacts by kind and colour, and later the next lane of each. */
typedef uint32_t tally[P2_CONTACT_KINDS][COLOURS_PER_KIND];

/* Stores the members of a contact's bodies that can move, with repeats. */
P2_INLINE void members_of(const struct p2_solver *solver, const struct p2_contact *contact,
                          uint32_t members[3])
{
    members[0] = solver->member_of.at[contact->bodies[0]];
    members[1] = members[2] = solver->member_of.at[contact->bodies[1]];
    if (contact->kind == P2_LINK_CONTACT &&
        p2_solver_has(solver, p2_link_of(solver->shapes, contact->b)->b))
        members[2] = solver->member_of.at[p2_link_of(solver->shapes, contact->b)->b];
}

/* Contacts with what cannot move are solved apart from the rest, so they are coloured apart. */
static void colour_contacts(struct p2_solver *solver, struct p2_set *set, tally counts)
{
    uint64_t *used = solver->used_colours.at;
    uint8_t *colours = set->colours.at;
    const uint32_t *indices = set->contacts.at;
    const struct p2_contact *contacts = solver->contacts->contacts.at;
    const size_t count = set->contacts.count;
    uint32_t members[3];
    for (size_t i = 0; set->members.first == set->members.end && i < count; i++) {
        members_of(solver, &contacts[indices[i]], members);
        for (size_t k = 0; k < 3; k++)
            used[members[k]] &= HUB;
    }
    for (size_t i = 0; i < count; i++) {
        const struct p2_contact *contact = &contacts[indices[i]];
        members_of(solver, contact, members);
        unsigned shift = contact->kind == P2_FIXED_CONTACT ? 32 : 0;
        uint64_t all = used[members[0]] | used[members[1]] | used[members[2]];
        uint32_t taken = (uint32_t)(all >> shift) | (all & HUB ? (1U << FIRST_HUB_COLOUR) - 1 : 0);
        unsigned colour = (unsigned)__builtin_ctz(~taken | 1U << OVERFLOW);
        uint64_t bit = (uint64_t)(1U << colour & ~(1U << OVERFLOW)) << shift;
        used[members[0]] |= bit;
        used[members[1]] |= bit;
        used[members[2]] |= bit;
        counts[contact->kind][colour]++;
        colours[i] = (uint8_t)colour;
    }
}

static struct p2_batch *batch_at(const struct p2_set *set, size_t kind, size_t index)
{
    return (void *)((char *)set->batches[kind].at + index * STRIDES[kind]);
}

P2_INLINE uint32_t record_offset(uint32_t member)
{
    return member * (uint32_t)sizeof(p2_quad);
}

static void fill_idle_lane(const struct p2_set *set, size_t kind, uint32_t at)
{
    struct p2_batch *batch = batch_at(set, kind, at / P2_BATCH);
    size_t lane = at % P2_BATCH;
    batch->contact[lane] = set->idle_contact * (uint32_t)sizeof(struct p2_contact);
    batch->a[lane] = batch->b[lane] = record_offset(set->stand_ins.first);
    if (kind == P2_LINK_CONTACT) {
        struct p2_link_batch *own = (void *)batch;
        own->c[lane] = batch->a[lane];
        own->corner_x[lane] = own->corner_y[lane] = 0;
    } else if (kind != P2_DISC_CONTACT) {
        struct p2_hull_batch *own = (void *)batch;
        own->a_hull[lane] = own->b_hull[lane] = &p2_point_hull;
        own->leak[lane] = 0;
    }
}

static uint32_t lanes_for(uint32_t count, size_t colour)
{
    return colour == OVERFLOW ? count * P2_BATCH : (count + P2_BATCH - 1) / P2_BATCH * P2_BATCH;
}

static bool lay_out(struct p2_set *set, tally counts)
{
    size_t starts[P2_CONTACT_KINDS], bytes = 0, most = 0;
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        size_t count = 0;
        set->hub_batches[kind] = 0;
        for (size_t colour = 0; colour < COLOURS_PER_KIND; colour++) {
            uint32_t batches = lanes_for(counts[kind][colour], colour) / P2_BATCH;
            count += batches;
            set->hub_batches[kind] += colour >= FIRST_HUB_COLOUR ? batches : 0;
        }
        set->batches[kind] = (struct p2_batches){NULL, count, STRIDES[kind]};
        starts[kind] = bytes;
        bytes += count * STRIDES[kind];
        most = count > most ? count : most;
    }
    bytes += (P2_BATCHES_AHEAD + 1) * sizeof(struct p2_hull_batch);
    set->hulls.count = 0;
    if (!P2_RESIZE(set->lines, bytes / P2_CACHE_LINE + 1) || !P2_RESIZE(set->reports, most) ||
        !P2_RESERVE(set->hulls, 2 * set->batches[P2_FIXED_CONTACT].count * P2_BATCH))
        return false;
    p2_prefetch_run(set->lines.at, bytes);
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        set->batches[kind].at = (char *)set->lines.at + starts[kind];
        for (uint32_t colour = 0, next = 0; colour < COLOURS_PER_KIND; colour++) {
            uint32_t count = counts[kind][colour], end = next + lanes_for(count, colour);
            for (uint32_t at = colour == OVERFLOW ? next : next + count; at < end; at++)
                fill_idle_lane(set, kind, at);
            counts[kind][colour] = next;
            next = end;
        }
    }
    return true;
}

/* The record of a body, which is a new stand-in if it cannot move. */
static uint32_t record_of(struct p2_solver *solver, struct p2_set *set, uint32_t body, vec position)
{
    if (p2_solver_has(solver, body))
        return record_offset(solver->member_of.at[body]);
    set->has_motors |= (p2_flags_of(solver->bodies, body) & P2_MOTOR) != 0;
    p2_place_stand_in(solver, set->stand_ins.end, body, position);
    return record_offset(set->stand_ins.end++);
}

static void fill_link_lane(struct p2_solver *solver, struct p2_set *set,
                           const struct p2_contact *contact, struct p2_link_batch *batch,
                           size_t lane)
{
    const struct p2_shapes *shapes = solver->shapes;
    const struct p2_state *states = solver->bodies->states.at;
    const struct p2_link_state *link = p2_link_of(shapes, contact->b);
    vec origin = {0, 0}, corner = {0, 0};
    if (contact->a & P2_STATIC)
        origin = p2_core_at(shapes, contact->a, 0).points[contact->a_corner];
    else if (p2_shape_is_convex(shapes, contact->a))
        corner = p2_convex_of(shapes, contact->a)->core.points[contact->a_corner];
    batch->all.a[lane] = record_of(solver, set, p2_carriers_of(shapes, contact->a).first, origin);
    batch->all.b[lane] = record_of(solver, set, link->a, states[link->a].position);
    batch->c[lane] = record_of(solver, set, link->b, states[link->b].position);
    batch->corner_x[lane] = (float)corner.x;
    batch->corner_y[lane] = (float)corner.y;
}

static struct p2_hull *spare_hull(struct p2_set *set)
{
    P2_ASSERT(set->hulls.count < set->hulls.capacity);
    return &set->hulls.at[set->hulls.count++];
}

P2_INLINE const struct p2_hull *hull_of(const struct p2_shapes *shapes, struct p2_set *set,
                                        uint32_t shape, uint8_t corner)
{
    if (p2_shape_is_ball(shapes, shape) || corner == P2_WHOLE)
        return p2_whole_hull(shapes, shape);
    struct p2_core core = p2_feature_of(p2_convex_of(shapes, shape)->core, corner);
    struct p2_hull *hull = spare_hull(set);
    *hull = p2_hull_of(&core);
    return hull;
}

static void fill_hull_lane(struct p2_solver *solver, struct p2_set *set,
                           const struct p2_contact *contact, struct p2_hull_batch *batch,
                           size_t lane)
{
    const struct p2_shapes *shapes = solver->shapes;
    vec origin = {0, 0};
    batch->a_hull[lane] = hull_of(shapes, set, contact->a, contact->a_corner);
    if (contact->b & P2_STATIC) {
        struct p2_pair pair = {.b = contact->b,
                               .b_corner = contact->b_corner,
                               .bodies = {contact->bodies[0]},
                               .a_radius = contact->a_radius,
                               .b_radius = contact->b_radius};
        struct p2_hull *hull = spare_hull(set);
        *hull = p2_static_hull(shapes, &pair, &origin);
        batch->b_hull[lane] = hull;
    } else {
        batch->b_hull[lane] = p2_whole_hull(shapes, contact->b);
    }

    /* One pass solves a lone body exactly against the ground, so a leak would only let it sag. */
    bool lone = contact->kind == P2_FIXED_CONTACT &&
                !(p2_flags_of(solver->bodies, contact->bodies[0]) & P2_LINKED) &&
                p2_island_of(solver, contact->bodies[0])->size == 1;
    batch->leak[lane] = lone ? 0 : (float)P2_LEAK;
    batch->all.a[lane] = record_offset(solver->member_of.at[contact->bodies[0]]);
    batch->all.b[lane] = record_of(solver, set, p2_carriers_of(shapes, contact->b).first, origin);
    if (solver->bodies->world->has_surfaces && contact->kind == P2_FIXED_CONTACT)
        p2_note_surface(solver, set, contact, batch, lane);
}

void p2_build_batches(struct p2_solver *solver, struct p2_set *set, double h)
{
    struct p2_load *loads = solver->contacts->loads.at;
    tally next = {{0}};
    set->failed |= !P2_RESIZE(set->colours, set->contacts.count);
    for (uint32_t i = set->members.first; i < set->members.end; i++)
        solver->used_colours.at[i] =
            solver->islands.demands.at[solver->members.at[i].body].loads > P2_MAX_PLAIN_CONSTRAINTS
                ? HUB
                : 0;
    if (!set->failed)
        colour_contacts(solver, set, next);
    set->failed = set->failed || !lay_out(set, next);
    if (set->failed)
        return;
    p2_place_stand_in(solver, set->stand_ins.first, solver->bodies->ground, (vec){0, 0});
    set->stand_ins.end = set->stand_ins.first + 1;
    for (size_t i = 0; i < set->contacts.count; i++) {
        const struct p2_contact *contact = &solver->contacts->contacts.at[set->contacts.at[i]];
        uint32_t colour = set->colours.at[i], at = next[contact->kind][colour];
        next[contact->kind][colour] += colour == OVERFLOW ? P2_BATCH : 1;
        struct p2_batch *batch = batch_at(set, contact->kind, at / P2_BATCH);
        size_t lane = at % P2_BATCH;
        __builtin_prefetch(loads[set->contacts.at[i]].mean_normal);
        batch->contact[lane] = set->contacts.at[i] * (uint32_t)sizeof *contact;
        if (contact->kind == P2_DISC_CONTACT) {
            batch->a[lane] = record_offset(solver->member_of.at[contact->a]);
            batch->b[lane] = record_offset(solver->member_of.at[contact->b]);
        } else if (contact->kind == P2_LINK_CONTACT) {
            fill_link_lane(solver, set, contact, (void *)batch, lane);
        } else {
            fill_hull_lane(solver, set, contact, (void *)batch, lane);
        }
    }
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++)
        solver->kernels->load(set->batches[kind],
                              &(struct p2_round){.contacts = solver->contacts->contacts.at,
                                                 .loads = loads,
                                                 .h = (float)h});
}
