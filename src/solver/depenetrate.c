/* Position correction for overlaps. Only paths change, so no ball gains speed from it. */
#include "base/union_find.h"
#include "collision/manifold.h"

/* In one slice, an overlap shrinks by a fraction of the radius or of itself, whichever is more. */
#define EASING 0.08

/* A ball may be eased from several sides at once, so no pair takes its whole overlap. */
#define RELAXATION 0.7

/* Of the radius: the overlap that easing aims for. Leaving some keeps the contact. */
#define EASED 0.002

/* Pair by pair, a large heap would spread as slowly as ink in water, so it also swells as a whole,
 * at this fraction of its mean overlap, and no ball by more than such a fraction of its radius. */
#define DEEP 0.3
#define SWELLING 0.15
#define MAX_SWELL 0.5
enum { PAIRS_IN_A_HEAP = 16 };

static void nudge(struct p2_context *ctx, struct p2_partition *part, uint32_t body_state,
                  const struct p2_manifold *touch, double distance)
{
    struct p2_nudge *nudge = &ctx->nudges.at[body_state];
    if (nudge->largest == 0)
        p2_part_expect(part, P2_PUSH(part->restless, body_state));
    nudge->sum = vec_mul_add(nudge->sum, touch->normal, distance);
    nudge->largest = p2_max(nudge->largest, p2_max(fabs(distance), 1e-300));
    if (touch->either & P2_WAS_LAID)
        ctx->states.at[body_state].flags |= P2_SPAWN_OVERLAP;
}

/* Paths already lead somewhere, so the overlap is judged at their end. */
static double overlap_of(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    return touch->reach - touch->distance - EASED * touch->radius +
           p2_min(touch->path_closing * ctx->slice.dt, 0);
}

static double easing_of(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    double overlap = overlap_of(ctx, touch);
    return p2_clamp(RELAXATION * overlap, 0, EASING * p2_max(touch->radius, overlap));
}

static void ease(struct p2_context *ctx, struct p2_partition *part, struct p2_pair pair)
{
    const struct p2_body_state *a = &ctx->states.at[pair.a];
    if (pair.b & P2_OBSTACLE_KEY) {
        const struct p2_obstacle *edge = &ctx->world->obstacles.at[pair.b ^ P2_OBSTACLE_KEY];
        struct p2_manifold touch = p2_collide_edge(ctx->world, a, edge, 0);
        nudge(ctx, part, pair.a, &touch, easing_of(ctx, &touch));
        return;
    }
    const struct p2_body_state *b = &ctx->states.at[pair.b];
    struct p2_manifold touch = p2_collide_balls(a, b, 0);
    double distance = easing_of(ctx, &touch),
           fraction = a->inverse_mass / (a->inverse_mass + b->inverse_mass);
    nudge(ctx, part, pair.a, &touch, distance * fraction);
    nudge(ctx, part, pair.b, &touch, -distance * (1 - fraction));
    if ((touch.either & P2_WAS_LAID) && overlap_of(ctx, &touch) > DEEP * touch.radius)
        p2_part_expect(part, P2_PUSH(ctx->deep, pair));
}

static void note_stops(struct p2_context *ctx, const struct p2_partition *part)
{
    for (size_t i = 0; i < part->edges.count; i++) {
        struct p2_pair pair = part->edges.at[i];
        const struct p2_body_state *ball = &ctx->states.at[pair.a];
        if (ctx->nudges.at[pair.a].largest == 0)
            continue;
        struct p2_aabb *stops = &ctx->clusters.at[p2_find_root(&ctx->parents, pair.a)].stops;
        vec normal = p2_collide_edge(ctx->world, ball, &ctx->world->obstacles.at[pair.b], 0).normal;
        if (fabs(normal.x) > fabs(normal.y))
            *(normal.x > 0 ? &stops->low.x : &stops->high.x) = ball->path.position.x;
        else
            *(normal.y > 0 ? &stops->low.y : &stops->high.y) = ball->path.position.y;
    }
}

