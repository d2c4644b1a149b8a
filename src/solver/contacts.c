/* Making the contact constraints, each with its warm-start force from the contact cache. */
#include "collision/manifold.h"

#include <string.h>

/* A strike that squeezes a ball by this much is given the substeps of a load that does by one. */
#define STRIKE_ALLOWANCE 20.0

static const struct p2_cached_contact *load_from(const struct p2_cached_contact *loads,
                                                 const struct p2_body_state *body_state,
                                                 uint32_t partner)
{
    for (uint32_t i = body_state->first_load; i < body_state->first_load + body_state->load_count;
         i++)
        if (loads[i].partner == partner)
            return &loads[i];
    return NULL;
}

/* Notes a meeting that is hard enough to report. A heavy ball that strikes a light one squeezes it
 * by v h sqrt(M/m), where a load a does by a h², so the two ask for substeps alike. */
static void note_strike(struct p2_context *ctx, struct p2_partition *part,
                        const struct p2_manifold *touch, double mass_ratio, uint32_t which)
{
    double dt = ctx->slice.dt, fall = vec_length(ctx->world->settings.gravity) * dt;
    if (touch->closing <= p2_max(fall, touch->noise) ||
        touch->closing * dt < touch->distance - touch->reach)
        return;
    p2_part_expect(part, P2_PUSH(part->solver.strikes, which));
    double rate = touch->closing / touch->radius;
    double strain = rate * rate * mass_ratio / (STRIKE_ALLOWANCE * STRIKE_ALLOWANCE * P2_SQUEEZE);
    part->solver.urgent_strain = p2_max(part->solver.urgent_strain, strain);
}

static struct p2_cached_contact recall(const struct p2_cached_contact *loads,
                                       const struct p2_body_state *a, const struct p2_body_state *b)
{
    const struct p2_cached_contact *old = load_from(loads, a, b->body);
    old = old ? old : load_from(loads, b, a->body);
    struct p2_cached_contact load = old ? *old : (struct p2_cached_contact){0};
    load.partner = b->body;
    return load;
}

static void watch_rush(struct p2_context *ctx, struct p2_partition *part, uint32_t index)
{
    const struct p2_body_state *a = &ctx->states.at[part->pairs.at[index].a];
    const struct p2_body_state *b = &ctx->states.at[part->pairs.at[index].b];
    if (recall(ctx->world->cache->loads.at, a, b).normal > 0)
        return;
    struct p2_manifold touch = p2_collide_balls(a, b, 0);
    double ratio = a->inverse_mass / b->inverse_mass;
    note_strike(ctx, part, &touch, p2_max(ratio, 1 / ratio), index);
}

static void list_edge(struct p2_context *ctx, struct p2_partition *part, uint32_t index,
                      uint32_t place)
{
    struct p2_pair pair = part->edges.at[index];
    const struct p2_body_state *ball = &ctx->states.at[pair.a];
    const struct p2_obstacle *edge = &ctx->world->obstacles.at[pair.b];
    const struct p2_cached_contact *old =
        load_from(ctx->world->cache->loads.at, ball, P2_OBSTACLE_KEY | edge->key);
    struct p2_cached_contact load =
        old ? *old : (struct p2_cached_contact){.partner = P2_OBSTACLE_KEY | edge->key};
    ctx->solver.loads.at[place] = load;

    bool face_only = part->edge_routes.at[index] == P2_FACE_ONLY;
    if (load.normal == 0 && !face_only) {
        struct p2_manifold touch = p2_collide_edge(ctx->world, ball, edge, 0);
        note_strike(ctx, part, &touch, 1, P2_OBSTACLE_KEY | index);
    }
    struct p2_static_contact static_contact = {
        .body_state = pair.a, .edge = pair.b, .load = place, .face_only = face_only};
    p2_part_expect(part, P2_PUSH(part->solver.static_contacts, static_contact));
}

/* Lists the edges, from *edge on, of the balls before one. Each follows its ball's pairs. */
static uint32_t list_edges_before(struct p2_context *ctx, struct p2_partition *part, uint32_t ball,
                                  uint32_t *edge, uint32_t place)
{
    for (; *edge < part->edges.count && part->edges.at[*edge].a < ball; ++*edge) {
        uint32_t owner = part->edges.at[*edge].a;
        if (!ctx->chosen.at[owner] || part->edge_routes.at[*edge] == P2_SWEPT)
            continue;
        struct p2_index_range *dt = &ctx->solver.ranges.at[owner];
        dt->first = place - dt->count++;
        list_edge(ctx, part, *edge, place++);
    }
    return place;
}

static inline struct p2_start start_between(const struct p2_body_state *a,
                                            const struct p2_body_state *b)
{
    typedef double doubles __attribute__((vector_size(32)));
    typedef float floats __attribute__((vector_size(16)));
    doubles from, to;
    memcpy(&from, &a->path, sizeof from);
    memcpy(&to, &b->path, sizeof to);
    floats difference = __builtin_convertvector(to - from, floats);
    return (struct p2_start){difference[0], difference[1], difference[2], difference[3]};
}

