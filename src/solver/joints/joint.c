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

struct p2_coordinates p2_coordinates_at(const struct p2_bodies *bodies, uint32_t joint, double time)
{
    const uint32_t *both = bodies->joints.at[joint].ends;
    struct p2_coordinates out = {
        .ends = {p2_joint_end_at(bodies, both[0], time), p2_joint_end_at(bodies, both[1], time)}};
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    struct end ends[2] = {0};
    struct anchors anchors = {0};
    set_end(&ends[0], 0, out.ends[0]);
    set_end(&ends[1], 0, out.ends[1]);
    const void *records[WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++)
        records[lane] = own;
    gather_anchors(&anchors, records, own->form);
    struct frame frame = frame_of(&anchors, &ends[0], &ends[1]);
    struct coordinate all[3];
    struct freedom freedom = coordinates_of(own->form, &frame, all);
    if (freedom.pinned) {
        out.at[out.count++] = first_lane(linear_coordinate(&frame, wide_vec_of((vec){1, 0})));
        out.at[out.count++] = first_lane(linear_coordinate(&frame, wide_vec_of((vec){0, 1})));
    }
    out.locked = out.count + freedom.locked;
    for (size_t i = 0; i < freedom.count; i++)
        out.at[out.count++] = first_lane(all[i]);
    return out;
}

/* What a link asks for as it swings, and as its bodies ring from side to side under its tension. */
static double link_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const double mobility = p2_properties_of(bodies, own->ends[0]).inverse_mass +
                            p2_properties_of(bodies, own->ends[1]).inverse_mass;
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
P2_INLINE double parting_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    const struct p2_state *a = &bodies->states.at[own->ends[0]],
                          *b = &bodies->states.at[own->ends[1]];
    vec velocity = vec_sub(vec_mul_add(a->velocity, vec_perp(own->arms[0]), a->spin),
                           vec_mul_add(b->velocity, vec_perp(own->arms[1]), b->spin));
    if (p2_kind_of_form(own->form) == PHYS2D_SLIDER && ((a->flags | b->flags) & P2_IMMOVABLE))
        return 0;
    double reach = p2_max(own->size, own->length) * P2_SUBSTEP_TURN;
    return vec_length_squared(velocity) / (reach * reach);
}

static double spring_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    double mobility = 0;
    for (size_t end = 0; end < 2; end++) {
        struct p2_properties body = p2_properties_of(bodies, own->ends[end]);
        mobility +=
            p2_kind_of_form(own->form) == PHYS2D_HINGE
                ? body.inverse_inertia
                : body.inverse_mass + vec_length_squared(own->arms[end]) * body.inverse_inertia;
    }
    return bodies->world->joints.at[joint].drive.stiffness * mobility /
           (P2_SPRING_PHASE * P2_SPRING_PHASE);
}

/* A wheel that is hinged at its centre asks for nothing, however fast it turns. */
double p2_joint_rate_squared(const struct p2_bodies *bodies, uint32_t joint)
{
    const struct p2_joint_state *own = &bodies->joints.at[joint];
    double most =
        p2_max(parting_rate_squared(bodies, joint),
               fabs(own->load.force) * own->turning * (1 / (P2_JOINT_PHASE * P2_JOINT_PHASE)));
#pragma GCC unroll 2
    for (size_t end = 0; end < 2; end++) {
        const double turning =
            bodies->states.at[own->ends[end]].spin * (own->swings[end] ? 1 / P2_SUBSTEP_TURN : 0);
        most = p2_max(most, turning * turning);
    }
    if (p2_kind_of_form(own->form) == PHYS2D_LINK)
        most = p2_max(most, link_rate_squared(bodies, joint));
    return own->form & P2_ELASTIC_JOINT ? p2_max(most, spring_rate_squared(bodies, joint)) : most;
}
