/* The phases of the ball solver, in order. */
#include "solver/context.h"

bool p2_context_run(struct p2_context *ctx, p2_job *job)
{
    p2_thread_pool_run(ctx->pool, job, ctx, ctx->part_count);
    for (size_t i = 0; i < ctx->part_count; i++)
        if (ctx->parts[i].failed)
            return false;
    return true;
}

uint32_t p2_context_flags(const struct p2_context *ctx)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < ctx->part_count; i++)
        flags |= ctx->parts[i].flags;
    return flags;
}

bool p2_context_advance(struct p2_context *ctx)
{
    ctx->solver.ran = false;
    if (ctx->states.count == 0)
        return true;
    if (!p2_find_pairs(ctx) || !p2_wake_touched(ctx) || !p2_find_edges(ctx))
        return false;

    /* In a plain gas, every pair is the event loop's. */
    ctx->solver.ran = p2_context_flags(ctx) & (P2_SUPPORTED | P2_CROWDED | P2_OVERLAPPED |
                                               P2_FORCED | P2_ASLEEP | P2_SMOTHERED);
    bool overlaps = false;
    for (size_t i = 0; i < ctx->part_count; i++)
        overlaps |= ctx->parts[i].overlaps.count > 0;
    if (ctx->lazy && (ctx->solver.ran || overlaps) && !p2_context_fill(ctx))
        return false;
    if (ctx->solver.ran && (!p2_classify_pairs(ctx) || !p2_solve_contacts(ctx)))
        return false;
    return p2_depenetrate(ctx) && p2_run_event_loop(ctx);
}

static void free_part(struct p2_partition *part)
{
    P2_FREE_ARRAYS(P2_PARTITION_ARRAYS, part);
    P2_FREE_ARRAYS(P2_SOLVER_PART_ARRAYS, &part->solver);
    P2_FREE_ARRAYS(P2_COLOURING_ARRAYS, &part->solver.inner);
    P2_FREE_ARRAYS(P2_COLOURING_ARRAYS, &part->solver.boundary);
}

void p2_context_free(struct p2_context *ctx)
{
    P2_FREE_ARRAYS(P2_CONTEXT_ARRAYS, ctx);
    P2_FREE_ARRAYS(P2_SOLVER_ARRAYS, &ctx->solver);
    P2_FREE_ARRAYS(P2_EVENT_LOOP_ARRAYS, &ctx->loop);
    for (size_t i = 0; i < P2_MAX_PARTS; i++)
        free_part(&ctx->parts[i]);
    p2_queue_free(&ctx->loop.queue);
    p2_grid_free(&ctx->grid);
    p2_overflow_free(&ctx->overflow);
}
