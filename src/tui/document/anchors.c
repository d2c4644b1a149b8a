#include "anchors.h"

#include "statements.h"

static const double noise = 1e-9; /* m, more than a point loses on its way to a body and back */

struct move {
    const struct document *document;
    const struct handle *handle;
    phys2d_vec to;
    bool whole;
};

/* Adds a point of a body to the words, as it will be, if it moves. */
static void add_point(const struct move *move, phys2d_id body, phys2d_vec point, const char *key,
                      char words[MESSAGE_SIZE])
{
    const struct handle *handle = move->handle;
    if (origin_of(move->document->level, body).line != handle->origin.line ||
        (!move->whole && length(minus(point, handle->at)) > noise))
        return;
    point = plus(point, minus(move->to, handle->at));
    append(words, MESSAGE_SIZE, " %s%.14g%c%.14g", key, round_to(point.x, noise), *key ? ',' : ' ',
           round_to(point.y, noise));
}

static void describe_change(const struct move *move, phys2d_id id, size_t line,
                            char words[MESSAGE_SIZE])
{
    phys2d_body joint = body_of(phys2d_level_world(move->document->level), id);
    char statement[PATH_SIZE];
    words[0] = '\0';
    if (joint.kind == PHYS2D_HINGE)
        add_point(move, joint.a, joint.position, "", words);
    if (joint.kind != PHYS2D_LINK || !(joint.flags & PHYS2D_ANCHORED))
        return;
    statement_on(document_text(move->document), line, statement, sizeof statement);
    if (statement_has_option(statement, "from"))
        add_point(move, joint.a, joint.from, "from=", words);
    if (statement_has_option(statement, "to"))
        add_point(move, joint.b, joint.to, "to=", words);
}

bool anchors_follow(const struct document *document, const struct handle *handle, phys2d_vec to,
                    bool whole, phys2d_text *text)
{
    struct move move = {document, handle, to, whole || handle->kind == HANDLE_BODY};
    EACH_BODY (id, phys2d_level_world(document->level)) {
        char words[MESSAGE_SIZE];
        size_t line = origin_of(document->level, id).line;
        describe_change(&move, id, line, words);
        if (!*words)
            continue;
        phys2d_text changed = {0};
        if (phys2d_text_amend(*text, line, words, &changed) != PHYS2D_OK)
            return false;
        phys2d_text_free(text);
        *text = changed;
    }
    return true;
}
