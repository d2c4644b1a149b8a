/* The order of a slice's phases for the balls. */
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

    /* In a plain gas, every pair is the sweep's. */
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
    struct p2_solver_part *solver = &part->solver;
    void *blocks[] = {part->pairs.at,
                      part->edges.at,
                      part->pair_routes.at,
                      part->edge_routes.at,
                      part->deferred.at,
                      part->touches.at,
                      part->expired.at,
                      part->rushes.at,
                      part->overlaps.at,
                      part->restless.at,
                      part->predictions.at,
                      solver->inner.contacts.at,
                      solver->inner.batches.at,
                      solver->boundary.contacts.at,
                      solver->boundary.batches.at,
                      solver->static_contacts.at,
                      solver->brakes.at,
                      solver->strikes.at,
                      solver->squeezed.at,
                      solver->overlapping.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
}

void p2_context_free(struct p2_context *ctx)
{
    void *blocks[] = {ctx->states.at,
                      ctx->proxies.at,
                      ctx->order.at,
                      ctx->parents.at,
                      ctx->found.at,
                      ctx->chosen.at,
                      ctx->nudges.at,
                      ctx->clusters.at,
                      ctx->deep.at,
                      ctx->intruders.at,
                      ctx->solver.storage.at,
                      ctx->solver.colours.at,
                      ctx->solver.loads.at,
                      ctx->solver.ranges.at,
                      ctx->state_slots.at,
                      ctx->sweep.due.at,
                      ctx->sweep.neighbour_lists.at,
                      ctx->sweep.members.at,
                      ctx->sweep.hits.at,
                      ctx->sweep.groups.at,
                      ctx->solver.starts.at,
                      ctx->solver.pair_of.at,
                      ctx->chunks.at,
                      ctx->keys.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
    for (size_t i = 0; i < P2_MAX_PARTS; i++)
        free_part(&ctx->parts[i]);
    p2_queue_free(&ctx->sweep.queue);
    p2_grid_free(&ctx->grid);
    p2_overflow_free(&ctx->overflow);
}
