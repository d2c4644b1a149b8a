/* The copies of a level that a run makes, counted by a client that is built with the timeline. */
#include "support/check.h"
#include "support/client.h"

static const char counter[] =
    "#undef phys2d_level_copy\n"
    "#include \"tui/run/timeline.h\"\n"
    "static int copies;\n"
    "phys2d_status counted_copy(const phys2d_level *level, phys2d_level **copy) {\n"
    "    copies++;\n"
    "    return phys2d_level_copy(level, copy);\n"
    "}\n"
    "int main(void) {\n"
    "    static struct timeline timeline;\n"
    "    phys2d_text text = {\"world 9 9\", 9};\n"
    "    phys2d_level *level;\n"
    "    if (phys2d_level_read(text, &level, NULL, NULL)) return 1;\n"
    "    for (int run = 0; run < 2; run++) {\n"
    "        if (!timeline_start(&timeline, level, text)) return 1;\n"
    "        printf(\"start %d, \", copies);\n"
    "        if (!timeline_step(&timeline)) return 1;\n"
    "        printf(\"tick %d, \", copies);\n"
    "    }\n"
    "    timeline_free(&timeline);\n"
    "    phys2d_level_destroy(level);\n"
    "}\n";

TEST(the_first_tick_of_a_run_makes_no_copy_of_the_level)
{
    const char *objects =
        shell_ok("for name in tui/basics tui/run/recorder tui/run/stepper tui/document/files "
                 "tui/document/problem tui/document/statements cli/levels cli/options cli/write; "
                 "do printf '%%s ' \"${PHYS2D_BUILD:-build}/src/$name.o\"; done");
    const char *client = build_client(
        text_of("-Isrc -D_POSIX_C_SOURCE=200809L -Dphys2d_level_copy=counted_copy '%s' "
                "src/tui/run/timeline.c %s",
                write_file("counter.c", counter), objects));
    CHECK_TEXT(shell_ok("%s", client), "start 2, tick 2, start 4, tick 4, ");
}
