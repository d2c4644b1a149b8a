#include "solver/groups.h"
#include "solver/sharing.h"

static bool reset_sets(struct p2_solver *solver)
{
    while (solver->sets.count < solver->set_count)
        if (!P2_PUSH(solver->sets, (struct p2_set){0}))
            return false;
    for (struct p2_set *set = solver->sets.at; set < solver->sets.at + solver->set_count; set++) {
        p2_fill_bytes(set->batches, 0, sizeof set->batches);
        set->members = (struct p2_range){0, 0};
        set->stand_ins = (struct p2_range){0, 1};
        set->contact_count = 0;
        set->has_motors = set->has_drivers = set->all_in_pile = set->failed = false;
        set->runs.count = set->order.count = set->contacts.count = set->adrift.count =
            set->forces.count = set->surfaces.count = set->risky.count = set->strayed.count =
                set->expiring.count = 0;
    }
    return true;
}

/* A large island is cut by its own size alone, so that nothing outside it changes its order of
 * solving. Its parts go to a group's first partitions. Small islands stay whole.
 *
 * The largest group takes the first sets, so that it has the same memory from tick to tick. */
static bool count_sets(struct p2_solver *solver)
{
    uint32_t sizes[P2_PACES] = {0}, largest = 0;
    size_t parts[P2_PACES] = {0};
    for (struct p2_island *island = solver->islands.all.at;
         island < solver->islands.all.at + solver->islands.all.count; island++) {
        size_t own = p2_part_count(island->size);
        parts[island->pace] = own > parts[island->pace] ? own : parts[island->pace];
        island->first = sizes[island->pace];
        sizes[island->pace] += island->size;
        largest = sizes[island->pace] > sizes[largest] ? island->pace : largest;
        solver->groups[island->pace].has_adrift |= !island->anchored;
    }
    uint32_t members = 0;
    for (uint32_t i = 0; i < P2_PACES; i++) {
        const uint32_t pace = (largest + i) % P2_PACES;
        if (sizes[pace] == 0)
            continue;
        struct p2_group *group = &solver->groups[pace];
        size_t count = p2_part_count(sizes[pace]);
        group->pace = p2_pace_of(pace);
        group->members = (struct p2_range){members, members + sizes[pace]};
        group->sets = (struct p2_range){
            solver->set_count,
            solver->set_count + (uint32_t)(count > parts[pace] ? count : parts[pace]) + 1};
        members = group->members.end;
        solver->set_count = group->sets.end;
    }
    return reset_sets(solver);
}

/* The set of one part of an island. */
static uint32_t set_of_part(const struct p2_solver *solver, const struct p2_island *island,
                            size_t parts, size_t part)
{
    const struct p2_group *group = &solver->groups[island->pace];
    const uint64_t all = group->sets.end - group->sets.first - 1;
    return group->sets.first +
           (uint32_t)(parts > 1
                          ? part
                          : island->first * all / (group->members.end - group->members.first));
}

/* Gives each partition an empty range of members, which starts a block. Returns where the last will
 * end. */
static uint32_t place_partitions(struct p2_solver *solver)
{
    struct p2_set *sets = solver->sets.at;
    for (const struct p2_island *island = solver->islands.all.at;
         island < solver->islands.all.at + solver->islands.all.count; island++) {
        for (size_t part = 0, parts = p2_part_count(island->size); part < parts; part++) {
            const struct p2_range own = p2_part_range(island->size, parts, part);
            sets[set_of_part(solver, island, parts, part)].members.end += own.end - own.first;
        }
    }
    uint32_t next = 0;
    for (uint32_t i = 0; i < solver->set_count; i++) {
        const uint32_t size = sets[i].members.end;
        sets[i].members = (struct p2_range){next, next};
        next += (size + P2_BLOCK - 1) / P2_BLOCK * P2_BLOCK;
    }
    return next;
}

static void begin_next_part(const struct p2_solver *solver, struct p2_island *island)
{
    const size_t parts = p2_part_count(island->size);
    const struct p2_range own = p2_part_range(island->size, parts, island->next_part);
    island->set = set_of_part(solver, island, parts, island->next_part++);
    island->room = own.end - own.first;
}

/* Bodies come in runs that go to one partition. */
static void number_members(struct p2_solver *solver)
{
    const uint32_t count = solver->bodies->ground, *island_of = solver->islands.island_of.at;
    uint32_t *set_of = solver->set_of.at, *member_of = solver->member_of.at,
             *body_of = solver->body_of.at;
    for (size_t body = 0; body < count;) {
        const uint32_t index = island_of[body];
        if (index == P2_NONE) {
            body++;
            continue;
        }
        struct p2_island *island = &solver->islands.all.at[index];
        if (island->room == 0)
            begin_next_part(solver, island);
        const uint32_t set = island->set, first = solver->sets.at[set].members.end,
                       end = first + island->room;
        uint32_t member = first;
        do {
            set_of[body] = set;
            member_of[body] = member;
            body_of[member++] = (uint32_t)body++;
        } while (member < end && island_of[body] == index);
        island->room -= member - first;
        solver->sets.at[set].members.end = member;
    }
}

