/* Greedy graph colouring. No two contacts of one colour share a body, so eight can be solved at
 * once, and in any order with the same result. */
#include "collision/narrow_phase.h"
#include "solver/surfaces.h"

/* The contacts of hubs take the later colours. One that fits no colour has a batch to itself. */
enum { FIRST_HUB_COLOUR = 12, COLOURS = 31, SPARE_COLOUR = COLOURS };

static const size_t STRIDES[P2_CONTACT_KINDS] = {
    sizeof(struct p2_disc_batch), sizeof(struct p2_link_batch), sizeof(struct p2_point_batch),
    sizeof(struct p2_hull_batch), sizeof(struct p2_hull_batch)};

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
    for (size_t i = 0; set->members.first == set->members.end && i < set->contacts.count; i++) {
        struct p2_lane lane = set->contacts.at[i];
        clear_colours(solver, lane.a / sizeof(p2_quad));
        clear_colours(solver, lane.b / sizeof(p2_quad));
        if (lane.key == P2_LINK_CONTACT)
            clear_colours(solver, third_member(solver, lane));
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
static void colour_contacts(const struct p2_solver *solver, const struct p2_set *set, tally counts)
{
    struct p2_colours *used = solver->used_colours.at;
    struct p2_lane *lane = set->contacts.at;
    for (size_t left = set->contacts.count; left > 0; left--, lane++) {
        uint32_t *a = colours_at(used, lane->a), *b = colours_at(used, lane->b), colour;
        const uint32_t kind = lane->key;
        if (kind != P2_LINK_CONTACT) {
            colour = take_colour(a + (kind == P2_FIXED_CONTACT), b + (kind == P2_FIXED_CONTACT), 0);
        } else {
            uint32_t *c = used[third_member(solver, *lane)].bits;
            colour = take_colour(a, b, *c);
            *c |= 1U << colour & INT32_MAX;
        }
        counts[lane->key = kind + P2_CONTACT_KINDS * colour]++;
    }
}

/* Adds runs like the first until they cover that many batches. */
static bool add_runs(struct p2_set *set, struct p2_run run, uint32_t batches)
{
    for (const uint32_t end = run.first + batches; run.first < end; run.first += run.count)
        if (!P2_PUSH(set->runs, run))
            return false;
    return true;
}

/* Gives each kind its batches, and each colour its lanes, of which it fills the unused ones. */
static bool lay_out(struct p2_set *set, tally counts, struct p2_lane idle)
{
    size_t starts[P2_CONTACT_KINDS], bytes = 0;
    set->lanes.count = set->hulls.count = 0;
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++) {
        size_t first = set->lanes.count;
        for (size_t colour = 0; colour <= SPARE_COLOUR; colour++) {
            uint32_t *count = &counts[kind + P2_CONTACT_KINDS * colour];
            if (*count == 0)
                continue;
            uint32_t batches = colour == SPARE_COLOUR ? *count : (*count + P2_BATCH - 1) / P2_BATCH;
            size_t next = set->lanes.count, end = next + (size_t)batches * P2_BATCH;
            if (!P2_RESIZE(set->lanes, end) ||
                !add_runs(set,
                          (struct p2_run){(uint32_t)((next - first) / P2_BATCH),
                                          colour == SPARE_COLOUR ? 1 : batches, (uint8_t)kind,
                                          colour >= FIRST_HUB_COLOUR},
                          batches))
                return false;
            for (size_t at = colour == SPARE_COLOUR ? next : next + *count; at < end; at++)
                set->lanes.at[at] = idle;
            *count = (uint32_t)next;
        }
        set->batches[kind] =
            (struct p2_batches){NULL, (set->lanes.count - first) / P2_BATCH, STRIDES[kind]};
        starts[kind] = bytes;
        bytes += set->batches[kind].count * STRIDES[kind];
    }
    bytes += (P2_BATCHES_AHEAD + 1) * sizeof(struct p2_hull_batch);
    if (!P2_RESIZE(set->lines, bytes / P2_CACHE_LINE + 1) ||
        !P2_RESIZE(set->setups, set->lanes.count / P2_BATCH) ||
        !P2_RESIZE(set->order, set->lanes.count / P2_BATCH + P2_BATCHES_AHEAD) ||
        !P2_RESERVE(set->hulls, 2 * set->batches[P2_FIXED_CONTACT].count * P2_BATCH))
        return false;
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++)
        set->batches[kind].at = (char *)set->lines.at + starts[kind];
    return true;
}

static struct p2_batch *batch_at(const struct p2_set *set, size_t number, uint32_t kind)
{
    for (size_t i = 0; i < kind; i++)
        number -= set->batches[i].count;
    return (void *)((char *)set->batches[kind].at + number * STRIDES[kind]);
}

