/* What a level has for its player: keys, counters, messages, the outcome, labels and the camera.
 *
 * Text is one line of UTF-8 that is safe to show. Unless said otherwise, it lasts as long as the
 * level. A call that takes an index counts from 0, and fails with PHYS2D_ERR_RANGE past the last.
 */
#ifndef PHYS2D_GAME_H
#define PHYS2D_GAME_H

#include <phys2d/level.h>

#define PHYS2D_MAX_MESSAGE 400 /* bytes, of the text of a say, win, lose or label */

#ifdef __cplusplus
extern "C" {
#endif

/* A key that a rule waits for. A program plays it with the actions "press" and "release". */
typedef struct phys2d_key {
    size_t struct_size;
    const char *name;   /* a small letter, a digit, "left", "right", "up", "down" or "enter" */
    const char *action; /* as a hint: of its first rule for a press, or else for a release */
    int64_t held;       /* 1 from a press until a release */
} phys2d_key;

/* What a counter statement declares. */
typedef struct phys2d_named_counter {
    size_t struct_size;
    const char *name;
    double value;
    size_t line; /* of the statement, whose start phys2d_text_amend can change */
} phys2d_named_counter;

/* The last say. */
typedef struct phys2d_message {
    size_t struct_size;
    const char *text; /* empty if there has been none; it lasts until the next step or action */
    double time;      /* s */
    uint64_t count;   /* of messages so far, which tells a repeat from the same one */
} phys2d_message;

typedef enum phys2d_result { PHYS2D_UNDECIDED = 0, PHYS2D_WON = 1, PHYS2D_LOST = 2 } phys2d_result;

/* The first win, lose or goal. */
typedef struct phys2d_outcome {
    size_t struct_size;
    int64_t result;   /* a phys2d_result */
    double time;      /* s */
    const char *text; /* it may be empty */
    phys2d_id goal;   /* that the selected body entered; the zero id if an action decided */
} phys2d_outcome;

typedef struct phys2d_label {
    size_t struct_size;
    phys2d_vec position; /* m, of the middle of the text */
    const char *text;
} phys2d_label;

/* What the view statement asks for at the start. */
typedef struct phys2d_camera {
    size_t struct_size;
    int64_t follow; /* 1 to follow the selected body */
    double width;   /* m; 0 leaves it to the program */
} phys2d_camera;

/* Each key comes once, in the order of its first rule. The others are in the order of the text. */
PHYS2D_API phys2d_status phys2d_level_key(const phys2d_level *level, size_t index, phys2d_key *key);
PHYS2D_API phys2d_status phys2d_level_counter(const phys2d_level *level, size_t index,
                                              phys2d_named_counter *counter);
PHYS2D_API phys2d_status phys2d_level_label(const phys2d_level *level, size_t index,
                                            phys2d_label *label);

PHYS2D_API phys2d_status phys2d_level_message(const phys2d_level *level, phys2d_message *message);
PHYS2D_API phys2d_status phys2d_level_outcome(const phys2d_level *level, phys2d_outcome *outcome);
PHYS2D_API phys2d_status phys2d_level_camera(const phys2d_level *level, phys2d_camera *camera);

/* The level to offer after a win, or empty text. It is the name of a file in the same folder, or
 * of a shipped level, and never a path. */
PHYS2D_API const char *phys2d_level_next(const phys2d_level *level);

#ifdef __cplusplus
}
#endif

#endif
