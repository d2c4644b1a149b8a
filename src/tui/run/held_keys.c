#include "held_keys.h"

/* In seconds. */
static const double pulse_time = 0.15;   /* a tap; longer than the gap between repeats */
static const double repeat_gap = 0.12;   /* presses closer than this are repeats, or a chord */
static const double repeat_delay = 0.75; /* longer than the wait for the first repeat */
static const double link_jitter = 0.25;  /* a longer gap in the repeats means a release */

uint64_t ticks_in(double seconds, double tick_rate)
{
    return (uint64_t)fmax(1, round(seconds * tick_rate));
}

static bool is_within(const struct held_keys *keys, struct key_press press, double seconds)
{
    return press.tick - keys->last.tick <= ticks_in(seconds, press.tick_rate);
}

/* The first repeat cannot be told from a second tap, so only later ones carry the partner. */
static phys2d_vec infer_chord(struct held_keys *keys, struct key_press press)
{
    phys2d_vec way = press.direction, last = keys->last.direction;
    bool is_same = way.x == last.x && way.y == last.y,
         is_close = is_within(keys, press, repeat_gap);
    bool continues =
        is_same && is_within(keys, press, keys->is_past_delay ? link_jitter : repeat_delay);
    bool is_across = way.x * last.x == 0 && way.y * last.y == 0;
    if (!continues)
        keys->partner = is_close && is_across ? last : vec(0, 0);
    keys->is_past_delay = continues;
    keys->awaits_repeat = !(is_same && is_close);
    return is_close ? plus(way, keys->partner) : way;
}

void held_keys_press(struct held_keys *keys, struct key_press press, uint64_t start)
{
    for (int i = 0; i < keys->down_count; i++)
        if (keys->down[i].key_code == press.key_code)
            return;
    if (press.key_code && keys->down_count < MAX_HELD_KEYS)
        keys->down[keys->down_count++] = press;
    keys->awaits_repeat = false;
    keys->pulse = press.key_code ? press.direction : infer_chord(keys, press);
    keys->pulse_end = start + ticks_in(pulse_time, press.tick_rate);
    keys->last = press;
}

void held_keys_release(struct held_keys *keys, int key_code)
{
    int kept = 0;
    for (int i = 0; i < keys->down_count; i++)
        if (keys->down[i].key_code != key_code && key_code != ALL_KEYS)
            keys->down[kept++] = keys->down[i];
    keys->down_count = kept;
}

phys2d_vec held_keys_direction(const struct held_keys *keys, uint64_t tick)
{
    phys2d_vec way = tick < keys->pulse_end ? keys->pulse : vec(0, 0);
    for (int i = 0; i < keys->down_count; i++) {
        phys2d_vec key = keys->down[i].direction;
        way = vec(key.x != 0 ? key.x : way.x, key.y != 0 ? key.y : way.y);
    }
    return way;
}
