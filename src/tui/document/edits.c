#include "edits.h"

#include "anchors.h"
#include "names.h"
#include "statements.h"

#include <stdlib.h>
#include <string.h>

/* Words being put together, of any length. */
struct draft {
    FILE *out;
    char *words;
    size_t size;
};

static bool draft_begin(struct draft *draft)
{
    draft->words = NULL;
    draft->out = open_memstream(&draft->words, &draft->size);
    return draft->out != NULL;
}

/* The words are then the caller's to free, even on failure. */
static bool draft_end(struct draft *draft)
{
    bool whole = !ferror(draft->out);
    return fclose(draft->out) == 0 && whole;
}

/* Takes over the text that a call of the library has just made from typed words. */
static bool commit(struct document *document, phys2d_status made, phys2d_text *text,
                   struct problem *problem)
{
    problem_clear(problem);
    if (made != PHYS2D_OK)
        format(problem->message, MESSAGE_SIZE, "%s", phys2d_status_text(made));
    bool changed = made == PHYS2D_OK && names_hold(document, *text, problem) &&
                   document_change(document, *text, false, problem);
    phys2d_text_free(text);
    return changed;
}

static bool amend(struct document *document, size_t line, const char *words,
                  struct problem *problem)
{
    phys2d_text text = {0};
    phys2d_status made = phys2d_text_amend(document_text(document), line, words, &text);
    return commit(document, made, &text, problem);
}

static bool replace(struct document *document, size_t line, const char *statement,
                    struct problem *problem)
{
    phys2d_text text = {0};
    phys2d_status made = phys2d_text_replace(document_text(document), line, statement, &text);
    return commit(document, made, &text, problem);
}

/* An outline with an angle turns about its middle, which moves when one end does. So it is
 * written out with its present points and no angle. */
static void print_respawned(FILE *out, const phys2d_world *world, const struct handle *handle,
                            phys2d_vec to)
{
    phys2d_body body = body_of(world, handle->body);
    phys2d_vec point;
    for (size_t i = 0; phys2d_body_point(world, handle->body, i, &point) == PHYS2D_OK; i++)
        print_point(out, NULL, i == handle->point ? to : point);
    (void)fputs(length(body.shift) > 0 ? " angle=0 shift=0,0" : " angle=0", out);
    if (body.flags & PHYS2D_PIVOTED)
        print_point(out, " pivot=", plus(body.pivot, body.shift));
}

static void print_move(FILE *out, const phys2d_world *world, const char *statement,
                       const struct handle *handle, phys2d_vec to, bool whole)
{
    phys2d_body body = body_of(world, handle->body);
    if (body.kind == PHYS2D_HINGE) {
        print_point(out, NULL, to);
        return;
    }
    struct shift shift = {handle->point, 1, handle->at, to};
    if (whole && handle->kind == HANDLE_END)
        shift = (struct shift){0, SIZE_MAX, handle->at, to};
    if (!whole && body.kind != PHYS2D_BALL && body.kind != PHYS2D_ARC &&
        (body.angle != 0 || length(body.shift) > 0))
        print_respawned(out, world, handle, to);
    else
        statement_print_shifted(out, statement, shift);
    if (whole && (body.flags & PHYS2D_PIVOTED))
        print_point(out, " pivot=", shifted(body.pivot, shift));
}

bool edit_move(struct document *document, const struct handle *handle, phys2d_vec to, bool whole,
               bool merge, struct problem *problem)
{
    phys2d_text statement = {0}, text = {0};
    struct draft draft;
    problem_clear(problem);
    if (!draft_begin(&draft))
        return false;
    size_t line = handle->origin.line;
    bool found = phys2d_text_statement(document_text(document), line, &statement) == PHYS2D_OK;
    if (found)
        print_move(draft.out, phys2d_level_world(document->level), statement.bytes, handle, to,
                   whole);
    bool moved =
        draft_end(&draft) && found &&
        phys2d_text_amend(document_text(document), line, draft.words, &text) == PHYS2D_OK &&
        anchors_follow(document, handle, to, whole, &text) &&
        document_change(document, text, merge, problem);
    phys2d_text_free(&text);
    phys2d_text_free(&statement);
    free(draft.words);
    return moved;
}