static void sort_by_colour(struct p2_set *set, tally next)
{
    const struct p2_lane *lane = set->contacts.at;
    struct p2_lane *sorted = set->lanes.at;
    struct p2_listed_batch *order = set->order.at;
    for (size_t left = set->contacts.count; left > 0; left--, lane++) {
        uint32_t key = lane->key, at = next[key]++;
        sorted[at] = *lane;
        order->first_lane = at;
        order += at % P2_BATCH == 0;
        if (__builtin_expect(key >= P2_CONTACT_KINDS * SPARE_COLOUR, 0))
            next[key] = at + P2_BATCH;
    }
    set->order.count -= P2_BATCHES_AHEAD;
    for (size_t i = 0; i < P2_BATCHES_AHEAD; i++)
        order[i] =
            (struct p2_listed_batch){.batch = (void *)set->lines.at, .setup = set->setups.at};
    for (order = set->order.at; order < set->order.at + set->order.count; order++) {
        order->kind = (uint8_t)(sorted[order->first_lane].key % P2_CONTACT_KINDS);
        order->setup = &set->setups.at[order->first_lane / P2_BATCH];
        order->batch = batch_at(set, order->first_lane / P2_BATCH, order->kind);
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

static void fill_fixed_lane(struct p2_solver *solver, struct p2_set *set,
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
        origin = p2_static_hull(shapes, &pair, hull);
        batch->b_hull[lane] = hull;
    } else {
        batch->b_hull[lane] = p2_whole_hull(shapes, contact->b);
    }

    /* One pass solves a lone body against the ground, so a leak would only let it sag. More than
     * two loads can pass to and fro between its contacts, though, and must be damped. */
    const uint32_t body = contact->bodies[0];
    bool lone = !(p2_flags_of(solver->bodies, body) & P2_LINKED) &&
                p2_island_of(solver, body)->size == 1 &&
                solver->islands.demands.at[body].loads <= 2;
    batch->leak[lane] = lone ? 0 : (float)P2_LEAK;
    batch->all.b[lane] = record_of(solver, set, p2_carriers_of(shapes, contact->b).first, origin);
    if (solver->bodies->world->has_surfaces)
        p2_note_surface(solver, set, contact, batch, lane);
}

/* Adds what the kernel `load` cannot to the batches of shapes that are not both balls. An unused
 * lane's contact is between the first convex piece and itself. */
static void fill_lanes(struct p2_solver *solver, struct p2_set *set)
{
    const struct p2_shapes shapes = *solver->shapes;
    const uint32_t idle = set->idle_contact * (uint32_t)sizeof(struct p2_contact);
    struct p2_link_batch *links = set->batches[P2_LINK_CONTACT].at;
    for (size_t left = set->batches[P2_LINK_CONTACT].count; left > 0; left--, links++) {
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            links->c[lane] = links->all.a[lane];
            links->corner_x[lane] = links->corner_y[lane] = 0;
            if (links->all.setup->contact[lane] != idle)
                fill_link_lane(solver, set, contact_at(solver, links->all.setup->contact[lane]),
                               links, lane);
        }
    }
    struct p2_point_batch *points = set->batches[P2_POINT_CONTACT].at;
    for (size_t left = set->batches[P2_POINT_CONTACT].count; left > 0; left--, points++)
        for (size_t lane = 0; lane < P2_BATCH; lane++)
            points->hulls[lane] =
                p2_piece_hull(&shapes, contact_at(solver, points->all.setup->contact[lane])->b);
    struct p2_hull_batch *hulls = set->batches[P2_HULL_CONTACT].at;
    for (size_t left = set->batches[P2_HULL_CONTACT].count; left > 0; left--, hulls++) {
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            const struct p2_contact *contact = contact_at(solver, hulls->all.setup->contact[lane]);
            hulls->a_hull[lane] = p2_piece_hull(&shapes, contact->a);
            hulls->b_hull[lane] = p2_piece_hull(&shapes, contact->b);
            hulls->leak[lane] = (float)P2_LEAK;
        }
    }
    hulls = set->batches[P2_FIXED_CONTACT].at;
    for (size_t left = set->batches[P2_FIXED_CONTACT].count; left > 0; left--, hulls++) {
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            hulls->a_hull[lane] = hulls->b_hull[lane] = &p2_point_hull;
            hulls->leak[lane] = 0;
            if (hulls->all.setup->contact[lane] != idle)
                fill_fixed_lane(solver, set, contact_at(solver, hulls->all.setup->contact[lane]),
                                hulls, lane);
        }
    }
}

void p2_build_batches(struct p2_solver *solver, struct p2_set *set, const struct p2_round *round)
{
    const uint32_t nobody = p2_record_offset(set->stand_ins.first);
    tally next = {0};
    clear_set_colours(solver, set);
    colour_contacts(solver, set, next);
    set->failed |=
        !lay_out(set, next,
                 (struct p2_lane){set->idle_contact * (uint32_t)sizeof(struct p2_contact), nobody,
                                  nobody, 0});
    if (set->failed)
        return;
    sort_by_colour(set, next);
    solver->kernels->load(set->order.at, set->order.count, set->lanes.at, round);
    p2_place_stand_in(solver, set->stand_ins.first, solver->bodies->ground, (vec){0, 0});
    set->stand_ins.end = set->stand_ins.first + 1;
    fill_lanes(solver, set);
}

void p2_drop_contact(struct p2_solver *solver, const struct p2_set *set,
                     const struct p2_listed_batch *listed, size_t lane)
{
    struct p2_batch *batch = listed->batch;
    struct p2_load *load = &solver->contacts->loads.at[batch->setup->contact[lane] / sizeof *load];
    *load = (struct p2_load){.owner = load->owner,
                             .partner = load->partner,
                             .features = load->features,
                             .gap = INFINITY};
    batch->setup->contact[lane] = set->idle_contact * (uint32_t)sizeof *load;
    batch->a[lane] = batch->b[lane] = p2_record_offset(set->stand_ins.first);
    batch->normal[lane] = batch->tangent[lane] = 0;
    if (p2_has_two_points(listed->kind))
        ((struct p2_hull_batch *)(void *)batch)->second[lane] = 0;
    if (listed->kind == P2_LINK_CONTACT)
        ((struct p2_link_batch *)(void *)batch)->c[lane] = batch->a[lane];
}
