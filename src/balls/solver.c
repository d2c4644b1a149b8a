/* Solving the lasting contacts: many substeps, each a single pass. */
#include "balls/flock.h"

static bool make_room(struct p2_flock *flock)
{
    struct p2_solver *solver = &flock->solver;
    size_t loads = 0, tracks = p2_dummy_track(flock, flock->part_count);
    for (struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++) {
        part->solver.first_load = loads;
        loads += 1 + part->pairs.count + part->edges.count + part->kept_loads;
    }
    if (loads > UINT32_MAX / sizeof(struct p2_load) || !P2_RESIZE(solver->loads, loads) ||
        !P2_RESIZE(solver->starts, loads) || !P2_RESIZE(solver->pair_of, loads) ||
        !P2_RESIZE(solver->spans, flock->tracks.count) ||
        !P2_RESIZE(solver->colours, flock->tracks.count) ||
        !P2_RESIZE(solver->storage, 4 * tracks + P2_CACHE_LINE))
        return false;
    struct p2_change *first = p2_align(solver->storage.at);
    solver->records = (struct p2_records){first,
                                          first + tracks,
                                          first + 2 * tracks,
                                          (void *)(first + 3 * tracks),
                                          solver->starts.at,
                                          solver->loads.at};
    return true;
}

/* A dummy contact is between a dummy and itself, too far apart to act. */
static void lay_dummies(struct p2_flock *flock)
{
    const struct p2_records *records = &flock->solver.records;
    for (size_t i = flock->tracks.count; i < p2_dummy_track(flock, flock->part_count); i++) {
        records->changes[i] = records->earlier[i] = records->offsets[i] = (struct p2_change){0};
        records->traits[i] = (struct p2_traits){.mobility = 1};
    }
    for (size_t i = 0; i < flock->part_count; i++) {
        records->starts[flock->parts[i].solver.first_load] = (struct p2_start){.x = 1};
        records->loads[flock->parts[i].solver.first_load] = (struct p2_load){0};
    }
}

static void prime_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    const struct p2_records records = flock->solver.records;
    const double span = flock->solver.substep.span;
    part->solver.inner.batches.count = part->solver.seam.batches.count = 0;
    if (!part->solver.active)
        return;
    size_t bytes = (part->end - part->first) * sizeof(struct p2_change);
    p2_fill_bytes(records.earlier + part->first, 0, bytes);
    p2_fill_bytes(records.offsets + part->first, 0, bytes);
    p2_fill_bytes(flock->solver.colours.at + part->first, 0, bytes / 4);
    for (uint32_t i = part->first; i < part->end; i++) {
        const struct p2_track *track = &flock->tracks.at[i];
        vec gain = vec_scale(track->path.acceleration, span);
        records.changes[i] = (struct p2_change){(float)gain.x, (float)gain.y, 0, 0};
        records.traits[i] =
            (struct p2_traits){(float)(track->spin * track->radius), (float)track->radius,
                               (float)track->friction, (float)track->inverse_mass};
    }
    p2_lot_fill(flock, part, &part->solver.inner);
    p2_rails_prime(flock, part);
    p2_brakes_fit(flock, part);
}

static bool prime_seams(struct p2_flock *flock)
{
    for (struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++) {
        struct p2_lot *seam = &part->solver.seam;
        for (size_t i = 0; i < seam->contacts.count; i++)
            flock->solver.colours.at[seam->contacts.at[i].a] =
                flock->solver.colours.at[seam->contacts.at[i].b] = 0;
        p2_lot_fill(flock, part, seam);
        if (part->failed)
            return false;
    }
    return true;
}

static void press_lot(struct p2_flock *flock, const struct p2_lot *lot)
{
    const struct p2_solver *solver = &flock->solver;
    p2_pass *pass =
        solver->substeps_done % P2_ROUND == 0 ? flock->kernels.aim : flock->kernels.press;
    pass(lot->batches.at, lot->batches.count, &solver->records, &solver->substep);
}

static void stride_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    const struct p2_part *part = &flock->parts[index];
    if (part->solver.active)
        flock->kernels.stride(&flock->solver.records, part->first, (part->end + 1) & ~1U,
                              flock->solver.substep.span);
}

static void press_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    if (flock->solver.substeps_done > 0)
        stride_part(flock, index);
    flock->kernels.brake(part->solver.brakes.at, part->solver.brakes.count, &flock->solver.records);
    press_lot(flock, &part->solver.inner);
    p2_rails_press(flock, part);
}

bool p2_solve_contacts(struct p2_flock *flock)
{
    struct p2_solver *solver = &flock->solver;
    if (!make_room(flock) || !p2_flock_run(flock, p2_list_contacts))
        return false;
    lay_dummies(flock);
    p2_choose_substeps(flock);
    if (!p2_flock_run(flock, prime_part) || !prime_seams(flock))
        return false;
    for (uint32_t i = 0; i < solver->substeps; i++) {
        solver->substeps_done = i;
        solver->substep.time = (float)i * solver->substep.span;
        p2_crew_run(flock->crew, press_part, flock, flock->part_count);
        for (size_t k = 0; k < flock->part_count; k++)
            press_lot(flock, &flock->parts[k].solver.seam);
    }
    p2_crew_run(flock->crew, stride_part, flock, flock->part_count);
    return p2_hand_over(flock);
}
