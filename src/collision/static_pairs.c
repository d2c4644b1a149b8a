/* The broad phase between balls and obstacles. A run of neighbouring balls queries the world's AABB
 * trees together. */
#include "collision/swept_bound.h"
#include "solver/lazy_state.h"

enum {
    CHUNK_EDGES = 12, /* with more obstacles near a chunk, its balls ask one by one */
    MAX_EDGES = 256   /* with more near one ball, it is left to the event loop */
};

struct nearby {
    uint32_t edges[MAX_EDGES + 1];
    size_t count;
};

/* False if there are more than `most`. */
static bool ask_trees(const phys2d_world *world, struct p2_aabb box, size_t most,
                      struct nearby *nearby)
{
    /* Motors come first, so that where both press, the fixed obstacle has the last word. */
    const struct p2_tree *trees[] = {&world->motor_tree, &world->fixed_tree};
    nearby->count = 0;
    for (size_t t = 0; t < P2_COUNT(trees); t++) {
        for (uint32_t cursor = 0, i; (i = p2_tree_next(trees[t], box, &cursor)) != P2_NONE;) {
            nearby->edges[nearby->count++] = i;
            if (nearby->count > most)
                return false;
        }
    }
    return true;
}

static bool may_reach(const struct p2_context *ctx, const struct p2_obstacle *edge, vec place,
                      double max_travel)
{
    double reach = max_travel + edge->radius;
    if (edge->motor != P2_NONE) {
        const struct p2_outline *motor = &ctx->world->outlines.at[edge->motor];
        double turn = p2_min(fabs(motor->spin) * ctx->slice.dt, 2);
        reach += vec_length(motor->velocity) * ctx->slice.dt + turn * motor->extent;
    }
    struct p2_aabb near = p2_segment_aabb(edge->a, edge->b, reach);
    return p2_aabbs_overlap(near, (struct p2_aabb){place, place}) &&
           vec_length_squared(p2_from_segment(edge->a, edge->b, place)) <= reach * reach;
}

static void list_edges(struct p2_context *ctx, struct p2_partition *part, uint32_t ball, vec place,
                       double max_travel, const struct nearby *nearby)
{
    for (size_t i = 0; i < nearby->count; i++)
        if (may_reach(ctx, &ctx->world->obstacles.at[nearby->edges[i]], place, max_travel))
            p2_part_expect(part, P2_PUSH(part->edges, (struct p2_pair){ball, nearby->edges[i]}));
}

static void search_chunk(struct p2_context *ctx, struct p2_partition *part, uint32_t first,
                         struct p2_aabb box)
{
    struct nearby nearby;
    bool shared = ask_trees(ctx->world, box, CHUNK_EDGES, &nearby);
    if (nearby.count == 0)
        return;
    for (uint32_t i = first; i < first + P2_CHUNK && i < part->end; i++) {
        const struct p2_proxy *proxy = p2_proxy_of(ctx, i);
        vec place = {proxy->x, proxy->y};
        double max_travel = p2_max_travel(ctx, place, fabsf(proxy->max_travel));
        if (!ctx->lazy && (ctx->states.at[i].flags & (P2_ABSENT | P2_ASLEEP)))
            continue;
        if (shared ||
            ask_trees(ctx->world, p2_segment_aabb(place, place, max_travel), MAX_EDGES, &nearby))
            list_edges(ctx, part, i, place, max_travel, &nearby);
        else
            p2_part_expect(part, P2_PUSH(part->restless, i));
    }
}

static void find_edges(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    part->edges.count = part->restless.count = part->overlaps.count = 0;
    for (uint32_t first = part->first; first < part->end; first += P2_CHUNK)
        search_chunk(ctx, part, first, ctx->chunks.at[first / P2_CHUNK + index]);
    p2_part_expect(part, P2_RESIZE(part->edge_routes, part->edges.count) &&
                             P2_RESIZE(part->pair_routes, part->pairs.count));
    if (!part->failed)
        p2_classify_edges(ctx, part);
}

bool p2_find_edges(struct p2_context *ctx)
{
    return p2_context_run(ctx, find_edges);
}
