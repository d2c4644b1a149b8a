#include "level/write/future.h"
#include "level/build/spawn.h"
#include "level/groups.h"
#include "level/measure/quantities.h"
#include "level/play/firings.h"
#include "level/play/play.h"
#include "level/play/targets.h"
#include "level/slots.h"
#include "level/write/print.h"

/* A level's text cannot say what is already in a sensor, so the enter and leave events of time 0
 * are not those of the run that was saved. Saved rules on sensors therefore begin this much later,
 * s, and the true firings of that instant are written out. */
static const double JUST_AFTER_START = 1e-9;

struct future {
    struct p2_writer *writer;
    const phys2d_level *level;
    phys2d_world *world; /* a copy with the bodies that timed actions add; NULL until one does */
    phys2d_level *ahead; /* a copy one tick later; NULL unless a rule skips the start */
    p2_firings queue;
    P2_ARRAY(bool) growing; /* for each of the script's groups: a rule may yet add to it */
};

static bool parse(struct future *future, const struct p2_action *action)
{
    struct p2_writer *writer = future->writer;
    writer->text.failed |= !p2_action_parse(future->level->script, action, &writer->statement);
    return !writer->text.failed;
}

static bool will_exist(const struct future *future, const char *name, bool is_group)
{
    const phys2d_level *level = future->level;
    const phys2d_world *world = future->world ? future->world : level->world;
    if (!*name || (is_group ? p2_any_member(world, name) : phys2d_body_find(world, name)).bits)
        return true;
    uint64_t number = 0;
    uint32_t group = p2_find_declared(level->script, &level->script->groups, name);
    if (group != P2_NONE)
        return future->growing.at[group];
    group = p2_find_maker(level->script, name, &number);
    return group != P2_NONE && future->growing.at[group] && number >= level->next_members.at[group];
}

/* The reader cannot check a line against a body that a rule has yet to add, but it will check the
 * saved line once the body is there. So a line that it would refuse, which does nothing, goes too.
 */
static phys2d_id present_body(const struct future *future, const char *name)
{
    return phys2d_body_find(future->level->world, name);
}

static bool event_may_come(const struct future *future, const struct p2_rule *rule)
{
    for (size_t i = 0; i < P2_COUNT(rule->subjects); i++) {
        const char *name = p2_words_at(future->level->script, rule->subjects[i].name);
        if (!will_exist(future, name, rule->subjects[i].is_group) ||
            !p2_check_event_body(future->level->world, rule->trigger, i, present_body(future, name),
                                 rule->subjects[i].is_group, NULL, NULL))
            return false;
    }
    return true;
}

static bool may_be_measured(const struct future *future, const struct p2_plot *plot)
{
    const struct p2_script *script = future->level->script;
    const char *name = p2_words_at(script, plot->subject.name);
    phys2d_body body = p2_body_read(future->level->world, present_body(future, name));
    size_t quantities[] = {plot->quantity, plot->against};
    for (size_t i = 0; body.name && i < P2_COUNT(quantities); i++) {
        const struct p2_quantity *row =
            p2_find_quantity(p2_span_of(p2_words_at(script, quantities[i])), false);
        if (row && row->applies && !row->applies(&body))
            return false;
    }
    return will_exist(future, name, plot->subject.is_group);
}

/* For the action that was last parsed. In a rule, "it" names no body yet. */
static bool may_act(const struct future *future, bool on_group, bool is_rule)
{
    struct p2_statement *action = &future->writer->statement;
    action->is_rule = is_rule;
    for (size_t i = 0; i < p2_body_target_count(action->keyword); i++) {
        const char *name = action->targets[i];
        phys2d_id id = present_body(future, name);
        if (!*name || (is_rule && p2_is_it(name)))
            continue;
        if (!will_exist(future, name, on_group) ||
            (id.bits && !p2_is_in(action->keyword, P2_JOINING) &&
             !p2_check_target(future->level, action, id, NULL)))
            return false;
    }
    return p2_check_joined_bodies(future->level->world, action, NULL);
}

