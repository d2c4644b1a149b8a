/* The many ways in which terminals spell keys. */
#include "pane.h"
#include "samples.h"
#include "wire.h"

#include <signal.h>
#include <string.h>

#define THREE_BALLS "world 16 9\nball 2 2 name=first\nball 5 2 name=second\nball 8 2 name=third\n"

static const char kitty_on[] = "\033[>31u", kitty_off[] = "\033[<u";

TEST(no_key_with_alt_edits_a_level)
{
    static const char alt_keys[] = "\033\177\033b\033x\033s\033\r\033[1;3A\033\033[C\033[3;3~"
                                   "\033[98;3u\033[120;3;120u\033é";
    pane_play("--paused", THREE_BALLS);
    pane_press("e Tab Enter");
    SEE("Change:");
    pane_type(text_of("%smass=7", alt_keys));
    SEE("Change: ball 2 2 name=first mass=7");
    pane_press("C-c");
    pane_type(text_of("%si", alt_keys));
    SEE("kinetic");
    CHECK_CONTAINS(pane_row(0), "level.txt  first x=2.00 y=2.00");
    pane_quit();
}

TEST(esc_is_a_key_of_its_own_before_a_reply_or_a_mouse_report)
{
    static const char *const followers[] = {"\033[0n", "\033[<0;1;1m", ""};
    pane_play("--paused", THREE_BALLS);
    for (size_t i = 0; i < sizeof followers / sizeof *followers; i++) {
        pane_press(":");
        SEE("Action:");
        pane_type(text_of("\033%s", followers[i]));
        SEE_NO("Action:");
    }
    pane_quit();
}

TEST(alt_keys_that_look_like_the_start_of_a_reply_swallow_nothing)
{
    pane_play("--paused", MOVING);
    for (int i = 0; i < 3; i++) {
        pane_type(text_of("\033%c>", "]P_"[i]));
        SEE(text_of("t=%d.00", i + 1));
    }
    pane_quit();
}

TEST(shift_tab_selects_backwards_in_every_spelling)
{
    static const char *const spellings[] = {"\033[Z", "\033\t", "\033[9;2u"};
    static const char *const selected[] = {"third x=", "second x=", "first x="};
    pane_play("--paused", THREE_BALLS);
    for (size_t i = 0; i < 3; i++) {
        pane_type(spellings[i]);
        SEE(selected[i]);
    }
    pane_quit();
}

TEST(the_shifted_keys_of_rxvt_end_where_they_should)
{
    pane_play("--paused", MOVING);
    pane_type("\033[3$>\033[?2026;2$y");
    SEE("t=1.00");
    CHECK_EQUAL(pane_count("→") + pane_count("↖"), 0);
    pane_quit();
}

TEST(text_is_typed_in_the_kitty_protocol)
{
    pane_play("--paused", THREE_BALLS);
    pane_type("\033[57441;2u\033[59:58;2;58u\033[59:58;2:3u" /* Shift and ; make a colon */
              "\033[122;;122u\033[117;5u"                    /* z, and Ctrl-U to erase it */
              "\033[97;65;65u\033[97;65:2;65u\033[97;65:3u"  /* a with Caps Lock, repeated */
              "\033[57400;129;49u"                           /* 1 on the keypad */
              "\033[0;;29699:233:120u\033[127;129u");        /* an input method, and Backspace */
    SEE("Action: AA1球é\n");
    pane_type("\033[1089::99;5u"); /* Ctrl-C on a Russian keyboard */
    SEE_NO("Action:");
    pane_quit();
}

/* The terminal keeps a stack of flags, so each push must have its pop, on the same screen. */
static void check_popped(const struct wire *wire, int times)
{
    const char *at = wire->bytes;
    for (int i = 0; i < times; i++) {
        const char *push = strstr(at, kitty_on), *pop = strstr(at, kitty_off);
        CHECK(push && pop > push);
        const char *next = strstr(push + 1, kitty_on), *leave = strstr(push, "\033[?1049l");
        CHECK((!next || next > pop) && leave > pop);
        at = pop + 1;
    }
    CHECK(!strstr(at, kitty_on) && !strstr(at, kitty_off));
}

TEST(the_kitty_protocol_is_switched_off_on_every_way_out)
{
    static const int signals[] = {0, SIGTERM, SIGABRT, SIGTSTP, SIGCONT};
    static struct wire wires[sizeof signals / sizeof *signals];
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct wire *wire = &wires[i];
        bool goes_on = signals[i] == SIGTSTP || signals[i] == SIGCONT;
        wire->replies = "\033[?31u";
        wire_open(wire, "--paused", MOVING);
        size_t first = wire_await(wire, 0, kitty_on);
        if (signals[i])
            kill(wire->process, signals[i]);
        if (goes_on) /* with no shell to continue it, the job is not stopped */
            wire_await(wire, first + 1, kitty_on);
        if (goes_on || !signals[i])
            wire_send(wire, "\033[99;5u");
        AWAIT(wire_has_ended(wire_carry(wire)));
        check_popped(wire_carry(wire), 1 + goes_on);
    }
}

TEST(a_terminal_without_the_kitty_protocol_is_only_asked)
{
    static struct wire wire;
    wire_open(&wire, "--paused", MOVING);
    wire_send(&wire, "q");
    AWAIT(wire_has_ended(wire_carry(&wire)));
    CHECK_CONTAINS(wire.bytes, "\033[?u");
    check_popped(&wire, 0);
}

/* They are served as one edit, which matters where reading the level is slow. */
TEST(arrows_that_come_together_move_as_far_as_one_by_one)
{
    pane_play("--paused", "world 78 30\nball 2 2\n");
    pane_press("e Tab Right");
    AWAIT(pane_reading("x") == 3);
    pane_repeat("Right", 60);
    AWAIT(pane_reading("x") == 63);
    pane_quit();
}
