#include "motion/joints.h"
#include "motion/jointed_links.h"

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

static void add_movable_end(const struct p2_bodies *bodies, const struct p2_joint *joint,
                            struct p2_joint_state *own, size_t end)
{
    const uint32_t body = own->ends[end];
    const struct p2_properties properties = p2_properties_of(bodies, body);
    const double arm = vec_length(joint->anchors[end]),
                 radius = p2_max(p2_is_ball(bodies, body) ? bodies->world->balls.at[body].radius
                                                          : p2_outline_of(bodies, body)->radius,
                                 PHYS2D_MIN_RADIUS);
    own->size = p2_max(own->size, p2_max(arm, properties.extent + radius));
    own->turning = p2_max(own->turning, arm * properties.inverse_inertia);
    own->swings[end] = arm > P2_DEAD_BAND * radius || joint->kind == PHYS2D_SLIDER;
    if (own->swings[end] && (joint->kind == PHYS2D_HINGE || joint->kind == PHYS2D_LINK))
        own->agility = (float)p2_clamp(properties.inverse_inertia, own->agility, 1e30);
    if (joint->kind == PHYS2D_LINK && joint->length > 0 && joint->drive.stiffness == 0)
        own->agility = (float)p2_clamp(properties.inverse_mass / (joint->length * joint->length),
                                       own->agility, 1e30);
}

static void load_joint(struct p2_bodies *bodies, const struct p2_joint *joint, size_t index)
{
    struct p2_joint_state *own = &bodies->joints.at[index];
    *own = (struct p2_joint_state){.form = form_of(joint),
                                   .length = joint->length,
                                   .load = joint->load,
                                   .has_motor = joint->drive.effort > 0};
    for (size_t end = 0; end < 2; end++) {
        const uint32_t slot = end ? joint->b : joint->a,
                       body = slot == P2_NONE ? bodies->ground : p2_body_of_slot(bodies, slot);
        own->ends[end] = body;
        own->form |= p2_flags_of(bodies, body) & P2_PIVOTED ? P2_PIVOTED_JOINT : 0U;
        own->has_motor |= (p2_flags_of(bodies, body) & P2_MOTOR) != 0;
        own->swings[end] = !vec_is_zero(joint->anchors[end]) || joint->kind == PHYS2D_SLIDER;
        if (p2_is_movable(bodies, body))
            add_movable_end(bodies, joint, own, end);
        bodies->joint_starts.at[body + 2]++;
    }
    bodies->has_limits |= p2_joint_has_limit(own);
}

bool p2_refresh_pins(struct p2_bodies *bodies)
{
    const bool stale = bodies->pins_stale;
    bodies->pins_stale = false;
    return !stale || p2_find_pins(&bodies->pins, bodies->world);
}

/* A counting sort, as for links. */
bool p2_load_joints(struct p2_bodies *bodies)
{
    const phys2d_world *world = bodies->world;
    size_t count;
    if (!p2_choose_jointed_links(bodies, &count))
        return false;
    count += world->joints.count;
    if (!P2_RESIZE(bodies->joints_by_body, 2 * count) ||
        !P2_RESIZE(bodies->joined_by_body, count ? 2 * count + 4 : 0) ||
        !P2_RESIZE(bodies->joint_starts, count ? (size_t)bodies->ground + 3 : 0) ||
        !P2_RESIZE(bodies->joints, count) || !p2_find_pins(&bodies->pins, bodies->world))
        return false;
    P2_ZERO(bodies->joint_starts);
    P2_FILL_NONE(bodies->joined_by_body);
    for (size_t i = 0; i < world->joints.count; i++)
        load_joint(bodies, &world->joints.at[i], i);
    for (size_t i = 0, index = world->joints.count; index < count; i++) {
        const uint32_t link = bodies->lone_links.at[i];
        const struct p2_joint joint = p2_joint_for_link(&world->links.at[link]);
        if (bodies->links.at[link].is_joint)
            load_joint(bodies, &joint, index++);
    }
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
    p2_release_jointed_links(bodies);
    return true;
}

/* The ground stands for the world and for every fixed outline, and lies at the origin. */
void p2_place_joints(const struct p2_bodies *shared)
{
    const struct p2_bodies copy = *shared, *bodies = &copy;
    const struct p2_joint *joint = bodies->world->joints.at;
    for (size_t i = 0, count = bodies->world->joints.count; i < count; i++, joint++) {
        struct p2_joint_state *own = &bodies->joints.at[i];
        p2_prefetch_at(joint, 20 * sizeof *joint);
        P2_PREFETCH_AHEAD(own);
        double angles[2];
        vec rotation;
#pragma GCC unroll 2
        for (size_t end = 0; end < 2; end++) {
            const uint32_t body = own->ends[end];
            struct p2_pose pose = {0};
            if (p2_is_ball(bodies, body) || body == bodies->ground) {
                pose = p2_pose_of(bodies->world, end ? joint->b : joint->a);
                rotation = p2_rotation(pose.angle);
            } else {
                pose.angle = p2_outline_of(bodies, body)->angle;
                rotation = p2_rotation_of(bodies, body, 0);
            }
            own->arms[end] = vec_rotate(joint->anchors[end], rotation);
            if (body == bodies->ground)
                own->arms[end] = vec_add(own->arms[end], pose.position);
            angles[end] = pose.angle;
        }
        if (own->form == P2_PLAIN_HINGE)
            continue;
        own->axis = vec_rotate(joint->axis, rotation);
        own->busy_until = joint->busy;
        own->angle = angles[0] - joint->reference - angles[1];
    }
}

void p2_snap_joint(struct p2_bodies *bodies, uint32_t index)
{
    bodies->world->joints.at[index].snapped = bodies->snapped = bodies->pins_stale = true;
    for (size_t end = 0; end < 2; end++)
        for (struct p2_range own = p2_joints_of(bodies, bodies->joints.at[index].ends[end]);
             own.first < own.end; own.first++)
            if (bodies->joints_by_body.at[own.first] == index)
                bodies->joined_by_body.at[own.first] = P2_NONE;
}

void p2_undo_snaps(phys2d_world *world)
{
    for (size_t i = 0; i < world->joints.count; i++)
        world->joints.at[i].snapped = false;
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
    for (size_t i = 0; i < world->joints.count; i++) {
        const struct p2_joint_state *own = &bodies->joints.at[i];
        struct p2_joint *joint = &world->joints.at[i];
        p2_prefetch_at(&joint->load, 20 * sizeof *joint);
        P2_PREFETCH_AHEAD(own);
        joint->load = own->load;
        if (own->has_motor)
            joint->busy = p2_max(own->busy_until - bodies->dt, 0);
        if (!own->has_motor || !is_driven(bodies, joint, own))
            continue;
        uint32_t body = own->ends[!p2_is_movable(bodies, own->ends[0])];
        p2_wake(p2_is_ball(bodies, body) ? &world->balls.at[body].flags
                                         : &world->outlines.at[body - bodies->first_outline].flags);
    }
}