/* Adds the bodies of the timed action that was last parsed to the copy of the world. */
static bool lay_ahead(struct future *future)
{
    const struct p2_statement *action = &future->writer->statement;
    struct p2_report report = {.line = {action->keyword_at, action->keyword_at}};
    report.out_of_memory =
        !future->world && phys2d_world_copy(future->level->world, &future->world) != PHYS2D_OK;
    struct p2_spawner spawner = p2_spawner_for(future->level, action, &report);
    spawner.world = future->world;
    spawner.dry_run = true;
    bool laid = !report.out_of_memory && p2_spawn(&spawner);
    future->writer->text.failed |= report.out_of_memory;
    return laid;
}

static bool skips_start(const phys2d_level *level, const struct p2_rule *rule)
{
    return (rule->trigger == P2_ON_ENTER || rule->trigger == P2_ON_LEAVE) &&
           p2_sensors_remember(level->world);
}

/* Plays the next tick in a copy, and queues the firings that the saved rules will skip. False if
 * out of memory. */
static bool queue_skipped_firings(struct future *future)
{
    const phys2d_level *level = future->level;
    bool any = false;
    for (size_t i = 0; i < level->script->rules.count; i++)
        any |= skips_start(level, &level->script->rules.at[i]);
    if (!any)
        return true;
    if (phys2d_level_copy(level, &future->ahead) != PHYS2D_OK ||
        phys2d_level_step(future->ahead) != PHYS2D_OK ||
        !p2_queue_world_events(future->ahead, &future->queue))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < future->queue.count; i++) {
        struct p2_firing firing = future->queue.at[i];
        const struct p2_rule *rule = &level->script->rules.at[firing.rule];
        if (firing.tick == phys2d_world_ticks(level->world) || !p2_has_it(rule->trigger) ||
            (skips_start(level, rule) &&
             firing.time - phys2d_world_time(level->world) < JUST_AFTER_START))
            future->queue.at[kept++] = firing;
    }
    future->queue.count = kept;
    return true;
}

/* A rule with its times counted from now. */
static struct p2_rule shifted_rule(const phys2d_level *level, size_t index)
{
    struct p2_rule rule = level->script->rules.at[index];
    double now = phys2d_world_time(level->world);
    rule.until -= now;
    if (rule.trigger == P2_ON_TIME) {
        rule.from = p2_next_firing(level, index) - now;
        rule.from = p2_nearest_tick(level, rule.from) < 0 ? 0 : rule.from;
    } else {
        rule.from = p2_max(rule.from - now, skips_start(level, &rule) ? JUST_AFTER_START : 0);
    }
    return rule;
}

/* These two leave the action parsed. */
static bool may_fire(struct future *future, const struct p2_rule *rule)
{
    const phys2d_level *level = future->level;
    bool has_time = rule->trigger == P2_ON_TIME
                        ? p2_nearest_tick(level, rule->from) < p2_nearest_tick(level, rule->until)
                        : rule->from < rule->until;
    return has_time && rule->from <= P2_MAX_TIME && event_may_come(future, rule) &&
           parse(future, &rule->action) && may_act(future, rule->action.on_group, true);
}

static bool will_act(struct future *future, const struct p2_firing *firing)
{
    const struct p2_action *stored = &future->level->script->rules.at[firing->rule].action;
    bool is_later = future->ahead && firing->tick > phys2d_world_ticks(future->level->world);
    const phys2d_world *world = (is_later ? future->ahead : future->level)->world;
    return parse(future, stored) && p2_resolve_it(world, &future->writer->statement, firing->it) &&
           may_act(future, stored->on_group, false);
}

