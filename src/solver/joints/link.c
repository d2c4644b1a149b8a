/* With n the direction of a link at a kick, L its length and Δv the velocity of b less that of a, a
 * rigid link's impulse λ over a substep h must give
 *
 *     n·Δv + (Δv across)² h / 2L + mending × excess = compliance × λ.
 *
 * The second term is the length that swinging adds. With it the substep is the SHAKE method, and a
 * pendulum keeps its energy. */
#include "solver/groups.h"
#include "solver/joints/spring.h"

double p2_link_rate_squared(const struct p2_bodies *bodies, uint32_t link)
{
    const struct p2_link *source = &bodies->world->links.at[link];
    const struct p2_link_state *ends = &bodies->links.at[link];
    const struct p2_state *a = &bodies->states.at[ends->a], *b = &bodies->states.at[ends->b];
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    double springing =
        p2_spring_frequency_squared(bodies, link) / (P2_SPRING_PHASE * P2_SPRING_PHASE);
    if (source->length == 0)
        return springing;
    vec along = vec_sub(b->position, a->position);
    double square = p2_max(vec_length_squared(along), source->length * source->length / 4);
    double turning = vec_cross(along, vec_sub(b->velocity, a->velocity)) / square / P2_SUBSTEP_TURN;
    double ringing = fabs(p2_max(ends->load.tension, fabs(ends->load.last))) *
                     (materials[ends->a].inverse_mass + materials[ends->b].inverse_mass) /
                     sqrt(square);
    return p2_max(p2_max(turning * turning, ringing / (P2_TENSION_PHASE * P2_TENSION_PHASE)),
                  springing);
}

P2_INLINE p2_quad record_of(p2_axes value)
{
    return (p2_quad){(float)value[0], (float)value[1]};
}

P2_INLINE p2_axes difference(const p2_quad *records, const struct p2_link_row *row)
{
    p2_quad both = records[row->b] - records[row->a];
    return (p2_axes){both[P2_X], both[P2_Y]};
}

P2_INLINE void pull(p2_quad *changes, struct p2_link_row *row, vec impulse)
{
    p2_quad rounded = record_of(p2_axes_of(impulse));
    row->applied = vec_add(row->applied, impulse);
    changes[row->a] += rounded * (float)row->a_mass;
    changes[row->b] -= rounded * (float)row->b_mass;
}

P2_INLINE vec parting(const struct p2_solver *solver, const struct p2_link_row *row)
{
    p2_axes velocity = p2_axes_of(row->drift) + difference(solver->records.changes, row);
    return (vec){velocity[0], velocity[1]};
}

P2_INLINE vec place_of(const struct p2_solver *solver, uint32_t member, double time)
{
    return p2_member_position(&solver->members.at[member], solver->records.offsets[member], time);
}

/* The square of the phase by which a ball swings from side to side under tension in a substep. */
P2_INLINE double ringing_of(const struct p2_link_row *row, double h)
{
    return fabs(row->impulse) * h * (row->a_mass + row->b_mass) * row->inverse_length;
}

/* Mending does work against the load, which could keep a jammed cloth moving for ever. So a link
 * that bears many times the weight of the heaviest body mends more slowly. */
static void begin_round(const struct p2_solver *solver, struct p2_link_row *row, double h,
                        uint32_t substeps)
{
    const struct p2_member *a = &solver->members.at[row->a], *b = &solver->members.at[row->b];
    row->span = vec_sub(b->position, a->position);
    row->drift = vec_sub(b->velocity, a->velocity);
    row->applied = (vec){0, 0};
    row->mean += (row->impulse - row->mean) * (row->mean == 0 ? 1 : P2_MEAN_RATE * substeps);
    double excess = vec_length(row->span) - (row->length + row->slack);
    double small = P2_DEAD_BAND * row->length, most = P2_MAX_STRETCH * row->length;
    double speed = P2_PUSH_RATE / h * p2_clamp(excess, -small, small) +
                   P2_MENDING_RATE * p2_clamp(excess, -most, most);
    row->mending = speed * row->light_load / p2_max(row->light_load, fabs(row->mean)) +
                   P2_SLACK_RATE * row->slack;
    row->slack -= row->slack * P2_SLACK_RATE * h * substeps;
}

