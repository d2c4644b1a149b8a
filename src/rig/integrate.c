/* Plans where a substep takes each body and point, and moves them there past the sensors. */
#include "rig/state.h"
#include "world/sensors.h"

void p2_rig_plan_body(struct p2_rig *rig, uint32_t index)
{
    struct body *body = &rig->bodies.at[index];
    const struct motion *motion = &rig->motions.at[index];
    body->end =
        vec_add(body->position, vec_mul_add(body->shift, motion->velocity, rig->step_context.dt));
    body->end_angle = body->angle + body->twist + motion->spin * rig->step_context.dt;
    if (body->kind != BODY_BALL)
        body->end_turn = p2_rotation(body->end_angle);
}

void p2_rig_plan_point(struct p2_rig *rig, uint32_t index)
{
    struct point *point = &rig->points.at[index];
    const struct body *body = &rig->bodies.at[point->body];
    const struct motion *motion = &rig->motions.at[point->body];
    point->end = body->end;
    point->velocity = motion->velocity;
    if (body->kind != BODY_BALL) {
        vec arm = vec_rotate(rig->nodes.at[index].arm, body->end_turn);
        point->end = vec_add(point->end, arm);
        point->velocity = vec_mul_add(point->velocity, vec_perp(arm), motion->spin);
    }
    rig->outlooks.at[index] =
        point->mileage + p2_rough_length(vec_sub(point->end, point->position));
}

/* What nothing holds follows its parabola; all else goes straight. */
void p2_rig_plan(struct p2_rig *rig)
{
    for (uint32_t i = 1; i < rig->bodies.count; i++) {
        struct body *body = &rig->bodies.at[i];
        bool flies = !body->touching && !body->linked && body->inverse_mass > 0;
        body->bend = flies ? body->pull : (vec){0, 0};
        p2_rig_plan_body(rig, i);
    }
    for (uint32_t i = 1; i < rig->points.count; i++)
        if (rig->points.at[i].body != GROUND)
            p2_rig_plan_point(rig, i);
    p2_rig_search_strays(rig, 1, rig->point_end - 1);
}

static struct p2_path path_of(const struct p2_rig *rig, uint32_t index)
{
    const struct point *point = &rig->points.at[index];
    vec bend = rig->bodies.at[point->body].bend;
    vec mean = vec_scale(vec_sub(point->end, point->position), rig->step_context.inverse_dt);
    return (struct p2_path){point->position, vec_mul_add(mean, bend, -rig->step_context.dt / 2),
                            bend};
}

static void sense_ball(struct p2_rig *rig, uint32_t index)
{
    const struct p2_ball *ball = &rig->world->balls.at[rig->bodies.at[index].source];
    struct p2_path path = path_of(rig, index);
    double now = rig->step_context.now, dt = rig->step_context.dt;
    double sunk = p2_sink_time(rig->world, ball->radius, path, dt);
    p2_rig_got(rig, p2_sense_path(rig->world, ball->body, ball->radius, path, now,
                                  now + p2_min(sunk, dt)));
    if (sunk <= dt)
        p2_rig_drop_ball(rig, index);
}

/* An outline shows the paths of its corners, and where its edges end up. */
static void sense(struct p2_rig *rig)
{
    double from = rig->step_context.now, to = from + rig->step_context.dt;
    for (uint32_t i = 1; i < rig->ball_end; i++)
        if (!rig->bodies.at[i].gone)
            sense_ball(rig, i);
    for (uint32_t i = rig->ball_end; i < rig->point_end; i++) {
        const struct surface *corner = &rig->nodes.at[i].surface;
        p2_rig_got(rig, p2_sense_path(rig->world, corner->slot, corner->radius, path_of(rig, i),
                                      from, to));
    }
    for (size_t i = rig->links.count; i < rig->edge_end; i++) {
        const struct edge *edge = &rig->edges.at[i];
        p2_rig_got(rig, p2_sense_edge(rig->world, edge->surface.slot, edge->surface.radius,
                                      rig->points.at[edge->a].end, rig->points.at[edge->b].end,
                                      from, to));
    }
}

void p2_rig_move(struct p2_rig *rig)
{
    if (p2_has_sensors(rig->world))
        sense(rig);
    for (uint32_t i = 1; i < rig->bodies.count; i++) {
        struct body *body = &rig->bodies.at[i];
        body->position = body->end;
        body->angle = body->end_angle;
        body->shift = (vec){0, 0};
        body->twist = 0;
        body->losses = 0;
        body->gain = 0;
    }
    for (uint32_t i = 1; i < rig->points.count; i++) {
        rig->points.at[i].position = rig->points.at[i].end;
        rig->points.at[i].mileage = rig->outlooks.at[i];
    }
    for (uint32_t i = 1; i < rig->point_end; i++)
        p2_rig_note_travel(rig, i, rig->points.at[i].position);

    struct step_context *step_context = &rig->step_context;
    step_context->last = step_context->dt;
    step_context->now = step_context->dt < rig->slice.dt - step_context->now
                            ? step_context->now + step_context->dt
                            : rig->slice.dt;
}

/* Spends the rest of a jammed slice. A body that showed no path would seem to leave its sensors. */
void p2_rig_stand_still(struct p2_rig *rig)
{
    if (!p2_has_sensors(rig->world))
        return;
    for (uint32_t i = 1; i < rig->body_end; i++)
        rig->bodies.at[i].bend = (vec){0, 0};
    for (uint32_t i = 1; i < rig->point_end; i++)
        rig->points.at[i].end = rig->points.at[i].position;
    rig->step_context.dt = rig->slice.dt - rig->step_context.now;
    rig->step_context.inverse_dt = 1 / rig->step_context.dt;
    sense(rig);
}
