/* Greedy graph colouring. No two contacts of one colour share a body, so a batch of them can be
 * solved at once, and in any order with the same result. */
#include "collision/narrow_phase.h"
#include "solver/motor_loads.h"
#include "solver/surfaces.h"

/* The contacts of hubs take the later colours. One that fits no colour has a batch to itself. */
enum { FIRST_HUB_COLOUR = 12, COLOURS = 31, SPARE_COLOUR = COLOURS };

/* Counts of contacts by kind and colour, and later the next lane of each. */
typedef uint32_t tally[P2_CONTACT_KINDS * (COLOURS + 1)];

/* The colours that a member's contacts have, by its record's offset: those with bodies that can
 * move, and then the rest. */
P2_INLINE uint32_t *colours_at(struct p2_colours *all, uint32_t offset)
{
    return ((struct p2_colours *)(void *)((char *)all + offset))->bits;
}

/* A hub starts with the early colours taken. */
P2_INLINE void clear_colours(const struct p2_solver *solver, uint32_t member)
{
    uint32_t loads = solver->islands.demands.at[solver->body_of.at[member]].loads;
    uint32_t taken = loads > P2_MAX_PLAIN_CONSTRAINTS ? (1U << FIRST_HUB_COLOUR) - 1 : 0;
    solver->used_colours.at[member] = (struct p2_colours){{taken, taken}};
}

P2_INLINE const struct p2_contact *contact_at(const struct p2_solver *solver, uint32_t offset)
{
    return (const void *)((const char *)solver->contacts->contacts.at + offset);
}

/* The member of the second ball of a contact's link, or any of the contact's if it has none. */
static uint32_t third_member(const struct p2_solver *solver, struct p2_lane lane)
{
    uint32_t ball = p2_link_of(solver->shapes, contact_at(solver, lane.contact)->b)->b;
    return p2_solver_has(solver, ball) ? solver->member_of.at[ball] : lane.a / sizeof(p2_quad);
}

static void clear_set_colours(const struct p2_solver *solver, const struct p2_set *set)
{
    for (uint32_t i = set->members.first, end = set->members.end; i < end; i++)
        clear_colours(solver, i);
    for (size_t k = 0; set->members.first == set->members.end && k < set->contacts.count; k++) {
        for (uint32_t i = set->contacts.at[k].first; i < set->contacts.at[k].end; i++) {
            const struct p2_lane lane = solver->lanes.at[i];
            clear_colours(solver, lane.a / sizeof(p2_quad));
            clear_colours(solver, lane.b / sizeof(p2_quad));
            if (lane.key == P2_LINK_CONTACT)
                clear_colours(solver, third_member(solver, lane));
        }
    }
}

/* Returns the first colour that is free at both bodies and not among `others`, and takes it. */
P2_INLINE uint32_t take_colour(uint32_t *a, uint32_t *b, uint32_t others)
{
    const uint32_t of_a = *a, of_b = *b, taken = of_a | of_b | others, bit = (taken + 1) & ~taken;
    *a = of_a | (bit & INT32_MAX);
    *b = of_b | (bit & INT32_MAX);
    return (uint32_t)__builtin_ctz(bit);
}

/* Contacts with what cannot move are solved apart from the rest, so they are coloured apart. */
static void colour_contacts(const struct p2_solver *solver, struct p2_range contacts, tally counts)
{
    struct p2_colours *used = solver->used_colours.at;
    struct p2_lane *lane = solver->lanes.at + contacts.first;
    for (size_t left = contacts.end - contacts.first; left > 0; left--, lane++) {
        uint32_t *a = colours_at(used, lane->a), *b = colours_at(used, lane->b), colour;
        const uint32_t kind = lane->key;
        if (__builtin_expect(kind != P2_LINK_CONTACT && kind != P2_FIXED_CONTACT, 1)) {
            colour = take_colour(a, b, 0);
        } else if (kind == P2_FIXED_CONTACT) {
            colour = take_colour(a + 1, b + 1, 0);
        } else {
            uint32_t *c = used[third_member(solver, *lane)].bits;
            colour = take_colour(a, b, *c);
            *c |= 1U << colour & INT32_MAX;
        }
        counts[lane->key = kind + P2_CONTACT_KINDS * colour]++;
    }
}

