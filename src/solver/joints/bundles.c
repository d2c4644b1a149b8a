/* Laying chains side by side in the kernels' rows. Chains of one colour
 * do not affect each other, so how they are packed changes no result. */
#include "solver/groups.h"

static uint64_t class_of(const struct p2_chain *chain)
{
    return (uint64_t)chain->pace << 40 | (uint64_t)chain->kind << 32 | chain->colour;
}

static int by_class_and_length(const void *first, const void *second, const void *context)
{
    const struct p2_chain *a = first, *b = second;
    (void)context;
    if (class_of(a) != class_of(b))
        return class_of(a) < class_of(b) ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static uint32_t member_for(struct p2_solver *solver, uint32_t ball)
{
    if (p2_solver_has(solver, ball))
        return solver->member_of.at[ball];
    p2_place_stand_in(solver, solver->link_stand_ins, ball,
                      solver->bodies->states.at[ball].position);
    return solver->link_stand_ins++;
}

/* Rope rubs on itself as it bends, or a kink would swing for ever. So does a long chain of balls,
 * unless they are elastic. A short one is a linkage, such as a triple pendulum, and loses nothing.
 */
static bool rubs(const struct p2_bodies *bodies, uint32_t ball, const struct p2_chain *chain)
{
    return (chain->count > P2_SHORTEST_ROPE && bodies->world->ball_materials.at[ball].bounce < 1) ||
           (p2_flags_of(bodies, ball) & P2_KNOT);
}

/* Puts a chain in one lane, from that row on. */
static void fill(struct p2_solver *solver, struct p2_bundle *bundle, uint32_t first, size_t lane,
                 const struct p2_chain *chain)
{
    const struct p2_ball_material *materials = solver->bodies->world->ball_materials.at;
    const struct p2_chain_step *steps = solver->chain_steps.at + chain->first;
    for (uint32_t i = 0; i < chain->count; i++) {
        struct p2_link_rows *row = &solver->rows.at[first + i];
        struct p2_link_settings *settings = &solver->row_settings.at[first + i];
        row->member[lane] = p2_record_offset(member_for(solver, steps[i].ball));
        row->mass[lane] = (float)materials[steps[i].ball].inverse_mass;
        if (steps[i].link == P2_NONE)
            break;
        bool bends = i > 0 && rubs(solver->bodies, steps[i].ball, chain);
        settings->link[lane] = steps[i].link;
        settings->rubs[lane] = bends;
        bundle->rubs |= bends;
    }
}

/* Makes a bundle as long as the longest of the chains that are left of a class. Each lane takes the
 * longest while that fits, and then the shortest. False if out of memory. */
static bool add_bundle(struct p2_solver *solver, struct p2_range *left, uint32_t idle_member)
{
    const struct p2_chain *chains = solver->chains.at, *longest = &chains[left->first];
    const uint32_t first = (uint32_t)solver->rows.count, end = first + longest->count;
    struct p2_bundle bundle = {.rows = {first, end}, .kind = longest->kind};
    if (!P2_RESIZE(solver->rows, end) || !P2_RESIZE(solver->row_settings, end) ||
        !P2_RESERVE(solver->unknowns, longest->count))
        return false;
    struct p2_link_rows *rows = solver->rows.at;
    p2_fill_bytes(rows + first, 0, longest->count * sizeof *rows);
    p2_fill_bytes(solver->row_settings.at + first, 0,
                  longest->count * sizeof *solver->row_settings.at);
    for (uint32_t i = first; i < end; i++) {
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            solver->row_settings.at[i].link[lane] = P2_NONE;
            rows[i].member[lane] = p2_record_offset(idle_member);
            rows[i].swing[lane] = -1;
        }
    }
    for (size_t lane = 0; lane < P2_BATCH; lane++) {
        for (uint32_t next = first;
             left->first < left->end && chains[left->end - 1].count <= end - next;) {
            const struct p2_chain *chain =
                &chains[chains[left->first].count <= end - next ? left->first++ : --left->end];
            fill(solver, &bundle, next, lane, chain);
            next += chain->count;
        }
    }
    p2_load_bundle(solver, &bundle);
    struct p2_range *own = &solver->groups[longest->pace].bundles;
    own->first = own->end > 0 ? own->first : (uint32_t)solver->bundles.count;
    own->end = (uint32_t)solver->bundles.count + 1;
    return P2_PUSH(solver->bundles, bundle);
}

bool p2_build_link_rows(struct p2_solver *solver)
{
    solver->rows.count = solver->bundles.count = 0;
    if (solver->bodies->links.count == 0)
        return true;
    if (!p2_find_chains(solver))
        return false;
    P2_SORT(solver->chains, by_class_and_length, NULL);
    const struct p2_chain *chains = solver->chains.at;
    const uint32_t idle_member = member_for(solver, solver->bodies->ground);
    for (uint32_t first = 0, end = 0; first < solver->chains.count; first = end) {
        while (end < solver->chains.count && class_of(&chains[end]) == class_of(&chains[first]))
            end++;
        for (struct p2_range left = {first, end}; left.first < left.end;)
            if (!add_bundle(solver, &left, idle_member))
                return false;
    }
    return true;
}
