#include "rig/state.h"

struct p2_rig *p2_rig_create(void)
{
    return calloc(1, sizeof(struct p2_rig));
}

void p2_rig_destroy(struct p2_rig *rig)
{
    if (!rig)
        return;
    P2_FREE_ARRAYS(P2_RIG_ARRAYS, rig);
    P2_FREE(rig->point_index.leaf_of);
    P2_FREE(rig->edge_index.leaf_of);
    p2_tree_free(&rig->point_index.tree);
    p2_tree_free(&rig->edge_index.tree);
    free(rig);
}

/* One pass over links and lasting contacts, starting from the forces that they last carried. Many
 * short substeps of one pass each converge faster than many passes over a long one.
 *
 * Where much acts on one body, a pass in one direction is so lopsided that, from substep to
 * substep, it would flutter and grow. Going back over those makes it symmetric, and that is stable.
 */
static void solve(struct p2_rig *rig)
{
    p2_rig_kick(rig);
    p2_rig_warm_links(rig);
    p2_rig_warm_contacts(rig);
    p2_rig_solve_links(rig);
    p2_rig_solve_contacts(rig);
    p2_rig_solve_hub_contacts(rig);
    p2_rig_solve_hub_links(rig);
    p2_rig_hold_contacts(rig);
    p2_rig_brake(rig);
}

static void substep(struct p2_rig *rig)
{
    p2_rig_find_contacts(rig);
    p2_rig_measure_links(rig);
    p2_rig_choose_dt(rig);
    solve(rig);
    p2_rig_depenetrate(rig);
    p2_rig_plan(rig);
    p2_rig_event_loop(rig);
    p2_rig_impact_zones(rig);
    if (!rig->jammed && !rig->failed)
        p2_rig_move(rig);
}

/* Gives the velocities the half substep by which they lag. It leaves the forces as they are. */
static void close_slice(struct p2_rig *rig)
{
    rig->step_context.closing = true;
    rig->step_context.kick = rig->step_context.last / 2;
    rig->step_context.recovery = 0;
    rig->step_context.stiffening = 1;
    p2_rig_find_contacts(rig);
    p2_rig_measure_links(rig);
    solve(rig);
}

bool p2_rig_advance(struct p2_rig *rig, phys2d_world *world, struct p2_cast *cast,
                    struct p2_slice slice)
{
    rig->world = world;
    rig->slice = slice;
    rig->failed = rig->jammed = false;
    p2_rig_gather(rig, cast);
    if (rig->failed)
        return false;

    p2_rig_build_chains(rig);
    p2_rig_damp_bending(rig);
    p2_rig_set_hub_limits(rig);
    p2_rig_begin_substep_control(rig);
    p2_rig_search_all(rig);
    p2_rig_read_cache(rig);
    while (rig->step_context.now < slice.dt && !rig->failed && !rig->jammed)
        substep(rig);
    if (!rig->failed && rig->jammed)
        p2_rig_stand_still(rig);
    else if (!rig->failed)
        close_slice(rig);
    if (rig->failed)
        return false;

    world->counters.islands++;
    world->counters.substeps += rig->step_context.count;
    world->counters.substep_limits += rig->flat_out && (rig->fault > 1 || rig->demand > rig->rate);
    world->counters.crowded_starts += rig->jammed;
    p2_rig_end_substep_control(rig);
    p2_rig_write_cache(rig);
    p2_rig_store(rig, cast);
    return !rig->failed;
}
