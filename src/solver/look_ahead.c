#include "solver/look_ahead.h"
#include "motion/joints.h"
#include "solver/joints/link.h"

/* rad/s. A blow can hand all its energy to the lightest body of a machine. Welded bodies turn as
 * one. */
static double spin_from_blow(const struct p2_island *island, const struct p2_bodies *bodies,
                             uint32_t body, double speed, double mass)
{
    const double agility = p2_max(island->tied.agility, p2_agility_of_links(bodies, body));
    double per_metre = sqrt(agility * mass);
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++)
        per_metre =
            p2_max(per_metre, 1 / bodies->joints.at[bodies->joints_by_body.at[own.first]].size);
    return speed * per_metre;
}

/* 1/s: the inverse of the time in which a brake, a damper or a joint's strength stops a light body
 * that a heavy one has struck. The body coasts until the next substep, and the heavy one follows
 * it, over and over. What can bear the whole blow is rigid to it. */
static double braking_rate(const struct p2_bodies *bodies, uint32_t body, double speed, double mass)
{
    const double mobility = p2_properties_of(bodies, body).inverse_mass;
    if (mass * mobility <= P2_UNEVEN_MASSES)
        return 0;
    const double rigid = mass * speed / P2_SNAP_TIME;
    double force = 0;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        const uint32_t index = bodies->joints_by_body.at[own.first];
        const struct p2_joint_state *joint = &bodies->joints.at[index];
        if (!p2_is_own_joint(bodies, index))
            continue;
        const struct p2_joint *source = &bodies->world->joints.at[index];
        force += source->strength < rigid ? source->strength : 0;
        if (!joint->swings[joint->ends[1] == body])
            continue;
        const double arm = p2_kind_of_form(joint->form) == PHYS2D_HINGE ? joint->size : 1,
                     brake = source->drive.effort / arm;
        force += (brake < rigid ? brake : 0) + source->drive.damping * speed / (arm * arm);
    }
    return force * mobility / speed;
}

/* 1/s. The speed of approach is at most doubled, and the lighter side bounds the mass behind it. A
 * body is to be stopped in as many substeps as a spring takes for a radian. */
static double rate_for_blow(const struct p2_island *island, const struct p2_bodies *bodies,
                            const struct p2_target *target)
{
    const double speed = 2 * target->closing,
                 mass = 1 / p2_max(target->striker_mobility, 1 / island->heaviest),
                 striker = target->striker_mobility > 0 ? 1 / target->striker_mobility : mass;
    return p2_max(spin_from_blow(island, bodies, target->body, speed, mass) / P2_SUBSTEP_TURN,
                  braking_rate(bodies, target->body, speed, striker) / P2_SPRING_PHASE);
}

/* A linkage can multiply a new force on its contacts. */
static double rate_for_push(const struct p2_bodies *bodies, uint32_t body)
{
    const double size = p2_contact_size_of(bodies, body);
    return sqrt(vec_length(p2_acceleration_of(bodies, body)) / (P2_LOAD_SQUEEZE * size));
}

static void note_targets(struct p2_islands *islands, const struct p2_bodies *bodies,
                         const struct p2_contacts_part *part)
{
    for (size_t i = 0; i < part->targets.count; i++) {
        const uint32_t index = islands->island_of.at[part->targets.at[i].body];
        if (index == P2_NONE)
            continue;
        struct p2_island *island = &islands->all.at[index];
        island->targeted = true;
        if (island->bouncy && island->size <= P2_FEW_BODIES)
            island->foreseen_rate =
                p2_max(island->foreseen_rate, rate_for_blow(island, bodies, &part->targets.at[i]));
    }
}

static void note_pushes(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (size_t i = 0; bodies->joints.count > 0 && i < bodies->world->pushed.count; i++) {
        const uint32_t body = p2_body_behind(bodies, bodies->world->pushed.at[i]);
        if (!p2_is_movable(bodies, body) || islands->island_of.at[body] == P2_NONE)
            continue;
        struct p2_island *island = &islands->all.at[islands->island_of.at[body]];
        if (island->tied.touched && island->size <= P2_FEW_BODIES)
            island->foreseen_rate = p2_max(island->foreseen_rate, rate_for_push(bodies, body));
    }
}

/* A jointed ball gives way to its link, which turns a sudden load into a jerk of several times its
 * size. So such a link that can snap is ready for all the forces on its island. */
static void note_breakable_links(struct p2_islands *islands, const struct p2_bodies *bodies)
{
    for (size_t i = 0; bodies->joints.count > 0 && i < bodies->links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[i];
        if (!link->breakable || !p2_link_is_awake(bodies, link))
            continue;
        const uint32_t ball = p2_is_movable(bodies, link->a) ? link->a : link->b;
        struct p2_island *island = &islands->all.at[islands->island_of.at[ball]];
        const double tension = p2_min(bodies->world->links.at[i].strength, island->force);
        island->foreseen_rate =
            p2_max(island->foreseen_rate, sqrt(p2_rate_at_joints(bodies, link, tension)));
    }
}

void p2_look_ahead(struct p2_islands *islands, const struct p2_bodies *bodies,
                   const struct p2_contacts *contacts)
{
    for (size_t part = 0; part < contacts->part_count; part++)
        note_targets(islands, bodies, &contacts->parts[part]);
    note_pushes(islands, bodies);
    note_breakable_links(islands, bodies);
}
