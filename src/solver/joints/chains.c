/* Joining the rigid links into chains: the straightest paths that meet no ball twice. A chain's
 * equations are tridiagonal, so a rope of any length is solved exactly in one pass. */
#include "solver/groups.h"

/* At a hub, links are matched this many at a time. */
enum { MAX_AT_ONCE = 8 };

struct spoke {
    vec direction;
    uint32_t link, end;
};

static bool is_rigid(const struct p2_bodies *bodies, uint32_t link)
{
    return p2_link_is_rigid(&bodies->world->links.at[link]);
}

static uint32_t ball_at(const struct p2_bodies *bodies, uint32_t link, uint32_t end)
{
    return end ? bodies->links.at[link].b : bodies->links.at[link].a;
}

/* Joins the straightest two, then the straightest two of the rest, and so on. */
static void match(struct p2_chain_link *links, struct spoke *spokes, size_t count)
{
    for (; count >= 2; count -= 2) {
        size_t first = 0, second = 1;
        int least = INT32_MAX;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count; j++) {
                int bend = (int)((vec_dot(spokes[i].direction, spokes[j].direction) + 1) *
                                 P2_STRAIGHTNESS_STEPS);
                if (bend < least) {
                    least = bend;
                    first = i;
                    second = j;
                }
            }
        }
        links[spokes[first].link].next[spokes[first].end] = spokes[second].link;
        links[spokes[second].link].next[spokes[second].end] = spokes[first].link;
        spokes[second] = spokes[count - 1];
        spokes[first] = spokes[count - 2];
    }
}

static void match_at(struct p2_solver *solver, uint32_t ball)
{
    const struct p2_bodies *bodies = solver->bodies;
    struct spoke spokes[MAX_AT_ONCE];
    size_t count = 0;
    for (struct p2_range links = p2_links_of(bodies, ball); links.first < links.end;
         links.first++) {
        uint32_t link = bodies->links_by_ball.at[links.first],
                 end = bodies->links.at[link].b == ball;
        if (!is_rigid(bodies, link))
            continue;
        vec away = vec_sub(bodies->states.at[ball_at(bodies, link, !end)].position,
                           bodies->states.at[ball].position);
        spokes[count++] = (struct spoke){vec_unit(away, (vec){1, 0}), link, end};
        if (count == MAX_AT_ONCE) {
            match(solver->chain_links.at, spokes, count);
            count = 0;
        }
    }
    match(solver->chain_links.at, spokes, count);
}

static uint32_t member_for(struct p2_solver *solver, uint32_t ball)
{
    if (p2_solver_has(solver, ball))
        return solver->member_of.at[ball];
    p2_place_stand_in(solver, solver->link_stand_ins, ball,
                      solver->bodies->states.at[ball].position);
    return solver->link_stand_ins++;
}

static const struct p2_island *island_of_link(const struct p2_solver *solver, uint32_t link)
{
    const struct p2_link_state *ends = &solver->bodies->links.at[link];
    return p2_island_of(solver, p2_solver_has(solver, ends->a) ? ends->a : ends->b);
}

/* A link that is far from its length, because it was laid so, a ball was moved or a shot dragged
 * it, takes the difference up as slack. */
