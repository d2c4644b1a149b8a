#include "level/play/play.h"
#include "level/build/spawn.h"
#include "level/play/targets.h"
#include "level/read/parse.h"

uint64_t p2_ticks_in(const phys2d_level *level, double seconds)
{
    return (uint64_t)floor(seconds * level->rate + 0.5);
}

bool p2_action_parse(const struct p2_script *script, size_t index, struct p2_statement *action)
{
    const char *words = script->words.bytes.at + script->actions.at[index].words;
    struct p2_parser parser = {.words = p2_words_of(p2_span_of(words)), .statement = action};
    return p2_parse_action(&parser);
}

void p2_select(phys2d_level *level, const struct p2_statement *select, phys2d_id id)
{
    level->selected = id;
    if (select->values.given & P2_BIT(P2_BY))
        level->control = (phys2d_control)select->values.control;
}

/* If the selected ball has gone, selects the first from `next`, which followed it. */
static void update_selection(phys2d_level *level, phys2d_id next)
{
    if (level->selected.bits && !p2_can_be_steered(level->world, level->selected))
        level->selected = p2_first_to_steer(level->world, next);
}

static phys2d_status begin_force(phys2d_level *level, const struct p2_statement *action,
                                 phys2d_id id)
{
    uint64_t ticks = p2_ticks_in(level, action->values.duration);
    struct p2_timed_force force = {id, action->pairs.at[0], ticks > 0 ? ticks : 1, action->keyword};
    return P2_PUSH(level->forces, force) ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
}

static phys2d_status remove_body(phys2d_level *level, phys2d_id id)
{
    phys2d_body body = p2_body_read(level->world, id);
    phys2d_id next = phys2d_body_next(level->world, level->selected);
    phys2d_status status = phys2d_body_remove(level->world, id);
    level->closed &= status != PHYS2D_OK || !(body.flags & PHYS2D_WALL);
    update_selection(level, next);
    return status;
}

static phys2d_status act_on(phys2d_level *level, const struct p2_statement *action, phys2d_id id)
{
    switch (action->keyword) {
    case P2_SELECT:
        p2_select(level, action, id);
        return PHYS2D_OK;
    case P2_REMOVE:
        return remove_body(level, id);
    case P2_KICK:
        return phys2d_body_kick(level->world, id, action->pairs.at[0]);
    case P2_SET_VELOCITY:
        return phys2d_body_set_velocity(level->world, id, action->pairs.at[0]);
    case P2_MOVE:
        return phys2d_body_move(level->world, id, action->pairs.at[0]);
    default:
        return begin_force(level, action, id);
    }
}

/* Adds all of an action's bodies or none, and stores the id of the first. */
static bool add_bodies(phys2d_level *level, const struct p2_spawner *spawner, phys2d_id *first)
{
    phys2d_id last = phys2d_body_previous(level->world, (phys2d_id){0});
    if (!p2_spawn(spawner)) {
        p2_remove_after(level->world, last);
        return false;
    }
    *first = phys2d_body_next(level->world, last);
    for (phys2d_id id = *first; id.bits && !level->selected.bits;
         id = phys2d_body_next(level->world, id))
        level->selected = p2_can_be_steered(level->world, id) ? id : level->selected;
    return true;
}

/* The reader has checked the action. If what it names has gone since, it does nothing.
 * False if out of memory. */
static bool perform(phys2d_level *level, const struct p2_statement *action)
{
    phys2d_id id = {0};
    if (!p2_is_in(action->keyword, P2_BODIES))
        return !p2_find_target(level->world, action, 0, NULL, &id) ||
               act_on(level, action, id) != PHYS2D_ERR_MEMORY;

    struct p2_report report = {.line = {action->keyword_at, action->keyword_at}};
    struct p2_spawner spawner = p2_spawner_for(level, action, &report);
    return add_bodies(level, &spawner, &id) || !report.out_of_memory;
}

static bool perform_what_is_due(phys2d_level *level)
{
    const struct p2_script *script = level->script;
    uint64_t now = phys2d_world_ticks(level->world);
    for (; level->next_action < script->actions.count &&
           script->actions.at[level->next_action].tick <= now;
         level->next_action++)
        if (!p2_action_parse(script, level->next_action, &level->action) ||
            !perform(level, &level->action))
            return false;
    return true;
}

