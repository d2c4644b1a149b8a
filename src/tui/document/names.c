#include "names.h"

#include "handles.h"
#include "statements.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_MENTIONS = 4 }; /* two in a rule's event, and two in its link */

struct line {
    const char *statement;
    bool goes;
    const char *name; /* to be written out, or NULL */
};

/* What a removal does to each line. */
struct plan {
    const phys2d_level *level;
    struct line *lines; /* from 1; a body that no line added has line 0 */
    size_t count;
    size_t chosen, dependents;
};

static bool plan_begin(struct plan *plan, const struct document *document, size_t chosen)
{
    phys2d_text text = document_text(document);
    *plan = (struct plan){document->level, .count = line_count(text), .chosen = chosen};
    plan->lines = calloc(plan->count + 1, sizeof *plan->lines);
    if (!plan->lines)
        return false;
    plan->lines[0].statement = "";
    for (struct line_walk walk = lines_of(text); walk_on(&walk);)
        plan->lines[walk.line] = (struct line){walk.start, walk.line == chosen, NULL};
    return true;
}

phys2d_id first_named(const phys2d_level *level, const char *name)
{
    static const char *const suffixes[] = {"", ".0", ".0.0"};
    char member[MESSAGE_SIZE];
    phys2d_id id = NO_BODY;
    for (size_t i = 0; i < COUNT(suffixes) && !id.bits; i++)
        if (format(member, sizeof member, "%s%s", name, suffixes[i]))
            id = phys2d_body_find(phys2d_level_world(level), member);
    return id;
}

static const char *skip_words(const char *statement, int count)
{
    char word[MESSAGE_SIZE];
    while (count-- > 0)
        statement = take_word(statement, word, sizeof word);
    return statement;
}

/* The action of an `at` or a rule, or else the statement itself. */
static const char *action_in(const char *statement)
{
    if (statement_is(statement, "at"))
        return skip_words(statement, 2);
    if (!statement_is(statement, "on") && !statement_is(statement, "every"))
        return statement;
    char word[MESSAGE_SIZE];
    for (const char *rest = statement; !statement_is(rest, "do"); statement = rest) {
        rest = take_word(rest, word, sizeof word);
        if (!*word)
            return rest;
    }
    return skip_words(statement, 1);
}

/* How many of the words after the first may be the names of bodies. */
static int name_count(const char *words)
{
    static const char *const two[] = {"link", "hinge", "slider", "weld", "hit", "enter", "leave"};
    static const char *const one[] = {"select", "push", "drive",  "kick", "velocity",
                                      "move",   "set",  "remove", "plot", "histogram"};
    return statement_is_among(words, two, COUNT(two)) ? 2
                                                      : statement_is_among(words, one, COUNT(one));
}

/* Stores the nth name, from 0, that a statement has for a body. Those of an event come last. */
static bool take_mention(const char *statement, int nth, char word[MESSAGE_SIZE])
{
    bool in_event = nth >= 2;
    if (in_event && !statement_is(statement, "on"))
        return false;
    const char *words = in_event ? skip_words(statement, 1) : action_in(statement);
    if (nth % 2 >= name_count(words))
        return false;
    take_word(skip_words(words, 1 + nth % 2), word, MESSAGE_SIZE);
    return true;
}

/* The body of that name, or the zero id. A group whose members have a line each outlasts any one of
 * them, and so stands for none. */
static phys2d_id mention(const phys2d_level *level, const char *statement, int nth)
{
    char word[MESSAGE_SIZE];
    if (!take_mention(statement, nth, word))
        return NO_BODY;
    phys2d_id id = first_named(level, word);
    return origin_of(level, id).alone ? phys2d_body_find(phys2d_level_world(level), word) : id;
}

static bool names_what_goes(const struct plan *plan, const char *statement)
{
    for (int nth = 0; nth < MAX_MENTIONS; nth++)
        if (plan->lines[origin_of(plan->level, mention(plan->level, statement, nth)).line].goes)
            return true;
    return false;
}

/* More than one round, since a link that goes may itself be named further up. */
static void find_dependents(struct plan *plan)
{
    size_t before;
    do {
        before = plan->dependents;
        for (size_t i = 1; i <= plan->count; i++)
            if (!plan->lines[i].goes && names_what_goes(plan, plan->lines[i].statement)) {
                plan->lines[i].goes = true;
                plan->dependents++;
            }
    } while (plan->dependents > before);
}

static bool may_be_renumbered(const struct plan *plan, size_t line)
{
    const char *statement = plan->lines[line].statement;
    char keyword[MESSAGE_SIZE];
    take_word(action_in(plan->lines[plan->chosen].statement), keyword, sizeof keyword);
    return !statement_has_option(statement, "name") &&
           ((line > plan->chosen && statement_is(statement, keyword)) ||
            (plan->dependents > 0 && statement_joins(statement)));
}

static void find_names_to_keep(struct plan *plan)
{
    for (size_t i = 1; i <= plan->count; i++)
        for (int nth = 0; nth < MAX_MENTIONS && !plan->lines[i].goes; nth++) {
            phys2d_id id = mention(plan->level, plan->lines[i].statement, nth);
            size_t line = origin_of(plan->level, id).line;
            if (line > 0 && may_be_renumbered(plan, line))
                plan->lines[line].name = body_of(phys2d_level_world(plan->level), id).name;
        }
}

