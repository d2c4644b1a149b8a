#include "solver/joints/joint.h"

struct p2_joint_end p2_joint_end_at(const struct p2_bodies *bodies, uint32_t body, double time)
{
    struct p2_motion motion = p2_true_motion_at(bodies, body, time);
    return (struct p2_joint_end){.position = motion.path.position,
                                 .velocity = motion.path.velocity,
                                 .rotation = p2_rotation(motion.angle),
                                 .angle = motion.angle,
                                 .spin = motion.spin};
}

void p2_joint_coordinates(const struct p2_bodies *bodies, uint32_t joint,
                          const struct p2_joint_end *a, const struct p2_joint_end *b,
                          struct p2_coordinates *out)
{
    static p2_joint_kind *const kinds[] = {[PHYS2D_LINK] = p2_anchored_link_coordinates,
                                           [PHYS2D_HINGE] = p2_hinge_coordinates,
                                           [PHYS2D_SLIDER] = p2_slider_coordinates,
                                           [PHYS2D_WELD] = p2_weld_coordinates};
    const struct p2_joint *source = &bodies->world->joints.at[joint];
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    vec from = vec_rotate(own->arms[0], a->rotation), to = vec_rotate(own->arms[1], b->rotation);
    struct p2_joint_frame frame = {
        .arms = {from, to},
        .apart = vec_add(vec_sub(a->position, b->position), vec_sub(from, to)),
        .velocity = vec_sub(vec_mul_add(a->velocity, vec_perp(from), a->spin),
                            vec_mul_add(b->velocity, vec_perp(to), b->spin)),
        .centripetal =
            vec_sub(vec_scale(to, b->spin * b->spin), vec_scale(from, a->spin * a->spin)),
        .axis = vec_rotate(own->axis, b->rotation),
        .angle = own->angle + (a->angle - b->angle),
        .axis_spin = b->spin};
    kinds[source->kind](source, &frame, out);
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
    double length = bodies->world->joints.at[joint].length;
    if (length == 0)
        return 0;
    double square = p2_max(vec_length_squared(along), length * length / 4);
    double turning = vec_cross(along, vec_sub(a->velocity, b->velocity)) / square / P2_SUBSTEP_TURN;
    return p2_max(turning * turning, fabs(own->load.force) * mobility / sqrt(square) /
                                         (P2_TENSION_PHASE * P2_TENSION_PHASE));
}

/* Anchors that move apart, as after a kick, will set their bodies turning. */
static double parting_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint *source = &bodies->world->joints.at[joint];
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const struct p2_state *a = &bodies->states.at[own->ends[0]],
                          *b = &bodies->states.at[own->ends[1]];
    vec velocity = vec_sub(vec_mul_add(a->velocity, vec_perp(own->arms[0]), a->spin),
                           vec_mul_add(b->velocity, vec_perp(own->arms[1]), b->spin));
    if (source->kind == PHYS2D_SLIDER && ((a->flags | b->flags) & P2_IMMOVABLE))
        return 0;
    double reach = p2_max(p2_joint_size(bodies, joint), source->length) * P2_SUBSTEP_TURN;
    return vec_length_squared(velocity) / (reach * reach);
}

/* A wheel that is hinged at its centre asks for nothing, however fast it turns. */
double p2_joint_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint *source = &bodies->world->joints.at[joint];
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    double most = parting_rate_squared(bodies, joint), mobility = 0, spring_mobility = 0;
    for (size_t end = 0; end < 2; end++) {
        struct p2_properties body = p2_properties_of(bodies, own->ends[end]);
        double arm = vec_length(own->arms[end]);
        double turning = bodies->states.at[own->ends[end]].spin / P2_SUBSTEP_TURN;
        if (arm > P2_DEAD_BAND * bodies->states.at[own->ends[end]].radius ||
            source->kind == PHYS2D_SLIDER)
            most = p2_max(most, turning * turning);
        most = p2_max(most, fabs(own->load.force) * arm * body.inverse_inertia /
                                (P2_JOINT_PHASE * P2_JOINT_PHASE));
        mobility += body.inverse_mass;
        spring_mobility += source->kind == PHYS2D_HINGE
                               ? body.inverse_inertia
                               : body.inverse_mass + arm * arm * body.inverse_inertia;
    }
    if (source->kind == PHYS2D_LINK)
        most = p2_max(most, link_rate_squared(bodies, joint, mobility));
    return p2_max(most,
                  source->drive.stiffness * spring_mobility / (P2_SPRING_PHASE * P2_SPRING_PHASE));
}