static void add_row(struct p2_solver *solver, uint32_t index, uint32_t from, bool joined)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_link *link = &bodies->world->links.at[index];
    const struct p2_island *island = island_of_link(solver, index);
    uint32_t a = ball_at(bodies, index, from), b = ball_at(bodies, index, !from);
    double h = p2_substep_of(solver, &solver->groups[island->pace]);
    double excess =
        vec_length(vec_sub(bodies->states.at[a].position, bodies->states.at[b].position)) -
        link->length;
    bool far =
        fabs(excess - link->load.slack) > P2_MAX_STRETCH * link->length && p2_link_is_rigid(link);
    bool is_new = (p2_flags_of(bodies, a) | p2_flags_of(bodies, b)) & P2_SPAWNED;
    struct p2_link_row row = {
        .a = member_for(solver, a),
        .b = member_for(solver, b),
        .link = index,
        .joined = joined,
        .a_mass = bodies->world->ball_materials.at[a].inverse_mass,
        .b_mass = bodies->world->ball_materials.at[b].inverse_mass,
        .length = link->length,
        .swing = -1,
        .slack = far && (is_new || link->load.tension == 0 ||
                         excess - link->load.slack > link->length / 2)
                     ? excess
                     : link->load.slack,
        .impulse = link->load.last * h,
        .mean =
            (is_new ? link->load.last : bodies->world->cache->slots.at[link->body].forces[0]) * h};
    row.light_load =
        P2_LIGHT_LOAD * island->heaviest * h *
        (vec_length(bodies->gravity) + P2_MENDING_RATE * P2_MENDING_RATE * link->length);
    solver->groups[island->pace].breakable |= link->strength > 0;
    row.compliance =
        P2_LINK_COMPLIANCE * (row.a_mass + row.b_mass) + P2_TAUT_COMPLIANCE / island->heaviest;
    solver->chain_links.at[index].laid = true;
    solver->rows.at[solver->rows.count++] = row;
}

/* Lays the path that starts at one end of a link. Where it meets itself, a new chain begins. */
static void lay(struct p2_solver *solver, uint32_t link, uint32_t from)
{
    const struct p2_bodies *bodies = solver->bodies;
    uint32_t *stamps = solver->chain_stamps.at, stamp = P2_NONE;
    while (link != P2_NONE && !solver->chain_links.at[link].laid) {
        uint32_t far = ball_at(bodies, link, !from);
        bool joined = stamp != P2_NONE && stamps[far] != stamp;
        if (!joined)
            stamp = stamps[ball_at(bodies, link, from)] = link;
        stamps[far] = stamp;
        add_row(solver, link, from, joined);
        link = solver->chain_links.at[link].next[!from];
        from = link != P2_NONE && bodies->links.at[link].b == far;
    }
}

static bool belongs(const struct p2_solver *solver, uint32_t link, uint32_t pace, bool rigid)
{
    const struct p2_bodies *bodies = solver->bodies;
    return !solver->chain_links.at[link].laid && is_rigid(bodies, link) == rigid &&
           p2_link_is_awake(bodies, &bodies->links.at[link]) &&
           island_of_link(solver, link)->pace == pace;
}

static void build_group(struct p2_solver *solver, uint32_t pace)
{
    struct p2_group *group = &solver->groups[pace];
    uint32_t count = (uint32_t)solver->bodies->links.count;
    group->rigid_rows.first = (uint32_t)solver->rows.count;
    for (uint32_t link = 0; link < count; link++)
        for (uint32_t end = 0; end < 2; end++)
            if (solver->chain_links.at[link].next[end] == P2_NONE &&
                belongs(solver, link, pace, true))
                lay(solver, link, end);

    /* What is left of the rigid links is rings. */
    for (uint32_t link = 0; link < count; link++)
        if (belongs(solver, link, pace, true))
            lay(solver, link, 0);
    group->rigid_rows.end = group->spring_rows.first = (uint32_t)solver->rows.count;
    for (uint32_t link = 0; link < count; link++)
        if (belongs(solver, link, pace, false))
            add_row(solver, link, 0, false);
    group->spring_rows.end = (uint32_t)solver->rows.count;
}

static bool is_hub(const struct p2_solver *solver, uint32_t member)
{
    uint32_t ball = solver->members.at[member].body;
    struct p2_range links = p2_links_of(solver->bodies, ball);
    return links.end - links.first > P2_MAX_PLAIN_CONSTRAINTS &&
           p2_is_movable(solver->bodies, ball);
}

static void find_hubs(struct p2_solver *solver, struct p2_group *group)
{
    struct p2_link_row *rows = solver->rows.at;
    for (uint32_t i = group->rigid_rows.first, first = i; i < group->rigid_rows.end; i++) {
        first = rows[i].joined ? first : i;
        if (is_hub(solver, rows[i].a) || is_hub(solver, rows[i].b))
            rows[first].at_hub = group->has_link_hubs = true;
    }
}