void p2_aim_links(struct p2_solver *solver, const struct p2_group *group, struct p2_substep substep,
                  bool starts_round)
{
    p2_quad *changes = solver->records.changes;
    const p2_quad *offsets = solver->records.offsets;
    struct p2_link_row *rows = solver->rows.at;
    const double counts = substep.now > substep.h;
    for (uint32_t i = group->rigid_rows.first; starts_round && i < group->spring_rows.end; i++)
        begin_round(solver, &rows[i], substep.h, group->pace.substeps);
    for (uint32_t i = group->rigid_rows.first, end = group->spring_rows.end; i < end; i++) {
        struct p2_link_row *row = &rows[i];
        if (row->gone)
            continue;
        p2_axes both = p2_axes_of(row->span) + p2_axes_of(row->drift) * substep.time +
                       difference(offsets, row);
        vec along = {both[0], both[1]};
        double length = vec_length(along);
        bool turned = vec_dot(row->direction, along) < (1 - P2_SUBSTEP_TURN) * length &&
                      row->inverse_length > 0;
        row->inverse_length = length > 1e-12 ? 1 / length : 0;
        row->direction = length > 1e-12 ? vec_scale(along, row->inverse_length) : (vec){1, 0};
        row->excess = length - (row->length + row->slack);
        row->total += counts * row->impulse;
        row->impulse += (row->mean - row->impulse) * P2_LEAK;

        /* In a blow that the substeps cannot follow, the last impulse is no guide to the next. */
        if (turned || ringing_of(row, substep.h) > 2 * P2_MAX_RINGING)
            row->impulse = row->mean = 0;
        pull(changes, row, vec_sub(vec_scale(row->direction, row->impulse), row->applied));
    }
}

/* The speed at which a rigid link must shorten, besides not stretching. A ball that rings under
 * tension would feed on the term for swinging. A substep ends midway between two kicks, so those
 * must lie further out by a quarter of that term. */
P2_INLINE void set_bias(const struct p2_solver *solver, struct p2_link_row *row, double h,
                        double rate)
{
    double turn = vec_cross(row->direction, parting(solver, row)) * row->inverse_length * h;
    bool quiet = (ringing_of(row, h) < P2_QUIET_RINGING) | (row->impulse < 0);
    double swing = p2_min(turn * turn / 2, P2_SUBSTEP_TURN) * (row->length + row->slack) * quiet;
    double growth = row->swing >= 0 ? swing - row->swing : 0;
    row->swing = swing;
    row->bias = (swing - growth / 4) * rate + row->mending;
}

P2_INLINE double error_of(const struct p2_solver *solver, const struct p2_link_row *row)
{
    double yield = row->compliance * (row->impulse - row->mean * (1 - P2_LEAK));
    return row->gone ? 0 : vec_dot(row->direction, parting(solver, row)) + row->bias - yield;
}

/* Leaves in each row's `value` the change of impulse that the chain from `first` calls for, and
 * returns where the chain ends. Neighbours are coupled through the ball that they share. */
static uint32_t eliminate(struct p2_solver *solver, uint32_t first, uint32_t last)
{
    struct p2_link_row *rows = solver->rows.at;
    double pivot = 0, value = 0;
    vec direction = {0, 0};
    uint32_t end = first;
    do {
        struct p2_link_row *row = &rows[end];
        double coupling = row->a_mass * vec_dot(direction, row->direction);
        row->coupling = coupling * pivot;
        value = error_of(solver, row) + row->coupling * value;
        pivot = 1 / (row->a_mass + row->b_mass + row->compliance - coupling * coupling * pivot);
        row->value = value * pivot;
        direction = row->direction;
    } while (++end < last && rows[end].joined);
    for (uint32_t i = end - 1; i > first; i--)
        rows[i - 1].value += rows[i].coupling * rows[i].value;
    return end;
}

/* A slack link may straighten within the substep, and go no further. */
static void weigh_slack_link(const struct p2_solver *solver, struct p2_link_row *row, double h)
{
    row->mending = p2_max(row->mending, 0);
    set_bias(solver, row, h, 1 / h);
    row->bias += p2_min(row->excess - row->swing / 4, 0) / h;
    row->value = p2_max(error_of(solver, row) / (row->a_mass + row->b_mass + row->compliance),
                        -row->impulse);
}

static uint32_t weigh(struct p2_solver *solver, const struct p2_group *group, uint32_t first,
                      double h)
{
    if (first < group->rigid_rows.end)
        return eliminate(solver, first, group->rigid_rows.end);
    struct p2_link_row *row = &solver->rows.at[first];
    if (solver->bodies->world->links.at[row->link].stiffness == 0)
        weigh_slack_link(solver, row, h);
    else
        p2_weigh_spring(solver->bodies, row, vec_dot(row->direction, parting(solver, row)), h);
    return first + 1;
}

/* The tension that a link will have felt once it has taken its `value`. */
static double felt_after(const struct p2_bodies *bodies, const struct p2_link_row *row, double h)
{
    double filtered = bodies->links.at[row->link].load.filtered;
    double fraction =
        bodies->world->links.at[row->link].stiffness > 0 ? 1 : p2_min(h / P2_SNAP_TIME, 1);
    return filtered + fraction * ((row->impulse + row->value) / h - filtered);
}

