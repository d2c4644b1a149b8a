#include "solver/pace.h"
#include "world/attraction.h"

/* Islands of one pace are solved together, so there are few paces. */
static const uint8_t SLICES[P2_PACES / P2_MANNERS] = {1,  2,  3,  4,  6,  8,
                                                      12, 16, 24, 32, 48, P2_MAX_SLICES};

/* By the same index. A large cloth takes two slices at once, but not at the paces of a jerk, when
 * its links must mend often. */
static const uint8_t CLOTH_INTERVALS[P2_COUNT(SLICES)] = {1,  1,  2,  2,  3,  4,
                                                          12, 16, 24, 32, 48, P2_MAX_SLICES};

struct p2_pace p2_pace_of(uint32_t pace)
{
    uint32_t slices = SLICES[pace / P2_MANNERS];
    if (pace % P2_MANNERS == P2_AS_CLOTH) {
        const uint32_t intervals = CLOTH_INTERVALS[pace / P2_MANNERS];
        return (struct p2_pace){slices, intervals, 1, slices * P2_SLICE / intervals, false};
    }
    if (pace % P2_MANNERS == P2_AS_PILE)
        return (struct p2_pace){slices, slices, 1, P2_SLICE, true};
    if (pace % P2_MANNERS == P2_BY_SUBSTEPS)
        return (struct p2_pace){slices, slices * P2_SLICE, 1, 1, false};
    return (struct p2_pace){slices, slices, P2_SLICE / P2_ROUND, P2_ROUND, false};
}

static uint32_t index_of_at_least(double slices)
{
    uint32_t index = 0;
    while (index + 1 < P2_COUNT(SLICES) && SLICES[index] < slices)
        index++;
    return index;
}

static bool is_cloth(const struct p2_island *island)
{
    return island->linked > island->size / 2;
}

static bool is_mostly_jointed(const struct p2_island *island)
{
    return island->jointed > island->size / 2;
}

static bool is_large(const struct p2_island *island)
{
    return island->work > P2_ISLAND_WORK;
}

static double coarsening_of(const struct p2_island *island)
{
    return is_cloth(island) ? P2_COARSEST_LINK_SUBSTEP : P2_COARSEST_SUBSTEP;
}

/* A blow on a jointed body that moves may squeeze a contact as far as any impact does, though the
 * body may yet bear the island's heaviest for good, as a wheel does. That holds only among
 * mechanisms: a cloth or a light body that took the blow would need the substeps. */
static double finest_useful(const struct p2_island *island, double wanted)
{
    if (island->linked > 0 || island->jointed < island->size)
        return wanted;
    const double lasting = p2_max(island->lasting_demand, island->heaviest * island->demand_per_kg);
    return p2_clamp(sqrt(lasting), wanted * sqrt(P2_LOAD_SQUEEZE / P2_IMPACT_SQUEEZE), wanted);
}

/* How many times the loads on a closed loop its joints bear. That is about the inverse of the angle
 * to a dead centre, where the force has a pole, so the substeps must shorten in proportion. The
 * last P2_WHIP_TURN of that angle is left to the joints' compliance. */
static double leverage_of(const struct p2_island *island)
{
    const struct p2_tied_sums *tied = &island->tied;
    const double borne = (double)tied->loop_force * tied->loop_size,
                 applied = tied->twice_energy + island->force * tied->loop_size;
    return applied > 0 ? p2_clamp(borne / applied, 1, 1 / P2_WHIP_TURN) : 1;
}

/* A heavy body that pulls a light one straight, as the bob of a double pendulum does, hands it all
 * its energy within a part of a tick. Nothing but that energy shows it beforehand. Bodies of one
 * mass whip each other far less, which is not worth the substeps in a free mechanism with contacts.
 */
static double whip_slices(const struct p2_island *island, double dt)
{
    const struct p2_tied_sums *tied = &island->tied;
    if (island->jointed < 2 || tied->mass == 0)
        return 0;
    const double as_one = tied->held ? 0 : vec_length_squared(tied->momentum) / tied->mass,
                 excess =
                     island->heaviest - (tied->held || !tied->touched ? 0 : 1 / tied->mobility),
                 share = p2_clamp(excess / tied->mass, 0, 1);
    return sqrt(p2_max(tied->twice_energy - as_one, 0) * share * tied->agility) *
           leverage_of(island) * dt / (P2_WHIP_TURN * P2_SLICE);
}

/* In slices. A large island may take far fewer than it wants, and never fewer than it needs. */
struct asked {
    double wanted, whip, needed;
};

static uint32_t choose_slices(const struct p2_island *island, struct asked asked, double spare)
{
    uint32_t affordable = index_of_at_least(P2_ISLAND_WORK / island->work);
    affordable -= affordable > 0 && (double)SLICES[affordable] * island->work > P2_ISLAND_WORK;
    uint32_t fine = index_of_at_least(
                 p2_max(finest_useful(island, asked.wanted * spare), asked.whip * spare)),
             coarse = index_of_at_least(asked.needed * spare);
    fine = fine < affordable ? fine : affordable;
    return fine > coarse ? fine : coarse;
}

/* A few bodies of a large island, such as a speck between boulders, do not set the pace of all. The
 * event loop keeps them from being crushed. In a large heap of mechanisms, a body that lies still
 * asks for less: only a change of load squeezes a contact, and no load opens a joint. */
