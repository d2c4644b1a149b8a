/* Two inelastic bodies of a pile do not bounce, so they are a lasting contact if they are near. The
 * kernel measure_pile finds that for balls. Other shapes stay a contact if they touched in the last
 * tick and have borne a load or hardly move, and only the rest need a manifold. */
#include "collision/piles.h"
#include "collision/candidate.h"
#include "collision/hull_queries.h"
#include "world/traits.h"

#include <string.h>

enum { UNUSUAL = P2_ASLEEP | P2_SPAWNED | P2_HEAPED | P2_REMOVED | P2_LAYERED | P2_PIVOTED };

/* Up to P2_PILE_RUN pairs, as they are being judged. */
struct run {
    struct p2_contacts_part *part;
    const struct p2_pile_shape *shapes;
    const struct p2_shape_pair *pairs;
    float fall; /* m: g dt² */
    struct p2_pile_pairs measures;
    const struct p2_load *loads[P2_PILE_RUN]; /* of the last tick, or NULL */
    struct p2_hull_queries queries;
};

static const struct p2_pile_shape NOT_IN_PILE = {.radius = 1, .size = 1, .bounce = NAN};

P2_INLINE void describe_shape(const struct p2_bodies *bodies, uint32_t body, uint32_t piece,
                              uint32_t excluded, struct p2_pile_shape *out)
{
    const struct p2_state *state = &bodies->states.at[body];
    struct p2_properties own = p2_properties_of(bodies, body);
    p2_axes travel = p2_axes_of(state->velocity) * bodies->dt;
    bool plain = (state->flags & (P2_IN_PILE | excluded)) == P2_IN_PILE;
    *out = (struct p2_pile_shape){
        p2_place_record(state->position),
        (float)travel[0],
        (float)travel[1],
        (float)state->radius,
        (float)own.size,
        (float)own.friction,
        plain ? (float)own.bounce : NAN,
        (float)own.inverse_mass,
        p2_is_ball(bodies, body) ? -1 : (float)(fabs(state->spin) * bodies->dt),
        own.slot,
        body,
        piece_number(piece, P2_WHOLE),
        state->flags};
}

static void describe_part(void *context, size_t index)
{
    const struct p2_contacts *contacts = context;
    const struct p2_shapes *shapes = contacts->broad->shapes;
    const struct p2_bodies bodies = *shapes->bodies;
    struct p2_range range = p2_part_range(shapes->first_link, contacts->broad->part_count, index);
    for (uint32_t i = range.first; i < range.end; i++) {
        struct p2_pile_shape *out = &contacts->pile_shapes.at[i];
        if (p2_is_ball(&bodies, i))
            describe_shape(&bodies, i, 0, UNUSUAL | P2_LINKED, out);
        else
            describe_shape(&bodies, p2_convex_of(shapes, i)->body, p2_convex_of(shapes, i)->number,
                           UNUSUAL, out);
    }
}

bool p2_describe_piles(struct p2_contacts *contacts)
{
    const struct p2_shapes *shapes = contacts->broad->shapes;
    bool any = (shapes->bodies->flags & P2_IN_PILE) &&
               shapes->first_link < UINT32_MAX / sizeof(struct p2_pile_shape);
    if (!P2_RESIZE(contacts->pile_shapes, any ? shapes->first_link + 1 : 0))
        return false;
    if (any) {
        p2_thread_pool_run(shapes->bodies->pool, describe_part, contacts,
                           contacts->broad->part_count);
        contacts->pile_shapes.at[shapes->first_link] = NOT_IN_PILE;
    }
    return true;
}

P2_INLINE uint32_t features_of(const struct p2_pile_shape *a, const struct p2_pile_shape *b)
{
    return a->feature << 16 | b->feature;
}

static void recall_loads(struct run *run)
{
    const struct p2_cache cache = *run->part->shapes->bodies->world->cache;
    size_t cursor = run->part->cursor;
    if (cursor + 2 * P2_PILE_RUN < cache.loads.count)
        p2_prefetch_run(cache.loads.at + cursor + P2_PILE_RUN,
                        P2_PILE_RUN * sizeof(struct p2_load));
    for (uint64_t bits = run->measures.near | run->measures.others; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        const struct p2_pile_shape *a = &run->shapes[run->pairs[i].a],
                                   *b = &run->shapes[run->pairs[i].b];
        run->loads[i] = p2_cache_find_next(&cache, a->slot, b->slot, features_of(a, b), &cursor);
    }
    run->part->cursor = cursor;
}

