/* A spring's impulse is h (stiffness × excess + damping × the rate of stretch after it). The
 * stiffness is explicit, so a free oscillation keeps its energy.
 *
 * An impact within a substep does not: it changes the path that the force was found for, and such
 * errors add up. So where paths are exact, each spring compares the work that its force did with
 * the change in its stored energy, and takes the difference from the motion of its balls. */
#include "solver/joints/spring.h"

double p2_spring_frequency_squared(const struct p2_bodies *bodies, uint32_t link)
{
    const struct p2_link_state *ends = &bodies->links.at[link];
    struct p2_range a = p2_links_of(bodies, ends->a), b = p2_links_of(bodies, ends->b);
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    return bodies->world->links.at[link].stiffness *
           (materials[ends->a].inverse_mass * (a.end - a.first) +
            materials[ends->b].inverse_mass * (b.end - b.first));
}

/* A spring too stiff for the substeps is damped until it creeps to its length. */
void p2_weigh_spring(struct p2_solver *solver, const struct p2_link_lane *at, double excess,
                     double h)
{
    struct p2_bodies *bodies = solver->bodies;
    const uint32_t index = at->link, a = p2_member_at(*at, 0), b = p2_member_at(*at, 1);
    const struct p2_link *link = &bodies->world->links.at[index];
    struct p2_link_record *record = &bodies->link_records.at[index];
    double damping = link->damping, impulse = at->row->impulse[at->lane];
    if (h * h * p2_spring_frequency_squared(bodies, index) > 2)
        damping = p2_max(damping, link->stiffness * h / P2_PUSH_RATE);
    p2_quad change = solver->records.changes[b] - solver->records.changes[a];
    vec direction = {at->row->nx[at->lane], at->row->ny[at->lane]},
        parting = {at->row->drift_x[at->lane] + change[P2_X],
                   at->row->drift_y[at->lane] + change[P2_Y]};
    double force = link->stiffness * excess + damping * vec_dot(direction, parting);
    double value = (h * force - impulse) / (1 + h * damping * p2_mobility_at(*at));
    bool loose = link->pulls_only && excess < 0;
    if (link->pulls_only)
        value = loose ? -impulse : p2_max(value, -impulse);
    *at->value = (float)value;
    record->force = vec_scale(direction, loose ? 0 : link->stiffness * excess);
    record->accounted &= damping == link->damping;
    record->stored -= vec_dot(
        record->force, vec_sub(solver->members.at[b].position, solver->members.at[a].position));
}

static void balance(struct p2_bodies *bodies, uint32_t index, double time)
{
    const struct p2_link *link = &bodies->world->links.at[index];
    const struct p2_link_state *ends = &bodies->links.at[index];
    struct p2_link_record *record = &bodies->link_records.at[index];
    struct p2_path a = p2_true_motion_at(bodies, ends->a, time).path,
                   b = p2_true_motion_at(bodies, ends->b, time).path;
    vec span = vec_sub(b.position, a.position);
    double stored = p2_link_energy(link, vec_length(span));
    bool moved =
        time == 0 && ((p2_flags_of(bodies, ends->a) | p2_flags_of(bodies, ends->b)) & P2_SPAWNED);
    record->error = record->accounted && !moved
                        ? record->error + stored - vec_dot(record->force, span) - record->stored
                        : 0;
    record->stored = stored;
    record->accounted = true;

    /* Near a turning point there is little motion to take it from, so the rest waits. */
    const double masses[] = {bodies->world->ball_materials.at[ends->a].inverse_mass,
                             bodies->world->ball_materials.at[ends->b].inverse_mass};
    vec direction = vec_unit(span, (vec){1, 0});
    double speed = vec_dot(vec_sub(b.velocity, a.velocity), direction),
           mobility = masses[0] + masses[1];
    if (record->error == 0)
        return;
    double impulse = -record->error * speed /
                     (speed * speed + 4 * fabs(record->error) * mobility + 2 * stored * mobility);
    record->error += impulse * (speed + impulse * mobility / 2);
    for (size_t i = 0; i < 2; i++) {
        uint32_t ball = i ? ends->b : ends->a;
        if (!p2_is_movable(bodies, ball))
            continue;
        vec *offset = &p2_extend(bodies, ball)->velocity_offset;
        *offset = vec_mul_add(*offset, direction, i ? impulse * masses[1] : -impulse * masses[0]);
    }
}

void p2_balance_springs(struct p2_solver *solver, const struct p2_group *group, double time)
{
    const struct p2_bundle *bundles = solver->bundles.at;
    for (uint32_t i = group->bundles.first;
         i < group->bundles.end && bundles[i].kind == P2_YIELDING; i++) {
        const struct p2_link_rows *row = &solver->rows.at[bundles[i].rows.first];
        const uint32_t *links = solver->row_settings.at[bundles[i].rows.first].link;
        for (size_t lane = 0; lane < P2_BATCH && links[lane] != P2_NONE; lane++) {
            if (group->pace.substeps == 1 && row->compliance[lane] > 0 &&
                solver->bodies->links.at[links[lane]].springy)
                balance(solver->bodies, links[lane], time);
            else
                solver->bodies->link_records.at[links[lane]].accounted = false;
        }
    }
}
