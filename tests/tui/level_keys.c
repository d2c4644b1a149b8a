/* Presses and releases of a level's keys, inferred from a terminal that reports only presses. The
 * clock is simulated, in ticks of 10 ms. */
#include "support/check.h"
#include "support/shell.h"

#include "tui/run/level_keys.h"

enum { RATE = 100, REPEAT_GAP = 4 };

/* A key that comes at `down`, and repeats from `down + delay` until `up`. */
struct typing {
    const char *name;
    int down, delay, up;
};

/* "TICK ACTION, " for each action in three seconds. */
static const char *actions_of(const struct typing *typed, size_t count)
{
    struct level_keys keys = {0};
    const char *actions = "";
    char action[KEY_ACTION_SIZE];
    for (int tick = 0; tick < 3 * RATE; tick++) {
        for (const struct typing *key = typed; key < typed + count; key++) {
            int since = tick - key->down - key->delay;
            if (tick == key->down || (since >= 0 && since % REPEAT_GAP == 0 && tick < key->up))
                level_keys_press(&keys, key->name, 0, (double)tick / RATE);
        }
        if (level_keys_action(&keys, (tick + 0.5) / RATE, (uint64_t)tick, RATE, action))
            actions = text_of("%s%d %s, ", actions, tick, action);
    }
    return actions;
}

TEST(a_held_key_is_one_press_whatever_the_keyboards_delay)
{
    for (int delay = 26; delay <= 66; delay += REPEAT_GAP) {
        struct typing held = {"z", 0, delay, 151};
        CHECK_TEXT(actions_of(&held, 1), "0 press z, 170 release z, ");
    }
}

TEST(a_second_tap_acts_at_once_or_as_soon_as_it_cannot_be_a_repeat)
{
    static const struct typing quick[] = {{"z", 0, 0, 0}, {"z", 18, 0, 0}};
    static const struct typing slow[] = {{"z", 0, 0, 0}, {"z", 50, 0, 0}};
    CHECK_TEXT(actions_of(quick, 2), "0 press z, 18 release z, 19 press z, 90 release z, ");
    CHECK_TEXT(actions_of(slow, 2), "0 press z, 60 release z, 61 press z, 122 release z, ");
}

TEST(a_held_key_stays_down_for_as_long_as_the_one_that_interrupts_it_repeats)
{
    static const struct typing both[] = {{"left", 0, 50, 80}, {"right", 80, 50, 199}};
    CHECK_TEXT(actions_of(both, 2),
               "0 press left, 80 press right, 218 release left, 219 release right, ");
}

TEST(an_arrow_that_was_tapped_is_let_go_before_its_opposite_is_pressed)
{
    static const struct typing turn[] = {{"left", 0, 0, 0}, {"right", 30, 0, 0}};
    static const struct typing back[] = {
        {"right", 0, 0, 0}, {"left", 90, 0, 0}, {"right", 120, 0, 0}};
    CHECK_TEXT(actions_of(turn, 2),
               "0 press left, 30 release left, 31 press right, 102 release right, ");
    CHECK_CONTAINS(actions_of(back, 3), "120 release left, 121 press right, ");
}