static bool apply_forces(phys2d_level *level)
{
    for (; level->forces_applied < level->forces.count; level->forces_applied++) {
        const struct p2_timed_force *timed_force = &level->forces.at[level->forces_applied];
        phys2d_status status =
            timed_force->keyword == P2_DRIVE
                ? phys2d_body_drive(level->world, timed_force->id, timed_force->force)
                : phys2d_body_push(level->world, timed_force->id, timed_force->force);
        if (status == PHYS2D_ERR_MEMORY)
            return false;
    }
    return true;
}

static void expire_forces(phys2d_level *level)
{
    size_t kept = 0;
    for (size_t i = 0; i < level->forces.count; i++) {
        struct p2_timed_force timed_force = level->forces.at[i];
        if (--timed_force.ticks_left > 0 && p2_can_be_steered(level->world, timed_force.id))
            level->forces.at[kept++] = timed_force;
    }
    level->forces.count = kept;
    level->forces_applied = 0;
}

phys2d_status phys2d_level_step(phys2d_level *level)
{
    if (!level)
        return PHYS2D_ERR_RANGE;
    if (!perform_what_is_due(level) || !apply_forces(level))
        return PHYS2D_ERR_MEMORY;
    phys2d_id next = phys2d_body_next(level->world, level->selected);
    phys2d_status status = phys2d_world_step(level->world);
    if (status != PHYS2D_OK)
        return status;
    expire_forces(level);
    update_selection(level, next);
    return PHYS2D_OK;
}

/* A name is one body's for the whole level, before it comes and after it has gone. Only keys are
 * kept, so names count as one if they agree up to a dot. */
static bool is_or_was_used(const phys2d_level *level, const char *name)
{
    uint32_t key = p2_name_key(p2_span_of(name));
    for (size_t i = 0; i < level->script->origins.count; i++)
        if (level->script->origins.at[i].key == key)
            return true;
    return p2_key_is_used(&level->namer, key) ||
           (level->script->walled && p2_find_choice(p2_span_of(name), P2_WALL_NAMES) >= 0);
}

static bool add_typed(phys2d_level *level, struct p2_report *report, phys2d_id *id)
{
    struct p2_statement *action = &level->action;
    struct p2_namer namer = level->namer;
    p2_indices *typed = &level->typed_names;
    bool named = action->name[0];
    if (named && is_or_was_used(level, action->name))
        return p2_fail(report, action->option_at[P2_NAME],
                       "the name %s is already used in this level, by itself or before a dot: "
                       "choose another",
                       p2_quote(p2_span_before(p2_span_of(action->name), '.')).text);
    if (!named)
        p2_next_name(&namer, level->world, action->keyword, action->name);
    else if (!P2_RESERVE(*typed, typed->count + 1))
        return p2_fail_for_memory(report);

    size_t bodies = phys2d_body_count(level->world);
    struct p2_spawner spawner = p2_spawner_for(level, action, report);
    if (!p2_count_bodies(action, &bodies, report) || !add_bodies(level, &spawner, id))
        return false;
    level->namer = namer;
    if (named)
        typed->at[typed->count++] = p2_name_key(p2_span_of(action->name));
    return true;
}

static bool act_as_typed(phys2d_level *level, struct p2_report *report, phys2d_id *id)
{
    const struct p2_statement *action = &level->action;
    struct p2_parser parser = {p2_words_of(report->line), &level->action, &level->script->defaults,
                               report};
    const char *line_end = strpbrk(report->line.at, "\r\n");
    if (line_end)
        return p2_fail(report, line_end, "an action is one line: give it with no line end");
    if (!p2_parse_action(&parser))
        return false;
    if (p2_is_in(action->keyword, P2_BODIES))
        return add_typed(level, report, id);
    return p2_find_target(level->world, action, 0, report, id) &&
           p2_check_target(level, action, *id, report) &&
           (act_on(level, action, *id) != PHYS2D_ERR_MEMORY || p2_fail_for_memory(report));
}

phys2d_status phys2d_level_act(phys2d_level *level, const char *action, phys2d_id *id,
                               phys2d_error_handler *handler, void *context)
{
    if (!level || !action)
        return PHYS2D_ERR_RANGE;
    if (!perform_what_is_due(level))
        return PHYS2D_ERR_MEMORY;
    phys2d_id subject = {0};
    struct p2_report report = {.line = p2_span_of(action), .number = 1};
    if (act_as_typed(level, &report, &subject) && id)
        *id = subject;
    return p2_report_deliver(&report, handler, context);
}
