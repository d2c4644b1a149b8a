/* Making, reading and changing joints: between world coordinates and the frames of their bodies. */
#include "world/world.h"

/* How far a slider's rail is shown past a body that has no limit that way, in sizes of the body. */
static const double RAIL_OVERHANG = 1.5;

/* Of its arm: how far a hinge may have given under its load. */
static const double HINGE_PLAY = 1e-4;

static bool is_ball(const phys2d_world *world, uint32_t slot)
{
    return world->bodies.at[slot].kind == PHYS2D_BALL;
}

static struct p2_outline *outline_in(const phys2d_world *world, uint32_t slot)
{
    return &world->outlines.at[world->bodies.at[slot].index];
}

static struct p2_joint *joint_in(const phys2d_world *world, uint32_t slot)
{
    return &world->joints.at[world->bodies.at[slot].index];
}

static uint32_t *flags_in(const phys2d_world *world, uint32_t slot)
{
    return is_ball(world, slot) ? &p2_ball_in(world, slot)->flags : &outline_in(world, slot)->flags;
}

static bool is_dynamic(const phys2d_world *world, uint32_t slot)
{
    return slot != P2_NONE && world->bodies.at[slot].mass > 0 &&
           !(*flags_in(world, slot) & P2_FIXED);
}

struct p2_pose p2_pose_of(const phys2d_world *world, uint32_t slot)
{
    if (slot == P2_NONE)
        return (struct p2_pose){{0, 0}, 0};
    if (is_ball(world, slot))
        return (struct p2_pose){p2_ball_in(world, slot)->position, p2_ball_in(world, slot)->angle};
    const struct p2_outline *outline = outline_in(world, slot);
    return (struct p2_pose){vec_add(outline->anchor, outline->shift), outline->angle};
}

static phys2d_motion motion_of(const phys2d_world *world, uint32_t slot)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    if (slot != P2_NONE)
        (void)phys2d_body_motion(world, p2_id_of(world, slot), &motion);
    return motion;
}

static vec to_frame(struct p2_pose pose, vec point)
{
    return vec_rotate(vec_sub(point, pose.position), p2_rotation(-pose.angle));
}

static vec anchor_of(const phys2d_world *world, const struct p2_joint *joint, size_t end)
{
    struct p2_pose pose = p2_pose_of(world, end ? joint->b : joint->a);
    return vec_add(pose.position, vec_rotate(joint->anchors[end], p2_rotation(pose.angle)));
}

bool p2_needs_joint(const phys2d_world *world, const phys2d_body *body)
{
    if (body->kind != PHYS2D_LINK)
        return p2_is_joint(body->kind);
    uint32_t a = p2_slot_of(world, body->a), b = p2_slot_of(world, body->b);
    return (body->flags & PHYS2D_ANCHORED) ||
           (a != P2_NONE && b != P2_NONE && !(is_ball(world, a) && is_ball(world, b)));
}

static struct p2_joint_layout given_layout(const phys2d_world *world, const phys2d_body *given)
{
    uint32_t a = p2_slot_of(world, given->a), b = p2_slot_of(world, given->b);
    if (given->kind == PHYS2D_LINK && (given->flags & PHYS2D_ANCHORED))
        return (struct p2_joint_layout){.from = given->from, .to = given->to};
    if (given->kind == PHYS2D_LINK)
        return (struct p2_joint_layout){.from = motion_of(world, a).position,
                                        .to = motion_of(world, b).position};
    struct p2_joint_layout layout = {.gap = given->gap, .angle = given->angle};
    if (given->kind == PHYS2D_HINGE)
        layout.position = given->position;
    if (given->kind == PHYS2D_SLIDER) {
        layout.axis = given->axis;
        layout.travel = given->travel;
    }
    return layout;
}

phys2d_status p2_check_joint(const phys2d_world *world, const phys2d_body *joint)
{
    bool is_link = joint->kind == PHYS2D_LINK;
    uint32_t ends[] = {p2_slot_of(world, joint->a), p2_slot_of(world, joint->b)};
    for (size_t i = 0; i < (joint->b.bits || is_link ? 2U : 1U); i++) {
        if (ends[i] == P2_NONE)
            return PHYS2D_ERR_ID;
        const struct p2_body *end = &world->bodies.at[ends[i]];
        if (p2_joins(end->kind) || end->role != PHYS2D_SOLID)
            return PHYS2D_ERR_KIND;
    }
    if (ends[0] == ends[1])
        return PHYS2D_ERR_RANGE;
    if (!is_dynamic(world, ends[0]) && !is_dynamic(world, ends[1]))
        return PHYS2D_ERR_KIND;
    struct p2_joint_layout layout = given_layout(world, joint);
    bool has_length = joint->length > 0 || (joint->flags & PHYS2D_ZERO_LENGTH) ||
                      vec_length_squared(vec_sub(layout.from, layout.to)) > 0;
    return !is_link || has_length ? PHYS2D_OK : PHYS2D_ERR_RANGE;
}

