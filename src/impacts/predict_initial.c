/* The predictions at the start of the event loop, from the lists of pairs and edges. */
#include "impacts/prefetch.h"
#include "impacts/schedule.h"

enum {
    RUN = 64,        /* pairs that are sifted at a time: a bit each */
    PAIRS_AHEAD = 32 /* whose balls are fetched meanwhile */
};

static void prediction_pair(struct p2_context *ctx, struct p2_partition *part, struct p2_pair pair)
{
    struct p2_trajectory course = p2_trajectory_of(ctx, pair.a, 0);
    if (!(course.flags & (P2_ABSENT | P2_PENDING)))
        p2_part_expect(part, p2_expect_ball(ctx, &part->predictions, &course, pair.b));
}

/* A bit for each pair of a run that may meet. In a lazy context all fall alike, so the balls alone
 * tell. It is a coin toss, so there is no branch on it. */
static uint64_t sift(const struct p2_context *ctx, const p2_pairs *pairs, size_t first)
{
    const struct p2_ball *balls = p2_context_balls(ctx);
    const struct p2_pair *at = pairs->at;
    const uint32_t *order = ctx->order.at;
    const size_t count = pairs->count, end = first + RUN < count ? first + RUN : count;
    uint64_t likely = 0;
    for (size_t i = first; i < end; i++) {
        if (i + PAIRS_AHEAD < count) {
            __builtin_prefetch(&balls[order[at[i + PAIRS_AHEAD].a]]);
            __builtin_prefetch(&balls[order[at[i + PAIRS_AHEAD].b]]);
        }
        const struct p2_ball *a = &balls[order[at[i].a]], *b = &balls[order[at[i].b]];
        double reach = a->radius + b->radius;
        bool clear = p2_min_distance_squared(vec_sub(a->position, b->position),
                                             vec_sub(a->velocity, b->velocity),
                                             ctx->slice.dt) > reach * reach * P2_NEARLY;
        likely |= (uint64_t)!clear << (i - first);
    }
    return likely;
}

static void prediction_pairs(struct p2_context *ctx, struct p2_partition *part)
{
    for (size_t i = 0; !ctx->lazy && i < part->pairs.count; i++)
        if (!ctx->solver.ran || part->pair_routes.at[i] == P2_SWEPT)
            prediction_pair(ctx, part, part->pairs.at[i]);
    for (size_t first = 0; ctx->lazy && first < part->pairs.count; first += RUN)
        for (uint64_t likely = sift(ctx, &part->pairs, first); likely; likely &= likely - 1)
            prediction_pair(ctx, part, part->pairs.at[first + (size_t)__builtin_ctzll(likely)]);
}

static void prediction_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    const uint32_t skipped = P2_ABSENT | P2_PENDING;
    p2_predictions *list = &part->predictions;
    struct p2_body_state spare;
    list->count = 0;
    prediction_pairs(ctx, part);
    for (size_t i = 0; i < part->edges.count; i++) {
        struct p2_pair pair = part->edges.at[i];
        const struct p2_body_state *ball = p2_state_view(ctx, pair.a, &spare);
        if (ball->flags & skipped)
            continue;
        double time = p2_toi_edge(ctx, ball, &ctx->world->obstacles.at[pair.b], 0);
        p2_part_expect(part, p2_expect(ctx, list, time, pair.a, P2_OBSTACLE_KEY | pair.b));
    }
    for (size_t i = 0; i < part->expired.count; i++) {
        const struct p2_body_state *ball = p2_state_view(ctx, part->expired.at[i], &spare);
        if (!(ball->flags & skipped))
            p2_part_expect(part, p2_expect_look(ctx, list, part->expired.at[i], ball));
    }
    for (uint32_t i = part->first; p2_has_sensors(ctx->world) && i < part->end; i++)
        if (!(ctx->states.at[i].flags & skipped))
            p2_part_expect(part, p2_expect_sink(ctx, list, i, &ctx->states.at[i]));
}

static bool list_neighbour_lists(struct p2_context *ctx)
{
    struct p2_event_loop *loop = &ctx->loop;
    const struct p2_partition *end = ctx->parts + ctx->part_count;
    size_t pairs = 0;
    for (const struct p2_partition *part = ctx->parts; part < end; part++)
        pairs += part->pairs.count;
    bool sparse = pairs < ctx->states.count && !(p2_context_flags(ctx) & P2_SMOTHERED);
    if (!P2_RESIZE(loop->neighbour_lists, sparse ? ctx->states.count : 0))
        return false;
    P2_ZERO(loop->neighbour_lists);
    for (const struct p2_partition *part = ctx->parts; sparse && part < end; part++) {
        for (size_t i = 0; i < part->pairs.count; i++) {
            struct p2_pair pair = part->pairs.at[i];
            p2_neighbours_add(loop->neighbour_lists.at, pair.a, pair.b);
            p2_neighbours_add(loop->neighbour_lists.at, pair.b, pair.a);
        }
        for (size_t i = 0; i < part->edges.count; i++)
            p2_neighbours_forget(&loop->neighbour_lists.at[part->edges.at[i].a]);

        /* These have left their first swept bounds already. */
        for (size_t i = 0; i < part->restless.count; i++)
            p2_neighbours_forget(&loop->neighbour_lists.at[part->restless.at[i]]);
    }
    return true;
}

bool p2_first_predictions(struct p2_context *ctx)
{
    if (!p2_context_run(ctx, prediction_part) || !list_neighbour_lists(ctx))
        return false;
    const p2_predictions *lists[P2_MAX_PARTS];
    for (size_t i = 0; i < ctx->part_count; i++)
        lists[i] = &ctx->parts[i].predictions;
    return p2_queue_start(&ctx->loop.queue, lists, ctx->part_count, ctx->slice.dt);
}
