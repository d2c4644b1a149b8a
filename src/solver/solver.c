/* The contact solver: sequential impulses with warm starting, in many substeps of one pass each, as
 * in Box2D's soft step. Threads take whole partitions, and the boundary contacts come after. */
#include "solver/context.h"

static bool make_room(struct p2_context *ctx)
{
    struct p2_solver *solver = &ctx->solver;
    size_t loads = 0, states = p2_dummy_state(ctx, ctx->part_count);
    for (struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++) {
        part->solver.first_load = loads;
        loads += 1 + part->pairs.count + part->edges.count + part->kept_loads;
    }
    if (loads > UINT32_MAX / sizeof(struct p2_cached_contact) || !P2_RESIZE(solver->loads, loads) ||
        !P2_RESIZE(solver->starts, loads) || !P2_RESIZE(solver->pair_of, loads) ||
        !P2_RESIZE(solver->ranges, ctx->states.count) ||
        !P2_RESIZE(solver->colours, ctx->states.count) ||
        !P2_RESIZE(solver->storage, 4 * states + P2_CACHE_LINE))
        return false;
    struct p2_change *first = p2_align(solver->storage.at);
    solver->records = (struct p2_records){first,
                                          first + states,
                                          first + 2 * states,
                                          (void *)(first + 3 * states),
                                          solver->starts.at,
                                          solver->loads.at};
    return true;
}

/* A dummy contact is between a dummy and itself, too far apart to act. */
static void lay_dummies(struct p2_context *ctx)
{
    const struct p2_records *records = &ctx->solver.records;
    for (size_t i = ctx->states.count; i < p2_dummy_state(ctx, ctx->part_count); i++) {
        records->changes[i] = records->earlier[i] = records->offsets[i] = (struct p2_change){0};
        records->traits[i] = (struct p2_traits){.mobility = 1};
    }
    for (size_t i = 0; i < ctx->part_count; i++) {
        records->starts[ctx->parts[i].solver.first_load] = (struct p2_start){.x = 1};
        records->loads[ctx->parts[i].solver.first_load] = (struct p2_cached_contact){0};
    }
}

static void prepare_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    const struct p2_records records = ctx->solver.records;
    const double dt = ctx->solver.substep.dt;
    part->solver.inner.batches.count = part->solver.boundary.batches.count = 0;
    if (!part->solver.active)
        return;
    size_t bytes = (part->end - part->first) * sizeof(struct p2_change);
    p2_fill_bytes(records.earlier + part->first, 0, bytes);
    p2_fill_bytes(records.offsets + part->first, 0, bytes);
    p2_fill_bytes(ctx->solver.colours.at + part->first, 0, bytes / 4);
    for (uint32_t i = part->first; i < part->end; i++) {
        const struct p2_body_state *body_state = &ctx->states.at[i];
        vec gain = vec_scale(body_state->path.acceleration, dt);
        records.changes[i] = (struct p2_change){(float)gain.x, (float)gain.y, 0, 0};
        records.traits[i] = (struct p2_traits){
            (float)(body_state->spin * body_state->radius), (float)body_state->radius,
            (float)body_state->friction, (float)body_state->inverse_mass};
    }
    p2_colouring_fill(ctx, part, &part->solver.inner);
    p2_static_contacts_prepare(ctx, part);
    p2_friction_prepare(ctx, part);
}

static bool prepare_boundaries(struct p2_context *ctx)
{
    for (struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++) {
        struct p2_colouring *boundary = &part->solver.boundary;
        for (size_t i = 0; i < boundary->contacts.count; i++)
            ctx->solver.colours.at[boundary->contacts.at[i].a] =
                ctx->solver.colours.at[boundary->contacts.at[i].b] = 0;
        p2_colouring_fill(ctx, part, boundary);
        if (part->failed)
            return false;
    }
    return true;
}

static void solve_colouring(struct p2_context *ctx, const struct p2_colouring *colouring)
{
    const struct p2_solver *solver = &ctx->solver;
    p2_pass *pass = solver->substeps_done % P2_ROUND == 0 ? ctx->kernels.update_normals
                                                          : ctx->kernels.solve_contacts;
    pass(colouring->batches.at, colouring->batches.count, &solver->records, &solver->substep);
}

static void integrate_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    const struct p2_partition *part = &ctx->parts[index];
    if (part->solver.active)
        ctx->kernels.integrate(&ctx->solver.records, part->first, (part->end + 1) & ~1U,
                               ctx->solver.substep.dt);
}

static void solve_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    if (ctx->solver.substeps_done > 0)
        integrate_part(ctx, index);
    ctx->kernels.brake(part->solver.brakes.at, part->solver.brakes.count, &ctx->solver.records);
    solve_colouring(ctx, &part->solver.inner);
    p2_static_contacts_solve(ctx, part);
}

bool p2_solve_contacts(struct p2_context *ctx)
{
    struct p2_solver *solver = &ctx->solver;
    if (!make_room(ctx) || !p2_context_run(ctx, p2_list_contacts))
        return false;
    lay_dummies(ctx);
    p2_choose_substeps(ctx);
    if (!p2_context_run(ctx, prepare_part) || !prepare_boundaries(ctx))
        return false;
    for (uint32_t i = 0; i < solver->substeps; i++) {
        solver->substeps_done = i;
        solver->substep.time = (float)i * solver->substep.dt;
        p2_thread_pool_run(ctx->pool, solve_part, ctx, ctx->part_count);
        for (size_t k = 0; k < ctx->part_count; k++)
            solve_colouring(ctx, &ctx->parts[k].solver.boundary);
    }
    p2_thread_pool_run(ctx->pool, integrate_part, ctx, ctx->part_count);
    return p2_write_back(ctx);
}