/* Lists the pairs from *next on, as far as those of the ball `last`. It is a pile's busiest scalar
 * loop, so it has few branches to guess: a ball's contacts mostly come in the order of before. */
static uint32_t list_pairs(struct p2_context *ctx, struct p2_partition *part, uint32_t last,
                           uint32_t *next, uint32_t place)
{
    const struct p2_solver *solver = &ctx->solver;
    const struct p2_body_state *states = ctx->states.at;
    const struct p2_cached_contact *old = ctx->world->cache->loads.at;
    const struct p2_pair *pairs = part->pairs.at;
    const uint8_t *routes = part->pair_routes.at;
    struct p2_index_range *ranges = solver->ranges.at;
    struct p2_cached_contact *loads = solver->loads.at;
    struct p2_start *starts = solver->starts.at;
    struct p2_contact *inner = part->solver.inner.contacts.at + part->solver.inner.contacts.count;
    const uint32_t first = part->first, size = part->end - first;
    uint32_t index = *next;
    for (; pairs[index].a <= last; index++) {
        if (routes[index] != P2_SOLVED)
            continue;
        const struct p2_pair pair = pairs[index];
        const struct p2_body_state *a = &states[pair.a], *b = &states[pair.b];
        uint32_t rank = ranges[pair.a].count;
        ranges[pair.a] = (struct p2_index_range){place - rank, rank + 1};
        starts[place] = start_between(a, b);
        bool known = rank < a->load_count && old[a->first_load + rank].partner == b->body;
        loads[place] = known ? old[a->first_load + rank] : recall(old, a, b);

        solver->pair_of.at[place] = index;
        struct p2_contact contact = {pair.a, pair.b, place++, 0};
        if (pair.b - first < size)
            *inner++ = contact;
        else
            part->solver.boundary.contacts.at[part->solver.boundary.contacts.count++] = contact;
    }
    part->solver.inner.contacts.count = (size_t)(inner - part->solver.inner.contacts.at);
    *next = index;
    return place;
}

static void keep_sleepers_loads(struct p2_context *ctx, const struct p2_partition *part,
                                uint32_t place)
{
    for (uint32_t i = part->first; part->kept_loads > 0 && i < part->end; i++) {
        const struct p2_body_state *body_state = &ctx->states.at[i];
        if ((body_state->flags & (P2_ASLEEP | P2_ABSENT)) != P2_ASLEEP)
            continue;
        ctx->solver.ranges.at[i] = (struct p2_index_range){place, body_state->load_count};
        for (uint32_t k = 0; k < body_state->load_count; k++)
            ctx->solver.loads.at[place++] = ctx->world->cache->loads.at[body_state->first_load + k];
    }
}

/* The list of pairs gets a last one that is no ball's. */
static bool begin(struct p2_context *ctx, struct p2_partition *part)
{
    struct p2_solver_part *own = &part->solver;
    own->inner.contacts.count = own->boundary.contacts.count = 0;
    own->static_contacts.count = own->brakes.count = own->strikes.count = own->squeezed.count = 0;
    own->peak_strain = own->strain_sum = own->urgent_strain = 0;
    own->active = false;
    for (uint32_t i = part->first; i < part->end && !own->active; i++)
        own->active = ctx->chosen.at[i];
    p2_fill_bytes(ctx->solver.ranges.at + part->first, 0,
                  (part->end - part->first) * sizeof(struct p2_index_range));
    size_t pairs = part->pairs.count;
    if (!P2_RESERVE(own->inner.contacts, pairs + 1) || !P2_RESERVE(own->boundary.contacts, pairs) ||
        !P2_RESERVE(own->overlapping, pairs) || !P2_RESERVE(part->pairs, pairs + 1))
        return false;
    part->pairs.at[pairs].a = P2_NONE;
    return true;
}

void p2_list_contacts(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    if (!begin(ctx, part)) {
        part->failed = true;
        return;
    }
    p2_route_deferred_pairs(ctx, part);
    uint32_t pair = 0, edge = 0, place = (uint32_t)part->solver.first_load + 1;
    while (edge < part->edges.count) {
        uint32_t ball = part->edges.at[edge].a;
        place = list_pairs(ctx, part, ball, &pair, place);
        place = list_edges_before(ctx, part, ball + 1, &edge, place);
    }
    place = list_pairs(ctx, part, part->end, &pair, place);
    keep_sleepers_loads(ctx, part, place);
    for (size_t i = 0; i < part->rushes.count; i++)
        if (part->pair_routes.at[part->rushes.at[i]] == P2_SOLVED)
            watch_rush(ctx, part, part->rushes.at[i]);
}
