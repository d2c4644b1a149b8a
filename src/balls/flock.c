/* The order of a slice's phases for the balls. */
#include "balls/flock.h"

bool p2_flock_run(struct p2_flock *flock, p2_job *job)
{
    p2_crew_run(flock->crew, job, flock, flock->part_count);
    for (size_t i = 0; i < flock->part_count; i++)
        if (flock->parts[i].failed)
            return false;
    return true;
}

uint32_t p2_flock_flags(const struct p2_flock *flock)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < flock->part_count; i++)
        flags |= flock->parts[i].flags;
    return flags;
}

bool p2_flock_advance(struct p2_flock *flock)
{
    flock->solver.ran = false;
    if (flock->tracks.count == 0)
        return true;
    if (!p2_find_pairs(flock) || !p2_wake_touched(flock) || !p2_find_edges(flock))
        return false;

    /* In a plain gas, every pair is the sweep's. */
    flock->solver.ran = p2_flock_flags(flock) & (P2_SUPPORTED | P2_CROWDED | P2_OVERLAPPED |
                                                 P2_SPECIAL | P2_ASLEEP | P2_SMOTHERED);
    bool overlaps = false;
    for (size_t i = 0; i < flock->part_count; i++)
        overlaps |= flock->parts[i].overlaps.count > 0;
    if (flock->lazy && (flock->solver.ran || overlaps) && !p2_flock_fill(flock))
        return false;
    if (flock->solver.ran && (!p2_share_out(flock) || !p2_solve_contacts(flock)))
        return false;
    return p2_ease_overlaps(flock) && p2_sweep_impacts(flock);
}

static void free_part(struct p2_part *part)
{
    struct p2_solver_part *solver = &part->solver;
    void *blocks[] = {part->pairs.at,           part->edges.at,           part->pair_verdicts.at,
                      part->edge_verdicts.at,   part->doubts.at,          part->touches.at,
                      part->hoppers.at,         part->rushes.at,          part->overlaps.at,
                      part->restless.at,        part->forecasts.at,       solver->inner.contacts.at,
                      solver->inner.batches.at, solver->seam.contacts.at, solver->seam.batches.at,
                      solver->rails.at,         solver->brakes.at,        solver->strikes.at,
                      solver->squeezed.at,      solver->surveyed.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
}

void p2_flock_free(struct p2_flock *flock)
{
    void *blocks[] = {flock->tracks.at,         flock->placements.at,      flock->order.at,
                      flock->sets.at,           flock->found.at,           flock->chosen.at,
                      flock->nudges.at,         flock->heaps.at,           flock->deep.at,
                      flock->trespassers.at,    flock->solver.storage.at,  flock->solver.colours.at,
                      flock->solver.loads.at,   flock->solver.spans.at,    flock->berths.at,
                      flock->sweep.due.at,      flock->sweep.companies.at, flock->sweep.members.at,
                      flock->sweep.hits.at,     flock->sweep.groups.at,    flock->solver.starts.at,
                      flock->solver.pair_of.at, flock->chunks.at,          flock->keys.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
    for (size_t i = 0; i < P2_MOST_PARTS; i++)
        free_part(&flock->parts[i]);
    p2_queue_free(&flock->sweep.queue);
    p2_grid_free(&flock->grid);
    p2_loft_free(&flock->loft);
}
