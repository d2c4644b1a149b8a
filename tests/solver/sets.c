/* The solver's sets, whose memory is kept from tick to tick. */
#include "step/scratch.h"
#include "support/check.h"
#include "support/scene.h"

static size_t listed_contacts(const struct p2_solver *solver)
{
    size_t count = 0;
    for (const struct p2_set *set = solver->sets.at; set < solver->sets.at + solver->set_count;
         set++)
        for (size_t i = 0; i < set->order.count; i++)
            for (size_t lane = 0; lane < set->kernels->width; lane++)
                count += p2_contact_in(solver, set, set->order.at[i].setup, lane) != NULL;
    return count;
}

/* The pile takes two partitions. The second then becomes the boundary set of the last ball. */
TEST(the_sets_list_just_this_ticks_contacts_after_a_large_pile_has_gone)
{
    phys2d_level *level = scene("world 110 50 gravity=0,-9.81 sleep=off\nball 105 0.5\n"
                                "grid 0.5 0.5 100 42 pitch=1 scatter=0.001 bounce=0 name=pile\n"
                                "at 0.1 remove pile");
    const phys2d_world *world = phys2d_level_world(level);
    scene_run(level, 0.05);
    CHECK_AT_LEAST(world->scratch->solver.set_count, 3);
    CHECK_EQUAL(listed_contacts(&world->scratch->solver), world->scratch->contacts.contacts.count);
    scene_run(level, 0.15);
    CHECK_EQUAL(world->scratch->contacts.contacts.count, 1);
    CHECK_EQUAL(listed_contacts(&world->scratch->solver), 1);
}
