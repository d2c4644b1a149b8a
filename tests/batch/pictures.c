/* Coloured pictures, figures and films. */
#include "support/check.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A metre is 100 units of the SVG, whose y runs down from 8 m. The ball has no room for a spot. */
#define WORLD "world 20 8 rate=4 walls=off\n"
#define ROLLER WORLD "ball 2 3 radius=0.1 velocity=2,0 name=a color=red\n"

static const char *run(const char *level, const char *words)
{
    return shell_ok("\"$PHYS2D\" %s - < '%s'", words, write_file("level.txt", level));
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(draw_is_plain_text_unless_asked_for_colour)
{
    CHECK_TEXT(run(ROLLER, "draw"), run(ROLLER, "draw --format text --glyphs braille"));
    CHECK(!strchr(run(ROLLER, "draw --glyphs sextants"), '\033'));
    const char *wide = "world 4 4 walls=off\nball 2 2 radius=9 fixed color=blue";
    CHECK_TEXT(run(wide, "draw --format ansi --size 3x2"),
               "\033[48;5;61m   \033[0m\n\033[48;5;61m   \033[0m\n");
}

TEST(a_figure_has_true_shapes_and_does_not_move)
{
    const char *figure = run(ROLLER "segment 1 1 4 2 radius=0.2\npolygon 9 1 11 1 9 4 mass=1",
                             "draw --format svg --time 1");
    CHECK_CONTAINS(figure, "<circle transform=\"translate(400 500)\" r=\"10.0\" fill=\"#ff5f5f\">");
    CHECK_CONTAINS(figure,
                   "<polyline transform=\"translate(100 700) rotate(0)\" points=\"0 0 300 -100\"");
    CHECK_CONTAINS(figure, "stroke-width=\"40.0\"");
    CHECK_CONTAINS(figure, "points=\"0 0 200 0 0 -300\" fill=\"#");
    CHECK(!strstr(figure, "<animate"));
}

TEST(a_trail_is_the_path_so_far_even_of_a_body_that_has_gone)
{
    CHECK(!strstr(run(ROLLER, "draw --format svg --time 1"), "<polyline"));
    const char *figure =
        run(ROLLER "at 1 remove a", "draw --format svg --time 2 --every 0.5 --trails");
    CHECK_CONTAINS(figure, "<polyline points=\"200 500 300 500 400 500\" stroke=\"#ff5f5f\"");
    CHECK(!strstr(figure, "<circle"));
}

TEST(a_body_has_one_trail_however_its_colour_and_size_change)
{
    const char *figure =
        run(ROLLER "at 0 set a color=blue\nat 0.5 set a color=red\nat 1 set a radius=0.2",
            "draw --format svg --time 1.5 --every 0.5 --trails");
    CHECK_CONTAINS(figure, "points=\"200 500 300 500 400 500 500 500\" stroke=\"#ff5f5f\"");
    CHECK_EQUAL(count_of(figure, "<polyline"), 1);
}

TEST(a_trail_lies_over_a_filled_sensor_and_under_its_own_body)
{
    const char *figure =
        run(ROLLER "polygon 3 1 5 1 5 5 3 5 filled sensor", "draw --format svg --time 2 --trails");
    const char *trail = strstr(figure, "<polyline");
    CHECK(trail && !strstr(trail, "<polygon") && strstr(trail, "<circle"));
}

TEST(an_svg_film_loops_through_each_frame_and_spends_nothing_on_what_is_still)
{
    const char *film = run(ROLLER "ball 9 7 radius=0.1\nsegment 1 1 4 2", "film --time 1");
    CHECK_CONTAINS(film, "values=\"200 500;250 500;300 500;350 500;400 500\" dur=\"1.25000s\" "
                         "calcMode=\"discrete\" repeatCount=\"indefinite\"");
    CHECK_EQUAL(count_of(film, "<animate"), 1);
    CHECK_CONTAINS(
        run(ROLLER "at 0.5 velocity a 0 0", "film --time 24.75"),
        "values=\"200 500;250 500;300 500\" keyTimes=\"0;0.010;0.020\" dur=\"25.00000s\"");
}

TEST(an_svg_film_turns_outlines_and_stretches_links)
{
    CHECK_CONTAINS(run(WORLD "segment 4 4 8 4 spin=1.5707963", "film --time 2 --every 1"),
                   "type=\"rotate\" additive=\"sum\" values=\"0;-90;-180\"");
    CHECK_CONTAINS(run(WORLD "segment 4 4 8 4 angle=1.5707963 velocity=1,0", "film --time 1"),
                   "type=\"rotate\" additive=\"sum\" values=\"-90\"");
    CHECK_CONTAINS(run(ROLLER "ball 2 6 fixed name=b\nlink b a", "film --time 1"),
                   "attributeName=\"points\" values=\"0 0 0 300;0 0 ");
}

TEST(a_body_shows_in_a_film_only_while_it_exists)
{
    CHECK_CONTAINS(
        run(WORLD "at 1 ball 5 5 radius=0.1 name=b\nat 3 remove b", "film --time 5 --every 1"),
        "display=\"none\"><animate attributeName=\"display\" "
        "values=\"none;inline;none\" keyTimes=\"0;0.33;0.67\"");
}

TEST(a_levels_text_stays_text_in_xml_and_json)
{
    const char *level = ROLLER "title <b>&\"\\é\033[2J\xff\nabout ]]></desc>\xef\xbf\xbf\n";
    const char *film = run(level, "film --time 1");
    CHECK_CONTAINS(film, "<title>&lt;b&gt;&amp;\"\\é");
    CHECK_CONTAINS(film, "<desc>]]&gt;&lt;/desc&gt;");
    CHECK(!strpbrk(film, "\033\xff") && !strstr(film, "\xef\xbf\xbf"));
    const char *cast = run(level, "film --time 1 --format cast --size 30x7");
    CHECK_CONTAINS(cast, "{\"version\":2,\"width\":30,\"height\":7,\"title\":\"<b>&\\\"\\\\é");
    CHECK(!strpbrk(cast, "\033\xff") && count_of(cast, "\\u001b[2J") == 1);
}

TEST(a_label_is_centred_on_its_point_and_stays_text)
{
    const char *level = WORLD "label 10 4 <θ>&\"中\n";
    const char *figure = run(level, "draw --format svg");
    CHECK_CONTAINS(figure, "<text x=\"1000\" y=\"400\" ");
    CHECK_CONTAINS(figure, ">&lt;θ&gt;&amp;\"中</text>");
    CHECK_TEXT(run(level, "draw --size 20x5"), "\n\n       <θ>&\"?\n\n\n");
    CHECK_TEXT(run(level, "draw --size 20x5 --glyphs ascii"), "\n\n       <?>&\"?\n\n\n");
    CHECK_CONTAINS(run(level, "film --time 0 --format cast --size 20x5"), "[3;8H<θ>&\\\"?");
}

/* A terminal that knows just the sequences of draw and film. A cell is kept as its character, with
 * the colours and emphasis that can show in it. */
enum { COLUMNS = 60, ROWS = 16 };

struct terminal {
    int column, row, foreground, background, emphasis;
    char cells[ROWS][COLUMNS][24];
};

static const char *obey(struct terminal *terminal, const char *at)
{
    int numbers[4] = {0}, count = 0;
    char *end;
    do {
        numbers[count++] = (int)strtol(at + (*at == '?'), &end, 10);
        at = end + 1;
    } while (count < 4 && *end == ';');
    if (*end == 'H') {
        terminal->row = numbers[0] - 1;
        terminal->column = numbers[1] - 1;
    } else if (*end == 'C') {
        terminal->column += numbers[0];
    } else if (*end == 'm' && numbers[0] == 0) {
        terminal->foreground = terminal->background = 0;
        terminal->emphasis = numbers[1] + numbers[2] + numbers[3];
    } else if (*end == 'm') {
        *(numbers[0] < 40 ? &terminal->foreground : &terminal->background) = numbers[2];
    }
    return at;
}

static const char *put_character(struct terminal *terminal, const char *at)
{
    int size = 1;
    while ((at[size] & 0xc0) == 0x80)
        size++;
    CHECK(terminal->row < ROWS && terminal->column < COLUMNS);
    char *cell = terminal->cells[terminal->row][terminal->column++];
    memset(cell, 0, sizeof **terminal->cells);
    if (*at != ' ' || terminal->background)
        (void)snprintf(cell, sizeof **terminal->cells, "%.*s %d %d %d", size, at,
                       *at == ' ' ? 0 : terminal->foreground, terminal->background,
                       terminal->emphasis);
    return at + size;
}

static void feed(struct terminal *terminal, const char *at, const char *escape)
{
    while (*at)
        if (strncmp(at, escape, strlen(escape)) == 0) {
            at = obey(terminal, at + strlen(escape));
        } else if (*at == '\n') {
            terminal->column = 0;
            terminal->row++;
            at++;
        } else {
            at = put_character(terminal, at);
        }
}

TEST(a_cast_played_to_its_end_shows_what_draw_does)
{
    static struct terminal played, drawn;
    shell_ok("\"$PHYS2D\" film pinball --format cast --time 2 --size 60x16 > \"$HERE/cast\"");
    CHECK_TEXT(shell_ok("sed -n '2p;3p;62p' \"$HERE/cast\" | cut -d, -f1,2"),
               "[0.00000,\"o\"\n[0.03333,\"o\"\n[2.00000,\"o\"\n");
    feed(&played, shell_ok("sed '1d; s/^[^\"]*\"o\",\"//; s/\"]$//' \"$HERE/cast\" | tr -d '\\n'"),
         "\\u001b[");
    feed(&drawn, shell_ok("\"$PHYS2D\" draw pinball --format ansi --time 2 --size 60x16"), "\033[");
    CHECK(drawn.row == ROWS && memcmp(played.cells, drawn.cells, sizeof drawn.cells) == 0);
    CHECK(!played.foreground && !played.background && !played.emphasis);
}

static void check_too_large(const char *level, const char *words, const char *remedy)
{
    struct outcome outcome =
        shell("\"$PHYS2D\" %s - < '%s'", words, write_file("level.txt", level));
    CHECK_EQUAL(outcome.status, 1);
    CHECK_TEXT(outcome.out, "");
    CHECK_CONTAINS(outcome.err, "limit of 20 MB");
    CHECK_CONTAINS(outcome.err, remedy);
}

TEST(a_cast_of_more_frames_than_could_fit_is_refused_before_it_is_run)
{
    check_too_large("world 9 9", "film --format cast --time 1e5", "at time 0,");
}

TEST(a_film_past_the_limit_is_refused_with_the_remedy_and_nothing_written)
{
    const char *far = "world 0.001 0.001 walls=off rate=1\ngrid 0 0 20 20 pitch=2 velocity=1e4,1e4";
    check_too_large(far, "film --time 1e9", "shorter --time");
    check_too_large(far, "draw --time 1e9 --format svg --trails", "longer --every");
    check_too_large("world 1 1 rate=1 walls=off", "film --time 1e9 --format cast --size 1x1",
                    "smaller --size");
    check_too_large("world 600 600\ngrid 1 1 560 560 radius=0.4", "draw --format svg",
                    "too many bodies");
}