/* How much of a body's name is its statement's: "rope1" of the knot "rope1.0". */
static size_t own_name_size(const char *name, bool alone)
{
    size_t size = strlen(name);
    for (size_t i = size; !alone && strchr(".0123456789", name[i - 1]); i--)
        if (name[i - 1] == '.')
            size = i - 1;
    return size;
}

/* "bat-2" for "bat", "bat-3" for "bat-2", and "peg.1-2", in the same group, for "peg.1". */
static void print_fresh_name(FILE *out, const phys2d_level *level, const struct handle *handle)
{
    const char *original = body_of(phys2d_level_world(level), handle->body).name;
    char name[MESSAGE_SIZE];
    size_t stem = own_name_size(original, handle->origin.alone), end = stem;
    while (original[end - 1] >= '0' && original[end - 1] <= '9')
        end--;
    if (end < stem && original[end - 1] == '-')
        stem = end - 1;
    int number = 2;
    do
        format(name, sizeof name, "%.*s-%d", (int)stem, original, number++);
    while (first_named(level, name).bits);
    (void)fprintf(out, " name=%s", name);
}

/* The text with a line's statement said again after it. The last line may lack its end. */
static phys2d_text with_repeat(phys2d_text text, size_t line, const char *statement)
{
    struct line_walk next = lines_of(text);
    while (walk_on(&next) && next.line <= line)
        continue;
    phys2d_text opened =
        text_splice(text, line + 1, 0, strchr("\r\n", next.start[-1]) ? "\n" : "\n\n");
    phys2d_text repeated = opened.bytes ? text_splice(opened, line + 1, 0, statement) : opened;
    text_drop(&opened);
    return repeated;
}

bool edit_copy(struct document *document, const struct handle *handle, phys2d_vec to,
               struct problem *problem)
{
    const phys2d_world *world = phys2d_level_world(document->level);
    phys2d_text statement = {0}, repeated = {0};
    struct draft draft;
    problem_clear(problem);
    if (!draft_begin(&draft))
        return false;
    size_t line = handle->origin.line;
    if (phys2d_text_statement(document_text(document), line, &statement) == PHYS2D_OK) {
        print_move(draft.out, world, statement.bytes, handle, to, true);
        print_fresh_name(draft.out, document->level, handle);
        repeated = with_repeat(document_text(document), line, statement.bytes);
    }
    phys2d_text text = {0};
    bool copied = draft_end(&draft) && repeated.bytes &&
                  phys2d_text_amend(repeated, line + 1, draft.words, &text) == PHYS2D_OK &&
                  document_change(document, text, false, problem);
    phys2d_text_free(&text);
    phys2d_text_free(&statement);
    text_drop(&repeated);
    free(draft.words);
    return copied;
}

/* Options typed after the statement amend it, so that one it already has may simply be given
 * again. */
bool edit_restate(struct document *document, size_t line, const char *typed,
                  struct problem *problem)
{
    char before[PATH_SIZE];
    statement_on(document_text(document), line, before, sizeof before);
    size_t size = strlen(before);
    if (strncmp(typed, before, size) == 0 && typed[size] == ' ' &&
        !starts_with_number(typed + size) && !strchr(typed, '#') &&
        (!statement_is_bodiless(typed) || strchr(typed + size, '=')))
        return amend(document, line, typed + size, problem);
    if (statement_has_keyword(typed) || statement_joins(typed) || statement_is_bodiless(typed))
        return replace(document, line, typed, problem);
    return amend(document, line, typed, problem);
}