static double slices_wanted(const struct p2_island *island)
{
    const bool jointed = is_mostly_jointed(island);
    const uint32_t outliers =
                       island->size / (jointed ? P2_KNOTS_PER_OUTLIER : P2_BODIES_PER_OUTLIER),
                   relief = jointed && is_large(island) && !is_cloth(island) ? P2_STILL_RELIEF : 0;
    uint32_t level = P2_DEMANDS - 1;
    for (uint32_t above = 0; level > 0; level--) {
        above += island->demands[1][level];
        above += level + relief < P2_DEMANDS ? island->demands[0][level + relief] : 0;
        if (above > outliers)
            break;
    }
    return sqrt(1U << level);
}

/* A normal that is held for a round lags behind a face that turns, and so does work: a plank that
 * rocks on a log would rock ever higher, however slowly it began. So it does between balls that
 * attraction keeps going round each other. That shows in one or two bodies, or a few in space.
 * Among more that have weight, friction and impacts take far more. */
static bool holds_normals_badly(const struct p2_island *island, const struct p2_bodies *bodies)
{
    return (island->turning || p2_has_attraction(bodies->world)) &&
           island->size <= (vec_is_zero(bodies->gravity) ? P2_FEW_BODIES : 2);
}

/* The forces of contacts answer a blow only in the next interval, so until then a struck block
 * slides without friction. That is worth single substeps where they are few. */
static bool answers_late(const struct p2_island *island, uint32_t slices)
{
    return island->targeted && island->anchored && island->size * slices <= P2_FEW_BODIES;
}

/* An impact within a longer interval moves a body off the path that its springs' forces were found
 * for, which heats them. Only a pile that a few springs lie in loses that heat again. A heap of
 * mechanisms that lands takes more than its work allows long before it is large. */
static uint32_t manner_of(const struct p2_island *island, uint32_t slices,
                          const struct p2_bodies *bodies)
{
    const bool small = (double)island->work * P2_SLICE <= P2_ISLAND_WORK;
    if (answers_late(island, slices) || holds_normals_badly(island, bodies) ||
        (island->bouncy && small) || (island->limited && island->size <= P2_FEW_BODIES) ||
        (island->springy && (small || is_mostly_jointed(island))))
        return P2_BY_SUBSTEPS;
    if (island->linked == 0 && is_mostly_jointed(island) &&
        (double)island->work * slices > P2_ISLAND_WORK)
        return P2_AS_PILE;
    if (!is_large(island))
        return P2_BY_ROUNDS;
    return is_cloth(island) ? P2_AS_CLOTH : P2_AS_PILE;
}

/* The event loop keeps a few bodies of a pile from being crushed, but nothing would keep a lone
 * rope or machine there from being torn. Nor would anything close a hinged chain that a load hangs
 * from. A cloth, a free figure and a large heap bear such loads only for moments. */
static double slices_needed(const struct p2_island *island, double wanted, double dt)
{
    const bool brief =
        is_mostly_jointed(island) && (is_cloth(island) || is_large(island) || !island->tied.held);
    const double tied = brief ? 0 : island->tied.least_rate_squared;
    return p2_max(wanted / coarsening_of(island), sqrt(tied) * dt / P2_SLICE);
}

/* The slices rise at once and fall one step in a tick. A rate that followed each swing of a load
 * would keep it swinging. A large island needs more than two slices only as it lands. Returns
 * whether the island gets all that it needs. */
static bool choose_pace(struct p2_island *island, struct p2_bodies *bodies)
{
    const double wanted = slices_wanted(island),
                 foreseen = island->foreseen_rate * bodies->dt / P2_SLICE;
    const struct asked asked = {wanted, p2_max(whip_slices(island, bodies->dt), foreseen),
                                slices_needed(island, wanted, bodies->dt)};
    uint32_t index = choose_slices(island, asked, 1),
             last = index_of_at_least((double)island->last_slices / island->size - 0.5);
    const double spare = is_large(island) && last > 1 ? 1 : P2_SLICE_HYSTERESIS;
    if (index < last)
        index = last - (choose_slices(island, asked, spare) < last);
    island->pace = P2_MANNERS * index + manner_of(island, SLICES[index], bodies);
    bodies->counters.islands++;
    bodies->counters.substeps += (uint64_t)SLICES[index] * P2_SLICE;
    return asked.needed <= P2_MAX_SLICES;
}

/* The body of an island that asks for the most substeps. */
static uint32_t most_demanding(const struct p2_islands *islands, uint32_t island)
{
    const struct p2_demand *demands = islands->demands.at;
    uint32_t found = P2_NONE;
    for (uint32_t body = 0; body < islands->island_of.count; body++)
        if (islands->island_of.at[body] == island &&
            (found == P2_NONE || demands[body].rate_squared > demands[found].rate_squared))
            found = body;
    return found;
}

void p2_choose_paces(struct p2_islands *islands, struct p2_bodies *bodies)
{
    uint32_t limited = P2_NONE;
    for (uint32_t i = 0; i < islands->all.count; i++) {
        if (choose_pace(&islands->all.at[i], bodies))
            continue;
        bodies->counters.substep_limits++;
        limited = i;
    }
    if (limited != P2_NONE)
        bodies->counters.substep_limit_body =
            p2_id_of_body(bodies, most_demanding(islands, limited));
}