/* Adds runs like the first until they cover that many lanes. */
static bool add_runs(struct p2_set *set, struct p2_run run, uint32_t lanes)
{
    for (const uint32_t end = run.first + lanes; run.first < end; run.first += run.count)
        if (!P2_PUSH(set->runs, run))
            return false;
    return true;
}

/* Gives each colour of a kind its lanes, of which it fills the unused ones. */
static bool lay_out_kind(struct p2_set *set, uint32_t kind, tally counts, struct p2_lane idle)
{
    const uint32_t width = set->kernels->width, first = (uint32_t)set->lanes.count;
    for (size_t colour = 0; colour <= SPARE_COLOUR; colour++) {
        uint32_t *count = &counts[kind + P2_CONTACT_KINDS * colour];
        if (*count == 0)
            continue;
        const bool spare = colour == SPARE_COLOUR;
        const uint32_t lanes = spare ? *count * width : (*count + width - 1) & -width,
                       next = (uint32_t)set->lanes.count;
        if (!P2_RESIZE(set->lanes, (size_t)next + lanes) ||
            !add_runs(set,
                      (struct p2_run){next - first, spare ? width : lanes, (uint8_t)kind,
                                      colour >= FIRST_HUB_COLOUR},
                      lanes))
            return false;
        for (size_t at = spare ? next : next + *count; at < set->lanes.count; at++)
            set->lanes.at[at] = idle;
        *count = next;
    }
    set->batches[kind].count = set->lanes.count - first;
    return true;
}

/* Gives each kind its batches. The setups of all kinds come first in the set's memory. */
static bool lay_out(struct p2_set *set, tally counts, struct p2_lane idle)
{
    size_t bytes = 0;
    set->lanes.count = set->hulls.count = 0;
    for (uint32_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        if (!lay_out_kind(set, kind, counts, idle))
            return false;
        bytes += set->batches[kind].count * (p2_lane_size(kind) + sizeof(struct p2_setup));
    }
    if (!P2_RESIZE(set->lines, bytes / P2_CACHE_LINE + 1) ||
        !P2_RESIZE(set->order, set->lanes.count / set->kernels->width + P2_BATCHES_AHEAD) ||
        !P2_RESERVE(set->hulls, 2 * set->batches[P2_FIXED_CONTACT].count))
        return false;
    struct p2_setup *setups = (void *)set->lines.at;
    void *next = setups + set->lanes.count;
    for (uint32_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        struct p2_batches *own = &set->batches[kind];
        own->at = next, own->setups = setups;
        next = p2_batch_at(*own, kind, own->count), setups += own->count;
    }
    return true;
}

static void sort_by_colour(const struct p2_lane *lanes, struct p2_set *set, tally next)
{
    const uint32_t width = set->kernels->width;
    struct p2_lane *sorted = set->lanes.at;
    struct p2_listed_batch *order = set->order.at;
    struct p2_setup *setups = set->batches->setups;
    for (size_t k = 0; k < set->contacts.count; k++) {
        const struct p2_range own = set->contacts.at[k];
        for (const struct p2_lane *lane = lanes + own.first; lane < lanes + own.end; lane++) {
            uint32_t key = lane->key, at = next[key]++;
            sorted[at] = *lane;
            order->first_lane = at;
            order += (at & (width - 1)) == 0;
            if (__builtin_expect(key >= P2_CONTACT_KINDS * SPARE_COLOUR, 0))
                next[key] = at + width;
        }
    }
    set->order.count -= P2_BATCHES_AHEAD;
    for (size_t i = 0; i < P2_BATCHES_AHEAD; i++)
        order[i] = (struct p2_listed_batch){.batch = set->batches->at, .setup = setups};
    for (order = set->order.at; order < set->order.at + set->order.count; order++) {
        order->kind = (uint8_t)(sorted[order->first_lane].key % P2_CONTACT_KINDS);
        order->setup = setups + order->first_lane;
        const struct p2_batches own = set->batches[order->kind];
        order->batch = p2_batch_at(own, order->kind, (size_t)(order->setup - own.setups));
    }
}

