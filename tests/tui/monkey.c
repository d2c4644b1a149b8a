/* Seeded random keys, mouse reports and resizes. It finds most under the sanitizers.
 * MONKEY_SEED and MONKEY_INPUTS make it another run, or a longer one. */
#include "pane.h"
#include "support/random.h"
#include "wire.h"

#include <stdlib.h>
#include <string.h>

static const char every_kind[] =
    "title 猿 e\xcc\x81\nabout Some of everything.\n"
    "world 16 9 gravity=0,-9.81\n"
    "map\n\n\n  \\   o\n   --*  x\n\nend\n"
    "ball 2 7 name=a\nball 4 7 name=b\nlink a b stiffness=50\n"
    "segment 9 2 12 2 spin=1 angle=0.3\npolygon 13 5 14 5 14 6 mass=1\n"
    "rope 6 8 9 8 links=4\ngrid 11 8 3 1 radius=0.2\nball 1 1 sink\n"
    "at 1 kick a 1 1\ncounter n\non press z do count n 1\non release z do say 球\n"
    "on count n 3 do win\nlabel 1 8 A label\nnext level\nview follow width=20\n";

/* No key here quits or suspends, and no line names a file outside the test's folder. */
static const char letters[] =
    "zzzBNnccddhjklyubndrraaxx::bbssmgGTuUipvtc+-=0HJKLfeeeewWRo?..,,<>[]  \t\t\t\r\r1é球";
static const char *const phrases[] = {
    "\033[A",
    "\033[B",
    "\033OC",
    "\033OD",
    "\033[Z",
    "\033[1;2A",
    "\033[H",
    "\033[F",
    "\033[3~",
    "\033[5~",
    "\033[6~",
    "\033[0n",
    "\033[?31u",
    "\033[1;1:3A",
    "\033[O",
    "\033[0;;97:233:1:99999999u",
    "\033]11;rgb:f/f/f\a",
    "\033P>|kitty\033\\",
    "\033[M",
    "\033[<",
    "\033\033",
    "\007",
    "\007",
    "\007",
    "\007",
    "\025",
    "\027",
    "\177",
    "\013",
    "\014",
    "\xff",
    "\xe2\x82",
    "\033[200~a\nb\033[201~",
    "mass=2\r",
    "fixed\r",
    "radius=1e3\r",
    "velocity=90,-70\r",
    "walls=off\r",
    "name=x\r",
    ":ball 3 3\r",
    ":remove a\r",
    ":link a b\r",
    ":select a by=shot\r",
    ":cloth 1 5 2 2 columns=3 rows=3\r",
    ":world 1e-2 1e7\r",
};

static size_t pick(struct random *random, size_t count)
{
    return random_below(random, count);
}

static const char *random_mouse(struct random *random)
{
    static const int buttons[] = {0, 0, 32, 32, 32, 32, 2, 64, 65, 35, 999};
    size_t range = pick(random, 10) ? 24 : 100000;
    return text_of("\033[<%d;%zu;%zu%c", buttons[pick(random, sizeof buttons / sizeof *buttons)],
                   pick(random, 3 * range), pick(random, range), pick(random, 8) ? 'M' : 'm');
}

static void do_something(struct wire *wire, struct random *random)
{
    size_t kind = pick(random, 100), largest = pick(random, 3) ? 100 : 8;
    if (kind < 55)
        wire_send(wire, text_of("%c", letters[pick(random, strlen(letters))]));
    else if (kind < 80)
        wire_send(wire, phrases[pick(random, sizeof phrases / sizeof *phrases)]);
    else if (kind < 98)
        wire_send(wire, random_mouse(random));
    else
        wire_resize(wire, 1 + (int)pick(random, largest), 1 + (int)pick(random, largest / 2));
}

static unsigned long setting(const char *name, unsigned long fallback)
{
    const char *value = getenv(name);
    return value ? strtoul(value, NULL, 10) : fallback;
}

/* Saving a shipped level would change it, so the program is copied to where it finds none. */
static void hide_shipped_levels(void)
{
    shell_ok("cd \"$HERE\" && mkdir levels && cp \"$PHYS2D_TUI\" .program");
    setenv("PHYS2D_TUI", text_of("%s/.program", test_folder()), 1);
}

TEST(random_keys_mouse_reports_and_resizes_break_nothing)
{
    static struct wire wire;
    struct random random = {setting("MONKEY_SEED", 1)};
    hide_shipped_levels();
    wire_open(&wire, "--fps 240 --record recording", every_kind);
    for (unsigned long i = setting("MONKEY_INPUTS", 3000); i > 0; i--) {
        do_something(&wire, &random);
        if (i % 4 == 0)
            CHECK(!wire_has_ended(wire_carry(&wire)));
    }
    wire_resize(&wire, 80, 24);
    /* Not Ctrl-C, which becomes a signal once the terminal has been given back. */
    AWAIT(wire_has_ended(wire_carry(&wire)) || (wire_send(&wire, "\007qy"), false));
    CHECK_EQUAL(wire.status, 0);
    shell_ok("cd \"$HERE\" && \"$PHYS2D\" check level.txt recording*");
}
