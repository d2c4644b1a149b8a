#include "level/build/rules.h"
#include "level/build/build.h"
#include "level/build/references.h"
#include "level/groups.h"
#include "level/play/firings.h"
#include "level/play/targets.h"

static struct p2_declaration declaration_of(struct p2_reader *reader, const char *name)
{
    return (struct p2_declaration){p2_keep_words(reader, p2_span_of(name)),
                                   (uint32_t)reader->lines.number};
}

void p2_declare_counter(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    struct p2_script *script = level->script;
    const struct p2_statement *statement = &reader->statement;
    uint32_t found = p2_find_declared(script, &script->counters, statement->targets[0]);
    if (found != P2_NONE) {
        p2_fail(&reader->report, statement->target_at[0],
                "there is already a counter %s, on line %u: keep one, or choose another name",
                p2_quote_name(statement->targets[0]).text, script->counters.at[found].line);
        return;
    }
    if (!p2_check_room(reader, script->counters.count, "counters"))
        return;
    struct p2_declaration counter = declaration_of(reader, statement->targets[0]);
    if (!P2_PUSH(level->counters, statement->number) || !P2_PUSH(script->counters, counter))
        p2_fail_for_memory(&reader->report);
}

/* Lays a rule's bodies once in an empty world, to find what is wrong with them. */
static void try_spawning(struct p2_reader *reader)
{
    static const struct p2_script no_origins;
    struct p2_spawner spawner = p2_spawner_for(reader->level, &reader->statement, &reader->report);
    spawner.settings.walls = 0;
    spawner.script = &no_origins;
    if (phys2d_world_create(&spawner.settings, &spawner.world) != PHYS2D_OK) {
        p2_fail_for_memory(&reader->report);
        return;
    }
    (void)p2_number_members(&reader->statement, 0);
    (void)p2_spawn(&spawner);
    phys2d_world_destroy(spawner.world);
}

void p2_declare_group(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    struct p2_script *script = level->script;
    struct p2_statement *action = &reader->statement;
    if (!p2_is_in(action->keyword, P2_BODIES) ||
        !p2_check_room(reader, script->groups.count, "rules"))
        return;
    if (!action->name[0])
        p2_next_name(&level->namer, level->world, action->keyword, action->name);
    if (p2_find_declared(script, &script->groups, action->name) == P2_NONE) {
        struct p2_declaration group = declaration_of(reader, action->name);
        if (!P2_PUSH(level->next_members, 0) || !P2_PUSH(script->groups, group))
            p2_fail_for_memory(&reader->report);
    }
    if (!p2_is_in(action->keyword, P2_JOINING))
        try_spawning(reader);
}

/* Finds the group that the rule declared, and gives the action its name. */
static bool join_group(struct p2_reader *reader, struct p2_rule *rule)
{
    phys2d_level *level = reader->level;
    const struct p2_script *script = level->script;
    struct p2_statement *action = &reader->statement;
    if (!p2_is_in(action->keyword, P2_BODIES))
        return !action->head.first_at ||
               p2_fail(&reader->report, action->head.first_at,
                       "\"first\" numbers the bodies that a rule adds, and this one adds none: "
                       "drop it");
    for (size_t i = 0; !action->name[0] && i < script->groups.count; i++)
        if (script->groups.at[i].line == reader->lines.number)
            (void)stpcpy(action->name, p2_words_at(script, script->groups.at[i].name));
    p2_add_option(&action->values.given, P2_NAME);
    rule->group = p2_find_declared(script, &script->groups, action->name);
    if (rule->group == P2_NONE)
        return false;
    uint64_t *next = &level->next_members.at[rule->group];
    *next = (double)*next > action->head.first ? *next : (uint64_t)action->head.first;
    return !phys2d_body_find(level->world, action->name).bits ||
           p2_fail(&reader->report, p2_place_of(action, P2_NAME),
                   "the name %s is that of a body, and a rule makes a group: choose another",
                   p2_quote_name(action->name).text);
}

static bool take_subject(struct p2_reader *reader, size_t index, struct p2_subject *subject)
{
    const struct p2_rule_head *head = &reader->statement.head;
    const char *name = head->names[index], *at = head->name_at[index];
    struct p2_reference found = {0};
    if (*name && !p2_find_reference(reader, name, at, true, &found))
        return false;
    *subject = (struct p2_subject){p2_keep_words(reader, p2_span_of(name)), found.is_group};

    return p2_check_event_body(reader->level->world, head->trigger, index, found.sample,
                               found.is_group, at, &reader->report);
}

static bool take_event(struct p2_reader *reader, struct p2_rule *rule)
{
    const struct p2_rule_head *head = &reader->statement.head;
    if (p2_has_it(head->trigger))
        return take_subject(reader, 0, &rule->subjects[0]) &&
               take_subject(reader, 1, &rule->subjects[1]);
    if (head->trigger == P2_ON_COUNT)
        return p2_find_counter(reader->level->script, head->names[0], head->name_at[0],
                               &reader->report, &rule->source);
    rule->source = (uint32_t)p2_find_choice(p2_span_of(head->names[0]), P2_KEY_NAMES);
    return true;
}

static bool note_key(struct p2_script *script, const struct p2_rule *rule)
{
    if (rule->trigger != P2_ON_PRESS && rule->trigger != P2_ON_RELEASE)
        return true;
    uint32_t index = (uint32_t)script->rules.count - 1;
    for (size_t i = 0; i < script->key_rules.count; i++) {
        const struct p2_rule *noted = &script->rules.at[script->key_rules.at[i]];
        if (noted->source != rule->source)
            continue;
        if (noted->trigger == P2_ON_RELEASE && rule->trigger == P2_ON_PRESS)
            script->key_rules.at[i] = index;
        return true;
    }
    return P2_PUSH(script->key_rules, index);
}

void p2_build_rule(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    struct p2_script *script = level->script;
    const struct p2_rule_head *head = &reader->statement.head;
    struct p2_rule rule = {.trigger = head->trigger,
                           .group = P2_NONE,
                           .number = head->number,
                           .from = head->from,
                           .until = head->until};
    struct p2_reference target = {0};
    if (!p2_check_room(reader, script->rules.count, "rules") || !take_event(reader, &rule) ||
        !p2_check_references(reader, &target) || !join_group(reader, &rule) ||
        !p2_check_joined_bodies(level->world, &reader->statement, &reader->report))
        return;
    rule.action = p2_keep_action(reader, target.is_group);
    script->watches_events |= p2_has_it(rule.trigger);
    if (P2_PUSH(level->rule_states, (struct p2_rule_state){0}) && P2_PUSH(script->rules, rule) &&
        note_key(script, &rule))
        p2_start_rule(level, script->rules.count - 1);
    else
        p2_fail_for_memory(&reader->report);
}

void p2_skip_taken_numbers(phys2d_level *level)
{
    for (phys2d_id id = {0};
         level->script->groups.count && (id = phys2d_body_next(level->world, id)).bits;) {
        uint64_t number = 0;
        uint32_t group = p2_find_maker(level->script, p2_body_read(level->world, id).name, &number);
        if (group != P2_NONE && level->next_members.at[group] <= number)
            level->next_members.at[group] = number + 1;
    }
}
