/* Routing each pair of balls either to the contact solver or to the event loop.
 *
 * The solver's set is a flood fill. It starts from the balls that were supported in the last slice
 * or now press on something, and spreads through touching pairs that are below the restitution
 * threshold. So a stack that starts at rest stays at rest. */
#include "base/union_find.h"
#include "collision/manifold.h"

/* Of the reach: how far a gap in a crowd may close for reasons that the velocities do not show. */
#define CROWD_MARGIN 0.03

/* Of a radius: nearer than this, two centres give the solver no normal. */
#define ONE_SPOT 0.05

/* Most pairs of a falling cloud end here. */
static bool keep_clear(const struct p2_context *ctx, const struct p2_body_state *a,
                       const struct p2_body_state *b)
{
    vec apart = vec_sub(a->path.position, b->path.position);
    vec velocity = vec_sub(a->path.velocity, b->path.velocity);
    double near = (a->radius + b->radius) * (1 + CROWD_MARGIN);
    return p2_min_distance_squared(apart, velocity, ctx->slice.dt) > near * near;
}

static uint8_t classify_pair(struct p2_context *ctx, struct p2_partition *part, struct p2_pair pair)
{
    const struct p2_body_state *a = &ctx->states.at[pair.a], *b = &ctx->states.at[pair.b];
    uint32_t either = a->flags | b->flags, both = a->flags & b->flags;
    if ((either & P2_ABSENT) || (both & P2_ASLEEP))
        return P2_IGNORED;
    if (either & P2_ASLEEP)
        return P2_SWEPT;

    if (!(either & (P2_SMOTHERED | P2_SUPPORTED)) && keep_clear(ctx, a, b))
        return P2_IF_CHOSEN;

    struct p2_manifold touch = p2_collide_balls(a, b, 0);
    bool merged = (either & P2_SMOTHERED) || touch.distance < ONE_SPOT * touch.radius;
    if (merged || !p2_manifold_will_be_slow(ctx, &touch)) {
        p2_note_overlap(part, &touch, pair);
        return merged ? P2_IGNORED : P2_SWEPT;
    }
    if (both & P2_SUPPORTED)
        return P2_SOLVED;
    double pull = vec_length(ctx->world->settings.gravity) + p2_max(touch.pressing, 0);
    if (!p2_manifold_is_due(ctx, &touch, pull))
        return P2_IF_CHOSEN;
    return touch.pressing > 0 && (either & P2_FORCED) ? P2_PRESSED : P2_CATCHING;
}

static void classify_pairs(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    const struct p2_body_state *states = ctx->states.at;
    const struct p2_pair *pairs = part->pairs.at;
    const size_t count = part->pairs.count;
    const double dt = ctx->slice.dt;
    const double fall = vec_length(ctx->world->settings.gravity) * dt;
    uint8_t *routes = part->pair_routes.at;
    part->deferred.count = part->touches.count = part->rushes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct p2_body_state *a = &states[pairs[i].a], *b = &states[pairs[i].b];
        vec apart = vec_sub(a->path.position, b->path.position);
        double square = vec_length_squared(apart), reach = a->radius + b->radius;
        double closing = vec_dot(apart, vec_sub(b->path.velocity, a->path.velocity));

        /* Most pairs of a pile need no more thought than this. */
        const uint32_t telling = P2_ABSENT | P2_ASLEEP | P2_SMOTHERED | P2_CROWDED;
        bool calm = closing <= fall * reach && 4 * square > reach * reach;
        bool crowd = (a->flags & telling) == P2_CROWDED && (b->flags & telling) == P2_CROWDED;
        if (calm && crowd) {
            double near = reach * (1 + CROWD_MARGIN);
            routes[i] = square < near * near ? P2_SOLVED : P2_SWEPT;
            continue;
        }
        bool dull = crowd && 4 * square > reach * reach && a->bounce * b->bounce < 1 &&
                    closing < p2_solver_speed_limit(ctx, p2_min(a->radius, b->radius)) * reach / 2;
        uint8_t route = routes[i] = dull ? P2_SOLVED : classify_pair(ctx, part, pairs[i]);
        if (route >= P2_IF_CHOSEN)
            p2_part_expect(part, P2_PUSH(part->deferred, i));
        if (route > P2_IF_CHOSEN)
            p2_part_expect(part, P2_PUSH(part->touches, i));
        if (!calm && route != P2_SWEPT && square - 2 * closing * dt < reach * reach)
            p2_part_expect(part, P2_PUSH(part->rushes, i));
    }
}

