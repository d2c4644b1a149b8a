#include "collision/piles.h"
#include "collision/candidate.h"
#include "collision/kernels.h"

#include <string.h>

enum {
    UNUSUAL = P2_ASLEEP | P2_SPAWNED | P2_HEAPED | P2_REMOVED | P2_LAYERED | P2_PIVOTED | P2_FLUSH
};

static const struct p2_pile_shape NOT_IN_PILE = {.radius = 1, .size = 1, .bounce = NAN};

P2_INLINE void describe_shape(const struct p2_bodies *bodies, const struct p2_owner *owners,
                              uint32_t body, uint32_t piece, uint32_t excluded,
                              struct p2_pile_shape *out)
{
    const struct p2_state *state = &bodies->states.at[body];
    P2_PREFETCH_AHEAD(state);
    P2_PREFETCH_AHEAD(out);
    struct p2_properties own = p2_properties_of(bodies, body);
    p2_axes travel = p2_axes_of(state->velocity) * bodies->dt;
    bool plain = (state->flags & (P2_IN_PILE | excluded)) == P2_IN_PILE &&
                 !bodies->world->cache->islands.at[own.slot].stands;
    *out = (struct p2_pile_shape){p2_place_record(state->position),
                                  (float)travel[0],
                                  (float)travel[1],
                                  (float)state->radius,
                                  (float)own.size,
                                  (float)own.friction,
                                  plain ? (float)own.bounce : NAN,
                                  (float)own.inverse_mass,
                                  p2_is_ball(bodies, body) ? 0 : (float)(state->spin * bodies->dt),
                                  own.slot,
                                  body,
                                  piece_number(piece, P2_WHOLE),
                                  owners[own.slot].partners};
}

