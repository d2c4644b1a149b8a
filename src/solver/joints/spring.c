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
void p2_weigh_spring(struct p2_bodies *bodies, struct p2_link_row *row, double stretching, double h)
{
    const struct p2_link *link = &bodies->world->links.at[row->link];
    struct p2_link_load *load = &bodies->links.at[row->link].load;
    double damping = link->damping;
    if (h * h * p2_spring_frequency_squared(bodies, row->link) > 2)
        damping = p2_max(damping, link->stiffness * h / P2_PUSH_RATE);
    double force = link->stiffness * row->excess + damping * stretching;
    row->value = row->gone
                     ? 0
                     : (h * force - row->impulse) / (1 + h * damping * (row->a_mass + row->b_mass));
    bool loose = link->pulls_only && row->excess < 0;
    if (link->pulls_only)
        row->value = loose ? -row->impulse : p2_max(row->value, -row->impulse);
    load->force = vec_scale(row->direction, loose ? 0 : link->stiffness * row->excess);
    load->accounted &= damping == 0;
    load->stored -= vec_dot(load->force, row->start);
}

static void balance(struct p2_bodies *bodies, struct p2_link_row *row, double time)
{
    const struct p2_link *link = &bodies->world->links.at[row->link];
    struct p2_link_state *ends = &bodies->links.at[row->link];
    struct p2_link_load *load = &ends->load;
    struct p2_path a = p2_true_motion_at(bodies, ends->a, time).path,
                   b = p2_true_motion_at(bodies, ends->b, time).path;
    row->start = vec_sub(b.position, a.position);
    double stored = p2_link_energy(link, vec_length(row->start));
    bool moved =
        time == 0 && ((p2_flags_of(bodies, ends->a) | p2_flags_of(bodies, ends->b)) & P2_SPAWNED);
    load->error = load->accounted && !moved
                      ? load->error + stored - vec_dot(load->force, row->start) - load->stored
                      : 0;
    load->stored = stored;
    load->accounted = true;

    /* Near a turning point there is little motion to take it from, so the rest waits. */
    vec direction = vec_unit(row->start, (vec){1, 0});
    double speed = vec_dot(vec_sub(b.velocity, a.velocity), direction),
           mobility = row->a_mass + row->b_mass;
    if (load->error == 0)
        return;
    double impulse = -load->error * speed /
                     (speed * speed + 4 * fabs(load->error) * mobility + 2 * stored * mobility);
    load->error += impulse * (speed + impulse * mobility / 2);
    for (size_t i = 0; i < 2; i++) {
        uint32_t ball = i ? ends->b : ends->a;
        if (!p2_is_movable(bodies, ball))
            continue;
        vec *offset = &p2_extend(bodies, ball)->velocity_offset;
        *offset =
            vec_mul_add(*offset, direction, i ? impulse * row->b_mass : -impulse * row->a_mass);
    }
}

void p2_balance_springs(struct p2_solver *solver, const struct p2_group *group, double time)
{
    for (struct p2_range rows = group->spring_rows; rows.first < rows.end; rows.first++) {
        struct p2_link_row *row = &solver->rows.at[rows.first];
        if (group->pace.substeps == 1 && !row->gone)
            balance(solver->bodies, row, time);
        else
            solver->bodies->links.at[row->link].load.accounted = false;
    }
}
