/* The one table of keys. It feeds dispatch, the hints, the help and --keys. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/app.h"

/* What the program is doing. A binding has a set of these. */
enum situation {
    RUNNING = 1 << 0,
    PAUSED = 1 << 1,
    POINTING = 1 << 2, /* in the editor, with nothing picked */
    PICKED = 1 << 3,
    LISTING = 1 << 4,
    PROMPTING = 1 << 5,
    ASKING = 1 << 6,
    ASKING_TO_SAVE = 1 << 7,
    HELPING = 1 << 8,

    /* These come with RUNNING or PAUSED. */
    AIMING = 1 << 9,
    WON = 1 << 10,
    BANNERED = 1 << 11,
    LEADING_ON = 1 << 12, /* won, in a level that has a `next` */
    UNSTEERED = 1 << 13,  /* by=none */

    /* These come with POINTING or PICKED, for the tool in use. */
    DRAWING = 1 << 14,
    LINKING = 1 << 15,
    ENDING = 1 << 16,
    ON_BODY = 1 << 17, /* and for a picked ball or outline */

    PLAYING = RUNNING | PAUSED,
    EDITING = POINTING | PICKED,
    IN_LEVEL = PLAYING | EDITING,
    AT_LARGE = IN_LEVEL | LISTING,
    QUESTIONED = ASKING | ASKING_TO_SAVE,
    ANYWHERE = AT_LARGE | PROMPTING | QUESTIONED | HELPING
};

enum { MAX_KEYS = 9 };

struct binding {
    unsigned situations;
    int keys[MAX_KEYS];
    command *run;
    const char *label, *help; /* NULL where a neighbour's label covers it */
    unsigned hinted;          /* the situations whose line of hints has it */
    const char *hint;         /* a key, a space and a word or two */
};

extern const struct binding bindings[];
extern const size_t binding_count;

unsigned situation_of(const struct app *app);

/* The same, as if the help were closed. */
unsigned situation_under_help(const struct app *app);

/* The key of a level's own that a key works: itself, or the arrow that it stands for; else 0. */
int level_key_for(const phys2d_level *level, int key);

/* False if each of a binding's keys is taken in a situation, by the level or an earlier binding. */
bool is_reachable(const struct app *app, unsigned situation, const struct binding *binding);

/* True if the command for app->event can do the work of many presses at once. So a held key that
 * is slow to serve builds up no queue. */
bool keys_takes_count(const struct app *app);

/* Does what app->event asks for. */
void keys_dispatch(struct app *app);

/* -1, 0 or 1 along each axis, y up, for any key that stands for a direction. */
phys2d_vec key_direction(int key);

/* False if it could not be written. */
bool keys_print(FILE *out);

#endif