static void reach_across(struct p2_context *ctx, const struct p2_partition *part, uint8_t hops)
{
    uint8_t *hops_left = ctx->hops.at;
    const struct p2_pair *pairs = part->pairs.at;
    const uint32_t *deferred = part->deferred.at;
    for (size_t left = part->deferred.count; left-- > 0; deferred++) {
        struct p2_pair pair = pairs[*deferred];
        if ((hops_left[pair.a] == hops) == (hops_left[pair.b] == hops))
            continue;
        uint32_t other = hops_left[pair.a] == hops ? pair.b : pair.a;
        if (hops_left[other] < hops && ctx->states.at[other].bounce < 1)
            hops_left[other] = hops - 1;
    }
}

/* A shock crosses a few gaps in one slice, and so a crowd takes in the balls that lie so near. */
static void reach_out_from_crowds(struct p2_context *ctx)
{
    for (uint8_t hops = P2_CROWD_HOPS + 1; hops > 1; hops--)
        for (size_t i = 0; i < ctx->part_count; i++)
            reach_across(ctx, &ctx->parts[i], hops);
}

typedef void touch_visitor(struct p2_context *ctx, struct p2_pair pair, uint8_t route);

static inline void visit_touches(struct p2_context *ctx, touch_visitor *visit)
{
    for (const struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++)
        for (size_t i = 0; i < part->touches.count; i++)
            visit(ctx, part->pairs.at[part->touches.at[i]],
                  part->pair_routes.at[part->touches.at[i]]);
}

static void join(struct p2_context *ctx, struct p2_pair pair, uint8_t route)
{
    (void)route;
    p2_union(&ctx->parents, pair.a, pair.b);
}

static void choose_set(struct p2_context *ctx, struct p2_pair pair, uint8_t route)
{
    uint8_t *chosen = ctx->chosen.at;
    if (route == P2_PRESSED || (chosen[pair.a] | chosen[pair.b]))
        chosen[p2_find_root(&ctx->parents, pair.a)] = true;
}

static void follow_set(struct p2_context *ctx, struct p2_pair pair, uint8_t route)
{
    (void)route;
    if (ctx->chosen.at[p2_find_root(&ctx->parents, pair.a)])
        ctx->chosen.at[pair.a] = ctx->chosen.at[pair.b] = true;
}

bool p2_classify_pairs(struct p2_context *ctx)
{
    if (!p2_context_run(ctx, classify_pairs) ||
        !p2_union_find_reset(&ctx->parents, ctx->states.count))
        return false;
    reach_out_from_crowds(ctx);
    const uint8_t *hops = ctx->hops.at;
    uint8_t *chosen = ctx->chosen.at;
    for (size_t i = 0, count = ctx->chosen.count; i < count; i++)
        chosen[i] = hops[i] > 0;
    P2_ZERO(ctx->on_static);
    visit_touches(ctx, join);
    visit_touches(ctx, choose_set);
    visit_touches(ctx, follow_set);
    return true;
}

void p2_route_deferred_pairs(struct p2_context *ctx, struct p2_partition *part)
{
    for (size_t k = 0; k < part->deferred.count; k++) {
        uint8_t *route = &part->pair_routes.at[part->deferred.at[k]];
        struct p2_pair pair = part->pairs.at[part->deferred.at[k]];
        bool solved = ctx->chosen.at[pair.a] && ctx->chosen.at[pair.b];
        if (!solved && *route == P2_CATCHING) {
            struct p2_manifold touch =
                p2_collide_balls(&ctx->states.at[pair.a], &ctx->states.at[pair.b], 0);
            p2_note_overlap(part, &touch, pair);
        }
        *route = solved ? P2_SOLVED : P2_SWEPT;
    }
}
