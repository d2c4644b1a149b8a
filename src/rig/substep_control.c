/* Chooses the substeps. Their rate follows what speeds and tensions demand at once, and overlap and
 * stretch by feedback. It holds steady over a wide band, since any change stirs what is at rest. */
#include "rig/state.h"

/* Substeps a second, and in one slice. */
#define SLOWEST_RATE 720.0
#define MEAN_RATE 960.0
#define FASTEST_RATE 30720.0
#define MAX_SUBSTEPS 1024.0

/* Points, links and pairs that may be visited per simulated second. It caps the rate in a large
 * scene, to keep it near real time. */
#define WORK_RATE 8e6

/* Faults go as the square of the substep. Above 1 the rate climbs, below CALM it sinks, and above
 * ALARM it climbs with every substep. The two speeds are shares per second. */
#define CALM 0.25
#define ALARM 8.0
#define ALARM_CLIMB 1.1
#define CLIMB 12.0
#define SINK 6.0

/* It sinks only after this long a calm, s. A rate that rose and fell with each swing of a bridge
 * would keep it swinging. */
#define PATIENCE 1.0

/* The rate is set this far above a demand, and is flat out within this factor of its limit. */
#define HEADROOM 1.25
#define FLAT_OUT 1.5

/* The work that impacts may take, in contacts visited: per simulated second, up to a long slice's
 * worth, and in any slice for each body. */
#define IMPACT_WORK 2.4e7
#define LONG_SLICE 0.05
enum { IMPACT_WORK_EACH = 200 };

static double allowed(const struct p2_rig *rig, double rate)
{
    double size = (double)(rig->point_end + rig->links.count + rig->pairs.count);
    rate = p2_min(p2_max(rate, MEAN_RATE), p2_clamp(WORK_RATE / size, SLOWEST_RATE, FASTEST_RATE));
    return p2_min(rate, MAX_SUBSTEPS / rig->slice.dt);
}

void p2_rig_begin_substep_control(struct p2_rig *rig)
{
    rig->step_context = (struct step_context){0};
    rig->rate = allowed(rig, rig->world->cache->rig_rate);
    rig->demand = 0;
    rig->flat_out = false;
    rig->impact_budget = (int64_t)(IMPACT_WORK * p2_min(rig->slice.dt, LONG_SLICE)) +
                         IMPACT_WORK_EACH * (int64_t)rig->body_end;
}

void p2_rig_choose_dt(struct p2_rig *rig)
{
    double before = rig->rate;
    if (rig->fault > ALARM)
        rig->rate *= ALARM_CLIMB;
    if (rig->demand > rig->rate)
        rig->rate = HEADROOM * rig->demand;
    rig->rate = allowed(rig, rig->rate);
    rig->flat_out = FLAT_OUT * rig->rate > allowed(rig, INFINITY);

    struct step_context *step_context = &rig->step_context;
    double left = rig->slice.dt - step_context->now, rounding = 1e-6;
    step_context->dt = left / p2_max(ceil(left * rig->rate - rounding), 1);
    step_context->kick = (step_context->last + step_context->dt) / 2;
    step_context->inverse_dt = 1 / step_context->dt;
    step_context->recovery = p2_rig_recovery(step_context->dt);
    step_context->stiffening = rig->rate * rig->rate / (before * before);
    step_context->count++;
}

void p2_rig_end_substep_control(struct p2_rig *rig)
{
    phys2d_world *world = rig->world;
    double dt = p2_min(rig->slice.dt, 1 / (2 * SINK));
    world->cache->rig_calm =
        rig->fault < CALM ? (float)p2_min(world->cache->rig_calm + dt, PATIENCE) : 0;
    if (rig->fault > 1)
        rig->rate *= 1 + CLIMB * dt;
    else if (world->cache->rig_calm >= PATIENCE && HEADROOM * HEADROOM * rig->demand < rig->rate)
        rig->rate *= 1 - SINK * dt;
    world->cache->rig_rate = (float)allowed(rig, rig->rate);
}
