#include "level/play/play.h"
#include "level/groups.h"
#include "level/measure/tallies.h"
#include "level/play/actions.h"
#include "level/play/firings.h"
#include "level/play/forces.h"
#include "level/play/set.h"
#include "level/play/targets.h"
#include "level/read/parse.h"

uint64_t p2_ticks_in(const phys2d_level *level, double seconds)
{
    return (uint64_t)p2_nearest_tick(level, seconds);
}

bool p2_action_parse(const struct p2_script *script, const struct p2_action *stored,
                     struct p2_statement *action)
{
    struct p2_span words = p2_span_of(p2_words_at(script, stored->words));
    struct p2_parser parser = {.words = p2_words_of(words), .statement = action};
    return p2_parse_action(&parser);
}

bool p2_resolve_it(const phys2d_world *world, struct p2_statement *action, phys2d_id it)
{
    for (size_t i = 0; i < p2_body_target_count(action->keyword); i++)
        if (p2_is_it(action->targets[i]) && !p2_copy_name(world, it, action->targets[i]))
            return false;
    return true;
}

/* These are false if out of memory, and can then be called again. */
static bool fire(phys2d_level *level, size_t index, phys2d_id it)
{
    const struct p2_rule *rule = &level->script->rules.at[index];
    struct p2_statement *action = &level->action;
    if (!p2_action_parse(level->script, &rule->action, action))
        return false;
    if (!p2_resolve_it(level->world, action, it))
        return true;
    if (rule->group == P2_NONE)
        return p2_perform(level, action, rule->action.on_group);

    uint64_t *next = &level->next_members.at[rule->group];
    uint64_t taken = p2_number_members(action, *next);
    size_t bodies = phys2d_body_count(level->world);
    if (*next + taken <= P2_MAX_MEMBER && !p2_perform(level, action, false))
        return false;
    *next += phys2d_body_count(level->world) > bodies ? taken : 0;
    return true;
}

static bool fire_queued_rules(phys2d_level *level, uint64_t now)
{
    p2_firings *queue = &level->queue;
    if (!level->events_queued) {
        if (!p2_queue_world_events(level, queue))
            return false;
        for (size_t i = 0; i < level->rule_states.count; i++)
            level->rule_states.at[i].repeats = 0;
        level->events_queued = true;
    }
    size_t done = 0;
    while (done < queue->count && queue->at[done].tick <= now &&
           fire(level, queue->at[done].rule, queue->at[done].it))
        done++;
    queue->count -= done;
    if (done > 0)
        memmove(queue->at, queue->at + done, queue->count * sizeof *queue->at);
    return queue->count == 0 || queue->at[0].tick > now;
}

static bool fire_timed_rules(phys2d_level *level, uint64_t now)
{
    for (size_t i = 0; i < level->rule_states.count; i++)
        for (; p2_nearest_tick(level, p2_next_firing(level, i)) <= (double)now;
             level->rule_states.at[i].next++)
            if (!fire(level, i, (phys2d_id){0}))
                return false;
    return true;
}

static bool perform_timed_actions(phys2d_level *level, uint64_t now)
{
    const struct p2_script *script = level->script;
    for (; level->next_action < script->actions.count; level->next_action++) {
        const struct p2_action *stored = &script->actions.at[level->next_action];
        if (stored->tick > now)
            break;
        if (!p2_action_parse(script, stored, &level->action) ||
            !p2_perform(level, &level->action, stored->on_group))
            return false;
    }
    return true;
}

/* Timed actions come last, so that a line added at the end of the text acts as a typed one did. */
static bool perform_what_is_due(phys2d_level *level)
{
    uint64_t now = phys2d_world_ticks(level->world);
    return fire_queued_rules(level, now) && fire_timed_rules(level, now) &&
           perform_timed_actions(level, now);
}

static uint64_t impacts_so_far(const phys2d_world *world)
{
    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    (void)phys2d_world_counters(world, &counters);
    return counters.impacts;
}

static void look_for_goal(phys2d_level *level)
{
    struct p2_game *game = &level->game;
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0;
         game->result == PHYS2D_UNDECIDED && phys2d_event_get(level->world, i, &event) == PHYS2D_OK;
         i++) {
        if (event.kind == PHYS2D_ENTER && event.a.bits == level->selected.bits &&
            p2_body_read(level->world, event.b).role == PHYS2D_GOAL) {
            game->result = PHYS2D_WON;
            game->goal = event.b;
            game->ending.time = event.time;
        }
    }
}

phys2d_status phys2d_level_step(phys2d_level *level)
{
    if (!level)
        return PHYS2D_ERR_RANGE;
    if (!perform_what_is_due(level) || !p2_apply_forces(level) || !p2_reserve_tallies(level))
        return PHYS2D_ERR_MEMORY;
    phys2d_id next = phys2d_body_next(level->world, level->selected);
    uint64_t impacts = impacts_so_far(level->world);
    phys2d_status status = phys2d_world_step(level->world);
    if (status != PHYS2D_OK)
        return status;

    /* A gas has many events, all of them impacts, and need not read them. */
    if (phys2d_event_count(level->world) != impacts_so_far(level->world) - impacts)
        look_for_goal(level);
    level->events_queued = false;
    p2_update_tallies(level);
    p2_expire_forces(level);
    p2_update_selection(level, next);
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
    for (size_t i = 0; i < level->script->groups.count; i++)
        if (p2_name_key(p2_span_of(p2_words_at(level->script, level->script->groups.at[i].name))) ==
            key)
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

    struct p2_spawner spawner = p2_spawner_for(level, action, report);
    if (!p2_add_bodies(level, &spawner, id))
        return false;
    level->namer = namer;
    if (named)
        typed->at[typed->count++] = p2_name_key(p2_span_of(action->name));
    return true;
}

static bool check_typed(const phys2d_level *level, struct p2_report *report, phys2d_id *id,
                        bool *on_group)
{
    const struct p2_statement *action = &level->action;
    const char *name = action->targets[0];
    uint32_t counter = 0;
    if (action->keyword == P2_ADD_COUNT)
        return p2_find_counter(level->script, name, action->target_at[0], report, &counter);
    if (!p2_is_in(action->keyword, P2_BODY_VERBS))
        return true;
    *on_group = p2_is_in(action->keyword, P2_GROUP_VERBS) &&
                !phys2d_body_find(level->world, name).bits &&
                p2_any_member(level->world, name).bits;
    if (*on_group)
        return p2_check_group(level, action, report);
    if (!p2_find_target(level->world, action, 0, report, id) ||
        !p2_check_target(level, action, *id, report))
        return false;
    phys2d_body body = p2_body_read(level->world, *id);
    return action->keyword != P2_SET || p2_check_set(action, &body, report);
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
    bool on_group = false;
    return check_typed(level, report, id, &on_group) &&
           (p2_perform(level, action, on_group) || p2_fail_for_memory(report));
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
