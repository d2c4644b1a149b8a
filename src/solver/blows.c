#include "solver/blows.h"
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

/* The speed of approach is at most doubled, and the lighter side bounds the mass behind it. A body
 * is to be stopped in as many substeps as a spring takes for a radian. */
double p2_rate_for_blow(const struct p2_island *island, const struct p2_bodies *bodies,
                        const struct p2_target *target)
{
    const double speed = 2 * target->closing,
                 mass = 1 / p2_max(target->striker_mobility, 1 / island->heaviest),
                 striker = target->striker_mobility > 0 ? 1 / target->striker_mobility : mass;
    return p2_max(spin_from_blow(island, bodies, target->body, speed, mass) / P2_SUBSTEP_TURN,
                  braking_rate(bodies, target->body, speed, striker) / P2_SPRING_PHASE);
}

double p2_rate_for_push(const struct p2_bodies *bodies, uint32_t body)
{
    const double size = p2_min(p2_properties_of(bodies, body).size,
                               P2_MAX_SIZE_IN_RADII * bodies->states.at[body].radius);
    return sqrt(vec_length(p2_acceleration_of(bodies, body)) / (P2_LOAD_SQUEEZE * size));
}
