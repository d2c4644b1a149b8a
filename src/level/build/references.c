#include "level/build/references.h"
#include "level/decimal.h"
#include "level/groups.h"
#include "level/play/play.h"
#include "level/play/targets.h"
#include "level/read/hints.h"

/* True if a line, good or not, seems to give a name with this key. */
static bool gives_name(struct p2_span line, uint32_t key)
{
    for (struct p2_words words = p2_words_of(line); p2_more_words(&words);) {
        if (p2_edit_distance(p2_take_word(&words), "name") > 1)
            continue;
        p2_take_equals(&words);
        if (p2_name_key(words.word) == key)
            return true;
    }
    return false;
}

/* True if a faulty line might have laid a body of this name, so that a second error about it is
 * noise. */
static bool may_be_lost(const struct p2_reader *reader, const char *name)
{
    const struct p2_report *report = &reader->report;
    uint32_t key = p2_name_key(p2_span_of(name));
    bool automatic = p2_key_is_numbered(key) || p2_span_is(p2_span_of(name), "player");
    for (size_t i = 0; i < report->count; i++)
        if (automatic || gives_name(report->diagnostics[i].line, key))
            return true;
    return report->count == PHYS2D_MAX_ERRORS;
}

static bool check_has_arrived(struct p2_reader *reader, size_t target, phys2d_id id)
{
    const struct p2_statement *statement = &reader->statement;
    const struct p2_future_body *future_body = P2_FIND_BY_ID(reader->future_bodies, id);
    if (!future_body)
        return true;
    uint64_t tick = statement->timed ? p2_ticks_in(reader->level, statement->time) : 0;
    if (statement->timed &&
        (future_body->tick < tick ||
         (future_body->tick == tick && future_body->line < reader->lines.number)))
        return true;
    return p2_fail(&reader->report, statement->target_at[target],
                   "%s is not there until line %zu adds it, at the time %s: "
                   "give this line a later time, or that time and a place below it",
                   p2_quote_name(statement->targets[target]).text, future_body->line,
                   p2_show(future_body->time).text);
}

bool p2_find_reference(struct p2_reader *reader, const char *name, const char *at, bool takes_group,
                       struct p2_reference *reference)
{
    const phys2d_world *world = reader->level->world;
    const struct p2_script *script = reader->level->script;
    *reference = (struct p2_reference){.sample = phys2d_body_find(world, name)};
    if (reference->sample.bits)
        return true;

    /* Only a group that one statement lays has members that are all alike. */
    phys2d_id member = takes_group ? p2_any_member(world, name) : (phys2d_id){0};
    const struct p2_origin *origin = p2_origin_find(script, member);
    bool grows = p2_find_declared(script, &script->groups, name) != P2_NONE;
    reference->is_group = takes_group && (member.bits || grows);
    if (origin && !origin->alone && !grows)
        reference->sample = member;
    uint64_t number = 0;
    if (reference->is_group || p2_find_maker(script, name, &number) != P2_NONE)
        return true;
    if (grows)
        return p2_fail(&reader->report, at,
                       "%s is many bodies: name one of them, such as \"%.40s.0\"",
                       p2_quote_name(name).text, name);
    return !may_be_lost(reader, name) && p2_fail_unknown_body(world, name, at, &reader->report);
}

static bool check_body_name(struct p2_reader *reader, size_t index, struct p2_reference *reference)
{
    const struct p2_statement *statement = &reader->statement;
    const char *name = statement->targets[index], *at = statement->target_at[index];
    *reference = (struct p2_reference){0};
    if (statement->is_rule && p2_is_it(name))
        return p2_has_it(statement->head.trigger) ||
               p2_fail(
                   &reader->report, at,
                   "\"it\" is the body that was hit, or that entered or left, and this rule has "
                   "none: name a body");
    if (!p2_find_reference(reader, name, at, p2_is_in(statement->keyword, P2_GROUP_VERBS),
                           reference))
        return false;
    if (statement->is_rule || reference->is_group)
        return true;
    if (reference->sample.bits)
        return check_has_arrived(reader, index, reference->sample);
    return (statement->timed && !p2_is_in(statement->keyword, P2_JOINING)) ||
           p2_fail(&reader->report, at,
                   "%s is not there until a rule adds it: make this a rule too",
                   p2_quote_name(name).text);
}

bool p2_check_references(struct p2_reader *reader, struct p2_reference *reference)
{
    const struct p2_statement *statement = &reader->statement;
    uint32_t counter = 0;
    if (statement->keyword == P2_ADD_COUNT)
        return p2_find_counter(reader->level->script, statement->targets[0],
                               statement->target_at[0], &reader->report, &counter);
    for (size_t i = 0; i < p2_body_target_count(statement->keyword); i++)
        if (statement->targets[i][0] && !check_body_name(reader, i, reference))
            return false;
    if (!p2_is_in(statement->keyword, P2_BODY_VERBS) || !reference->sample.bits)
        return true;
    if (!reference->is_group)
        return p2_check_target(reader->level, statement, reference->sample, &reader->report);
    /* A group that is laid later passes, since a saved moment may lack the member that suits. */
    return P2_FIND_BY_ID(reader->future_bodies, reference->sample) ||
           p2_check_group(reader->level, statement, &reader->report);
}
