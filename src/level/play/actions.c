#include "level/play/actions.h"
#include "level/decimal.h"
#include "level/groups.h"
#include "level/play/firings.h"
#include "level/play/forces.h"
#include "level/play/set.h"
#include "level/play/targets.h"

void p2_select(phys2d_level *level, const struct p2_statement *select, phys2d_id id)
{
    level->selected = id;
    if (p2_has_option(select->values.given, P2_BY))
        level->control = (phys2d_control)select->values.control;
}

void p2_update_selection(phys2d_level *level, phys2d_id next)
{
    if (level->selected.bits && !p2_can_be_steered(level->world, level->selected))
        level->selected = p2_first_to_steer(level->world, next);
}

static bool remove_body(phys2d_level *level, phys2d_id id)
{
    phys2d_id next = phys2d_body_next(level->world, level->selected);
    bool is_wall = p2_body_read(level->world, id).flags & PHYS2D_WALL;
    if (phys2d_body_remove(level->world, id) == PHYS2D_ERR_MEMORY)
        return false;
    level->closed &= !is_wall;
    p2_update_selection(level, next);
    return true;
}

static bool act_on(phys2d_level *level, const struct p2_statement *action, phys2d_id id)
{
    switch (action->keyword) {
    case P2_SELECT:
        p2_select(level, action, id);
        return true;
    case P2_REMOVE:
        return remove_body(level, id);
    case P2_SET:
        p2_apply_set(level->world, action, id);
        return true;
    case P2_KICK:
        return phys2d_body_kick(level->world, id, action->pairs.at[0]) != PHYS2D_ERR_MEMORY;
    case P2_MOVE:
        return phys2d_body_move(level->world, id, action->pairs.at[0]) != PHYS2D_ERR_MEMORY;
    default:
        if (action->keyword != P2_SET_VELOCITY || action->values.duration > 0)
            return p2_begin_force(level, action, id);
        return phys2d_body_set_velocity(level->world, id, action->pairs.at[0]) != PHYS2D_ERR_MEMORY;
    }
}

/* From the last body back: a link is later than its balls, so a removal takes nothing with it that
 * is still to be visited. Only a removal can fail, and to repeat one does no harm. */
static bool act_on_group(phys2d_level *level, const struct p2_statement *action)
{
    phys2d_id id = phys2d_body_previous(level->world, (phys2d_id){0});
    while (id.bits) {
        phys2d_id previous = phys2d_body_previous(level->world, id);
        if (p2_is_member(p2_body_read(level->world, id).name, action->targets[0]) &&
            !act_on(level, action, id))
            return false;
        id = previous;
    }
    return true;
}

bool p2_add_bodies(phys2d_level *level, const struct p2_spawner *spawner, phys2d_id *first)
{
    phys2d_id last = phys2d_body_previous(level->world, (phys2d_id){0});
    size_t bodies = phys2d_body_count(level->world);
    bodies -= bodies < P2_WALL_COUNT ? bodies : P2_WALL_COUNT;
    if (!p2_count_bodies(spawner->statement, &bodies, spawner->report) || !p2_spawn(spawner)) {
        p2_remove_after(level->world, last);
        return false;
    }
    *first = phys2d_body_next(level->world, last);
    for (phys2d_id id = *first; id.bits && !level->selected.bits;
         id = phys2d_body_next(level->world, id))
        level->selected = p2_can_be_steered(level->world, id) ? id : level->selected;
    return true;
}

static bool add_if_possible(phys2d_level *level, const struct p2_statement *action)
{
    phys2d_id id = {0};
    struct p2_report report = {.line = {action->keyword_at, action->keyword_at}};
    struct p2_spawner spawner = p2_spawner_for(level, action, &report);
    return p2_add_bodies(level, &spawner, &id) || !report.out_of_memory;
}

static bool count(phys2d_level *level, const struct p2_statement *action)
{
    uint32_t index = p2_find_declared(level->script, &level->script->counters, action->targets[0]);
    double *counter = &level->counters.at[index];
    double sum =
        p2_clamp(p2_decimal_sum(*counter, action->number), P2_TALLY_RANGE.low, P2_TALLY_RANGE.high);
    if (!p2_queue_count(level, index, *counter, sum))
        return false;
    *counter = sum;
    return true;
}

static bool use_key(phys2d_level *level, const struct p2_statement *action)
{
    uint32_t key = (uint32_t)p2_find_choice(p2_span_of(action->targets[0]), P2_KEY_NAMES);
    bool pressed = action->keyword == P2_PRESS;
    if (!p2_queue_key(level, pressed ? P2_ON_PRESS : P2_ON_RELEASE, key))
        return false;
    uint64_t *held = &level->game.held_keys;
    *held = pressed ? *held | P2_BIT(key) : *held & ~P2_BIT(key);
    return true;
}

static void tell(phys2d_level *level, const struct p2_statement *action)
{
    struct p2_game *game = &level->game;
    struct p2_notice *notice = action->keyword == P2_SAY ? &game->message : &game->ending;
    if (action->keyword == P2_SAY)
        game->message_count++;
    else if (game->result == PHYS2D_UNDECIDED)
        game->result = action->keyword == P2_WIN ? PHYS2D_WON : PHYS2D_LOST;
    else
        return;
    notice->time = phys2d_world_time(level->world);
    (void)p2_copy_showable(notice->text, sizeof notice->text, action->text);
}

bool p2_perform(phys2d_level *level, const struct p2_statement *action, bool on_group)
{
    phys2d_id id = {0};
    if (p2_is_in(action->keyword, P2_BODIES))
        return add_if_possible(level, action);
    if (action->keyword == P2_ADD_COUNT)
        return count(level, action);
    if (p2_is_in(action->keyword, P2_KEY_VERBS))
        return use_key(level, action);
    if (p2_is_in(action->keyword, P2_TELLING))
        tell(level, action);
    else if (on_group)
        return act_on_group(level, action);
    else if (p2_find_target(level->world, action, 0, NULL, &id) &&
             p2_check_target(level, action, id, NULL))
        return act_on(level, action, id);
    return true;
}
