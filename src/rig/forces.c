/* What acts on a body by itself: outside forces, the floor, and the limits on speed. */
#include "world/forces.h"
#include "rig/state.h"

/* An outline should turn by no more than this in a substep, rad. */
#define MAX_TURN 0.1

/* A contact gives way about this many times as far as the spring of scale_mass would. */
#define PRESSURE_INERTIA 3.0

static const struct p2_ball *ball_of(const struct p2_rig *rig, uint32_t index)
{
    return &rig->world->balls.at[rig->bodies.at[index].source];
}

/* The way that the surfaces under a ball face, or zero in flight. */
static vec footing(const struct p2_rig *rig, uint32_t ball)
{
    vec sum = {0, 0};
    for (size_t i = 0; i < rig->contacts.count; i++) {
        const struct contact *contact = &rig->contacts.at[i];
        double force = rig->pairs.at[contact->pair].hold.normal;
        if (contact->a == ball)
            sum = vec_mul_add(sum, contact->normal, force);
        else if (contact->b == ball && rig->probes.at[contact->pair].kind == PAIR_BALLS)
            sum = vec_mul_add(sum, contact->normal, -force);
    }
    return vec_unit(sum, (vec){0, 0});
}

/* A pass of the solver holds a body of mass m about as a spring of m/h² would, for substeps h. That
 * must outdo the sideways pull of its links, and keep what presses on it within tolerance. Where
 * the rate can rise no more, the body is given the inertia it lacks: a small share of the load that
 * it bears. It pays with speed for what it gains. A crush would feed on that without end, so it
 * gets no more than the whole cast has. Returns the factor on its mass. */
static double scale_mass(struct p2_rig *rig, uint32_t index)
{
    struct motion *motion = &rig->motions.at[index];
    double square = rig->step_context.dt * rig->step_context.dt;
    double pressed =
        rig->flat_out ? p2_min(square * PRESSURE_INERTIA * motion->pressure, rig->total_mass) : 0;
    double own = rig->bodies.at[index].inverse_mass, before = motion->inverse_mass;
    double mass_scaling = p2_max(square * motion->load, pressed) * own;
    motion->pressure = 0;
    if (mass_scaling <= 1 && before == own)
        return 1;
    mass_scaling = p2_max(mass_scaling, 1);
    motion->inverse_mass = own / mass_scaling;
    rig->bodies.at[index].gain = rig->step_context.count > 1 ? before / motion->inverse_mass : 0;
    double kept = 1 / sqrt(p2_max(rig->bodies.at[index].gain, 1));
    motion->velocity = vec_scale(motion->velocity, kept);
    if (index >= rig->ball_end) {
        motion->inverse_inertia =
            rig->world->outlines.at[rig->bodies.at[index].source].inverse_inertia / mass_scaling;
        motion->spin *= kept;
    }
    return mass_scaling;
}

static void kick_ball(struct p2_rig *rig, uint32_t index)
{
    struct body *body = &rig->bodies.at[index];
    struct motion *motion = &rig->motions.at[index];
    const struct p2_ball *ball = ball_of(rig, index);
    double kick = rig->step_context.kick;
    if (body->special || rig->world->settings.drag > 0) {
        body->pull = p2_ball_acceleration(rig->world, ball, motion->velocity, kick);
        if (!vec_is_zero(rig->world->bodies.at[ball->body].drive) && motion->inverse_inertia > 0)
            motion->spin += kick * p2_ball_drive_spin(rig->world, ball, footing(rig, index));
    }
    double mass_scaling = scale_mass(rig, index);
    motion->velocity =
        vec_mul_add(motion->velocity, body->pull, mass_scaling > 1 ? kick / mass_scaling : kick);
}

