/* The constraints on a single ball: traction, floor friction and rolling resistance. A knot is a
 * ball whose spin is braked without limit. */
#include "solver/context.h"

/* Traction turns a ball about the obstacle that bore it most. *static_contact moves on past the
 * ball's. */
static vec footing(const struct p2_partition *part, uint32_t body_state, size_t *static_contact)
{
    vec normal = {0, 0};
    double most = 0;
    for (; *static_contact < part->solver.static_contacts.count &&
           part->solver.static_contacts.at[*static_contact].body_state <= body_state;
         ++*static_contact) {
        const struct p2_static_contact *candidate =
            &part->solver.static_contacts.at[*static_contact];
        if (candidate->body_state == body_state && candidate->normal > most) {
            most = candidate->normal;
            normal = vec_unit(candidate->offset, normal);
        }
    }
    return normal;
}

/* A body state's acceleration has the floor's braking in it, which here is a limit instead. */
static void apply_forces(struct p2_context *ctx, uint32_t index, vec normal)
{
    const struct p2_ball *ball = &ctx->world->balls.at[ctx->states.at[index].home];
    struct p2_change *change = &ctx->solver.records.changes[index];
    double dt = ctx->solver.substep.dt;
    vec pull = p2_ball_acceleration(ctx->world, ball, ball->velocity, ctx->slice.dt);
    pull = vec_sub(pull, ctx->states.at[index].path.acceleration);
    change->x += (float)(pull.x * dt);
    change->y += (float)(pull.y * dt);
    change->rim += (float)(p2_ball_drive_spin(ctx->world, ball, normal) * ball->radius * dt);
}

static void fit(const struct p2_context *ctx, uint32_t index, struct p2_friction_constraint *brakes,
                size_t lane)
{
    const phys2d_world *world = ctx->world;
    const struct p2_body_state *body_state = &ctx->states.at[index];
    brakes->body_state[lane] = index * (uint32_t)sizeof(struct p2_change);
    brakes->rim[lane] = ctx->solver.records.traits[index].rim;
    brakes->rolling[lane] = (float)(2 * world->bodies.at[body_state->body].rolling);
    if (world->settings.floor > 0) {
        const struct p2_ball *ball = &world->balls.at[body_state->home];
        double dt = ctx->solver.substep.dt;
        brakes->vx[lane] = (float)ball->velocity.x;
        brakes->vy[lane] = (float)ball->velocity.y;
        brakes->floor[lane] = (float)(p2_ball_braking(world, ball) * dt);
        brakes->floor_rim[lane] = (float)(p2_floor_spin_braking(world, ball) * ball->radius * dt);
    }
    if (body_state->flags & P2_KNOT)
        brakes->floor_rim[lane] = INFINITY;
}

void p2_friction_prepare(struct p2_context *ctx, struct p2_partition *part)
{
    const uint32_t floor = ctx->world->settings.floor > 0 ? P2_ANY_BALL : 0;
    const uint32_t forced = floor | P2_FORCED, braked = floor | P2_ROLLING | P2_KNOT;
    if (!((part->flags | P2_ANY_BALL) & (forced | braked)))
        return;
    struct p2_friction_constraint empty = {0};
    for (size_t lane = 0; lane < P2_BATCH; lane++)
        empty.body_state[lane] =
            p2_dummy_state(ctx, (size_t)(part - ctx->parts)) * (uint32_t)sizeof(struct p2_change);

    size_t count = 0, static_contact = 0;
    for (uint32_t i = part->first; i < part->end; i++) {
        uint32_t flags = ctx->chosen.at[i] ? ctx->states.at[i].flags | P2_ANY_BALL : 0;
        if (flags & forced)
            apply_forces(ctx, i, footing(part, i, &static_contact));
        if (!(flags & braked))
            continue;
        if (count % P2_BATCH == 0 && !P2_PUSH(part->solver.brakes, empty)) {
            part->failed = true;
            return;
        }
        fit(ctx, i, &part->solver.brakes.at[count / P2_BATCH], count % P2_BATCH);
        count++;
    }
}