/* The components are first scaled to 1, so that a very short vector has a direction too. */
static vec direction_of(vec axis)
{
    double most = p2_max(fabs(axis.x), fabs(axis.y));
    return most > 0 ? vec_unit((vec){axis.x / most, axis.y / most}, axis) : axis;
}

/* A slider or weld holds the centre of a body that can move. */
static void place_anchors(const phys2d_world *world, struct p2_joint *joint)
{
    const struct p2_joint_layout *given = &joint->given;
    const struct p2_pose *poses = joint->given_poses;
    vec axis = direction_of(given->axis), a = given->from, b = given->to;
    vec apart = vec_mul_add(given->gap, axis, -given->travel);
    if (joint->kind == PHYS2D_HINGE ||
        (joint->kind != PHYS2D_LINK && is_dynamic(world, joint->a))) {
        a = joint->kind == PHYS2D_HINGE ? given->position : poses[0].position;
        b = vec_add(a, apart);
    } else if (joint->kind != PHYS2D_LINK) {
        b = poses[1].position;
        a = vec_sub(b, apart);
    }
    joint->anchors[0] = to_frame(poses[0], a);
    joint->anchors[1] = to_frame(poses[1], b);
    joint->axis = vec_rotate(axis, p2_rotation(-poses[1].angle));
    joint->reference = poses[0].angle - poses[1].angle - given->angle;
}

/* A hinge that repeats one which has been running takes its anchors. The two would else differ by
 * what the first has given, and fight with a force that grows until they lock. */
static void share_anchors(const phys2d_world *world, struct p2_joint *hinge)
{
    const double play = HINGE_PLAY * vec_length(hinge->anchors[0]);
    for (uint32_t slot = world->bodies.at[hinge->a].first_joint; slot != P2_NONE;) {
        const struct p2_joint *other = joint_in(world, slot);
        const size_t end = other->b == hinge->a;
        if (other->kind == PHYS2D_HINGE && (end ? other->a : other->b) == hinge->b &&
            vec_length(vec_sub(other->anchors[end], hinge->anchors[0])) +
                    vec_length(vec_sub(other->anchors[!end], hinge->anchors[1])) <
                play) {
            hinge->anchors[0] = other->anchors[end];
            hinge->anchors[1] = other->anchors[!end];
        }
        slot = other->next[end];
    }
}

static struct p2_joint_layout layout_of(const phys2d_world *world, const struct p2_joint *joint)
{
    const struct p2_pose poses[] = {p2_pose_of(world, joint->a), p2_pose_of(world, joint->b)};
    bool moved = false;
    for (size_t i = 0; i < 2; i++)
        moved |= poses[i].angle != joint->given_poses[i].angle ||
                 !vec_is_zero(vec_sub(poses[i].position, joint->given_poses[i].position));
    if (!moved)
        return joint->given;
    vec a = anchor_of(world, joint, 0), b = anchor_of(world, joint, 1);
    if (joint->kind == PHYS2D_LINK)
        return (struct p2_joint_layout){.from = a, .to = b};
    struct p2_joint_layout layout = {.position = joint->kind == PHYS2D_HINGE ? a : (vec){0, 0},
                                     .gap = vec_sub(b, a),
                                     .angle = poses[0].angle - poses[1].angle - joint->reference};
    if (joint->kind == PHYS2D_SLIDER) {
        layout.axis = vec_rotate(joint->axis, p2_rotation(poses[1].angle));
        layout.travel = 0 - vec_dot(layout.gap, layout.axis);
        layout.gap = vec_scale(vec_perp(layout.axis), vec_cross(layout.axis, layout.gap));
    }
    return layout;
}

