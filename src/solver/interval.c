/* Stepping a group through one interval: rounds of the narrow phase, each of a few substeps. */
#include "motion/flight.h"
#include "motion/joints.h"
#include "motion/sensing.h"
#include "solver/impulses.h"
#include "solver/joints/spring.h"
#include "solver/member_forces.h"
#include "solver/motor_loads.h"
#include "solver/paths.h"
#include "solver/preparation.h"
#include "solver/solver.h"
#include "solver/surfaces.h"

#include <float.h>

/* What a job does to its partition, in this order. */
enum {
    PREPARE = 1 << 0,
    LOAD = 1 << 1,
    END_ROUND = 1 << 2,
    BEGIN_ROUND = 1 << 3,
    INTEGRATE = 1 << 4,
    SOLVE = 1 << 5,
    PUBLISH = 1 << 6,
    REPORT = 1 << 7
};

struct interval {
    struct p2_solver *solver;
    struct p2_group *group;
    double from, to;
    struct p2_round round, disc_round; /* the second is for contacts between balls */
    struct p2_substep substep;
    unsigned work;
    bool backwards;
};

static const struct p2_round *round_of(const struct interval *interval, size_t kind)
{
    return kind == P2_DISC_CONTACT ? &interval->disc_round : &interval->round;
}

static void load_members(const struct interval *interval, const struct p2_set *set,
                         const struct p2_partition *partition)
{
    struct p2_solver *solver = interval->solver;
    set->kernels->members.load(partition);
    const vec fall = vec_scale(solver->bodies->gravity, interval->to - interval->from);
    for (size_t i = 0; i < set->adrift.count; i++)
        solver->unpushed.at[set->adrift.at[i]] =
            vec_add(solver->members.at[set->adrift.at[i]].velocity, fall);
}

/* `unpushed` has had gravity already, and gets only the rest. A member that feels gravity alone
 * then has the same bits whether or not another body makes this run. */
static void pull_members(const struct interval *interval, const struct p2_set *set)
{
    struct p2_solver *solver = interval->solver;
    const struct p2_bodies *bodies = solver->bodies;
    const double h = interval->substep.h, length = h * interval->group->pace.substeps;
    for (uint32_t i = set->members.first; i < set->members.end; i++) {
        const struct p2_member *member = &solver->members.at[i];
        vec pull = p2_flags_of(bodies, member->body) & P2_PIVOTED
                       ? (vec){0, 0}
                       : p2_outside_acceleration(bodies, member->body, member->velocity, length);
        if (!p2_island_of(solver, member->body)->anchored)
            solver->unpushed.at[i] =
                vec_mul_add(solver->unpushed.at[i], vec_sub(pull, bodies->gravity), length);
        solver->records.changes[i] = (p2_quad){(float)(pull.x * h), (float)(pull.y * h)};
    }
}

static void prepare_set(const struct interval *interval, struct p2_set *set)
{
    struct p2_solver *solver = interval->solver;
    for (uint32_t i = set->stand_ins.first; set->has_motors && i < set->stand_ins.end; i++)
        if (p2_flags_of(solver->bodies, solver->members.at[i].body) & P2_MOTOR)
            p2_move_stand_in(solver, i, interval->substep.now);
    if (set->surfaces.count > 0)
        p2_place_curves(solver, set, interval->substep, interval->round.length);
    for (size_t kind = 0; kind < P2_CONTACT_KINDS; kind++)
        if (set->batches[kind].count > 0)
            set->kernels->prepare[kind](set->batches[kind], round_of(interval, kind));
    if (set->surfaces.count > 0)
        p2_run_belts(solver, set, interval->substep.now);
    p2_warm_member_forces(solver, set);
    p2_apply_traction(solver, set, interval->substep.h);
}

static void solve_run(const struct interval *interval, const struct p2_set *set, struct p2_run run)
{
    set->kernels->solve[run.kind](p2_batch_at(set->batches[run.kind], run.kind, run.first),
                                  run.count, round_of(interval, run.kind));
}

/* One pass in one direction lets a light body that bears many loads start to shake. A second pass
 * over its contacts, backwards, makes the method symmetric, and so stable. */
