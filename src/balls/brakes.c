/* What acts on one ball within the solver: traction, the floor, and rolling resistance.
 * A knot is a ball whose spin is braked without limit. */
#include "balls/flock.h"

/* Traction turns a ball about the obstacle that bore it most. */
static vec footing(const struct p2_part *part, const struct p2_brake *brake)
{
    vec normal = {0, 0};
    double most = 0;
    for (uint32_t i = brake->first_rail; i < brake->end_rail; i++) {
        const struct p2_rail *rail = &part->solver.rails.at[i];
        if (rail->normal > most) {
            most = rail->normal;
            normal = vec_unit(rail->offset, normal);
        }
    }
    return normal;
}

static void fit(struct p2_flock *flock, struct p2_part *part, struct p2_brake brake)
{
    const phys2d_world *world = flock->world;
    const struct p2_track *track = &flock->tracks.at[brake.track];
    struct p2_ball ball = world->balls.at[track->home];
    struct p2_change *change = &flock->solver.records.changes[brake.track];
    double span = flock->solver.substep.span;

    /* The track's acceleration has the floor's braking in it, which here is a limit instead. */
    vec pull = p2_ball_acceleration(world, &ball, ball.velocity, flock->slice.span);
    change->x += (float)((pull.x - track->path.acceleration.x) * span);
    change->y += (float)((pull.y - track->path.acceleration.y) * span);
    change->rim +=
        (float)(p2_ball_drive_spin(world, &ball, footing(part, &brake)) * ball.radius * span);

    brake.rolling = 2 * world->bodies.at[ball.body].rolling;
    brake.floor = p2_ball_braking(world, &ball) * span;
    brake.floor_rim =
        ball.flags & P2_KNOT ? INFINITY : p2_floor_spin_braking(world, &ball) * ball.radius * span;
    p2_part_expect(part, P2_PUSH(part->solver.brakes, brake));
}

void p2_brakes_fit(struct p2_flock *flock, struct p2_part *part)
{
    bool floor = flock->world->settings.floor > 0;
    if (!floor && !(part->flags & (P2_SPECIAL | P2_KNOT)))
        return;
    uint32_t rail = 0;
    for (uint32_t i = part->first; i < part->end; i++) {
        struct p2_brake brake = {.track = i, .first_rail = rail};
        while (rail < part->solver.rails.count && part->solver.rails.at[rail].track == i)
            rail++;
        brake.end_rail = rail;
        if (flock->chosen.at[i] && (floor || (flock->tracks.at[i].flags & (P2_SPECIAL | P2_KNOT))))
            fit(flock, part, brake);
    }
}

void p2_brakes_press(struct p2_flock *flock, struct p2_part *part)
{
    const struct p2_records records = flock->solver.records;
    for (size_t i = 0; i < part->solver.brakes.count; i++) {
        struct p2_brake *brake = &part->solver.brakes.at[i];
        const struct p2_track *track = &flock->tracks.at[brake->track];
        struct p2_change *change = &records.changes[brake->track];

        vec velocity = vec_add(track->path.velocity, (vec){change->x, change->y});
        vec applied = vec_cap(vec_sub(brake->applied, velocity), brake->floor);
        change->x += (float)(applied.x - brake->applied.x);
        change->y += (float)(applied.y - brake->applied.y);
        brake->applied = applied;

        double load = change->squeeze - records.earlier[brake->track].squeeze;
        for (uint32_t k = brake->first_rail; k < brake->end_rail; k++)
            load += part->solver.rails.at[k].normal;
        double limit = brake->floor_rim + brake->rolling * p2_max(load, 0);
        double rim = track->spin * track->radius + change->rim;
        double applied_rim = p2_clamp(brake->applied_rim - rim, -limit, limit);
        change->rim += (float)(applied_rim - brake->applied_rim);
        brake->applied_rim = applied_rim;
    }
}
