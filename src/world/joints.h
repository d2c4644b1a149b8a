/* The records of hinges, sliders, welds and anchored links. Each ties a point of the body a to a
 * point of the body b, or of the world. A link between the centres of two balls is not among them.
 */
#ifndef P2_JOINTS_H
#define P2_JOINTS_H

#include "base/array.h"
#include "geometry/vec.h"
#include "world/kinds.h"

/* Of a ball's centre or an outline's anchor. The world's is zero. */
struct p2_pose {
    vec position;
    double angle;
};

/* A joint in world coordinates, as phys2d_body has it. */
struct p2_joint_layout {
    vec position, gap, axis, from, to;
    double angle, travel;
};

/* What acts along the one coordinate that a joint leaves free: an angle, a travel or a stretch. */
struct p2_joint_drive {
    double min, max;
    double speed, effort; /* of the motor; the effort is its greatest torque or force */
    double stiffness, damping;
};

/* Every tick reads its first cache line, and writes its second. */
struct p2_joint {
    _Alignas(P2_CACHE_LINE) vec anchors[2]; /* in the frames of a and b */
    uint32_t a, b;                          /* slots; b is P2_NONE for the world */
    uint32_t body;
    uint32_t previous[2], next[2]; /* slots, in the lists of joints of a and of b */
    uint8_t kind;                  /* a phys2d_kind */
    bool slack, snapped;
    struct p2_joint_load load;
    vec axis;         /* of a slider: a unit vector in the frame of b */
    double reference; /* rad: the angle of a less that of b, when the joint's own is 0 */
    double length, radius, strength;
    struct p2_joint_drive drive;
    double busy; /* s, that its motor still needs to pay for impacts */

    /* The very numbers that were given, which are read back until a body moves. */
    struct p2_joint_layout given;
    struct p2_pose given_poses[2];
};

/* Whether a record is that of a joint, or of a link that must be held as one. */
bool p2_needs_joint(const phys2d_world *world, const phys2d_body *body);

/* Checks what depends on the bodies that it joins. */
phys2d_status p2_check_joint(const phys2d_world *world, const phys2d_body *joint);

/* Fills a slot that has just been taken. There must be room in world->joints. */
void p2_add_joint(phys2d_world *world, uint32_t slot, const phys2d_body *given);

void p2_change_joint(phys2d_world *world, struct p2_joint *joint, const phys2d_body *given);

/* Takes a joint out of world->joints, and leaves its slot to be freed. */
void p2_drop_joint(phys2d_world *world, uint32_t index);

void p2_describe_joint(const phys2d_world *world, const struct p2_joint *joint, phys2d_body *out);
phys2d_motion p2_joint_motion(const phys2d_world *world, const struct p2_joint *joint);

/* The two points that show a joint: see phys2d_body_point. */
vec p2_joint_point(const phys2d_world *world, const struct p2_joint *joint, size_t index);

/* J, in its spring. */
double p2_joint_energy(const phys2d_world *world, const struct p2_joint *joint);

/* For the slot of a ball or outline, or P2_NONE. */
struct p2_pose p2_pose_of(const phys2d_world *world, uint32_t slot);

/* Whether a hinge, slider or weld keeps the bodies of two slots from hitting each other. */
bool p2_are_jointed(const phys2d_world *world, uint32_t a, uint32_t b);

#endif