/* The line of the statement that this one replaces, since a level has only one; or 0. */
static size_t line_to_replace(phys2d_text text, const char *statement)
{
    static const char *const once[] = {"title", "world", "select", "view", "next"};
    for (size_t i = 0; i < COUNT(once); i++)
        if (statement_is(statement, once[i]))
            return statement_find(text, once[i]);
    return 0;
}

/* An empty line goes in as a space, since the library adds no empty one and a map counts them. */
bool edit_add(struct document *document, const char *lines, struct problem *problem)
{
    phys2d_text text = {0};
    phys2d_status made = PHYS2D_OK;
    for (struct line_walk walk = lines_of((phys2d_text){lines, strlen(lines)});
         made == PHYS2D_OK && walk_on(&walk);) {
        phys2d_text before = text.bytes ? text : document_text(document), after = {0};
        char *line = strndup(walk.start, strcspn(walk.start, "\n"));
        made = line ? phys2d_text_replace(before, line_to_replace(before, line), *line ? line : " ",
                                          &after)
                    : PHYS2D_ERR_MEMORY;
        free(line);
        phys2d_text_free(&text);
        text = after;
    }
    return commit(document, made, &text, problem);
}

bool edit_amend_and_add(struct document *document, size_t line, const char *options,
                        const char *statement, struct problem *problem)
{
    phys2d_text amended = {0}, text = {0};
    phys2d_status made = phys2d_text_amend(document_text(document), line, options, &amended);
    if (made == PHYS2D_OK)
        made = phys2d_text_replace(amended, 0, statement, &text);
    phys2d_text_free(&amended);
    return commit(document, made, &text, problem);
}

static bool print_map_bodies(FILE *out, const phys2d_level *level, phys2d_origin map)
{
    const phys2d_world *world = phys2d_level_world(level);
    EACH_BODY (id, world) {
        if (origin_of(level, id).line != map.line || (body_of(world, id).flags & PHYS2D_WALL))
            continue;
        phys2d_text statement = {0};
        if (phys2d_body_write(world, id, &statement) != PHYS2D_OK)
            return false;
        (void)fprintf(out, "%s\n", statement.bytes);
        phys2d_text_free(&statement);
    }
    return true;
}

/* The drawing stays as a comment. A map may also have implied the world and the selection. */
static bool print_map(FILE *out, const struct document *document, phys2d_origin map)
{
    const phys2d_world *world = phys2d_level_world(document->level);
    const char *selected = body_of(world, phys2d_level_selected(document->level)).name;
    phys2d_text text = document_text(document);
    text_print_commented(out, text, map.line, map.last_line);
    if (!statement_find(text, "world")) {
        (void)fputs("world", out);
        print_point(out, NULL, settings_of(world).size);
        (void)fputc('\n', out);
    }
    bool printed = print_map_bodies(out, document->level, map);
    if (selected && !statement_find(text, "select"))
        (void)fprintf(out, "select %s\n", selected);
    return printed;
}

/* The statements leave out what the format's own defaults say, so they go above any `default`. */
static phys2d_text with_map_replaced(phys2d_text text, phys2d_origin map, const char *statements)
{
    size_t line = statement_find(text, "default");
    phys2d_text without = text_splice(text, map.line, map.last_line - map.line + 1, "");
    if (!without.bytes)
        return without;
    phys2d_text with =
        text_splice(without, line && line < map.line ? line : map.line, 0, statements);
    text_drop(&without);
    return with;
}

bool edit_unpack_map(struct document *document, phys2d_origin map, struct problem *problem)
{
    struct draft draft;
    problem_clear(problem);
    if (!draft_begin(&draft))
        return false;
    bool printed = print_map(draft.out, document, map);
    phys2d_text text = {0};
    if (draft_end(&draft) && printed)
        text = with_map_replaced(document_text(document), map, draft.words);
    bool unpacked = text.bytes && document_change(document, text, false, problem);
    document->is_interim = unpacked;
    text_drop(&text);
    free(draft.words);
    return unpacked;
}
