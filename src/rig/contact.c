#include "rig/contact.h"

/* Turning by this again and again spreads directions evenly, rad. */
#define GOLDEN_ANGLE 2.399963229728653

/* Even across the pull of gravity, this fraction of it sets the least speed of an impact. */
#define MIN_PULL 0.02

/* Closing slower than this fraction of the bodies' own speed is rounding. */
#define SPEED_ROUNDING 1e-10

/* A place that belongs with a point: its outline's centre, or the far end of its edge. */
static vec heart_of(const struct p2_rig *rig, uint32_t point)
{
    const struct body *body = &rig->bodies.at[rig->points.at[point].body];
    if (body->kind == BODY_OUTLINE)
        return body->position;
    return rig->points.at[rig->nodes.at[point].kin].position;
}

vec p2_rig_way_out(const struct p2_rig *rig, const struct probe *probe, double fraction)
{
    const struct point *points = rig->points.at;
    vec p = points[probe->p].position;
    vec along = vec_sub(points[probe->b].position, points[probe->a].position);
    if (vec_length_squared(along) == 0)
        return p2_rotation(GOLDEN_ANGLE * (probe->p + 2.0 * probe->a));

    vec side = vec_unit(vec_perp(along), (vec){0, 1});
    vec own = vec_sub(heart_of(rig, probe->p), p), other = vec_sub(p, heart_of(rig, probe->a));
    bool outlines = rig->bodies.at[points[probe->p].body].kind == BODY_OUTLINE &&
                    rig->bodies.at[points[probe->a].body].kind == BODY_OUTLINE;
    if (outlines && (fraction < ON_THE_LINE || fraction > 1 - ON_THE_LINE))
        return vec_unit(vec_add(own, other), side);

    /* With no better sign, a thing laid on a line lies on top of it, and inside the walls. */
    const phys2d_settings *settings = &rig->world->settings;
    vec inward = vec_sub(vec_scale(settings->size, 0.5), p);
    bool wall = rig->world->bodies.at[rig->nodes.at[probe->a].surface.slot].flags & PHYS2D_WALL;
    vec hints[] = {wall ? inward : own, other, vec_scale(settings->gravity, -1), inward};
    for (size_t i = 0; i < P2_COUNT(hints); i++) {
        double lean = vec_dot(hints[i], side);
        if (fabs(lean) > ON_THE_LINE * vec_length(hints[i]))
            return lean > 0 ? side : vec_scale(side, -1);
    }
    return side;
}

/* What cannot move counts as crowded, and a link is crowded if a ball of it is. */
static bool is_crowded(const struct p2_rig *rig, uint32_t a, uint32_t b)
{
    a = rig->points.at[a].body;
    b = rig->points.at[b].body;
    return rig->bodies.at[a].crowded || rig->bodies.at[b].crowded ||
           !(p2_rig_can_move(rig, a) || p2_rig_can_move(rig, b));
}

bool p2_rig_may_bounce(const struct p2_rig *rig, uint32_t pair)
{
    const struct probe *probe = &rig->probes.at[pair];
    bool limp = rig->pairs.at[pair].linked && rig->pairs.at[pair].bounce == 0;
    return !limp && rig->impact_budget > 0 && probe->kind != PAIR_GONE &&
           !(is_crowded(rig, probe->p, probe->p) && is_crowded(rig, probe->a, probe->b));
}

/* A bounce that the pull on the bodies would end within a slice is taken as resting. */
double p2_rig_impact_speed(const struct p2_rig *rig, uint32_t pair, vec normal)
{
    const struct probe *probe = &rig->probes.at[pair];
    uint32_t ends[] = {probe->p, probe->a, probe->b};
    double pull = 0, speed = 0, inverse_mass = 0;
    for (size_t i = 0; i < P2_COUNT(ends); i++) {
        const struct point *point = &rig->points.at[ends[i]];
        const struct body *body = &rig->bodies.at[point->body];
        pull = p2_max(pull, fabs(vec_dot(body->pull, normal)));
        pull = p2_max(pull, MIN_PULL * (fabs(body->pull.x) + fabs(body->pull.y)));
        speed += fabs(point->velocity.x) + fabs(point->velocity.y);
        inverse_mass = p2_max(inverse_mass, body->inverse_mass);
    }
    double noise = SOLVER_NOISE * rig->pairs.at[pair].hold.normal * inverse_mass / rig->rate;
    return p2_max(pull * rig->slice.dt / 2, noise) + SPEED_ROUNDING * speed;
}

void p2_rig_report(struct p2_rig *rig, uint32_t pair, double time, vec point, vec normal,
                   double impulse)
{
    const struct surface *own = &rig->nodes.at[rig->probes.at[pair].p].surface;
    p2_rig_got(rig, p2_event_add(rig->world, PHYS2D_IMPACT,
                                 rig->slice.start + rig->step_context.now + time, own->slot,
                                 p2_rig_target(rig, pair)->slot,
                                 vec_mul_add(point, normal, -own->radius), impulse));
}

struct moment p2_rig_body_at(const struct p2_rig *rig, uint32_t index, double time)
{
    const struct body *body = &rig->bodies.at[index];
    vec velocity = rig->motions.at[index].velocity;
    vec mean = vec_mul_add(velocity, body->bend, (time - rig->step_context.dt) / 2);
    return (struct moment){vec_add(body->position, vec_mul_add(body->shift, mean, time)),
                           vec_mul_add(velocity, body->bend, time - rig->step_context.dt / 2)};
}

struct moment p2_rig_point_at(const struct p2_rig *rig, uint32_t index, double time)
{
    const struct point *point = &rig->points.at[index];
    if (point->body == GROUND)
        return (struct moment){point->position, {0, 0}};
    struct moment centre = p2_rig_body_at(rig, point->body, time);
    if (p2_rig_is_ball(rig, index))
        return centre;

    const struct body *body = &rig->bodies.at[point->body];
    double spin = rig->motions.at[point->body].spin;
    vec arm =
        vec_rotate(rig->nodes.at[index].arm, p2_rotation(body->angle + body->twist + spin * time));
    return (struct moment){vec_add(centre.position, arm),
                           vec_mul_add(centre.velocity, vec_perp(arm), spin)};
}
