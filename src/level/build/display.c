#include "level/build/display.h"
#include "level/build/build.h"
#include "level/build/references.h"
#include "level/groups.h"
#include "level/measure/quantities.h"
#include "level/read/hints.h"

/* With no subject, a counter comes before a quantity of the world. */
static bool take_lone_quantity(struct p2_reader *reader, const char *name, const char *at,
                               size_t *kept)
{
    const struct p2_script *script = reader->level->script;
    uint32_t counter = p2_find_declared(script, &script->counters, name);
    const struct p2_quantity *quantity = p2_find_quantity(p2_span_of(name), true);
    if (counter != P2_NONE)
        *kept = script->counters.at[counter].name;
    else if (quantity)
        *kept = p2_keep_words(reader, p2_span_of(quantity->name));
    else
        return p2_fail_quantity(&reader->report, name, at, true);
    return true;
}

/* Nothing is known yet of the bodies that rules will add. */
static bool may_have(const phys2d_world *world, const char *name,
                     const struct p2_reference *subject, const struct p2_quantity *quantity)
{
    phys2d_id id = subject->sample;
    if (!id.bits)
        return true;
    do {
        phys2d_body body = p2_body_read(world, id);
        if (p2_has_quantity(&body, quantity))
            return true;
    } while (subject->is_group && (id = p2_next_member(world, name, id)).bits);
    return false;
}

static bool take_quantity(struct p2_reader *reader, const char *name, const char *at,
                          const struct p2_reference *subject, size_t *kept)
{
    if (!subject)
        return take_lone_quantity(reader, name, at, kept);
    const struct p2_quantity *quantity = p2_find_quantity(p2_span_of(name), false);
    if (!quantity)
        return p2_fail_quantity(&reader->report, name, at, false);
    if (!may_have(reader->level->world, reader->statement.targets[0], subject, quantity))
        return p2_fail(&reader->report, at, "%s has no \"%s\": name %s, or another quantity",
                       p2_quote_name(reader->statement.targets[0]).text, quantity->name,
                       quantity->holder);
    reader->level->script->tallied |= quantity->tally;
    *kept = p2_keep_words(reader, p2_span_of(quantity->name));
    return true;
}

static bool take_against(struct p2_reader *reader, const struct p2_reference *subject, size_t *kept)
{
    const struct p2_script *script = reader->level->script;
    const char *name = reader->statement.name, *at = reader->statement.option_at[P2_AGAINST];
    bool is_counter = !subject && p2_find_declared(script, &script->counters, name) != P2_NONE;
    if (!is_counter && (p2_span_is(p2_span_of(name), "time") || p2_span_is(p2_span_of(name), "t")))
        return p2_fail(&reader->report, at,
                       "a plot is against time unless it names a quantity: drop \"against=%s\"",
                       name);
    return take_quantity(reader, name, at, subject, kept);
}

static void take_plot(struct p2_reader *reader)
{
    struct p2_script *script = reader->level->script;
    const struct p2_statement *statement = &reader->statement;
    struct p2_plot plot = {.kind = statement->keyword == P2_PLOT ? PHYS2D_CURVE : PHYS2D_HISTOGRAM};
    struct p2_reference found = {0}, *subject = statement->targets[1][0] ? &found : NULL;
    const char *name = statement->targets[0], *at = statement->target_at[0];
    if (!p2_check_room(reader, script->plots.count, "plots") ||
        (subject && !p2_find_reference(reader, name, at, true, subject)))
        return;
    if (subject)
        plot.subject = (struct p2_subject){p2_keep_words(reader, p2_span_of(name)), found.is_group};
    size_t last = subject ? 1 : 0;
    if (!take_quantity(reader, statement->targets[last], statement->target_at[last], subject,
                       &plot.quantity) ||
        (statement->name[0] && !take_against(reader, subject, &plot.against)))
        return;
    if (!P2_PUSH(script->plots, plot))
        p2_fail_for_memory(&reader->report);
}

static void take_label(struct p2_reader *reader)
{
    struct p2_script *script = reader->level->script;
    if (!p2_check_room(reader, script->labels.count, "labels"))
        return;
    struct p2_label label = {reader->statement.pairs.at[0],
                             p2_keep_words(reader, reader->statement.text)};
    if (!P2_PUSH(script->labels, label))
        p2_fail_for_memory(&reader->report);
}

static bool check_is_first(struct p2_reader *reader, size_t *line)
{
    if (*line)
        return p2_fail(&reader->report, reader->statement.keyword_at,
                       "there is already a \"%s\", on line %zu: keep one of the two",
                       P2_KEYWORDS[reader->keyword].name, *line);
    *line = reader->lines.number;
    return true;
}

void p2_build_display(struct p2_reader *reader)
{
    struct p2_script *script = reader->level->script;
    const struct p2_statement *statement = &reader->statement;
    if (p2_is_in(reader->keyword, P2_PLOTS)) {
        take_plot(reader);
    } else if (reader->keyword == P2_SCENE_LABEL) {
        take_label(reader);
    } else if (reader->keyword == P2_NEXT) {
        if (check_is_first(reader, &reader->next_line))
            script->next_level = p2_keep_words(reader, statement->text);
    } else if (check_is_first(reader, &reader->view_line)) {
        script->follows = statement->values.body.flags & P2_FOLLOWS;
        script->view_width = statement->values.width;
    }
}
