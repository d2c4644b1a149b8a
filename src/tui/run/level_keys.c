#include "level_keys.h"

#include "tui/terminal/event.h"

#include <string.h>

/* In seconds. */
static const double repeat_gap = 0.1;     /* between repeats, at most; no finger taps so fast */
static const double min_delay = 0.23;     /* before the first repeat; anything sooner is a tap */
static const double max_delay = 0.72;     /* likewise, at most */
static const double link_jitter = 0.2;    /* a longer gap in the repeats means a release */
static const double shortest_hold = 0.15; /* of the player's time, for a key pressed in a pause */

bool level_key_name(int key, char name[KEY_NAME_SIZE])
{
    static const char *const arrows[] = {"up", "down", "right", "left"};
    if (key >= INPUT_UP && key <= INPUT_LEFT)
        return format(name, KEY_NAME_SIZE, "%s", arrows[key - INPUT_UP]);
    if (key == INPUT_ENTER)
        return format(name, KEY_NAME_SIZE, "enter");
    return ((key >= 'a' && key <= 'z') || (key >= '0' && key <= '9')) &&
           format(name, KEY_NAME_SIZE, "%c", key);
}

bool level_has_key(const phys2d_level *level, int key)
{
    char name[KEY_NAME_SIZE];
    phys2d_key listed = PHYS2D_INIT(phys2d_key);
    if (!level_key_name(key, name))
        return false;
    for (size_t i = 0; phys2d_level_key(level, i, &listed) == PHYS2D_OK; i++)
        if (strcmp(listed.name, name) == 0)
            return true;
    return false;
}

static struct level_key *slot_for(struct level_keys *keys, const char *name)
{
    struct level_key *key = keys->slots;
    while (*key->name && strcmp(key->name, name) != 0)
        key++;
    format(key->name, sizeof key->name, "%s", name);
    return key;
}

static bool are_opposite(const char *a, const char *b)
{
    static const char *const arrows[] = {"left", "right", "up", "down"};
    for (size_t i = 0; i < COUNT(arrows); i++)
        if (strcmp(a, arrows[i]) == 0)
            return strcmp(b, arrows[i ^ 1U]) == 0;
    return false;
}

/* Only the last key repeats, so one that was active just before it is taken to be still down. An
 * arrow that was not is let go at once for its opposite, so that its late release undoes nothing.
 */
static void find_partner(struct level_keys *keys, struct level_key *key, double time)
{
    key->partner = 0;
    for (int i = 0; i < LEVEL_KEY_COUNT; i++) {
        struct level_key *other = &keys->slots[i];
        if (other == key || other->state == KEY_IS_UP || other->key_code)
            continue;
        if (time - other->seen <= repeat_gap)
            key->partner = i + 1;
        else if (are_opposite(key->name, other->name))
            other->state = KEY_IS_UP;
    }
}

static void expire(struct level_key *key, double time)
{
    if (key->key_code)
        return;
    if (key->state == KEY_MAY_REPEAT && time - key->seen > repeat_gap) {
        key->state = KEY_IS_DOWN;
        key->presses_owed++;
    }
    if (time - key->seen > (key->state == KEY_REPEATS ? link_jitter : max_delay))
        key->state = KEY_IS_UP;
}

static void repeat(struct level_keys *keys, struct level_key *key, double time)
{
    double gap = time - key->seen;
    if (key->state != KEY_IS_DOWN || gap <= repeat_gap)
        key->state = KEY_REPEATS;
    else if (gap < min_delay)
        key->presses_owed++;
    else
        key->state = KEY_MAY_REPEAT;
    struct level_key *partner = key->partner ? &keys->slots[key->partner - 1] : NULL;
    if (partner && partner->state != KEY_IS_UP && key->state == KEY_REPEATS) {
        partner->state = KEY_REPEATS;
        partner->seen = time;
    }
}

void level_keys_press(struct level_keys *keys, const char *name, int key_code, double time)
{
    struct level_key *key = slot_for(keys, name);
    expire(key, time);
    if (key->state == KEY_IS_UP) {
        key->state = KEY_IS_DOWN;
        key->presses_owed++;
        find_partner(keys, key, time);
        if (key->partner) {
            keys->slots[key->partner - 1].state = KEY_IS_DOWN;
            keys->slots[key->partner - 1].seen = time;
        }
    } else if (!key_code) {
        repeat(keys, key, time);
    }
    key->key_code = key_code;
    key->seen = time;
}

void level_keys_release(struct level_keys *keys, int key_code)
{
    for (int i = 0; i < LEVEL_KEY_COUNT; i++)
        if (key_code == ALL_KEYS || keys->slots[i].key_code == key_code)
            keys->slots[i].state = KEY_IS_UP;
}

void level_keys_withdraw(struct level_keys *keys, const char *name)
{
    slot_for(keys, name)->is_pressed = false;
}

static bool is_action(const char *action, const char *verb, const char *name)
{
    size_t size = strlen(verb);
    return strncmp(action, verb, size) == 0 && strcmp(action + size, name) == 0;
}

void level_keys_rewind(struct level_keys *keys, const struct timeline *timeline)
{
    for (struct level_key *key = keys->slots; key < keys->slots + LEVEL_KEY_COUNT; key++) {
        key->state = KEY_IS_UP;
        key->presses_owed = 0;
        key->held_end = 0;
        key->is_pressed = false;
        for (size_t i = 0; *key->name && i < timeline->input_count; i++) {
            const char *action = timeline->inputs[i].action;
            key->is_pressed = is_action(action, "press ", key->name) ||
                              (key->is_pressed && !is_action(action, "release ", key->name));
        }
    }
}

static bool owes_release(const struct level_key *key, uint64_t tick)
{
    return key->is_pressed &&
           (key->presses_owed > 0 || (key->state == KEY_IS_UP && tick >= key->held_end));
}

bool level_keys_action(struct level_keys *keys, double time, uint64_t tick, double tick_rate,
                       char action[KEY_ACTION_SIZE])
{
    struct level_key *pressed = NULL;
    for (struct level_key *key = keys->slots; key < keys->slots + LEVEL_KEY_COUNT; key++) {
        expire(key, time);
        if (owes_release(key, tick)) {
            key->is_pressed = false;
            return format(action, KEY_ACTION_SIZE, "release %s", key->name);
        }
        if (key->presses_owed > 0 && (!pressed || key->seen < pressed->seen))
            pressed = key;
    }
    if (!pressed)
        return false;
    pressed->is_pressed = true;
    pressed->presses_owed--;
    pressed->held_end = pressed->key_code ? 0 : tick + ticks_in(shortest_hold, tick_rate);
    return format(action, KEY_ACTION_SIZE, "press %s", pressed->name);
}
