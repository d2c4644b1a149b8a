/* phys2d(1) keeps up with the program, and its examples run. */
#include "support/check.h"
#include "support/shell.h"

#include <phys2d/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(the_manual_describes_every_command_and_option_in_the_help)
{
    const char *manual = read_file("man/phys2d.1"), *help = shell_ok("\"$PHYS2D\" --help");
    int found = 0;
    for (const char *at = help; (at = strstr(at, "\n  ")); at++) {
        const char *word = at + 3;
        int option = *word == '-', size = (int)strcspn(word, " \n");
        if (size == 0)
            continue;
        CHECK_CONTAINS(manual,
                       text_of(".It %s %.*s", option ? "Fl" : "Cm", size - option, word + option));
        found++;
    }
    CHECK_EQUAL(found, 9 + 10);
    CHECK_TEXT(shell_ok("\"$PHYS2D\" --version"), "phys2d " PHYS2D_VERSION "\n");
}

/* Runs one of the manual's examples, counted from 1, in the test's folder. */
static const char *run_example(int number)
{
    shell_ok("awk '/^.Ed/ { on = 0 } on && n == %d { sub(/^\\\\&/, \"\"); print } "
             "/^.Bd -literal/ { on = 1; n++ }' man/phys2d.1 > \"$HERE/example\"",
             number);
    return shell_ok("cd \"$HERE\" && HOME=\"$HERE\" PATH=\"${PHYS2D%%/*}:$PATH\" sh -e example");
}

TEST(the_manuals_first_examples_draw_save_and_time_a_fall)
{
    CHECK_TEXT(run_example(1), shell_ok("\"$PHYS2D\" draw levels/box.txt --time 3"));
    shell_ok("\"$PHYS2D\" check \"$HERE/later.txt\"");
    CHECK_NEAR(strtod(strchr(run_example(2), '\n'), NULL), sqrt(2 * 5 / 9.81), 1e-9);
}

TEST(the_manuals_plot_runs)
{
    need_program("gnuplot");
    run_example(2);
    CHECK_CONTAINS(run_example(3), "height");
}

TEST(the_manuals_sweep_runs)
{
    need_program("parallel");
    run_example(2);
    const char *elastic = strstr(run_example(4), "\n1\t");
    CHECK(elastic);
    CHECK_NEAR(strtod(elastic + 3, NULL), 5.5 * 9.81, 1e-6);
}

TEST(the_manuals_figure_and_films_are_made)
{
    run_example(5);
    CHECK_CONTAINS(shell_ok("cat \"$HERE/figure.svg\""), "<polyline points=");
    CHECK_CONTAINS(shell_ok("cat \"$HERE/film.svg\""), "<animateTransform");
    CHECK_CONTAINS(shell_ok("head -n 1 \"$HERE/mixer.cast\""), "\"title\":\"Mixer\"");
}
