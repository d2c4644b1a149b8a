/* A level in play: a world, its title, its selected body, its rules and the actions to come.
 * The format is in phys2d-level(5). One thread at a time may use a level. */
#ifndef PHYS2D_LEVEL_H
#define PHYS2D_LEVEL_H

#include <phys2d/base.h>
#include <phys2d/text.h>

#define PHYS2D_MAX_ERRORS 20 /* reported by one call */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct phys2d_level phys2d_level;

typedef struct phys2d_error {
    size_t struct_size;
    size_t line, column; /* from 1, in characters; both 0 where no line is at fault */
    const char *message; /* the cause and the remedy: one line of UTF-8, safe to show */
} phys2d_error;

/* Hears of each error, in order of line. *error lasts until it returns. Wherever a call takes a
 * handler and its context, both may be NULL. */
typedef void phys2d_error_handler(void *context, const phys2d_error *error);

/* Where in a level's text a body came from. */
typedef struct phys2d_origin {
    size_t struct_size;
    size_t line, last_line; /* they differ only for a map; 0 for a body that an action added */
    int64_t alone;          /* 0 for a member of a rope, cloth, grid or map; else 1 */
} phys2d_origin;

/* How a player's arrow keys act on the selected body. A later release may add more ways. */
typedef enum phys2d_control {
    PHYS2D_BY_STEER = 0, /* the body goes where the keys point */
    PHYS2D_BY_PUSH = 1,  /* a plain force, as in the push action */
    PHYS2D_BY_DRIVE = 2, /* traction, as in the drive action */
    PHYS2D_BY_SHOT = 3,  /* the keys aim, and Enter strikes */
    PHYS2D_BY_NONE = 4   /* only the level's own keys act */
} phys2d_control;

/* Reads a level from text in any encoding that a file may have, and keeps none of the text.
 * Fails with PHYS2D_ERR_LEVEL, after telling the handler, or with PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_level_read(phys2d_text text, phys2d_level **level,
                                           phys2d_error_handler *handler, void *context);

/* Makes a level, with no title or actions, from a copy of a world. */
PHYS2D_API phys2d_status phys2d_level_create(const phys2d_world *world, phys2d_level **level);

/* Makes a level that will go on exactly as this one does, at the cost of a copy of its world. */
PHYS2D_API phys2d_status phys2d_level_copy(const phys2d_level *level, phys2d_level **copy);

/* NULL is allowed. */
PHYS2D_API void phys2d_level_destroy(phys2d_level *level);

/* About how many bytes a copy of the level takes. */
PHYS2D_API size_t phys2d_level_bytes(const phys2d_level *level);

/* The level's own world, to look at or change. Step it only through phys2d_level_step. */
PHYS2D_API phys2d_world *phys2d_level_world(const phys2d_level *level);

/* One line of UTF-8, safe to show; empty if there is none. They last as long as the level. */
PHYS2D_API const char *phys2d_level_title(const phys2d_level *level);
PHYS2D_API const char *phys2d_level_about(const phys2d_level *level);

/* The ball or free outline that a player steers, or the zero id if there is neither. */
PHYS2D_API phys2d_id phys2d_level_selected(const phys2d_level *level);

/* The last by= that a select has given, or PHYS2D_BY_STEER. It changes nothing in the simulation:
 * it tells a program which actions to make of its keys. */
PHYS2D_API phys2d_control phys2d_level_control(const phys2d_level *level);

/* How many actions are still to come or in progress; an "every" counts as one until it has
 * finished. At 0, only the world's own motion is left, and the rules that it or a key may fire. */
PHYS2D_API size_t phys2d_level_pending(const phys2d_level *level);

/* Performs the actions that are due and advances one tick. When the selected ball goes, the next
 * is selected. Fails only with PHYS2D_ERR_MEMORY, and may then be called again. */
PHYS2D_API phys2d_status phys2d_level_step(phys2d_level *level);

/* Performs one action now, such as "push cue 0 20" or "ball 3 4", after the level's own for this
 * tick. The run is then the same, bit for bit, as that of the level's text with the line
 * "at TIME ACTION" added at its end, where TIME is phys2d_world_time. Stores the id of the body
 * that it acted on or first added, or else the zero id, unless id is NULL. A name that it gives
 * must differ, before any dot, from all that the level has used. Fails with PHYS2D_ERR_LEVEL, after
 * telling the handler, or with PHYS2D_ERR_MEMORY; the level's own actions may then have been
 * performed, but only once. */
PHYS2D_API phys2d_status phys2d_level_act(phys2d_level *level, const char *action, phys2d_id *id,
                                          phys2d_error_handler *handler, void *context);

/* Writes the present moment as a level that starts there. Fails with PHYS2D_ERR_LEVEL, after
 * telling the handler, if the state is past what a level may say, or with PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_level_write(const phys2d_level *level, phys2d_text *text,
                                            phys2d_error_handler *handler, void *context);

/* Writes one body as it is now, as a statement with no line end. It leaves out what the format's
 * own defaults say. Fails with PHYS2D_ERR_ID, PHYS2D_ERR_KIND for a wall, or PHYS2D_ERR_MEMORY. */
PHYS2D_API phys2d_status phys2d_body_write(const phys2d_world *world, phys2d_id id,
                                           phys2d_text *statement);

/* Fills *origin. A wall comes from the world statement. Fails with PHYS2D_ERR_ID. */
PHYS2D_API phys2d_status phys2d_level_origin(const phys2d_level *level, phys2d_id id,
                                             phys2d_origin *origin);

#ifdef __cplusplus
}
#endif

#endif
