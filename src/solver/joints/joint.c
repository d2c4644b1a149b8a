#include "solver/joints/joint.h"
#include "solver/joints/kinds.h"

struct p2_joint_end p2_joint_end_at(const struct p2_bodies *bodies, uint32_t body, double time)
{
    struct p2_motion motion = p2_true_motion_at(bodies, body, time);
    return (struct p2_joint_end){.position = motion.path.position,
                                 .velocity = motion.path.velocity,
                                 .rotation = p2_rotation(motion.angle),
                                 .angle = motion.angle,
                                 .spin = motion.spin};
}

P2_INLINE struct p2_coordinate first_lane(struct coordinate all)
{
    return (struct p2_coordinate){
        wide_lane(all.direction, 0), {all.arms[0][0], all.arms[1][0]}, all.value[0]};
}

void p2_joint_coordinates(const struct p2_bodies *bodies, uint32_t joint,
                          const struct p2_joint_end *a, const struct p2_joint_end *b,
                          struct p2_coordinates *out)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    struct end ends[2] = {0};
    struct anchors anchors = {0};
    set_end(&ends[0], 0, *a);
    set_end(&ends[1], 0, *b);
    set_anchors(&anchors, 0, own);
    struct frame frame = frame_of(&anchors, &ends[0], &ends[1]);
    struct coordinate all[3];
    struct freedom freedom = coordinates_of(own->form, &frame, all);
    out->count = 0;
    if (freedom.pinned) {
        out->at[out->count++] = first_lane(linear_coordinate(&frame, wide_vec_of((vec){1, 0})));
        out->at[out->count++] = first_lane(linear_coordinate(&frame, wide_vec_of((vec){0, 1})));
    }
    out->locked = out->count + freedom.locked;
    for (size_t i = 0; i < freedom.count; i++)
        out->at[out->count++] = first_lane(all[i]);
}

double p2_joint_size(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    double size = 0;
    for (size_t end = 0; end < 2; end++) {
        uint32_t body = own->ends[end];
        if (p2_is_movable(bodies, body))
            size = p2_max(p2_max(size, vec_length(own->arms[end])),
                          p2_properties_of(bodies, body).extent + bodies->states.at[body].radius);
    }
    return size;
}

/* What a link asks for as it swings, and as its bodies ring from side to side under its tension. */
static double link_rate_squared(const struct p2_bodies *bodies, uint32_t joint, double mobility)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const struct p2_state *a = &bodies->states.at[own->ends[0]],
                          *b = &bodies->states.at[own->ends[1]];
    vec along = vec_sub(vec_add(a->position, own->arms[0]), vec_add(b->position, own->arms[1]));
    double length = own->length;
    if (length == 0)
        return 0;
    double square = p2_max(vec_length_squared(along), length * length / 4);
    double turning = vec_cross(along, vec_sub(a->velocity, b->velocity)) / square / P2_SUBSTEP_TURN;
    return p2_max(turning * turning, fabs(own->load.force) * mobility / sqrt(square) /
                                         (P2_TENSION_PHASE * P2_TENSION_PHASE));
}

/* Anchors that move apart, as after a kick, will set their bodies turning. */
static double parting_rate_squared(const struct p2_bodies *bodies, uint32_t joint, double size)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const struct p2_state *a = &bodies->states.at[own->ends[0]],
                          *b = &bodies->states.at[own->ends[1]];
    vec velocity = vec_sub(vec_mul_add(a->velocity, vec_perp(own->arms[0]), a->spin),
                           vec_mul_add(b->velocity, vec_perp(own->arms[1]), b->spin));
    if (p2_kind_of_form(own->form) == PHYS2D_SLIDER && ((a->flags | b->flags) & P2_IMMOVABLE))
        return 0;
    double reach = p2_max(size, own->length) * P2_SUBSTEP_TURN;
    return vec_length_squared(velocity) / (reach * reach);
}

/* A wheel that is hinged at its centre asks for nothing, however fast it turns. */
double p2_joint_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    phys2d_kind kind = p2_kind_of_form(own->form);
    double most = 0, size = 0, mobility = 0, spring_mobility = 0;
    for (size_t end = 0; end < 2; end++) {
        const struct p2_state *state = &bodies->states.at[own->ends[end]];
        struct p2_properties body = p2_properties_of(bodies, own->ends[end]);
        double arm = vec_length(own->arms[end]), turning = state->spin * (1 / P2_SUBSTEP_TURN);
        if (p2_is_movable(bodies, own->ends[end]))
            size = p2_max(p2_max(size, arm), body.extent + state->radius);
        if (arm > P2_DEAD_BAND * state->radius || kind == PHYS2D_SLIDER)
            most = p2_max(most, turning * turning);
        most = p2_max(most, fabs(own->load.force) * arm * body.inverse_inertia *
                                (1 / (P2_JOINT_PHASE * P2_JOINT_PHASE)));
        mobility += body.inverse_mass;
        spring_mobility += kind == PHYS2D_HINGE
                               ? body.inverse_inertia
                               : body.inverse_mass + arm * arm * body.inverse_inertia;
    }
    most = p2_max(most, parting_rate_squared(bodies, joint, size));
    if (kind == PHYS2D_LINK)
        most = p2_max(most, link_rate_squared(bodies, joint, mobility));
    if (own->form & P2_ELASTIC_JOINT)
        most = p2_max(most, bodies->world->joints.at[joint].drive.stiffness * spring_mobility /
                                (P2_SPRING_PHASE * P2_SPRING_PHASE));
    return most;
}