/* Returns the pairs that need a manifold and no pair filter. */
static uint64_t keep_resting(struct run *run)
{
    struct p2_pile_pairs *measures = &run->measures;
    uint64_t unknown = 0;
    for (uint64_t bits = measures->others; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        const struct p2_load *load = run->loads[i];
        const struct p2_pile_shape *a = &run->shapes[run->pairs[i].a],
                                   *b = &run->shapes[run->pairs[i].b];
        float size = measures->materials[i][2], margin = (float)P2_CONTACT_MARGIN * size;
        if (load && load->gap <= margin &&
            measures->travels[i] <= (p2_is_loaded(load) ? size : margin)) {
            measures->near |= bits & -bits;
            measures->gaps[i] = load->gap;
            measures->travels[i] = 0;
        } else if (a->body != b->body && !(a->flags & b->flags & P2_LINKED) &&
                   p2_layers_meet(run->part->shapes->bodies->world, a->slot, b->slot)) {
            unknown |= bits & -bits;
        }
    }
    return unknown;
}

/* The rule is that of nearest_point in classify.c. Cores that cross are left to that file. */
static void take_manifold(struct run *run, size_t lane, int i)
{
    const struct p2_bodies *bodies = run->part->shapes->bodies;
    const struct p2_pile_shape *a = &run->shapes[run->pairs[i].a],
                               *b = &run->shapes[run->pairs[i].b];
    const struct p2_hull_queries *found = &run->queries;
    struct p2_pile_pairs *measures = &run->measures;
    double closing[2], size = measures->materials[i][2], excesses[2];
    vec normal = {found->nx[lane], found->ny[lane]};
    p2_closing_speeds(bodies, (uint32_t[]){a->body, b->body}, found, lane, closing);
    double stopping = stopping_margin(bodies, a->body, b->body, normal, size);
    for (size_t k = 0; k < 2; k++)
        excesses[k] = found->gaps[k][lane] - p2_max(closing[k] * bodies->dt, stopping);
    size_t first = excesses[1] < excesses[0];
    double travel = closing[first] * bodies->dt;
    if (fabs(travel) >= P2_MAX_CONTACT_TRAVEL * P2_SLICE / 2 * size ||
        found->separation[lane] < -(a->radius + b->radius))
        return;
    bool near = excesses[first] < P2_CONTACT_MARGIN * size + run->fall / 2;
    measures->near |= (uint64_t)near << i;
    measures->far |= (uint64_t)!near << i;
    measures->strikes |= (uint64_t)((travel > run->fall) & (travel > found->gaps[first][lane]))
                         << i;
    measures->gaps[i] =
        near ? (float)p2_min(found->gaps[0][lane], found->gaps[1][lane]) : found->separation[lane];
    measures->travels[i] = (float)travel;
    measures->nx[i] = found->nx[lane];
    measures->ny[i] = found->ny[lane];
}

static void collide_pairs(struct run *run, const struct p2_collision_kernels *kernels,
                          uint64_t bits)
{
    const struct p2_shapes *shapes = run->part->shapes;
    while (bits) {
        int indices[P2_BATCH];
        size_t count = 0;
        for (; bits && count < P2_BATCH; bits &= bits - 1, count++) {
            int i = indices[count] = __builtin_ctzll(bits);
            const struct p2_shape_pair pair = run->pairs[i];
            const uint32_t both[] = {run->shapes[pair.a].body, run->shapes[pair.b].body};
            run->queries.a[count] = p2_whole_hull(shapes, pair.a);
            run->queries.b[count] = p2_whole_hull(shapes, pair.b);
            p2_place_query(shapes->bodies, both, shapes->bodies->states.at[both[1]].position,
                           run->measures.materials[i], count, &run->queries);
        }
        kernels->collide(&run->queries);
        for (size_t lane = 0; lane < count; lane++)
            take_manifold(run, lane, indices[lane]);
    }
}

/* A pair that overlaps, or that has no load yet, may need more than a contact. */
static void look_closer(struct run *run, int i, struct p2_contact *contact,
                        const struct p2_load *load)
{
    struct p2_contacts_part *part = run->part;
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_shape_pair both = run->pairs[i];
    struct candidate candidate = {
        *load,
        {run->shapes[both.a].inverse_mass, run->shapes[both.b].inverse_mass},
        run->measures.gaps[i],
        run->measures.travels[i] / bodies->dt,
        {P2_IN_PILE, P2_IN_PILE},
        P2_SUPPORTED};
    if (candidate.gap < -P2_UNLOADED_OVERLAP * contact->size)
        note_overlap(part, both, contact->bodies[0], &candidate, contact->size);
    if (!is_impact(bodies, &candidate))
        return;
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    contact->rate_squared =
        (float)p2_max(contact->rate_squared, rate_squared_for(bodies, &candidate, contact->size));
    p2_filter_pair(part->shapes, both, pairs);
    note_impact(part, pairs, &candidate);
}

P2_INLINE float greater(float a, float b)
{
    return a > b ? a : b;
}