static void describe_part(void *context, size_t index)
{
    const struct p2_contacts *contacts = context;
    const struct p2_shapes *shapes = contacts->broad->shapes;
    const struct p2_bodies bodies = *shapes->bodies;
    struct p2_range range = p2_part_range(shapes->first_link, contacts->broad->part_count, index);
    const struct p2_owner *owners = bodies.world->cache->owners.at;
    struct p2_pile_shape *out = contacts->pile_shapes.at;
    uint32_t i = range.first;
    for (; i < range.end && i < bodies.first_outline; i++)
        describe_shape(&bodies, owners, i, 0, UNUSUAL | P2_LINKED, out + i);
    for (; i < range.end; i++) {
        const uint32_t body = p2_body_of_shape(shapes, i);
        describe_shape(&bodies, owners, body, i - p2_shapes_of(shapes, body).first, UNUSUAL,
                       out + i);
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

/* As note_impact, from the kernel's manifold. Two balls may yet miss each other. */
static void note_pile_impact(const struct p2_pile_run *run, int i, size_t index,
                             const struct candidate *candidate)
{
    const struct p2_bodies *bodies = run->part->shapes->bodies;
    const struct p2_pile_shape *a = &run->shapes[run->pairs[i].a],
                               *b = &run->shapes[run->pairs[i].b];
    const double time = p2_max(candidate->gap / candidate->closing, 0);
    const vec centre = p2_path_at(bodies, a->body, time).position;
    vec normal = {run->nx[i], run->ny[i]}, arm;
    if (p2_is_ball(bodies, b->body)) {
        const vec apart = vec_sub(p2_path_at(bodies, b->body, time).position, centre);
        if (vec_length(apart) - (a->radius + b->radius) >= P2_GRAZE * p2_min(a->size, b->size))
            return;
        normal = vec_unit(apart, normal);
        arm = vec_scale(normal, a->radius);
    } else {
        normal = vec_unit(normal, normal);
        arm = vec_rotate((vec){run->tangent_arms[i], -run->normal_arms[i]}, normal);
    }
    const struct p2_solver_impact impact = {
        {a->slot, b->slot},
        {a->body, b->body},
        (uint32_t)index,
        time,
        candidate->closing / (candidate->mobilities[0] + candidate->mobilities[1]),
        vec_add(centre, arm),
        normal};
    run->part->failed |= !P2_PUSH(run->part->impacts, impact);
}

/* A pair that overlaps, or that has no load yet, may need more than a contact. */
static void look_closer(const struct p2_pile_run *run, int i, size_t index)
{
    struct p2_contacts_part *part = run->part;
    const struct p2_bodies *bodies = part->shapes->bodies;
    const struct p2_shape_pair both = run->pairs[i];
    struct p2_contact *contact = &part->contacts.at[index];
    struct candidate candidate = {
        part->loads.at[index],
        {run->shapes[both.a].inverse_mass, run->shapes[both.b].inverse_mass},
        run->gaps[i],
        run->travels[i] / bodies->dt,
        {P2_IN_PILE, P2_IN_PILE},
        P2_SUPPORTED};
    if (candidate.gap < -P2_UNLOADED_OVERLAP * contact->size)
        note_overlap(part, both, contact->bodies[0], &candidate, contact->size);
    if (!is_impact(bodies, &candidate, 1))
        return;
    contact->rate_squared =
        (float)p2_max(contact->rate_squared,
                      rate_squared_for(bodies, &candidate, contact->size, contact->friction));
    note_pile_impact(run, i, index, &candidate);
}

/* `first` is the index of the run's first contact. */
static void finish_run(const struct p2_pile_run *run, size_t first)
{
    struct p2_contacts_part *part = run->part;
    for (uint64_t bits = run->doubtful; bits; bits &= bits - 1)
        look_closer(run, __builtin_ctzll(bits),
                    first + (size_t)__builtin_popcountll(run->near & ((bits & -bits) - 1)));
    size_t count = part->watched.count;
    for (uint64_t bits = run->far; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        part->watched.at[count++] =
            (struct p2_watched_pair){run->pairs[i], run->nx[i], run->ny[i], run->gaps[i]};
    }
    part->watched.count = count;
    for (uint64_t bits = run->left; bits; bits &= bits - 1)
        part->left.at[part->left.count++] = run->pairs[__builtin_ctzll(bits)];
}

/* Whether a pair is a plain body of a pile, and a plain edge of an obstacle or a motor. */
static bool is_pile_on_edge(const struct p2_pile_run *run, const struct p2_pair *pair)
{
    const struct p2_shapes *shapes = run->part->shapes;
    return !p2_shape_is_link(shapes, pair->b) && !p2_is_movable(shapes->bodies, pair->bodies[1]) &&
           !pair->surface && run->shapes[pair->a].bounce < 1 &&
           !(p2_flags_of(shapes->bodies, pair->bodies[0]) & P2_LINKED);
}

/* Such a pair stays a contact without a manifold, as in keep_resting of kernel_piles.h, if it bears
 * a load and no point of it is fast enough to bounce. Without a load it may have an impact to
 * report. Returns whether it has added that contact. */
static bool keep_on_edge(const struct p2_pile_run *run, struct p2_shape_pair both)
{
    struct p2_contacts_part *part = run->part;
    const struct p2_bodies *bodies = part->shapes->bodies;
    struct p2_pair pair[P2_MAX_FEATURE_PAIRS];
    if (!((p2_shape_flags(part->shapes, both.a) | p2_shape_flags(part->shapes, both.b)) &
          P2_IMMOVABLE) ||
        p2_filter_pair(part->shapes, both, pair) != 1 || !is_pile_on_edge(run, pair))
        return false;
    const struct p2_state *a = &bodies->states.at[pair->bodies[0]],
                          *b = &bodies->states.at[pair->bodies[1]];
    const vec velocity = p2_velocity_past(a, b);
    const double speed = fabs(velocity.x) + fabs(velocity.y) +
                         fabs(a->spin - b->spin) * p2_properties_of(bodies, pair->bodies[0]).extent;
    struct candidate candidate = candidate_of(part->shapes, pair);
    candidate.gap = candidate.load.gap;
    if (!p2_is_loaded(&candidate.load) || candidate.gap > P2_CONTACT_MARGIN * pair->size ||
        speed * bodies->dt > pair->size ||
        square(speed * pair->bounce) > vec_length(bodies->gravity) * pair->size)
        return false;
    add_contact(part, pair, &candidate, velocity);
    if (candidate.gap < -P2_UNLOADED_OVERLAP * pair->size)
        note_overlap(part, both, pair->bodies[0], &candidate, pair->size);
    return true;
}

bool p2_classify_piles(const struct p2_contacts *contacts, struct p2_contacts_part *part,
                       const struct p2_shape_pair *pairs, size_t count)
{
    struct p2_pile_run run = {.part = part, .shapes = contacts->pile_shapes.at, .pairs = pairs};
    part->left.count = 0;
    for (const struct p2_shape_pair *end = pairs + count; run.pairs < end; run.pairs += run.count) {
        size_t first = part->contacts.count;
        run.count = end - run.pairs < P2_PILE_RUN ? (size_t)(end - run.pairs) : P2_PILE_RUN;
        if (!P2_RESERVE(part->contacts, first + run.count + 1) ||
            !P2_RESERVE(part->loads, first + run.count + 1) ||
            !P2_RESERVE(part->watched, part->watched.count + run.count) ||
            !P2_RESERVE(part->left, part->left.count + run.count))
            return false;
        contacts->broad->grid.kernels->classify_pile(&run);
        finish_run(&run, first);
    }
    size_t kept = 0;
    for (size_t i = 0; i < part->left.count; i++)
        if (!keep_on_edge(&run, part->left.at[i]))
            part->left.at[kept++] = part->left.at[i];
    part->left.count = kept;
    return true;
}
