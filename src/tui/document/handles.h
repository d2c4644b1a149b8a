/* What the editor sees in a level: the handles that can be picked, and where segments meet. */
#ifndef TUI_HANDLES_H
#define TUI_HANDLES_H

#include "tui/basics.h"

enum handle_kind {
    HANDLE_END,  /* one point of a segment, chain, polygon or rope */
    HANDLE_BODY, /* a ball, or a whole grid or cloth */
    HANDLE_LINK, /* or joint; only a hinge can be moved */
    HANDLE_TEXT  /* a rule or the like, which has no body and lies infinitely far away */
};

struct handle {
    enum handle_kind kind;
    phys2d_id body;
    phys2d_origin origin;
    size_t point; /* which of the statement's */
    phys2d_vec at;
};

struct handle_set {
    struct handle *handles; /* by kind, then in the order of the text */
    size_t handle_count, handle_capacity;
    phys2d_meeting *meetings; /* not all of them, if they are very many; without names */
    size_t meeting_count, meeting_capacity;
    size_t crossings;
};

/* False if memory ran out before it was complete. */
bool handles_collect(struct handle_set *handle_set, const phys2d_level *level, phys2d_text text);
void handles_free(struct handle_set *handle_set);

/* Each of these returns NULL if there is none. */

#define LAST_POINT SIZE_MAX

/* The handle for a point of the statement on a line, or else that statement's first. */
const struct handle *handles_on_line(const struct handle_set *handle_set, size_t line,
                                     size_t point);

/* The nearest of a kind within `reach` metres that is not `except`. */
const struct handle *handles_near(const struct handle_set *handle_set, enum handle_kind kind,
                                  phys2d_vec point, double reach, const struct handle *except);

/* The next that lies within `reach` metres of a handle, going round; at worst, that one itself. */
const struct handle *handles_next_at(const struct handle_set *handle_set,
                                     const struct handle *handle, double reach);

/* Of the handles that move a body, the nearest to a point. */
const struct handle *handles_of_body(const struct handle_set *handle_set, const phys2d_level *level,
                                     phys2d_id body, phys2d_vec point);

static inline bool is_on_body(const struct handle *handle)
{
    return handle->kind == HANDLE_END || handle->kind == HANDLE_BODY;
}

static inline bool is_from_map(const struct handle *handle)
{
    return handle->origin.last_line != handle->origin.line;
}

phys2d_origin origin_of(const phys2d_level *level, phys2d_id id);

#endif
