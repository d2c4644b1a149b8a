/* What a kind of joint is to the solver and to impacts: a function from the frame of its anchors to
 * its coordinates, each with its Jacobian. Each lane holds one joint, and all have the same form.
 */
#ifndef P2_FRAME_H
#define P2_FRAME_H

#include "base/wide.h"
#include "solver/joints/joint.h"

/* As p2_joint_end. */
struct end {
    wide_vec position, velocity, rotation;
    wide angle, spin;
};

/* A joint at the start of the tick, as in p2_joint_state. */
struct anchors {
    wide_vec arms[2], axis;
    wide angle, length;
};

/* The two anchors at one time. A difference is that of a less that of b. */
struct frame {
    wide_vec arms[2];         /* from each body to its anchor */
    wide_vec apart, velocity; /* differences of the anchors */
    wide_vec centripetal;     /* the difference of their accelerations if nothing acts */
    wide_vec axis;            /* of a slider */
    wide angle, axis_spin;    /* the joint's angle, and the spin of b */
    wide length;              /* of a link */
};

/* Its rate is direction·(v_a - v_b) + arms[0] ω_a + arms[1] ω_b. */
struct coordinate {
    wide_vec direction;
    wide arms[2];
    wide value;
    wide curvature; /* its second derivative in time if the velocities stay as they are */
    bool is_angle;
};

/* What a kind returns, having written `count` coordinates. The first few are locked at zero. The
 * next, if any, is free, and bears the joint's limits, motor and spring. */
struct freedom {
    bool pinned; /* besides those, the anchors' distances along x and y are locked */
    uint8_t locked, count;
};

P2_INLINE void set_end(struct end *end, size_t lane, struct p2_joint_end value)
{
    wide_set_lane(&end->position, lane, value.position);
    wide_set_lane(&end->velocity, lane, value.velocity);
    wide_set_lane(&end->rotation, lane, value.rotation);
    end->angle[lane] = (real)value.angle;
    end->spin[lane] = (real)value.spin;
}

/* `joints` has a struct p2_joint_state for each lane. */
P2_INLINE void gather_anchors(struct anchors *anchors, const void *const *joints, uint32_t form)
{
    anchors->arms[0] = wide_gather_pairs(joints, offsetof(struct p2_joint_state, arms[0]));
    anchors->arms[1] = wide_gather_pairs(joints, offsetof(struct p2_joint_state, arms[1]));
    if (form == P2_PLAIN_HINGE) {
        anchors->axis.x = anchors->axis.y = anchors->angle = anchors->length = wide_of(0);
        return;
    }
    const wide_vec rest = wide_gather_pairs(joints, offsetof(struct p2_joint_state, angle));
    anchors->axis = wide_gather_pairs(joints, offsetof(struct p2_joint_state, axis));
    anchors->angle = rest.x;
    anchors->length = rest.y;
}

P2_INLINE struct frame frame_of(const struct anchors *anchors, const struct end *a,
                                const struct end *b)
{
    wide_vec from = wide_rotate(anchors->arms[0], a->rotation),
             to = wide_rotate(anchors->arms[1], b->rotation);
    return (struct frame){.arms = {from, to},
                          .apart = wide_add(wide_sub(a->position, b->position), wide_sub(from, to)),
                          .velocity = wide_sub(wide_mul_add(a->velocity, wide_perp(from), a->spin),
                                               wide_mul_add(b->velocity, wide_perp(to), b->spin)),
                          .centripetal = wide_sub(wide_scale(to, b->spin * b->spin),
                                                  wide_scale(from, a->spin * a->spin)),
                          .axis = wide_rotate(anchors->axis, b->rotation),
                          .angle = anchors->angle + (a->angle - b->angle),
                          .axis_spin = b->spin,
                          .length = anchors->length};
}

/* The distance of the anchors along a direction that does not turn. */
P2_INLINE struct coordinate linear_coordinate(const struct frame *frame, wide_vec direction)
{
    return (struct coordinate){
        direction,
        {wide_cross(frame->arms[0], direction), -wide_cross(frame->arms[1], direction)},
        wide_dot(frame->apart, direction),
        wide_dot(frame->centripetal, direction),
        false};
}

P2_INLINE struct coordinate angular_coordinate(const struct frame *frame)
{
    wide zero = {0};
    return (struct coordinate){{zero, zero}, {wide_of(1), wide_of(-1)}, frame->angle, zero, true};
}

#endif