/* The unused lanes of each set have a contact of their own, past the last load. */
static bool add_idle_contacts(struct p2_solver *solver)
{
    struct p2_contacts *contacts = solver->contacts;
    size_t first = contacts->loads.count;
    const uint32_t piece = solver->shapes->first_convex;
    if (!P2_RESERVE(contacts->contacts, first + solver->set_count) ||
        !P2_RESERVE(contacts->loads, first + solver->set_count))
        return false;
    for (uint32_t i = 0; i < solver->set_count; i++) {
        solver->sets.at[i].idle_contact = (uint32_t)first + i;
        contacts->contacts.at[first + i] = (struct p2_contact){.size = 1, .a = piece, .b = piece};
        contacts->loads.at[first + i] = (struct p2_load){0};
    }
    return true;
}

static bool allocate_members(struct p2_solver *solver, uint32_t moving)
{
    uint32_t count = moving;
    for (struct p2_set *set = solver->sets.at; set < solver->sets.at + solver->set_count; set++) {
        set->stand_ins = (struct p2_range){count, count + set->stand_ins.end};
        count = set->stand_ins.end;
    }
    solver->link_stand_ins = count;
    count += (uint32_t)solver->bodies->links.count + 1;
    size_t lines = count * sizeof(p2_quad) / P2_CACHE_LINE + 1;
    if (!P2_RESIZE(solver->members, count) || !P2_RESIZE(solver->rooms, moving / P2_BLOCK) ||
        !P2_RESIZE(solver->unpushed, moving) || !P2_RESIZE(solver->origins, moving) ||
        !P2_RESIZE(solver->used_colours, count) ||
        !P2_RESIZE(solver->record_lines, lines * P2_RECORD_ARRAYS))
        return false;
    struct p2_records *records = &solver->records;
    p2_quad **arrays[P2_RECORD_ARRAYS] = {
        &records->changes, &records->earlier,    &records->offsets,
        &records->places,  &records->velocities, &records->rotations,
        &records->masses,  &records->sweeps,     &records->gone};
    for (size_t i = 0; i < P2_RECORD_ARRAYS; i++)
        *arrays[i] = (void *)(solver->record_lines.at + i * lines);
    return true;
}

bool p2_form_groups(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    if (!count_sets(solver) || !P2_RESIZE(solver->member_of, bodies->ground) ||
        !P2_RESIZE(solver->set_of, bodies->ground))
        return false;
    const uint32_t moving = place_partitions(solver);
    if (!P2_RESIZE(solver->body_of, moving))
        return false;
    number_members(solver);
    return true;
}

bool p2_fill_sets(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    if (!p2_share_out_contacts(solver) || !add_idle_contacts(solver) ||
        !allocate_members(solver, (uint32_t)solver->body_of.count))
        return false;
    for (const struct p2_set *set = solver->sets.at; set < solver->sets.at + solver->set_count;
         set++)
        for (uint32_t i = set->members.end; i % P2_BLOCK; i++)
            p2_place_stand_in(solver, i, solver->body_of.at[i] = bodies->ground, (vec){0, 0});
    return true;
}

void p2_place_stand_in(struct p2_solver *solver, uint32_t member, uint32_t body, vec position)
{
    const struct p2_records *records = &solver->records;
    solver->members.at[member] = (struct p2_member){.position = position, .rim = 1, .body = body};
    records->changes[member] = records->earlier[member] = records->offsets[member] =
        records->sweeps[member] = (p2_quad){0};
    records->places[member] = p2_place_record(position);
    records->velocities[member] = (p2_quad){0};
    records->rotations[member] = (p2_quad){1};
    records->masses[member] = (p2_quad){0, 0, INFINITY};
}

void p2_move_stand_in(struct p2_solver *solver, uint32_t member, double time)
{
    uint32_t body = solver->members.at[member].body;
    struct p2_motion motion = p2_motion_at(solver->bodies, body, time);
    vec rotation = p2_rotation_of(solver->bodies, body, motion.angle),
        velocity = motion.path.velocity;
    solver->records.places[member] = p2_place_record(motion.path.position);
    solver->records.velocities[member] =
        (p2_quad){(float)velocity.x, (float)velocity.y, (float)motion.spin, 1};
    solver->records.rotations[member] = (p2_quad){(float)rotation.x, (float)rotation.y};
}
