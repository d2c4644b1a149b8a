/* The order of a slice's phases for the balls, and the way back into the world. */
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
    flock->solver.ran = p2_flock_flags(flock) &
                        (P2_SUPPORTED | P2_OVERLAPPED | P2_SPECIAL | P2_ASLEEP | P2_SMOTHERED);
    if (flock->solver.ran && (!p2_share_out(flock) || !p2_solve_contacts(flock)))
        return false;
    return p2_ease_overlaps(flock) && p2_sweep_impacts(flock);
}

static void commit_ball(const struct p2_flock *flock, struct p2_track *track, struct p2_ball *ball)
{
    const phys2d_world *world = flock->world;
    if (!(track->flags & P2_GONE))
        p2_track_advance(world, track, flock->slice.span);
    vec velocity = p2_track_velocity(track);
    if (track->flags & P2_SPECIAL)
        velocity = p2_ball_capped(world, ball, velocity);
    ball->position = track->path.position;
    ball->velocity = (vec){p2_clamp(velocity.x, -P2_TOP_SPEED, P2_TOP_SPEED),
                           p2_clamp(velocity.y, -P2_TOP_SPEED, P2_TOP_SPEED)};
    ball->angle = track->angle;
    ball->spin = p2_clamp(track->spin, -P2_TOP_SPIN, P2_TOP_SPIN);
    ball->flags = track->flags & P2_BALL_FLAGS;
    ball->rest.asleep = false;
}

static void commit_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    uint32_t flags = 0;
    for (uint32_t i = part->first; i < part->end; i++) {
        struct p2_track *track = &flock->tracks.at[i];
        struct p2_ball *ball = &flock->world->balls.at[track->home];
        struct p2_span loads = flock->solver.ran ? flock->solver.spans.at[i] : (struct p2_span){0};
        ball->first_load = loads.first;
        ball->load_count = loads.count;
        if (!(track->flags & P2_ELSEWHERE) && (track->flags & (P2_ASLEEP | P2_GONE)) != P2_ASLEEP)
            commit_ball(flock, track, ball);
        flags |= ball->flags;
    }
    part->flags = flags;
}

void p2_flock_commit(struct p2_flock *flock)
{
    phys2d_world *world = flock->world;
    (void)p2_flock_run(flock, commit_part);
    world->loads.count = 0;
    world->substeps = 0;
    if (flock->solver.ran) {
        P2_SWAP(world->loads, flock->solver.loads);
        world->substeps = flock->solver.substeps;
    }
}

void p2_flock_reorder(struct p2_flock *flock)
{
    phys2d_world *world = flock->world;
    if (flock->order.count == 0)
        return;
    struct p2_ball *balls = world->balls.at + world->fixed_balls;
    uint32_t *from = flock->order.at;
    for (uint32_t start = 0; start < flock->order.count; start++) {
        if (from[start] == start)
            continue;
        struct p2_ball first = balls[start];
        for (uint32_t i = start, next = 0; from[i] != i; i = next) {
            next = from[i];
            balls[i] = next == start ? first : balls[next];
            world->bodies.at[balls[i].body].index = (uint32_t)world->fixed_balls + i;
            from[i] = i;
        }
    }
}

static void free_part(struct p2_part *part)
{
    struct p2_solver_part *solver = &part->solver;
    void *blocks[] = {part->pairs.at,           part->edges.at,           part->pair_verdicts.at,
                      part->edge_verdicts.at,   part->doubts.at,          part->overlaps.at,
                      part->restless.at,        part->forecasts.at,       solver->inner.contacts.at,
                      solver->inner.storage.at, solver->seam.contacts.at, solver->seam.storage.at,
                      solver->rails.at,         solver->brakes.at,        solver->strikes.at,
                      solver->squeezed.at,      solver->surveyed.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
}

void p2_flock_free(struct p2_flock *flock)
{
    void *blocks[] = {flock->tracks.at,         flock->placements.at,   flock->order.at,
                      flock->sets.at,           flock->found.at,        flock->chosen.at,
                      flock->nudges.at,         flock->trespassers.at,  flock->solver.storage.at,
                      flock->solver.colours.at, flock->solver.loads.at, flock->solver.spans.at,
                      flock->sweep.queue.at,    flock->sweep.due.at,    flock->sweep.members.at,
                      flock->sweep.hits.at,     flock->sweep.groups.at, flock->solver.starts.at,
                      flock->solver.pair_of.at, flock->chunks.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
    for (size_t i = 0; i < P2_MOST_PARTS; i++)
        free_part(&flock->parts[i]);
    p2_grid_free(&flock->grid);
    p2_loft_free(&flock->loft);
}