void p2_change_joint(phys2d_world *world, struct p2_joint *joint, const phys2d_body *given)
{
    joint->strength = given->strength;
    joint->drive = (struct p2_joint_drive){.min = -INFINITY, .max = INFINITY};
    if (joint->kind == PHYS2D_WELD)
        return;
    joint->drive.stiffness = given->stiffness;
    joint->drive.damping = given->damping;
    if (joint->kind == PHYS2D_LINK) {
        struct p2_joint_layout layout = layout_of(world, joint);
        joint->radius = given->radius;
        joint->length = p2_link_length(given, vec_sub(layout.from, layout.to), joint->length);
        joint->drive.max = joint->slack && given->stiffness == 0 ? 0 : INFINITY;
        return;
    }
    joint->drive.min = given->min;
    joint->drive.max = given->max;
    joint->drive.speed = given->speed;
    joint->drive.effort = joint->kind == PHYS2D_HINGE ? given->max_torque : given->max_force;
}

void p2_add_joint(phys2d_world *world, uint32_t slot, const phys2d_body *given)
{
    struct p2_body *body = &world->bodies.at[slot];
    uint32_t ends[] = {p2_slot_of(world, given->a), p2_slot_of(world, given->b)};
    body->index = (uint32_t)world->joints.count++;
    if (given->kind == PHYS2D_LINK) {
        body->kind = P2_ANCHORED_LINK;
        body->flags |= PHYS2D_GHOST | PHYS2D_ANCHORED;
    }
    struct p2_joint *joint = &world->joints.at[body->index];
    *joint =
        (struct p2_joint){.a = ends[0],
                          .b = ends[1],
                          .body = slot,
                          .kind = (uint8_t)given->kind,
                          .slack = given->flags & PHYS2D_SLACK,
                          .load.bounds = {[P2_MIN_TERM] = -1, [P2_MAX_TERM] = 1},
                          .given = given_layout(world, given),
                          .given_poses = {p2_pose_of(world, ends[0]), p2_pose_of(world, ends[1])}};
    place_anchors(world, joint);
    if (joint->kind == PHYS2D_HINGE && world->ticks > 0)
        share_anchors(world, joint);
    p2_change_joint(world, joint, given);
    for (size_t i = 0; i < 2 && ends[i] != P2_NONE; i++) {
        uint32_t *first = &world->bodies.at[ends[i]].first_joint;
        joint->previous[i] = P2_NONE;
        joint->next[i] = *first;
        if (*first != P2_NONE)
            joint_in(world, *first)->previous[joint_in(world, *first)->b == ends[i]] = slot;
        *first = slot;
        if (is_dynamic(world, ends[i]))
            *flags_in(world, ends[i]) |= P2_LINKED;
        world->obstacles_stale |= (*flags_in(world, ends[i]) & P2_FIXED) != 0;
        p2_wake(flags_in(world, ends[i]));

        /* A pile keeps its contacts without asking the pair filter, which must now end this one. */
        *flags_in(world, ends[i]) &= ~(uint32_t)P2_IN_PILE;
    }
}

/* Two bodies that could not hit each other may now overlap, as if they had been laid so. */
void p2_drop_joint(phys2d_world *world, uint32_t index)
{
    const struct p2_joint joint = world->joints.at[index];
    const uint32_t ends[] = {joint.a, joint.b};
    world->joints.at[index] = world->joints.at[--world->joints.count];
    world->bodies.at[world->joints.at[index].body].index = index;
    for (size_t i = 0; i < 2 && ends[i] != P2_NONE; i++) {
        struct p2_body *end = &world->bodies.at[ends[i]];
        uint32_t *flags = flags_in(world, ends[i]);
        struct p2_joint *previous =
            joint.previous[i] == P2_NONE ? NULL : joint_in(world, joint.previous[i]);
        struct p2_joint *next = joint.next[i] == P2_NONE ? NULL : joint_in(world, joint.next[i]);
        *(previous ? &previous->next[previous->b == ends[i]] : &end->first_joint) = joint.next[i];
        if (next)
            next->previous[next->b == ends[i]] = joint.previous[i];
        if (end->first_joint == P2_NONE && end->link_count == 0)
            *flags &= ~(uint32_t)P2_LINKED;
        if (is_dynamic(world, ends[i]))
            *flags |= P2_OVERLAPPED | P2_SPAWNED;
        world->obstacles_stale |= (*flags & P2_FIXED) != 0;
        p2_wake(flags);
    }
    world->unsorted = true;
}