/* One rule's bodies may fire another, so this goes round until it finds no more. */
static void find_growing_groups(struct future *future)
{
    const struct p2_script *script = future->level->script;
    for (bool found = true; found;) {
        found = false;
        for (size_t i = 0; i < script->rules.count + future->queue.count; i++) {
            const struct p2_firing *firing =
                i < script->rules.count ? NULL : &future->queue.at[i - script->rules.count];
            struct p2_rule rule = shifted_rule(future->level, firing ? firing->rule : i);
            if (rule.group != P2_NONE && !future->growing.at[rule.group] &&
                (firing ? will_act(future, firing) : may_fire(future, &rule)))
                found = future->growing.at[rule.group] = true;
        }
    }
}

static void put_word(struct p2_buffer *text, const char *before, const char *word)
{
    p2_put(text, *word ? before : "");
    p2_put(text, word);
}

static void put_number(struct p2_buffer *text, const char *before, double number)
{
    p2_put(text, before);
    p2_put_number(text, number);
}

static void put_action(struct p2_writer *writer, const char *before)
{
    p2_put(&writer->text, before);
    p2_print_statement(&writer->text, &writer->statement);
    p2_put(&writer->text, "\n");
}

/* Its action is the writer's statement. */
static void write_rule(struct future *future, const struct p2_rule *rule)
{
    const struct p2_script *script = future->level->script;
    struct p2_buffer *text = &future->writer->text;
    if (rule->trigger == P2_ON_TIME)
        put_number(text, "every ", rule->number);
    else
        put_word(text, "on ", P2_TRIGGER_NAMES[rule->trigger]);
    if (rule->trigger == P2_ON_PRESS || rule->trigger == P2_ON_RELEASE)
        put_word(text, " ", P2_KEY_NAMES[rule->source]);
    if (rule->trigger == P2_ON_COUNT) {
        put_word(text, " ", p2_words_at(script, script->counters.at[rule->source].name));
        put_number(text, " ", rule->number);
    }
    put_word(text, " ", p2_words_at(script, rule->subjects[0].name));
    put_word(text, " ", p2_words_at(script, rule->subjects[1].name));
    if (rule->from != 0)
        put_number(text, " from=", rule->from);
    if (isfinite(rule->until))
        put_number(text, " until=", rule->until);
    if (rule->group != P2_NONE && future->level->next_members.at[rule->group] > 0)
        put_number(text, " first=", (double)future->level->next_members.at[rule->group]);
    put_action(future->writer, " do ");
}

/* An every that fires once keeps its place before the other rules, and can add to a group. */
static void write_once(struct future *future, uint64_t ticks, uint32_t group)
{
    struct p2_rule rule = {.trigger = P2_ON_TIME,
                           .group = group,
                           .number = 1,
                           .from = (double)ticks / future->level->rate,
                           .until = (double)(ticks + 1) / future->level->rate};
    write_rule(future, &rule);
}

static void write_timed(struct future *future, uint64_t ticks)
{
    put_number(&future->writer->text, "at ",
               p2_min((double)ticks / future->level->rate, P2_MAX_TIME));
    put_action(future->writer, " ");
}

static void write_outcome(struct future *future)
{
    const struct p2_game *game = &future->level->game;
    if (game->result == PHYS2D_UNDECIDED)
        return;
    struct p2_statement *action = &future->writer->statement;
    action->keyword = game->result == PHYS2D_WON ? P2_WIN : P2_LOSE;
    action->values.given = (struct p2_option_set){0};
    action->pairs.count = 0;
    action->text = p2_span_of(game->ending.text);
    write_once(future, 0, P2_NONE);
}