/* Returns the pairs that need a closer look: see note_overlap and is_impact. */
static uint64_t add_contacts(const struct run *run, struct p2_contact *contact,
                             struct p2_load *load)
{
    const struct p2_bodies *bodies = run->part->shapes->bodies;
    const struct p2_pile_pairs *measures = &run->measures;
    const float stopped = (float)(P2_PUSH_STOPPING_TIME / P2_PUSH_RATE * P2_LOAD_SQUEEZE *
                                  square(bodies->dt)),
                deepest =
                    (float)(bodies->world->settings.sleep ? P2_SLEEP_OVERLAP : P2_LOADED_OVERLAP),
                per_turn = (float)(1 / (P2_SUBSTEP_TURN * bodies->dt));
    uint64_t loaded = 0, deep = 0;
    for (uint64_t bits = measures->near; bits; bits &= bits - 1, contact++, load++) {
        size_t i = (size_t)__builtin_ctzll(bits);
        const struct p2_shape_pair pair = run->pairs[i];
        const struct p2_pile_shape *a = &run->shapes[pair.a], *b = &run->shapes[pair.b];
        const struct p2_load *old = run->loads[i];
        if (old)
            *load = *old;
        else
            *load =
                new_load(bodies->world->cache, a->slot, b->slot, features_of(a, b), b->turn >= 0),
            old = load;
        load->pushes = 1;
        const float loading = (old->mean_normal[0] + old->mean_normal[1]) * measures->squeezes[i];
        const float turning = greater(a->turn, b->turn) * per_turn;
        memcpy(contact, &measures->materials[i], sizeof(p2_quad));
        contact->a = pair.a, contact->b = pair.b;
        contact->bodies[0] = a->body, contact->bodies[1] = b->body;
        contact->rate_squared = greater(loading, turning * fabsf(turning));
        contact->a_corner = contact->b_corner = P2_WHOLE;
        contact->kind = b->turn < 0 ? P2_DISC_CONTACT : P2_HULL_CONTACT;
        contact->anchored = false;
        contact->loaded = p2_is_loaded(old);
        const float size = measures->materials[i][2], depth = -measures->gaps[i];
        loaded |= (uint64_t)contact->loaded << i;
        deep |= (uint64_t)((depth > deepest * size) |
                           (depth > greater(loading * stopped, (float)P2_UNLOADED_OVERLAP) * size))
                << i;
    }
    return deep | (measures->strikes & measures->near & ~loaded);
}

/* Returns the pairs that it has judged. */
static uint64_t judge(struct run *run, const struct p2_collision_kernels *kernels, size_t count)
{
    struct p2_contacts_part *part = run->part;
    struct p2_pile_pairs *measures = &run->measures;
    kernels->measure_pile(run->shapes, part->shapes->first_link, run->pairs, count, run->fall,
                          measures);
    recall_loads(run);
    collide_pairs(run, kernels, keep_resting(run));
    struct p2_contact *contacts = part->contacts.at + part->contacts.count;
    struct p2_load *loads = part->loads.at + part->loads.count;
    for (uint64_t bits = add_contacts(run, contacts, loads); bits; bits &= bits - 1) {
        int rank = __builtin_popcountll(measures->near & ((bits & -bits) - 1));
        look_closer(run, __builtin_ctzll(bits), contacts + rank, loads + rank);
    }
    part->loads.count = part->contacts.count += (size_t)__builtin_popcountll(measures->near);
    for (uint64_t bits = measures->far; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        part->watched.at[part->watched.count++] = (struct p2_watched_pair){
            run->pairs[i], measures->nx[i], measures->ny[i], measures->gaps[i]};
    }
    return measures->near | measures->far;
}

bool p2_classify_piles(const struct p2_contacts *contacts, struct p2_contacts_part *part,
                       const struct p2_shape_pair *pairs, size_t count)
{
    const struct p2_bodies *bodies = part->shapes->bodies;
    part->left.count = 0;
    struct run run = {.part = part,
                      .shapes = contacts->pile_shapes.at,
                      .pairs = pairs,
                      .fall = (float)(vec_length(bodies->gravity) * square(bodies->dt))};
    for (size_t lane = 0; lane < P2_BATCH; lane++)
        run.queries.a[lane] = run.queries.b[lane] = &p2_point_hull;
    for (const struct p2_shape_pair *end = pairs + count; run.pairs < end; run.pairs += count) {
        count = end - run.pairs < P2_PILE_RUN ? (size_t)(end - run.pairs) : P2_PILE_RUN;
        if (!P2_RESERVE(part->contacts, part->contacts.count + count) ||
            !P2_RESERVE(part->loads, part->loads.count + count) ||
            !P2_RESERVE(part->watched, part->watched.count + count) ||
            !P2_RESERVE(part->left, part->left.count + count))
            return false;
        uint64_t left = (UINT64_MAX >> (P2_PILE_RUN - count)) ^
                        judge(&run, contacts->broad->grid.kernels, count);
        for (; left; left &= left - 1)
            part->left.at[part->left.count++] = run.pairs[__builtin_ctzll(left)];
    }
    return true;
}