static struct p2_link_row *most_overloaded(struct p2_solver *solver, struct p2_range rows, double h)
{
    struct p2_link_row *worst = NULL;
    double overload = 1;
    for (struct p2_link_row *row = solver->rows.at + rows.first; row < solver->rows.at + rows.end;
         row++) {
        double strength = solver->bodies->world->links.at[row->link].strength;
        if (strength > 0 && !row->gone &&
            felt_after(solver->bodies, row, h) > overload * strength) {
            overload = felt_after(solver->bodies, row, h) / strength;
            worst = row;
        }
    }
    return worst;
}

static bool snap(struct p2_solver *solver, struct p2_link_row *row, struct p2_substep substep)
{
    struct p2_bodies *bodies = solver->bodies;
    const struct p2_link *link = &bodies->world->links.at[row->link];
    vec middle = vec_scale(
        vec_add(place_of(solver, row->a, substep.time), place_of(solver, row->b, substep.time)),
        0.5);
    pull(solver->records.changes, row, vec_scale(row->applied, -1));
    row->gone = bodies->links.at[row->link].snapped = true;
    row->impulse = row->mean = row->inverse_length = 0;
    row->direction = (vec){0, 0};
    return p2_event_add(bodies->world, PHYS2D_SNAP, bodies->start + substep.now, link->a,
                        link->body, middle, link->strength * P2_SNAP_TIME);
}

/* Where the substeps are too long to follow a ball's ringing, the excess is taken implicitly. */
P2_INLINE void apply(struct p2_solver *solver, struct p2_link_row *row, double h)
{
    row->impulse += row->value;
    pull(solver->records.changes, row, vec_scale(row->direction, row->value));
    double excess = ringing_of(row, h) - P2_MAX_RINGING;
    if (excess > 0) {
        double across = vec_cross(row->direction, parting(solver, row));
        pull(solver->records.changes, row,
             vec_scale(vec_perp(row->direction),
                       across * excess / (1 + excess) / (row->a_mass + row->b_mass)));
    }
}

static bool solve_rows(struct p2_solver *solver, const struct p2_group *group, struct p2_range rows,
                       struct p2_substep substep)
{
    struct p2_bodies *bodies = solver->bodies;
    for (uint32_t first = rows.first, end; first < rows.end; first = end) {
        end = weigh(solver, group, first, substep.h);
        for (int i = 0; group->breakable && i < P2_MAX_SNAPS; i++) {
            struct p2_link_row *worst =
                most_overloaded(solver, (struct p2_range){first, end}, substep.h);
            if (!worst)
                break;
            if (!snap(solver, worst, substep))
                return false;
            weigh(solver, group, first, substep.h);
        }
        for (struct p2_link_row *row = solver->rows.at + first; row < solver->rows.at + end;
             row++) {
            if (group->breakable)
                bodies->links.at[row->link].load.filtered = felt_after(bodies, row, substep.h);
            apply(solver, row, substep.h);
        }
    }
    return true;
}

bool p2_solve_links(struct p2_solver *solver, const struct p2_group *group,
                    struct p2_substep substep)
{
    const double rate = 1 / substep.h;
    if (!solve_rows(solver, group, group->spring_rows, substep))
        return false;
    for (uint32_t i = group->rigid_rows.first; i < group->rigid_rows.end; i++)
        set_bias(solver, &solver->rows.at[i], substep.h, rate);
    if (!solve_rows(solver, group, group->rigid_rows, substep))
        return false;

    /* The chains at hubs get a second pass, backwards, as contacts do. */
    for (uint32_t first = group->rigid_rows.end;
         group->has_link_hubs && first-- > group->rigid_rows.first;)
        if (solver->rows.at[first].at_hub)
            for (uint32_t i = first, end = eliminate(solver, first, group->rigid_rows.end); i < end;
                 i++)
                apply(solver, &solver->rows.at[i], substep.h);
    return true;
}

void p2_store_links(struct p2_solver *solver, const struct p2_group *group)
{
    for (uint32_t i = group->rigid_rows.first; i < group->spring_rows.end; i++) {
        const struct p2_link_row *row = &solver->rows.at[i];
        struct p2_link_load *load = &solver->bodies->links.at[row->link].load;
        load->tension = (row->total + row->impulse) / solver->bodies->dt;
        load->last = row->impulse / p2_substep_of(solver, group);
        load->slack = fabs(row->slack) > 1e-12 * row->length ? row->slack : 0;
    }
}

void p2_remember_links(const struct p2_solver *solver, const struct p2_group *group)
{
    const phys2d_world *world = solver->bodies->world;
    for (uint32_t i = group->rigid_rows.first; i < group->spring_rows.end; i++) {
        const struct p2_link_row *row = &solver->rows.at[i];
        world->cache->slots.at[world->links.at[row->link].body].forces[0] =
            (float)(row->mean / p2_substep_of(solver, group));
    }
}
