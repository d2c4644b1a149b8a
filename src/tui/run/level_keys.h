/* From the keyboard to the `press` and `release` actions of a level's own keys.
 *
 * A terminal that reports no releases repeats a held key, after a wait of 250 to 660 ms. There a
 * key stays down through that wait, and then for as long as it repeats. The first repeat looks like
 * a second tap, so it counts as one only if no other follows it closely. */
#ifndef TUI_LEVEL_KEYS_H
#define TUI_LEVEL_KEYS_H

#include "held_keys.h"
#include "timeline.h"

enum { LEVEL_KEY_COUNT = 26 + 10 + 5, KEY_NAME_SIZE = 8, KEY_ACTION_SIZE = 16 };

struct level_key {
    char name[KEY_NAME_SIZE]; /* as a level spells it; empty in a free slot */
    int key_code;             /* 0 if no release will be reported */
    enum { KEY_IS_UP, KEY_IS_DOWN, KEY_MAY_REPEAT, KEY_REPEATS } state;
    double seen;       /* s, when the terminal last sent it */
    int partner;       /* 1 + the slot of a key that was down when this one was pressed, or 0 */
    int presses_owed;  /* to the level */
    bool is_pressed;   /* the level has had a press, and no release since */
    uint64_t held_end; /* the first tick for a release that no terminal reported */
};

/* A zeroed one has no key down. */
struct level_keys {
    struct level_key slots[LEVEL_KEY_COUNT];
};

/* Stores what a level would call a key of event.h. False if no level can have that key. */
bool level_key_name(int key, char name[KEY_NAME_SIZE]);

bool level_has_key(const phys2d_level *level, int key);

/* A press or a repeat, at a time of now(). */
void level_keys_press(struct level_keys *keys, const char *name, int key_code, double time);

/* The code may be ALL_KEYS. */
void level_keys_release(struct level_keys *keys, int key_code);

/* Takes back a press that was not passed on to the level, so that no release is owed. */
void level_keys_withdraw(struct level_keys *keys, const char *name);

/* After a rewind or a restart: every key is up, and those that the player had pressed at that
 * moment are owed a release. */
void level_keys_rewind(struct level_keys *keys, const struct timeline *timeline);

/* Writes the action that is owed in this tick, if one is. A level fires the rules of one tick in
 * the order of their lines, so each action has a tick to itself, and releases go first. */
bool level_keys_action(struct level_keys *keys, double time, uint64_t tick, double tick_rate,
                       char action[KEY_ACTION_SIZE]);

#endif