/* The record of a body, which is a new stand-in if it cannot move. */
static uint32_t record_of(struct p2_solver *solver, struct p2_set *set, uint32_t body, vec position)
{
    if (p2_solver_has(solver, body))
        return p2_record_offset(solver->member_of.at[body]);
    set->has_motors |= (p2_flags_of(solver->bodies, body) & P2_MOTOR) != 0;
    p2_place_stand_in(solver, set->stand_ins.end, body, position);
    return p2_record_offset(set->stand_ins.end++);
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
    P2_LANE(set, batch, all.a, lane) =
        record_of(solver, set, p2_carriers_of(shapes, contact->a).first, origin);
    P2_LANE(set, batch, all.b, lane) = record_of(solver, set, link->a, states[link->a].position);
    P2_LANE(set, batch, c, lane) = record_of(solver, set, link->b, states[link->b].position);
    P2_LANE(set, batch, corner_x, lane) = (float)corner.x;
    P2_LANE(set, batch, corner_y, lane) = (float)corner.y;
}

static void fill_fixed_lane(struct p2_solver *solver, struct p2_set *set,
                            const struct p2_contact *contact, struct p2_hull_batch *batch,
                            size_t lane, double h)
{
    const struct p2_shapes *shapes = solver->shapes;
    P2_ASSERT(set->hulls.count + 2 <= set->hulls.capacity);
    struct p2_hull *spares = set->hulls.at + set->hulls.count;
    set->hulls.count += 2;
    vec origin = {0, 0};
    P2_LANE(set, batch, a_hull, lane) =
        p2_feature_hull(shapes, contact->a, contact->a_corner, &spares[0]);
    if (contact->b & P2_STATIC) {
        struct p2_pair pair = {.b = contact->b,
                               .b_corner = contact->b_corner,
                               .bodies = {contact->bodies[0]},
                               .a_radius = contact->a_radius,
                               .b_radius = contact->b_radius};
        origin = p2_static_hull(shapes, &pair, &spares[1]);
        P2_LANE(set, batch, b_hull, lane) = &spares[1];
    } else {
        P2_LANE(set, batch, b_hull, lane) = p2_whole_hull(shapes, contact->b);
    }

    /* One pass solves a lone body against the ground, so a leak would only let it sag. More than
     * two loads can pass to and fro between its contacts, though, and must be damped. */
    const uint32_t body = contact->bodies[0];
    bool lone = !(p2_flags_of(solver->bodies, body) & P2_LINKED) &&
                p2_island_of(solver, body)->size == 1 &&
                solver->islands.demands.at[body].loads <= 2;
    P2_LANE(set, batch, leak, lane) = lone ? 0 : (float)P2_LEAK;
    const uint32_t other = p2_carriers_of(shapes, contact->b).first;
    P2_LANE(set, batch, most, lane) = (float)p2_yield_impulse(solver, body, other, h);
    P2_LANE(set, batch, all.b, lane) = record_of(solver, set, other, origin);
    if (solver->bodies->world->has_surfaces)
        p2_note_surface(solver, set, contact, batch, lane);
}

/* Adds what the kernel `load` cannot to the batches of contacts with links. */
static void fill_link_lanes(struct p2_solver *solver, struct p2_set *set)
{
    const struct p2_batches all = set->batches[P2_LINK_CONTACT];
    for (size_t i = 0; i < all.count; i++) {
        const size_t lane = p2_lane_of(set, i);
        struct p2_link_batch *batch = p2_batch_at(all, P2_LINK_CONTACT, i - lane);
        const struct p2_contact *contact =
            p2_contact_in(solver, set, all.setups + (i - lane), lane);
        P2_LANE(set, batch, c, lane) = P2_LANE(set, batch, all.a, lane);
        P2_LANE(set, batch, corner_x, lane) = P2_LANE(set, batch, corner_y, lane) = 0;
        if (contact)
            fill_link_lane(solver, set, contact, batch, lane);
    }
}