static void write_rules(struct future *future)
{
    const phys2d_level *level = future->level;
    const struct p2_statement *action = &future->writer->statement;
    for (size_t i = 0; i < future->queue.count; i++) {
        const struct p2_firing *firing = &future->queue.at[i];
        if (!will_act(future, firing))
            continue;
        uint64_t ticks = firing->tick - phys2d_world_ticks(level->world);
        /* No rule can name a body that is itself called "it". */
        if (p2_is_in(action->keyword, P2_BODY_VERBS) && p2_is_it(action->targets[0]))
            write_timed(future, ticks);
        else
            write_once(future, ticks, level->script->rules.at[firing->rule].group);
    }
    for (size_t i = 0; i < level->script->rules.count; i++) {
        struct p2_rule rule = shifted_rule(level, i);
        if (may_fire(future, &rule))
            write_rule(future, &rule);
    }
}

static void write_plots(struct future *future)
{
    const struct p2_script *script = future->level->script;
    struct p2_buffer *text = &future->writer->text;
    for (size_t i = 0; i < script->plots.count; i++) {
        const struct p2_plot *plot = &script->plots.at[i];
        if (!may_be_measured(future, plot))
            continue;
        p2_put(text, P2_KEYWORDS[plot->kind == PHYS2D_CURVE ? P2_PLOT : P2_HISTOGRAM].name);
        put_word(text, " ", p2_words_at(script, plot->subject.name));
        put_word(text, " ", p2_words_at(script, plot->quantity));
        put_word(text, " against=", p2_words_at(script, plot->against));
        p2_put(text, "\n");
    }
}

static void write_forces(struct p2_writer *writer, const phys2d_level *level)
{
    struct p2_statement *action = &writer->statement;
    for (size_t i = 0; i < level->forces.count; i++) {
        const struct p2_timed_force *force = &level->forces.at[i];
        bool periodic = force->period > 0;
        const double ticks = (double)force->ticks_left - force->unused;
        bool lasts = periodic || ticks != 1 || force->keyword == P2_SET_VELOCITY;
        action->keyword = force->keyword;
        action->values = (struct p2_values){
            .duration = p2_min(ticks / level->rate, P2_MAX_TIME),
            .period = force->period,
            .elapsed = p2_min((double)force->ticks_done / level->rate, P2_MAX_TIME)};
        for (size_t id = P2_FOR; lasts && id <= (periodic ? P2_ELAPSED : P2_FOR); id++)
            p2_add_option(&action->values.given, id);
        action->pairs.count = 0;
        writer->text.failed |= !P2_PUSH(action->pairs, force->force);
        if (p2_copy_name(level->world, force->id, action->targets[0]))
            put_action(writer, "at 0 ");
    }
}

/* Goes through the timed actions in order, with a new copy of the world. */
static void walk_actions(struct future *future, bool writes)
{
    const phys2d_level *level = future->level;
    uint64_t now = phys2d_world_ticks(level->world);
    phys2d_world_destroy(future->world);
    future->world = NULL;
    for (size_t i = level->next_action; i < level->script->actions.count; i++) {
        const struct p2_action *action = &level->script->actions.at[i];
        if (!parse(future, action))
            return;
        bool acts = p2_is_in(future->writer->statement.keyword, P2_BODIES)
                        ? lay_ahead(future)
                        : may_act(future, action->on_group, false);
        if (acts && writes)
            write_timed(future, action->tick > now ? action->tick - now : 0);
    }
}

void p2_write_future(struct p2_writer *writer, const phys2d_level *level)
{
    const struct p2_script *script = level->script;
    struct future future = {.writer = writer, .level = level};
    if (P2_RESIZE(future.growing, script->groups.count) && P2_COPY(future.queue, level->queue) &&
        p2_queue_world_events(level, &future.queue) && queue_skipped_firings(&future)) {
        P2_ZERO(future.growing);
        if (script->rules.count || script->plots.count)
            walk_actions(&future, false);
        find_growing_groups(&future);
        write_plots(&future);
        write_outcome(&future);
        write_rules(&future);
        write_forces(writer, level);
        walk_actions(&future, true);
    } else {
        writer->text.failed = true;
    }
    phys2d_world_destroy(future.world);
    phys2d_level_destroy(future.ahead);
    P2_FREE(future.queue);
    P2_FREE(future.growing);
}