/* Which line adds a later body is not known here, so its number cannot be written out as a name. */
static bool spares_later_numbers(const struct plan *plan, struct problem *problem)
{
    const char *chosen = plan->lines[plan->chosen].statement;
    if (statement_has_option(chosen, "name"))
        return true;
    char keyword[MESSAGE_SIZE], word[MESSAGE_SIZE];
    take_word(action_in(chosen), keyword, sizeof keyword);
    const size_t size = strlen(keyword);
    for (size_t i = 1; i <= plan->count; i++)
        for (int nth = 0; nth < MAX_MENTIONS && !plan->lines[i].goes; nth++) {
            if (!take_mention(plan->lines[i].statement, nth, word) ||
                strncasecmp(word, keyword, size) != 0 || !isdigit((unsigned char)word[size]) ||
                first_named(plan->level, word).bits)
                continue;
            format(problem->message, MESSAGE_SIZE,
                   "line %zu names %s, which is added later and could get another number: name "
                   "that body with a word first",
                   i, word);
            return false;
        }
    return true;
}

/* Removes a line, or with a name writes that on it: "rope2" for the knot "rope2.5". */
static bool rewrite(phys2d_text *text, size_t line, const char *name)
{
    char option[MESSAGE_SIZE];
    phys2d_text changed = {0};
    if (name)
        format(option, sizeof option, "name=%.*s", (int)strcspn(name, "."), name);
    if ((name ? phys2d_text_amend(*text, line, option, &changed)
              : phys2d_text_replace(*text, line, "", &changed)) != PHYS2D_OK)
        return false;
    text_drop(text);
    *text = text_copy(changed);
    phys2d_text_free(&changed);
    return text->bytes != NULL;
}

/* From the bottom up, so that the lines still to do keep their numbers. */
static bool carry_out(const struct plan *plan, phys2d_text *text)
{
    for (size_t i = plan->count; i > 0; i--) {
        const struct line *line = &plan->lines[i];
        if ((line->goes || line->name) && !rewrite(text, i, line->name))
            return false;
    }
    return true;
}

static bool is_of_the_script(phys2d_text text, size_t line)
{
    static const char *const keywords[] = {"at", "on", "every", "select", "plot", "histogram"};
    struct line_walk walk = lines_of(text);
    while (walk_on(&walk) && walk.line < line)
        continue;
    return statement_is_among(walk.start, keywords, COUNT(keywords));
}

/* The plan knows only the bodies of the start. The level was good before, so an action, rule or
 * plot that the reader still objects to names a body that has gone, and goes too. An objection to a
 * body, such as a wheel that only its hinge let lie in a filled cart, refuses the removal. */
static bool commit(struct document *document, phys2d_text *text, size_t *dependents,
                   struct problem *problem)
{
    while (!document_change(document, *text, false, problem)) {
        size_t size = text->size;
        for (size_t i = problem->count; i-- > 0;) {
            size_t line = problem->lines[i];
            if (i > 0 && line == problem->lines[i - 1])
                continue;
            if (line == 0 || !is_of_the_script(*text, line) || !rewrite(text, line, NULL))
                return false;
            ++*dependents;
        }
        if (text->size == size)
            return false;
    }
    return true;
}

bool remove_statement(struct document *document, size_t line, size_t *dependents,
                      struct problem *problem)
{
    struct plan plan;
    problem_clear(problem);
    if (!plan_begin(&plan, document, line))
        return false;
    find_dependents(&plan);
    find_names_to_keep(&plan);
    *dependents = plan.dependents;
    phys2d_text text = text_copy(document_text(document));
    bool removed = text.bytes && spares_later_numbers(&plan, problem) && carry_out(&plan, &text) &&
                   commit(document, &text, dependents, problem);
    text_drop(&text);
    free(plan.lines);
    return removed;
}

static bool line_holds(const phys2d_level *before, const phys2d_level *after, struct line_walk walk,
                       struct problem *problem)
{
    for (int nth = 0; nth < MAX_MENTIONS; nth++) {
        phys2d_id id = mention(before, walk.start, nth);
        size_t line = origin_of(before, id).line;
        if (line == 0 || line == origin_of(after, mention(after, walk.start, nth)).line)
            continue;
        char message[MESSAGE_SIZE];
        format(message, sizeof message,
               "\"%s\" would no longer be the body on line %zu, since bodies with no name are "
               "numbered in order: delete this line, name the bodies, and add it again",
               body_of(phys2d_level_world(before), id).name, line);
        problem_record(problem, &(phys2d_error){sizeof(phys2d_error), walk.line, 1, message});
        return false;
    }
    return true;
}

bool names_hold(const struct document *document, phys2d_text text, struct problem *problem)
{
    phys2d_level *after = NULL;
    problem_clear(problem);
    if (phys2d_level_read(text, &after, NULL, NULL) != PHYS2D_OK)
        return true;
    bool hold = true;
    for (struct line_walk walk = lines_of(text); hold && walk_on(&walk);)
        hold = line_holds(document->level, after, walk, problem);
    phys2d_level_destroy(after);
    if (!hold)
        problem_quote(problem, document_text(document), text);
    return hold;
}
