/* How many substeps a slice takes. A contact is a spring of stiffness m / h², so a load a squeezes
 * it by a h². A small scene takes all that its greatest load asks for. A large one goes by the bulk
 * of its loads, and leaves the rest to the slow push out of overlaps. */
#include "solver/context.h"

enum {
    FEWEST_SUBSTEPS = 12,
    MAX_SUBSTEPS = 512,
    MAX_SUBSTEPS_AT_ANY_COST = 96,
    FREE_SUBSTEPS = 32, /* that a scene takes unasked, if they are free */

    /* Contacts times substeps. */
    FREE_WORK = 10000,
    CHEAP_WORK = 200000
};

/* A large scene takes at most this fraction of the substeps that its bulk asks for. Below that, it
 * takes them in step with its depth, which keeps the frequency of a pile's sway the same. */
#define THRIFT 0.3
#define DEPTH_THRIFT 260.0

/* A load of more times the mean is an outlier, unless it comes with a deep overlap. */
#define OUTLIER 16.0

/* A strain falls no faster than this from slice to slice, so that the substeps do not flutter. */
#define EBB 0.8

/* A contact can bear this many times all the outside forces, as a wedge does, and not be jammed;
 * and so many times more of what acts on one ball. */
#define WEDGING 4.0
#define LONE_WEDGING 200.0

/* Shedding leaves the squeeze behind as an overlap. Where substeps are spared that is too deep, and
 * only contacts of masses as unequal as this shed. */
#define UNEQUAL 0.1F

/* The leak of kernel_solve.h, summed over a slice: about the frequency of that sway, to damp it
 * best. */
#define LEAK 0.05

static double outside_force(const phys2d_world *world)
{
    double force = world->mass * vec_length(world->settings.gravity);
    for (size_t i = 0; i < world->pushed.count; i++) {
        const struct p2_body *body = &world->bodies.at[world->pushed.at[i]];
        force += vec_length(body->force) + vec_length(body->drive);
    }
    return force;
}

struct totals {
    double contacts, static_contacts, peak, sum, urgent;
};

static struct totals totals_of(const struct p2_context *ctx)
{
    struct totals totals = {.contacts = 1};
    for (size_t i = 0; ctx->solver.ran && i < ctx->part_count; i++) {
        const struct p2_solver_part *part = &ctx->parts[i].solver;
        totals.contacts += (double)(part->inner.contacts.count + part->boundary.contacts.count);
        totals.static_contacts += (double)part->static_contacts.count;
        totals.peak = p2_max(totals.peak, part->peak_strain);
        totals.sum += part->strain_sum;
        totals.urgent = p2_max(totals.urgent, part->urgent_strain);
    }
    return totals;
}

static double substeps_for(double strain, double dt)
{
    return dt * sqrt(strain / P2_SQUEEZE);
}

void p2_choose_substeps(struct p2_context *ctx)
{
    struct totals totals = totals_of(ctx);
    double dt = ctx->slice.dt;
    double wanted = substeps_for(p2_max(ctx->world->cache->strain.peak, totals.urgent), dt);
    double bulk = substeps_for(p2_max(ctx->world->cache->strain.bulk, totals.urgent), dt);
    double needed = p2_min(p2_min(THRIFT, bulk / DEPTH_THRIFT) * bulk, MAX_SUBSTEPS_AT_ANY_COST);
    double work = totals.contacts + 4 * totals.static_contacts, cheap = CHEAP_WORK / work;
    wanted = p2_max(wanted, p2_min(FREE_WORK / work, FREE_SUBSTEPS));
    uint32_t count =
        (uint32_t)p2_clamp(p2_max(p2_min(wanted, cheap), needed), FEWEST_SUBSTEPS, MAX_SUBSTEPS);
    count -= count % P2_ROUND;
    ctx->solver.substeps = count;
    ctx->world->counters.islands++;
    ctx->world->counters.substeps += count;
    ctx->world->counters.substep_limits +=
        wanted > p2_min(cheap, MAX_SUBSTEPS) && wanted > count + P2_ROUND;

    /* Fewer substeps make a softer spring, in which the same load would store more energy. */
    ctx->solver.substep = (struct p2_substep){
        .dt = (float)(dt / count),
        .rate = (float)(count / dt),
        .slice = (float)dt,
        .unequal = wanted <= cheap ? 1 : UNEQUAL,
        .carry = (float)p2_min((double)count / p2_max(ctx->world->cache->strain.substeps, 1), 1),
        .jam = (float)((WEDGING + LONE_WEDGING / (double)ctx->states.count) *
                       outside_force(ctx->world)),
        .leak = (float)(LEAK / count)};
}

static float ebbed(float before, double now)
{
    double strain = p2_max(EBB * before, now);
    return strain < P2_NO_LOAD ? 0 : (float)strain;
}

struct p2_strain p2_strain_after(const struct p2_context *ctx)
{
    struct totals totals = totals_of(ctx);
    double bulk =
        p2_max(p2_min(totals.peak, OUTLIER * totals.sum / totals.contacts), totals.urgent);
    return (struct p2_strain){ebbed(ctx->world->cache->strain.peak, totals.peak),
                              ebbed(ctx->world->cache->strain.bulk, bulk),
                              ctx->solver.ran ? ctx->solver.substeps : 0};
}
