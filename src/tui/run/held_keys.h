/* Which way the steering keys point.
 *
 * A terminal with the kitty keyboard protocol reports releases. Any other reports only presses, and
 * repeats only the last key, after a wait of 250 to 660 ms. There a press counts for a short pulse,
 * which each repeat renews, and a key that was active just before the next is taken to be still
 * down. Times are in ticks, so that they last through a pause. */
#ifndef TUI_HELD_KEYS_H
#define TUI_HELD_KEYS_H

#include "tui/basics.h"

enum { MAX_HELD_KEYS = 8, ALL_KEYS = -1 };

struct key_press {
    phys2d_vec direction; /* -1, 0 or 1 along each axis */
    int key_code;         /* 0 if no release will be reported */
    uint64_t tick;
    double tick_rate; /* ticks in a second of the player's time */
};

/* A zeroed one has no key down. */
struct held_keys {
    struct key_press down[MAX_HELD_KEYS]; /* those that await their release, oldest first */
    int down_count;
    struct key_press last;
    phys2d_vec pulse; /* the direction until `pulse_end` */
    uint64_t pulse_end;
    phys2d_vec partner; /* of the key that is taken to be down with the last, or zero */
    bool is_past_delay; /* the last key has come more than once */
    bool awaits_repeat; /* the last key may be down, though its repeats have not begun */
};

/* The pulse begins to count at the tick `start`, which is not before the press. */
void held_keys_press(struct held_keys *keys, struct key_press press, uint64_t start);

/* The code may be ALL_KEYS. */
void held_keys_release(struct held_keys *keys, int key_code);

/* -1, 0 or 1 along each axis. Of two opposite keys the newer counts. */
phys2d_vec held_keys_direction(const struct held_keys *keys, uint64_t tick);

/* At least one. */
uint64_t ticks_in(double seconds, double tick_rate);

#endif
