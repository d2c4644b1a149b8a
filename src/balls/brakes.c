/* What acts on one ball within the solver: traction, the floor, and rolling resistance.
 * A knot is a ball whose spin is braked without limit. */
#include "balls/flock.h"

/* Traction turns a ball about the obstacle that bore it most. *rail moves on past the ball's. */
static vec footing(const struct p2_part *part, uint32_t track, size_t *rail)
{
    vec normal = {0, 0};
    double most = 0;
    for (; *rail < part->solver.rails.count && part->solver.rails.at[*rail].track <= track;
         ++*rail) {
        const struct p2_rail *candidate = &part->solver.rails.at[*rail];
        if (candidate->track == track && candidate->normal > most) {
            most = candidate->normal;
            normal = vec_unit(candidate->offset, normal);
        }
    }
    return normal;
}

/* A track's acceleration has the floor's braking in it, which here is a limit instead. */
static void apply_forces(struct p2_flock *flock, uint32_t index, vec normal)
{
    const struct p2_ball *ball = &flock->world->balls.at[flock->tracks.at[index].home];
    struct p2_change *change = &flock->solver.records.changes[index];
    double span = flock->solver.substep.span;
    vec pull = p2_ball_acceleration(flock->world, ball, ball->velocity, flock->slice.span);
    pull = vec_sub(pull, flock->tracks.at[index].path.acceleration);
    change->x += (float)(pull.x * span);
    change->y += (float)(pull.y * span);
    change->rim += (float)(p2_ball_drive_spin(flock->world, ball, normal) * ball->radius * span);
}

static void fit(const struct p2_flock *flock, uint32_t index, struct p2_brakes *brakes, size_t lane)
{
    const phys2d_world *world = flock->world;
    const struct p2_track *track = &flock->tracks.at[index];
    brakes->track[lane] = index * (uint32_t)sizeof(struct p2_change);
    brakes->rim[lane] = flock->solver.records.traits[index].rim;
    brakes->rolling[lane] = (float)(2 * world->bodies.at[track->body].rolling);
    if (world->settings.floor > 0) {
        const struct p2_ball *ball = &world->balls.at[track->home];
        double span = flock->solver.substep.span;
        brakes->vx[lane] = (float)ball->velocity.x;
        brakes->vy[lane] = (float)ball->velocity.y;
        brakes->floor[lane] = (float)(p2_ball_braking(world, ball) * span);
        brakes->floor_rim[lane] = (float)(p2_floor_spin_braking(world, ball) * ball->radius * span);
    }
    if (track->flags & P2_KNOT)
        brakes->floor_rim[lane] = INFINITY;
}

void p2_brakes_fit(struct p2_flock *flock, struct p2_part *part)
{
    const uint32_t floor = flock->world->settings.floor > 0 ? P2_ANY_BALL : 0;
    const uint32_t forced = floor | P2_SPECIAL, braked = floor | P2_ROLLING | P2_KNOT;
    if (!((part->flags | P2_ANY_BALL) & (forced | braked)))
        return;
    struct p2_brakes empty = {0};
    for (size_t lane = 0; lane < P2_BATCH; lane++)
        empty.track[lane] = p2_dummy_track(flock, (size_t)(part - flock->parts)) *
                            (uint32_t)sizeof(struct p2_change);

    size_t count = 0, rail = 0;
    for (uint32_t i = part->first; i < part->end; i++) {
        uint32_t flags = flock->chosen.at[i] ? flock->tracks.at[i].flags | P2_ANY_BALL : 0;
        if (flags & forced)
            apply_forces(flock, i, footing(part, i, &rail));
        if (!(flags & braked))
            continue;
        if (count % P2_BATCH == 0 && !P2_PUSH(part->solver.brakes, empty)) {
            part->failed = true;
            return;
        }
        fit(flock, i, &part->solver.brakes.at[count / P2_BATCH], count % P2_BATCH);
        count++;
    }
}