static bool weigh_heaps(struct p2_context *ctx, const uint32_t *nudged, size_t count)
{
    const struct p2_body_state *states = ctx->states.at;
    if (!p2_union_find_reset(&ctx->parents, ctx->states.count) ||
        !P2_RESIZE(ctx->clusters, ctx->states.count))
        return false;
    for (size_t i = 0; i < count; i++)
        ctx->clusters.at[nudged[i]] = (struct p2_cluster){.stops = {{NAN, NAN}, {NAN, NAN}}};
    for (size_t i = 0; i < ctx->deep.count; i++)
        p2_union(&ctx->parents, ctx->deep.at[i].a, ctx->deep.at[i].b);
    for (size_t i = 0; i < ctx->deep.count; i++) {
        const struct p2_body_state *a = &states[ctx->deep.at[i].a], *b = &states[ctx->deep.at[i].b];
        struct p2_cluster *heap = &ctx->clusters.at[p2_find_root(&ctx->parents, ctx->deep.at[i].a)];
        heap->depth +=
            1 - vec_length(vec_sub(a->path.position, b->path.position)) / (a->radius + b->radius);
        heap->pairs++;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t first = p2_find_root(&ctx->parents, nudged[i]);
        struct p2_cluster *heap = &ctx->clusters.at[first];
        double mass = 1 / states[nudged[i]].inverse_mass;
        heap->moment = vec_mul_add(
            heap->moment, vec_sub(states[nudged[i]].path.position, states[first].path.position),
            mass);
        heap->mass += mass;
    }
    for (size_t i = 0; i < ctx->part_count; i++)
        note_stops(ctx, &ctx->parts[i]);
    return true;
}

/* Along one axis, a heap swells from its middle, or from what stops it, or not at all. */
static double from_root(double place, double middle, double low, double high)
{
    if (isnan(low))
        return place - (isnan(high) ? middle : high);
    return isnan(high) ? place - low : 0;
}

static vec swell_of(struct p2_context *ctx, uint32_t index)
{
    const struct p2_body_state *body_state = &ctx->states.at[index];
    uint32_t first = p2_find_root(&ctx->parents, index);
    const struct p2_cluster *heap = &ctx->clusters.at[first];
    if (heap->pairs < PAIRS_IN_A_HEAP)
        return (vec){0, 0};
    vec middle = vec_mul_add(ctx->states.at[first].path.position, heap->moment, 1 / heap->mass);
    vec place = body_state->path.position, low = heap->stops.low, high = heap->stops.high;
    vec out = {from_root(place.x, middle.x, low.x, high.x),
               from_root(place.y, middle.y, low.y, high.y)};
    vec swell = vec_scale(out, SWELLING * heap->depth / heap->pairs);
    return vec_clamp_length(swell, MAX_SWELL * body_state->radius);
}

bool p2_depenetrate(struct p2_context *ctx)
{
    size_t overlaps = 0;
    for (size_t i = 0; i < ctx->part_count; i++)
        overlaps += ctx->parts[i].overlaps.count;
    if (overlaps == 0)
        return true;
    if (!P2_RESIZE(ctx->nudges, ctx->states.count))
        return false;
    P2_ZERO(ctx->nudges);

    /* The balls that are nudged join the first part's restless ones. */
    struct p2_partition *first = ctx->parts;
    size_t before = first->restless.count;
    ctx->deep.count = 0;
    for (const struct p2_partition *part = first; part < first + ctx->part_count; part++)
        for (size_t i = 0; i < part->overlaps.count; i++)
            ease(ctx, first, part->overlaps.at[i]);
    bool heaped = ctx->deep.count >= PAIRS_IN_A_HEAP;
    if (first->failed ||
        (heaped && !weigh_heaps(ctx, first->restless.at + before, first->restless.count - before)))
        return false;
    for (size_t i = before; i < first->restless.count; i++) {
        uint32_t index = first->restless.at[i];
        struct p2_body_state *body_state = &ctx->states.at[index];
        vec move = vec_clamp_length(ctx->nudges.at[index].sum, 4 * ctx->nudges.at[index].largest);
        if (heaped)
            move = vec_add(move, swell_of(ctx, index));
        body_state->path.velocity = vec_mul_add(body_state->path.velocity, move, 1 / ctx->slice.dt);
        body_state->velocity_offset =
            vec_mul_add(body_state->velocity_offset, move, -1 / ctx->slice.dt);
        body_state->flags |= P2_CONSTRAINED | P2_OVERLAPPED;
    }
    return true;
}
