#include "solver/sharing.h"

enum { INNER, BOUNDARY, OUTPUTS };

/* A job writes the lanes of boundary sets apart from the rest, which keeps the stretches long. Each
 * of its outputs has room for a lane and a stretch for each of its contacts. */
struct output {
    uint32_t next_lane;
    struct p2_range stretches;
};

struct sharing {
    struct p2_solver *solver;
    struct output outputs[P2_MAX_PARTS][OUTPUTS];
};

static bool is_inner(const struct p2_solver *solver, const struct p2_contact *contact)
{
    const uint32_t *set_of = solver->set_of.at, own = set_of[contact->bodies[0]];
    if (contact->kind == P2_LINK_CONTACT) {
        const uint32_t third = p2_link_of(solver->shapes, contact->b)->b;
        if (p2_solver_has(solver, third) && set_of[third] != own)
            return false;
    }
    return set_of[contact->bodies[1]] == own;
}

static uint32_t boundary_set_of(const struct p2_solver *solver, uint32_t body)
{
    return solver->groups[p2_island_of(solver, body)->pace].sets.end - 1;
}

P2_INLINE uint32_t stand_ins_for(const struct p2_contact *contact)
{
    return contact->kind == P2_LINK_CONTACT ? 2 : contact->kind == P2_FIXED_CONTACT;
}

/* The output's last stretch if it is for that set, or else a new one. */
static struct p2_stretch *stretch_for(struct p2_stretch *all, struct output *output, uint32_t set)
{
    struct p2_range *own = &output->stretches;
    if (own->first == own->end || all[own->end - 1].set != set)
        all[own->end++] = (struct p2_stretch){{output->next_lane, output->next_lane}, set, 0};
    return &all[own->end - 1];
}

/* Contacts come in runs that go to one set. */
static void share_out_part(void *context, size_t index)
{
    struct sharing *sharing = context;
    const struct p2_solver *solver = sharing->solver;
    const struct p2_range found = solver->contacts->parts[index].found;
    const struct p2_contact *contact = solver->contacts->contacts.at + found.first;
    const uint32_t *set_of = solver->set_of.at, *member_of = solver->member_of.at;
    const uint32_t end = found.end * (uint32_t)sizeof *contact,
                   far = found.first + (uint32_t)solver->contacts->contacts.count;
    struct output outputs[OUTPUTS] = {{found.first, {found.first, found.first}}, {far, {far, far}}};
    for (uint32_t offset = found.first * (uint32_t)sizeof *contact; offset < end;) {
        const bool inner = is_inner(solver, contact);
        const uint32_t set =
            inner ? set_of[contact->bodies[0]] : boundary_set_of(solver, contact->bodies[0]);
        struct output *output = &outputs[inner ? INNER : BOUNDARY];
        struct p2_stretch *stretch = stretch_for(solver->stretches.at, output, set);
        struct p2_lane *lane = solver->lanes.at + output->next_lane;
        stretch->stand_ins += stand_ins_for(contact);
        do {
            P2_PREFETCH_AHEAD(contact);
            lane->contact = offset;
            lane->a = p2_record_offset(member_of[contact->bodies[0]]);
            lane->b = p2_record_offset(member_of[contact->bodies[1]]);
            lane->key = contact->kind;
            lane++, contact++, offset += sizeof *contact;
        } while (offset < end && stand_ins_for(contact) == 0 && set_of[contact->bodies[0]] == set &&
                 set_of[contact->bodies[1]] == set);
        stretch->lanes.end = output->next_lane = (uint32_t)(lane - solver->lanes.at);
    }
    p2_copy_bytes(sharing->outputs[index], outputs, sizeof outputs);
}

static bool hand_over(struct p2_solver *solver, struct p2_range stretches)
{
    for (uint32_t i = stretches.first; i < stretches.end; i++) {
        const struct p2_stretch *stretch = &solver->stretches.at[i];
        struct p2_set *set = &solver->sets.at[stretch->set];
        set->stand_ins.end += stretch->stand_ins;
        set->contact_count += stretch->lanes.end - stretch->lanes.first;
        if (!P2_PUSH(set->contacts, stretch->lanes))
            return false;
    }
    return true;
}

bool p2_share_out_contacts(struct p2_solver *solver)
{
    const struct p2_contacts *contacts = solver->contacts;
    struct sharing sharing;
    sharing.solver = solver;
    if (contacts->contacts.count == 0)
        return true;
    if (!P2_RESIZE(solver->lanes, OUTPUTS * contacts->contacts.count) ||
        !P2_RESIZE(solver->stretches, OUTPUTS * contacts->contacts.count))
        return false;
    p2_thread_pool_run(solver->bodies->pool, share_out_part, &sharing, contacts->part_count);
    for (size_t part = 0; part < contacts->part_count; part++)
        if (!hand_over(solver, sharing.outputs[part][INNER].stretches) ||
            !hand_over(solver, sharing.outputs[part][BOUNDARY].stretches))
            return false;
    return true;
}