void p2_describe_joint(const phys2d_world *world, const struct p2_joint *joint, phys2d_body *out)
{
    struct p2_joint_layout layout = layout_of(world, joint);
    out->a = p2_id_of(world, joint->a);
    out->b = joint->b == P2_NONE ? (phys2d_id){0} : p2_id_of(world, joint->b);
    out->position = layout.position;
    out->gap = layout.gap;
    out->axis = layout.axis;
    out->from = layout.from;
    out->to = layout.to;
    out->angle = layout.angle;
    out->travel = layout.travel;
    out->length = joint->length;
    out->radius = joint->radius;
    out->strength = joint->strength;
    out->stiffness = joint->drive.stiffness;
    out->damping = joint->drive.damping;
    if (joint->kind == PHYS2D_LINK)
        return;
    out->min = joint->drive.min;
    out->max = joint->drive.max;
    out->speed = joint->drive.speed;
    *(joint->kind == PHYS2D_HINGE ? &out->max_torque : &out->max_force) = joint->drive.effort;
}

static vec velocity_at(const phys2d_motion *motion, vec point)
{
    return vec_mul_add(motion->velocity, vec_perp(vec_sub(point, motion->position)), motion->spin);
}

phys2d_motion p2_joint_motion(const phys2d_world *world, const struct p2_joint *joint)
{
    phys2d_motion a = motion_of(world, joint->a), b = motion_of(world, joint->b);
    vec from = anchor_of(world, joint, 0), to = anchor_of(world, joint, 1);
    phys2d_motion motion = {.position = from,
                            .velocity = velocity_at(&a, from),
                            .angle = layout_of(world, joint).angle,
                            .spin = a.spin - b.spin,
                            .tension = joint->load.force};
    if (joint->kind != PHYS2D_LINK)
        return motion;
    vec along = vec_sub(to, from), parting = vec_sub(velocity_at(&b, to), motion.velocity);
    double square = vec_length_squared(along);
    motion.position = vec_mul_add(from, along, 0.5);
    motion.velocity = vec_mul_add(motion.velocity, parting, 0.5);
    motion.angle = atan2(along.y, along.x);
    motion.spin = square > 0 ? vec_cross(along, parting) / square : 0;
    return motion;
}

/* The rail belongs to the body that does not slide, which is b unless a has no mass. */
static vec end_of_rail(const phys2d_world *world, const struct p2_joint *joint, size_t index)
{
    bool a_slides = is_dynamic(world, joint->a);
    uint32_t slot = a_slides ? joint->a : joint->b;
    struct p2_joint_layout layout = layout_of(world, joint);
    double size = is_ball(world, slot)
                      ? p2_ball_in(world, slot)->radius
                      : outline_in(world, slot)->extent + outline_in(world, slot)->radius;
    double limit = index ? joint->drive.max : joint->drive.min;
    double reach = isinf(limit) ? copysign(RAIL_OVERHANG * size, limit) : limit - layout.travel;
    return vec_mul_add(p2_pose_of(world, slot).position, direction_of(layout.axis),
                       a_slides ? reach : -reach);
}

vec p2_joint_point(const phys2d_world *world, const struct p2_joint *joint, size_t index)
{
    if (joint->kind == PHYS2D_SLIDER)
        return end_of_rail(world, joint, index);
    uint32_t slot = index ? joint->b : joint->a;
    if (joint->kind == PHYS2D_WELD && is_dynamic(world, slot))
        return motion_of(world, slot).position;
    return anchor_of(world, joint, index);
}

double p2_joint_energy(const phys2d_world *world, const struct p2_joint *joint)
{
    if (joint->drive.stiffness == 0)
        return 0;
    struct p2_joint_layout layout = layout_of(world, joint);
    double value = joint->kind == PHYS2D_HINGE ? layout.angle : layout.travel;
    if (joint->kind == PHYS2D_LINK)
        value = vec_length(vec_sub(layout.from, layout.to)) - joint->length;
    return joint->slack && value < 0 ? 0 : joint->drive.stiffness * value * value / 2;
}

/* Both lists hold such a joint, so the search ends with the shorter. */
bool p2_are_jointed(const phys2d_world *world, uint32_t a, uint32_t b)
{
    const uint32_t slots[] = {a, b};
    uint32_t next[] = {world->bodies.at[a].first_joint, world->bodies.at[b].first_joint};
    for (size_t i = 0; next[i] != P2_NONE; i = !i) {
        const struct p2_joint *joint = joint_in(world, next[i]);
        if (joint->kind != PHYS2D_LINK && (joint->a == slots[!i] || joint->b == slots[!i]))
            return true;
        next[i] = joint->next[joint->b == slots[i]];
    }
    return false;
}