static void solve_set(const struct interval *interval, struct p2_set *set)
{
    p2_solve_member_forces(interval->solver, set, interval->substep);
    for (size_t i = 0; i < set->runs.count; i++)
        solve_run(interval, set, set->runs.at[i]);
    for (size_t i = set->runs.count; i-- > 0;)
        if (set->runs.at[i].at_hub)
            solve_run(interval, set, set->runs.at[i]);
}

static void note_piles(struct p2_solver *solver, const struct p2_set *set)
{
    for (const struct p2_member *member = solver->members.at + set->members.first;
         member < solver->members.at + set->members.end; member++)
        if (member->in_pile)
            solver->bodies->states.at[member->body].flags |= P2_NEXT_IN_PILE;
}

static void work_on_set(void *context, size_t index)
{
    const struct interval *interval = context;
    struct p2_solver *solver = interval->solver;
    struct p2_set *set = &solver->sets.at[interval->group->sets.first + index];
    const struct p2_partition partition = {solver->bodies,
                                           set->members,
                                           solver->members.at,
                                           solver->body_of.at,
                                           solver->rooms.at,
                                           solver->origins.at,
                                           solver->records,
                                           interval->from,
                                           interval->to,
                                           interval->substep.h,
                                           solver->contacts->broad->drift};
    if (interval->work & PREPARE) {
        p2_prepare_members(solver, set, interval->substep.h);
        p2_build_batches(solver, set, &interval->round);
    }
    if (set->failed)
        return;
    if (interval->work & LOAD)
        load_members(interval, set, &partition);
    if (interval->work & END_ROUND)
        set->kernels->members.end(&partition, interval->substep.h * interval->group->pace.substeps);
    if (interval->work & BEGIN_ROUND) {
        set->kernels->members.begin(&partition);
        if (!p2_only_falls(solver->bodies))
            pull_members(interval, set);
        prepare_set(interval, set);
    }
    if (interval->work & INTEGRATE)
        set->kernels->integrate(&solver->records, set->members.first, set->members.end,
                                interval->round.h);
    if (interval->work & SOLVE)
        solve_set(interval, set);
    if (interval->work & PUBLISH)
        p2_publish_paths(solver, set, &partition);
    if (interval->work & REPORT) {
        p2_report_contacts(solver, set, &interval->round, interval->from,
                           interval->to - interval->from);
        if (!set->all_in_pile)
            note_piles(solver, set);
    }
}

/* Works on the partitions side by side, and then on the boundary set. One thread takes them to and
 * fro, to start with those that are still in its cache. False if any has run out of memory. */
static bool run(struct interval *interval, unsigned work)
{
    const struct p2_set *sets = interval->solver->sets.at + interval->group->sets.first;
    size_t partitions = interval->group->sets.end - interval->group->sets.first - 1;
    bool failed = false;
    interval->work = work;
    interval->backwards = !interval->backwards;
    if (interval->solver->bodies->pool)
        p2_thread_pool_run(interval->solver->bodies->pool, work_on_set, interval, partitions);
    else
        for (size_t i = 0; i < partitions; i++)
            work_on_set(interval, interval->backwards ? partitions - 1 - i : i);
    if (partitions > 1)
        work_on_set(interval, partitions);
    for (size_t i = 0; i <= partitions; i++)
        failed |= sets[i].failed;
    return !failed;
}

static bool run_round(struct interval *interval, uint32_t round)
{
    struct p2_solver *solver = interval->solver;
    const struct p2_group *group = interval->group;
    bool has_links = group->bundles.first < group->bundles.end;
    const struct p2_mechanism_kernels *const *joints = solver->mechanisms.kernels;
    double h = interval->substep.h;
    unsigned first_work = round > 0 ? END_ROUND : interval->from > 0 ? LOAD : PREPARE | LOAD;
    interval->round.starts_interval = interval->disc_round.starts_interval = round == 0;
    for (uint32_t i = 0; i < group->pace.substeps; i++) {
        interval->substep.time = (i + 0.5) * h;
        interval->substep.now =
            interval->from + round * group->pace.substeps * h + interval->substep.time;
        if (i == 0 && !run(interval, first_work | BEGIN_ROUND))
            return false;
        if (i > 0 && has_links)
            run(interval, INTEGRATE);
        for (size_t k = 0; i == 0 && k < P2_PRECISIONS; k++)
            joints[k]->warm(solver, group);
        p2_aim_links(solver, group, &interval->round, interval->substep);
        run(interval, i == 0 || has_links ? SOLVE : INTEGRATE | SOLVE);
        if (solver->bodies->world->impulse_sums.count > 0)
            p2_sum_contact_impulses(solver, group);
        if (has_links && !p2_solve_links(solver, group, &interval->round, interval->substep))
            return false;
        for (size_t k = 0; k < P2_PRECISIONS; k++)
            if (group->gangs[k].first < group->gangs[k].end &&
                !joints[k]->solve(solver, group, interval->substep))
                return false;
    }
    return true;
}