bool p2_build_link_rows(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    solver->rows.count = 0;
    if (bodies->links.count == 0)
        return true;
    if (!P2_RESERVE(solver->rows, bodies->links.count) ||
        !P2_RESIZE(solver->chain_links, bodies->links.count) ||
        !P2_RESIZE(solver->chain_stamps, bodies->first_outline))
        return false;
    P2_FILL_NONE(solver->chain_stamps);
    for (size_t i = 0; i < bodies->links.count; i++)
        solver->chain_links.at[i] = (struct p2_chain_link){{P2_NONE, P2_NONE}, false};
    for (uint32_t ball = bodies->first_free_ball; ball < bodies->first_outline; ball++)
        if (p2_solver_has(solver, ball))
            match_at(solver, ball);
    for (uint32_t pace = 0; pace < P2_PACES; pace++) {
        if (solver->groups[pace].members.end == 0)
            continue;
        build_group(solver, pace);
        find_hubs(solver, &solver->groups[pace]);
    }
    return true;
}

/* Slows the difference between the spins of two links, which keeps momentum and leaves a long swing
 * alone. */
static void damp_joint(struct p2_solver *solver, const struct p2_link_row *before,
                       const struct p2_link_row *after, double time, double dt)
{
    struct p2_bodies *bodies = solver->bodies;
    const struct p2_member *members = solver->members.at;
    const uint32_t balls[] = {members[before->a].body, members[after->a].body,
                              members[after->b].body};
    const double masses[] = {before->a_mass, after->a_mass, after->b_mass};
    struct p2_path paths[3];
    vec gradients[3];
    for (size_t i = 0; i < 3; i++)
        paths[i] = p2_true_motion_at(bodies, balls[i], time).path;
    for (size_t i = 0; i < 2; i++) {
        vec along = vec_sub(paths[i + 1].position, paths[i].position);
        gradients[2 * i] = vec_scale(vec_perp(along), 1 / vec_length_squared(along));
    }
    gradients[1] = vec_scale(vec_add(gradients[0], gradients[2]), -1);
    double flexing = 0, inverse_mass = 0;
    for (size_t i = 0; i < 3; i++) {
        flexing += vec_dot(gradients[i], paths[i].velocity);
        inverse_mass += vec_length_squared(gradients[i]) * masses[i];
    }
    double loss = (P2_BENDING_LOSS + P2_WHIPPING_LOSS * fabs(flexing)) * dt;
    double impulse = -loss / (1 + loss) * flexing / inverse_mass;
    for (size_t i = 0; i < 3 && isfinite(impulse); i++) {
        if (masses[i] == 0)
            continue;
        vec *offset = &p2_extend(bodies, balls[i])->velocity_offset;
        *offset = vec_mul_add(*offset, gradients[i], impulse * masses[i]);
    }
}

/* Rope rubs on itself as it bends, or a kink would swing for ever. So does a long chain of balls,
 * unless they are elastic. A short one is a linkage, such as a triple pendulum, and loses nothing.
 */
void p2_damp_bending(struct p2_solver *solver, const struct p2_group *group, double time, double dt)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_link_row *rows = solver->rows.at;
    for (uint32_t first = group->rigid_rows.first, end = first; first < group->rigid_rows.end;
         first = end) {
        do
            end++;
        while (end < group->rigid_rows.end && rows[end].joined);
        for (uint32_t i = first + 1; i < end; i++) {
            uint32_t ball = solver->members.at[rows[i].a].body;
            bool rubs = (p2_flags_of(bodies, ball) & P2_KNOT) ||
                        (end - first >= P2_SHORTEST_ROPE &&
                         bodies->world->ball_materials.at[ball].bounce < 1);
            if (rubs && !rows[i].gone && !rows[i - 1].gone)
                damp_joint(solver, &rows[i - 1], &rows[i], time, dt);
        }
    }
}