/* The same for contacts with what cannot move. */
static void fill_fixed_lanes(struct p2_solver *solver, struct p2_set *set, double h)
{
    const struct p2_batches all = set->batches[P2_FIXED_CONTACT];
    for (size_t i = 0; i < all.count; i++) {
        const size_t lane = p2_lane_of(set, i);
        struct p2_hull_batch *batch = p2_batch_at(all, P2_FIXED_CONTACT, i - lane);
        const struct p2_contact *contact =
            p2_contact_in(solver, set, all.setups + (i - lane), lane);
        P2_LANE(set, batch, a_hull, lane) = P2_LANE(set, batch, b_hull, lane) = &p2_point_hull;
        P2_LANE(set, batch, leak, lane) = 0;
        P2_LANE(set, batch, most, lane) = INFINITY;
        if (contact)
            fill_fixed_lane(solver, set, contact, batch, lane, h);
    }
}

/* An unused lane takes as long as any other, and each colour may end in nearly a batch of them. So
 * a set takes the widest kernels only if its contacts or members would fill a good many. */
static const struct p2_contact_kernels *kernels_for(const phys2d_world *world,
                                                    const struct p2_set *set)
{
    enum { FEWEST_BATCHES = 8 };
    const size_t members = set->members.end - set->members.first,
                 most = members > set->contact_count ? members : set->contact_count;
    const int useful = most / P2_MAX_LANES >= FEWEST_BATCHES ? P2_MAX_LANES : P2_BATCH;
    return p2_choose_contact_kernels(
        world->widest_lanes > 0 && world->widest_lanes < useful ? world->widest_lanes : useful);
}

void p2_build_batches(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round)
{
    const uint32_t nobody = p2_record_offset(set->stand_ins.first);
    tally next = {0};
    set->kernels = kernels_for(solver->bodies->world, set);
    clear_set_colours(solver, set);
    for (size_t i = 0; i < set->contacts.count; i++)
        colour_contacts(solver, set->contacts.at[i], next);
    set->failed |=
        !lay_out(set, next,
                 (struct p2_lane){set->idle_contact * (uint32_t)sizeof(struct p2_contact), nobody,
                                  nobody, 0});
    if (set->failed)
        return;
    sort_by_colour(solver->lanes.at, set, next);
    set->kernels->load(set->order.at, set->order.count, set->lanes.at, round);
    p2_place_stand_in(solver, set->stand_ins.first, solver->bodies->ground, (vec){0, 0});
    set->stand_ins.end = set->stand_ins.first + 1;
    fill_link_lanes(solver, set);
    fill_fixed_lanes(solver, set, round->h);
}

void p2_drop_contact(struct p2_solver *solver, const struct p2_set *set,
                     const struct p2_listed_batch *listed, size_t lane)
{
    struct p2_batch *batch = listed->batch;
    struct p2_load *load =
        &solver->contacts->loads.at[P2_LANE(set, listed->setup, contact, lane) / sizeof *load];
    *load = (struct p2_load){.owner = load->owner,
                             .partner = load->partner,
                             .features = load->features,
                             .gap = INFINITY};
    P2_LANE(set, listed->setup, contact, lane) = set->idle_contact * (uint32_t)sizeof *load;
    P2_LANE(set, batch, a, lane) = P2_LANE(set, batch, b, lane) =
        p2_record_offset(set->stand_ins.first);
    P2_LANE(set, batch, normal, lane) = P2_LANE(set, batch, tangent, lane) = 0;
    if (p2_has_two_points(listed->kind))
        P2_LANE(set, (struct p2_hull_batch *)(void *)batch, second, lane) = 0;
    if (listed->kind == P2_LINK_CONTACT)
        P2_LANE(set, (struct p2_link_batch *)(void *)batch, c, lane) = P2_LANE(set, batch, a, lane);
}