static bool sense_members(struct p2_solver *solver, const struct p2_group *group, double time)
{
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++)
        for (uint32_t i = set->members.first; i < set->members.end; i++)
            if (!p2_sense_until(solver->bodies, solver->members.at[i].body, time))
                return false;
    return true;
}

/* The normal of two balls is held for a round, while the line between them turns. Taken at the mean
 * time of the kicks, it gives their force no moment. A large island has an aim of 0, which keeps
 * the line of the first kick: a pile that is stirred takes longer without that loss. */
static float aim_for(uint32_t substeps)
{
    return substeps > P2_ROUND ? 0 : (float)p2_max((substeps - 1.0) / (2 * substeps), FLT_EPSILON);
}

static struct p2_round round_for(const struct p2_solver *solver, const struct p2_group *group,
                                 bool discs)
{
    double h = p2_substep_of(solver, group);
    const bool grains = discs && group->pace.is_pile;
    const double slowness = group->pace.substeps > P2_ROUND ? P2_DEEP_PILE_RATE : 1,
                 share = grains ? 1.0 / group->pace.slices : 1;
    return (struct p2_round){
        .records = solver->records,
        .contacts = solver->contacts->contacts.at,
        .loads = solver->contacts->loads.at,
        .shapes = solver->shapes,
        .h = (float)h,
        .length = (float)(h * group->pace.substeps),
        .aim = aim_for(group->pace.substeps),
        .mean_rate = (float)(P2_MEAN_RATE * share * (grains ? slowness : 1) * group->pace.substeps),
        .unloading = (float)group->pace.substeps,
        .push_rate = (float)(P2_PUSH_RATE * share * (grains ? 1 : slowness) / h),
        .lifting_rate =
            (float)(P2_PUSH_RATE * (grains ? 1 : slowness) * P2_SLICE / solver->bodies->dt),
        .leak = (float)(P2_LEAK * share * slowness),
        .dead_band = (float)(grains ? P2_DEEP_DEAD_BAND : P2_DEAD_BAND),
        .push_stopped = (float)(P2_PUSH_STOPPING_TIME * group->pace.slices * P2_SLICE),
        .push_limit = (float)(P2_PUSH_STOPPING_TIME * vec_length(solver->bodies->gravity) *
                              solver->bodies->dt),
        .pile_load = (float)(P2_PILE_LOAD * vec_length(solver->bodies->gravity) * h)};
}

bool p2_solver_advance(struct p2_solver *solver, struct p2_group *group)
{
    struct interval interval = {.solver = solver,
                                .group = group,
                                .from = p2_interval_start(solver, group, group->next_interval),
                                .to = p2_interval_start(solver, group, group->next_interval + 1),
                                .round = round_for(solver, group, false),
                                .disc_round = round_for(solver, group, true),
                                .substep = {.h = p2_substep_of(solver, group)}};
    if (interval.from > 0 && solver->bodies->sensed_until.count > 0 &&
        !sense_members(solver, group, interval.from))
        return false;
    p2_balance_springs(solver, group, interval.from);
    for (uint32_t round = 0; round < group->pace.rounds; round++)
        if (!run_round(&interval, round))
            return false;
    if (group->has_adrift) {
        run(&interval, END_ROUND);
        p2_restore_momentum(solver, group);
    }
    run(&interval, group->has_adrift ? PUBLISH : END_ROUND | PUBLISH);
    if (!run(&interval, REPORT) || !p2_refresh_pins(solver->bodies))
        return false;
    p2_count_yielding(solver, group);
    if (++group->next_interval == group->pace.intervals) {
        p2_store_links(solver, group);
        for (size_t k = 0; k < P2_PRECISIONS; k++)
            solver->mechanisms.kernels[k]->store(solver, group);
    }
    return true;
}
