/* The broad phase between balls: every pair whose swept bounds overlap, from a uniform grid that is
 * rebuilt in each slice (grid.h). Unlike Box2D's, the list of pairs does not persist. */
#include "collision/manifold.h"
#include "collision/swept_bound.h"
#include "solver/lazy_state.h"

void p2_context_search(struct p2_context *ctx, struct p2_circle circle)
{
    ctx->found.count = 0;
    if (ctx->states.count == 0)
        return;
    ctx->found.count = p2_grid_search(&ctx->grid, &ctx->kernels, circle, ctx->found.at);
    if (ctx->overflow.entries.count > 0)
        p2_overflow_search(&ctx->overflow, circle, &ctx->found);
}

static bool pair_run(struct p2_context *ctx, struct p2_partition *part, uint32_t first,
                     uint32_t end, size_t most)
{
    if (!P2_RESERVE(part->pairs, part->pairs.count + (end - first) * most + 2 * (size_t)P2_WIDEST))
        return false;
    part->pairs.count +=
        ctx->kernels.pair(&ctx->grid, first, end, most, part->pairs.at + part->pairs.count);
    return true;
}

/* The first of the pairs from one on whose ball found as many as it may, or their count. */
static size_t first_at_pair_limit(const p2_pairs *pairs, size_t from)
{
    for (size_t i = from; i + P2_MAX_PAIRS <= pairs->count; i++) {
        if (pairs->at[i].a == pairs->at[i + P2_MAX_PAIRS - 1].a)
            return i;
        if (pairs->at[i + P2_MAX_PAIRS / 2].a != pairs->at[i + P2_MAX_PAIRS - 1].a)
            i += P2_MAX_PAIRS / 2;
    }
    return pairs->count;
}

/* Given a ball's first P2_MAX_PAIRS pairs. */
static bool is_in_a_heap(const struct p2_context *ctx, const struct p2_pair *pairs)
{
    const struct p2_ball *a = p2_ball_of(ctx, pairs->a);
    size_t overlaps = 0;
    for (size_t i = 0; i < P2_MAX_PAIRS; i++) {
        const struct p2_ball *b = p2_ball_of(ctx, pairs[i].b);
        double near = a->radius + b->radius - P2_CRUSHED * p2_min(a->radius, b->radius);
        overlaps += vec_length_squared(vec_sub(a->position, b->position)) < near * near;
    }
    return (a->flags & P2_SPAWN_OVERLAP) && overlaps >= P2_MAX_PAIRS / 16;
}

/* A ball with too many pairs was either laid in a heap, or lies among dust and must have them all.
 * Returns the entry to go on from. */
static uint32_t pair_some(struct p2_context *ctx, struct p2_partition *part, uint32_t first,
                          uint32_t end)
{
    size_t next = part->pairs.count;
    p2_part_expect(part, pair_run(ctx, part, first, end, P2_MAX_PAIRS));
    for (; (next = first_at_pair_limit(&part->pairs, next)) < part->pairs.count;
         next += P2_MAX_PAIRS) {
        uint32_t entry = part->pairs.at[next].a;
        if (!is_in_a_heap(ctx, part->pairs.at + next)) {
            part->pairs.count = next;
            p2_part_expect(part, pair_run(ctx, part, entry, entry + 1, ctx->grid.count));
            return entry + 1;
        }
        ctx->states.at[entry].flags |= P2_SMOTHERED;
        part->flags |= P2_SMOTHERED;
    }
    return end;
}

static void pair_in_grid(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    uint32_t end = part->end < ctx->grid.count ? part->end : ctx->grid.count;
    part->pairs.count = 0;
    for (uint32_t first = part->first; first < end;)
        first = pair_some(ctx, part, first,
                          end - first < P2_PAIRING_RUN ? end : first + P2_PAIRING_RUN);
}

static bool lies_deep_in(const struct p2_body_state *a, const struct p2_body_state *b)
{
    double deep = p2_max(a->radius, b->radius);
    return vec_length_squared(vec_sub(a->path.position, b->path.position)) < deep * deep;
}

/* A ball of the overflow grid pairs with the grid and with earlier balls of the overflow grid. A
 * giant may touch any number, but only so many may lie deep inside it. */
static bool pair_in_overflow(struct p2_context *ctx, struct p2_partition *part, uint32_t a)
{
    struct p2_body_state spare;
    const struct p2_body_state *body_state = p2_state_view(ctx, a, &spare);
    if (body_state->flags & P2_ABSENT)
        return true;
    p2_context_search(ctx, p2_bound_of(ctx, body_state));
    size_t deep = 0, most_deep = P2_MAX_PAIRS + ctx->grid.count / (part->end - part->first);
    for (size_t i = 0; i < ctx->found.count; i++) {
        uint32_t b = ctx->found.at[i];
        if (b >= a)
            continue;
        if (!P2_PUSH(part->pairs, (struct p2_pair){a, b}))
            return false;
        deep +=
            (body_state->flags & P2_SPAWN_OVERLAP) && lies_deep_in(body_state, &ctx->states.at[b]);
        if (deep > most_deep) {
            ctx->states.at[a].flags |= P2_SMOTHERED;
            part->flags |= P2_SMOTHERED;
            p2_overflow_move(&ctx->overflow, a, (struct p2_circle){body_state->path.position, NAN});
            break;
        }
    }
    return true;
}

static void hide_smothered(struct p2_context *ctx, const struct p2_partition *part)
{
    for (uint32_t i = part->first; i < part->end && i < ctx->grid.count; i++)
        if (ctx->states.at[i].flags & P2_SMOTHERED)
            p2_grid_hide(&ctx->grid, i);
}

bool p2_find_pairs(struct p2_context *ctx)
{
    if (!p2_context_run(ctx, pair_in_grid))
        return false;
    for (size_t i = 0; i < ctx->part_count; i++)
        if (ctx->parts[i].flags & P2_SMOTHERED)
            hide_smothered(ctx, &ctx->parts[i]);
    struct p2_partition *last = &ctx->parts[ctx->part_count - 1];
    for (uint32_t a = ctx->grid.count; a < last->end; a++)
        if (!pair_in_overflow(ctx, last, a))
            return false;
    ctx->world->counters.crowded_starts += (p2_context_flags(ctx) & P2_SMOTHERED) != 0;
    return true;
}
