#include "motion/joints.h"

static uint32_t form_of(const struct p2_joint *joint)
{
    const struct p2_joint_drive *drive = &joint->drive;
    return (uint32_t)((drive->stiffness + drive->damping > 0) << P2_SPRING_TERM |
                      (drive->effort > 0) << P2_MOTOR_TERM |
                      (drive->min > -INFINITY) << P2_MIN_TERM |
                      (drive->max < INFINITY) << P2_MAX_TERM |
                      (drive->stiffness > 0) * P2_ELASTIC_JOINT | joint->slack * P2_SLACK_JOINT |
                      (joint->strength > 0) * P2_BREAKABLE_JOINT | joint->kind * P2_JOINT_KIND);
}

/* A slot's record is far away in memory, and its body is nearly always that of the last tick. */
static uint32_t body_of(const struct p2_bodies *bodies, uint32_t slot, uint32_t last)
{
    if (last < bodies->ground && p2_properties_of(bodies, last).slot == slot)
        return last;
    return slot == P2_NONE ? bodies->ground : p2_body_of_slot(bodies, slot);
}

/* The ground stands for the world and for every fixed outline, and lies at the origin. */
static void load_joint(struct p2_bodies *bodies, size_t index, bool was_loaded)
{
    const phys2d_world *world = bodies->world;
    const struct p2_joint *joint = &world->joints.at[index];
    struct p2_joint_state *own = &bodies->joints.at[index];
    p2_prefetch_run(joint, 6 * sizeof *joint, offsetof(struct p2_joint, given));
    P2_PREFETCH_AHEAD(own);
    own->form = form_of(joint);
    own->angle = -joint->reference;
    own->length = joint->length;
    own->load = joint->load;
    own->snapped = false;
    for (size_t end = 0; end < 2; end++) {
        uint32_t slot = end ? joint->b : joint->a;
        uint32_t body = own->ends[end] =
            body_of(bodies, slot, was_loaded ? own->ends[end] : P2_NONE);
        own->form |= p2_flags_of(bodies, body) & P2_PIVOTED ? P2_PIVOTED_JOINT : 0U;
        struct p2_pose pose = {0};
        vec rotation;
        if (p2_is_ball(bodies, body) || body == bodies->ground) {
            pose = p2_pose_of(world, slot);
            rotation = p2_rotation(pose.angle);
        } else {
            pose.angle = p2_outline_of(bodies, body)->angle;
            rotation = p2_rotation_of(bodies, body, 0);
        }
        own->arms[end] = vec_rotate(joint->anchors[end], rotation);
        if (body == bodies->ground)
            own->arms[end] = vec_add(own->arms[end], pose.position);
        own->axis = vec_rotate(joint->axis, rotation);
        own->angle += end ? -pose.angle : pose.angle;
        bodies->joint_starts.at[body + 2]++;
    }
}

/* A counting sort, as for links. */
bool p2_load_joints(struct p2_bodies *bodies)
{
    size_t count = bodies->world->joints.count, loaded = bodies->joints.count;
    if (!P2_RESIZE(bodies->joints_by_body, 2 * count) ||
        !P2_RESIZE(bodies->joined_by_body, 2 * count) ||
        !P2_RESIZE(bodies->joint_starts, count ? (size_t)bodies->ground + 3 : 0) ||
        !P2_RESIZE(bodies->joints, count))
        return false;
    P2_ZERO(bodies->joint_starts);
    for (size_t i = 0; i < count; i++)
        load_joint(bodies, i, i < loaded);
    uint32_t *starts = bodies->joint_starts.at;
    for (size_t i = 2; i < bodies->joint_starts.count; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < 2 * count; i++) {
        const struct p2_joint_state *joint = &bodies->joints.at[i / 2];
        uint32_t at = starts[joint->ends[i % 2] + 1]++;
        bodies->joints_by_body.at[at] = i / 2;
        bodies->joined_by_body.at[at] =
            p2_kind_of_form(joint->form) == PHYS2D_LINK ? P2_NONE : joint->ends[1 - i % 2];
    }
    return true;
}

/* What a motor moves, however slowly, must not fall asleep. */
static bool is_driven(const struct p2_bodies *bodies, const struct p2_joint *joint,
                      const struct p2_joint_state *own)
{
    for (size_t end = 0; end < 2; end++) {
        const struct p2_state *state = &bodies->states.at[own->ends[end]];
        if ((state->flags & P2_MOTOR) && (!vec_is_zero(state->velocity) || state->spin != 0))
            return true;
    }
    return (own->form & 1 << P2_MOTOR_TERM) && joint->drive.speed != 0 &&
           own->load.bounds[P2_MOTOR_TERM] == 0;
}

void p2_commit_joints(const struct p2_bodies *bodies)
{
    phys2d_world *world = bodies->world;
    for (size_t i = 0; i < bodies->joints.count; i++) {
        const struct p2_joint_state *own = &bodies->joints.at[i];
        struct p2_joint *joint = &world->joints.at[i];
        p2_prefetch_run(&joint->load, 8 * sizeof *joint, 2 * P2_CACHE_LINE);
        P2_PREFETCH_AHEAD(own);
        joint->load = own->load;
        if (own->snapped)
            joint->snapped = true;
        uint32_t body = own->ends[!p2_is_movable(bodies, own->ends[0])];
        if (is_driven(bodies, joint, own))
            p2_wake(p2_is_ball(bodies, body)
                        ? &world->balls.at[body].flags
                        : &world->outlines.at[body - bodies->first_outline].flags);
    }
}