static void kick_outline(struct p2_rig *rig, uint32_t index)
{
    struct body *body = &rig->bodies.at[index];
    struct motion *motion = &rig->motions.at[index];
    const phys2d_settings *settings = &rig->world->settings;
    const struct p2_outline *outline = &rig->world->outlines.at[body->source];
    const struct p2_body *slot = &rig->world->bodies.at[outline->body];
    double kick = rig->step_context.kick;

    /* All of these act on the centre of mass, which swings about a pivot. */
    vec arm = vec_sub(outline->centre, outline->anchor);
    if (!vec_is_zero(arm))
        arm = vec_rotate(arm, p2_rotation(outline->angle + body->angle));
    vec velocity = vec_mul_add(motion->velocity, vec_perp(arm), motion->spin);
    body->pull = vec_add(vec_mul_add(settings->gravity, slot->force, 1 / slot->mass),
                         p2_drag_acceleration(settings->drag, 1 / slot->mass, velocity, kick));
    if (motion->inverse_mass > 0) {
        double mass_scaling = scale_mass(rig, index);
        motion->velocity = vec_mul_add(motion->velocity, body->pull, kick / mass_scaling);
    } else {
        motion->spin += kick * motion->inverse_inertia * slot->mass * vec_cross(arm, body->pull);
    }
    rig->demand = p2_max(rig->demand, fabs(motion->spin) / MAX_TURN);
}

void p2_rig_kick(struct p2_rig *rig)
{
    for (uint32_t i = 1; i < rig->ball_end; i++)
        kick_ball(rig, i);
    for (uint32_t i = rig->ball_end; i < rig->body_end; i++)
        kick_outline(rig, i);
}

static vec slowed(vec velocity, double loss)
{
    return vec_sub(velocity, vec_clamp_length(velocity, loss));
}

static void brake_ball(struct p2_rig *rig, uint32_t index)
{
    struct motion *motion = &rig->motions.at[index];
    const struct p2_ball *ball = ball_of(rig, index);
    motion->velocity =
        slowed(motion->velocity, rig->step_context.kick * p2_ball_braking(rig->world, ball));
    motion->spin = p2_ball_braked_spin(rig->world, ball, motion->spin, rig->step_context.kick);
}

/* The floor rubs on an outline as if its mass lay at its radius of gyration. */
static void brake_outline(struct p2_rig *rig, uint32_t index)
{
    struct motion *motion = &rig->motions.at[index];
    const struct p2_outline *outline = &rig->world->outlines.at[rig->bodies.at[index].source];
    double loss =
        rig->step_context.kick * rig->world->settings.floor * outline->friction * P2_FLOOR_GRAVITY;
    double spin_loss =
        loss * sqrt(motion->inverse_inertia * rig->world->bodies.at[outline->body].mass);
    motion->velocity = slowed(motion->velocity, loss);
    motion->spin -= p2_clamp(motion->spin, -spin_loss, spin_loss);
}

static void limit(struct p2_rig *rig, uint32_t index)
{
    struct motion *motion = &rig->motions.at[index];
    if (rig->bodies.at[index].special)
        motion->velocity = p2_ball_capped(rig->world, ball_of(rig, index), motion->velocity);
    double square = vec_length_squared(motion->velocity);
    if (!(square <= P2_SPEED_LIMIT * P2_SPEED_LIMIT))
        motion->velocity =
            isfinite(square) ? vec_clamp_length(motion->velocity, P2_SPEED_LIMIT) : (vec){0, 0};
    if (!(fabs(motion->spin) <= P2_SPIN_LIMIT))
        motion->spin =
            isfinite(motion->spin) ? p2_clamp(motion->spin, -P2_SPIN_LIMIT, P2_SPIN_LIMIT) : 0;
}

void p2_rig_brake(struct p2_rig *rig)
{
    for (uint32_t i = 1; i < rig->body_end; i++) {
        if (rig->world->settings.floor > 0 && i < rig->ball_end)
            brake_ball(rig, i);
        else if (rig->world->settings.floor > 0)
            brake_outline(rig, i);
        limit(rig, i);
    }
}
