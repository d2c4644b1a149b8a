/* From the links' loads to the kernels' rows at the start of a tick, and back at its end. */
#include "motion/joints.h"
#include "solver/groups.h"

enum { ROWS_AHEAD = 3 };

/* What the links of one island have in common. */
struct common {
    const struct p2_island *island;
    double h, compliance, gravity;
};

static struct common common_to(const struct p2_solver *solver, const struct p2_island *island)
{
    return (struct common){island, p2_substep_of(solver, &solver->groups[island->pace]),
                           P2_TAUT_COMPLIANCE / island->heaviest,
                           vec_length(solver->bodies->gravity)};
}

/* m/s²: gravity, and something that stands for it in space. */
static double pull_on(const struct common *common, double length)
{
    return common->gravity + P2_JAMMED_MENDING_RATE * P2_JAMMED_MENDING_RATE * length;
}

/* N: the most that a link can bear and still mend at its full rate. Mending does work against the
 * load, which could keep a jammed cloth moving for ever. Any other link may bear its whole island.
 */
static double light_load_of(const struct common *common, double length, bool jammed)
{
    return P2_LIGHT_LOAD * common->island->heaviest * pull_on(common, length) +
           (jammed ? 0 : common->island->force);
}

/* Joints are solved after links, so a ball that has both is a spring between them, as a contact is.
 * Mending would keep a load of many times the ball's weight bouncing on it. So its link then gets a
 * contact's damping, and under far more it also mends more slowly. */
static void damp_at_joints(const struct common *common, double mobility, struct p2_link_rows *row,
                           struct p2_link_settings *settings, size_t lane)
{
    const double pull = pull_on(common, settings->length[lane]), many = pull / (mobility * P2_LEAK);
    if (common->island->heaviest * pull + common->island->force < many)
        return;
    row->compliance[lane] += settings->damping[lane] = (float)(P2_LEAK * mobility);
    settings->light_load[lane] =
        (float)p2_min(settings->light_load[lane], many / P2_LEAK * common->h);
}

/* A link that is far from its length, because it was laid so, a ball was moved or a shot dragged
 * it, takes the difference up as slack. */
P2_INLINE void load_link(const struct p2_solver *solver, struct common *common,
                         struct p2_link_rows *row, struct p2_link_settings *settings, size_t lane)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_link_state *link = &bodies->links.at[settings->link[lane]];
    const struct p2_ball_material *materials = bodies->world->ball_materials.at;
    const uint32_t a = link->a, b = link->b;
    const struct p2_island *island = p2_island_of(solver, p2_solver_has(solver, a) ? a : b);
    if (!common->island || island != common->island)
        *common = common_to(solver, island);
    const double excess = solver->chain_links.at[settings->link[lane]].excess,
                 stretch = excess - link->load.slack;
    const bool is_new = (bodies->flags & P2_SPAWNED) &&
                        ((p2_flags_of(bodies, a) | p2_flags_of(bodies, b)) & P2_SPAWNED);
    const bool far = fabs(stretch) > P2_MAX_STRETCH * link->length && link->rigid &&
                     (is_new || link->load.tension == 0 || stretch > link->length / 2);
    const bool jammed =
        (solver->islands.demands.at[a].loads + solver->islands.demands.at[b].loads > 0) &
        (fabs(stretch) < P2_JAMMED_STRETCH * link->length);
    settings->length[lane] = (float)link->length;
    settings->slack[lane] = (float)(far ? excess : link->load.slack);
    settings->light_load[lane] = (float)(light_load_of(common, link->length, jammed) * common->h);
    settings->mending_rate[lane] = (float)(jammed ? P2_JAMMED_MENDING_RATE : P2_MENDING_RATE);
    row->compliance[lane] =
        (float)(P2_LINK_COMPLIANCE * (materials[a].inverse_mass + materials[b].inverse_mass) +
                common->compliance);
    row->impulse[lane] = (float)(link->load.last * common->h);
    row->mean[lane] = (float)((is_new ? link->load.last : link->load.mean) * common->h);
    const double mobility = p2_jointed_mobility(bodies, link);
    if (mobility > 0)
        damp_at_joints(common, mobility, row, settings, lane);
}

void p2_load_bundle(struct p2_solver *solver, struct p2_bundle *bundle)
{
    const struct p2_link_state *links = solver->bodies->links.at;
    struct common common = {0};
    for (uint32_t i = bundle->rows.first; i < bundle->rows.end; i++) {
        struct p2_link_settings *settings = &solver->row_settings.at[i];
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            if (i + ROWS_AHEAD < bundle->rows.end)
                p2_prefetch_at(links, settings[ROWS_AHEAD].link[lane] * sizeof *links);
            if (settings->link[lane] == P2_NONE)
                continue;
            load_link(solver, &common, &solver->rows.at[i], settings, lane);
            bundle->breakable |= links[settings->link[lane]].breakable;
        }
    }
}

void p2_store_links(struct p2_solver *solver, const struct p2_group *group)
{
    if (group->bundles.end == 0)
        return;
    const double per_tick = 1 / solver->bodies->dt, per_substep = 1 / p2_substep_of(solver, group);
    for (uint32_t i = solver->bundles.at[group->bundles.first].rows.first;
         i < solver->bundles.at[group->bundles.end - 1].rows.end; i++) {
        const struct p2_link_rows *row = &solver->rows.at[i];
        const struct p2_link_settings *settings = &solver->row_settings.at[i];
        P2_PREFETCH_AHEAD(settings);
        p2_prefetch_at(&row->total, ROWS_AHEAD * sizeof *row);
        p2_prefetch_at(&row->impulse, ROWS_AHEAD * sizeof *row);
        p2_prefetch_at(&row->mean, ROWS_AHEAD * sizeof *row);
        for (size_t lane = 0; lane < P2_BATCH; lane++) {
            if (i + ROWS_AHEAD < solver->rows.count)
                p2_prefetch_at(solver->bodies->links.at,
                               settings[ROWS_AHEAD].link[lane] * sizeof(struct p2_link_state));
            if (settings->link[lane] == P2_NONE)
                continue;
            struct p2_link_load *load = &solver->bodies->links.at[settings->link[lane]].load;
            load->tension = (row->total[lane] + row->impulse[lane]) * per_tick;
            load->last = row->impulse[lane] * per_substep;
            load->slack = fabsf(settings->slack[lane]) > 1e-12F * settings->length[lane]
                              ? settings->slack[lane]
                              : 0;
            load->mean = row->mean[lane] * per_substep;
        }
    }
}
