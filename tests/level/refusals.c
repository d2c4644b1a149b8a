/* A bad level is refused by line, column, cause and remedy. */
#include "helpers.h"

static const char START[] = "world 16 9\n"
                            "ball 3 7 name=cue\n"
                            "ball 8 8 name=peg fixed\n"
                            "segment 5 1 5 4 name=post\n";

struct refusal {
    const char *statement;
    int column;
    const char *words;
};

static void check_refusals(const struct refusal *refusal)
{
    for (; refusal->statement; refusal++) {
        const char *errors = errors_in(text_in(text_of("%s%s", START, refusal->statement)));
        const char *place = text_of("5:%d: ", refusal->column);
        if (strncmp(errors, place, strlen(place)) != 0 || !strstr(errors, refusal->words) ||
            strchr(errors, '\n')[1] != '\0')
            FAIL("`%s` should give %s...%s, and gives: %s", refusal->statement, place,
                 refusal->words, errors);
    }
}

#define CHECK_REFUSALS(...) check_refusals((const struct refusal[]){__VA_ARGS__, {NULL, 0, NULL}})

TEST(an_unknown_word_is_met_with_the_nearest_known_one)
{
    CHECK_REFUSALS(
        {"segmnet 1 1 2 2", 1, "\"segmnet\" is not a statement: did you mean \"segment"},
        {"  circle 1 1", 3, "\"ball\""}, {"ball 1 1 raduis=2", 10, "\"radius\""},
        {"ball 1 1 max_speed=2", 10, "\"max-speed\""}, {"ball 1 1 restitution=1", 10, "\"bounce\""},
        {"ball 1 1 color=yelow", 16, "\"yellow\""}, {"ball 1 1 color=purple", 16, "magenta, cyan"},
        {"at 1 kik cue 1 1", 6, "\"kick\""}, {"select cur", 8, "\"cue\""},
        {"select nobody", 8, "\"nobody\""}, {"default bal mass=2", 9, "\"ball\""},
        {"xyzzy", 1, "ball, segment"});
}

TEST(what_a_newcomer_types_is_met_with_the_line_that_was_meant)
{
    CHECK_REFUSALS(
        {"hinge cue 3 3 motor=5", 15, "\"speed\""}, {"ball 4 4 speed=5", 10, "\"velocity\""},
        {"segment 1 1 2 2 thickness=0.2", 17, "\"radius\""},
        {"ball 4 4 radius:0.3", 10, "write \"radius=0.3\""},
        {"ball stone 4 4", 6, "name= before it"}, {"rope cue peg", 6, "hinge its end knots"},
        {"hinge cue world 3 3", 11, "just one body"}, {"hinge post 5 1", 7, "give it a mass"},
        {"hinge peg 5 1", 7, "drop its \"fixed\""}, {"at 1 plot cue y", 6, "a line of its own"},
        {"on press \"z\" do win", 10, "no quotation marks"},
        {"plot cue.y", 6, "in place of its last dot"},
        {"rope 3 2 7.1 2.5", 1, "hinge its last knot"}, {"arc 8 5 3 180 360", 11, "degrees times"},
        {"arc 8 5 3 90 0", 11, "degrees times"});
    CHECK_CONTAINS(errors_in(text_in("world 9 9\ncounter n\non count n >= 10 do win")),
                   "the number alone");
    CHECK_CONTAINS(errors_in(text_in("world 9 9\nrope 1 8 4 8 name=r\nat 1 kick r.end 1 0")),
                   "numbered, from \"r.0\" on");
}

TEST(a_word_in_the_wrong_place_is_told_its_right_one)
{
    CHECK_REFUSALS({"gravity 0 -9", 1, "world 16 9 gravity="}, {"kick cue 1 1", 1, "at 0"},
                   {"ball 1 1 links=3", 10, "rope"}, {"end", 1, "map"},
                   {"segment 1 1 2 2 fixed", 17, "unless it has a mass"},
                   {"ball 1 1 ball 2 2", 10, "a line of its own"}, {"// note", 1, "#"},
                   {"ball 1 1 red", 10, "\"color=red\""}, {"ball 1 1 mass:3", 10, "\"mass="},
                   {"{\\rtf1", 1, "plain text"}, {"ball 1 1 radius 0.2", 10, "\"radius=0.2\""},
                   {"ball 1 1 radius= mass=2", 10, "needs a value"},
                   {"select cue now", 12, "select NAME"}, {"at 1 map", 6, "not an action"},
                   {"default ball name=x", 14, "name"});
}

TEST(a_wrong_count_of_numbers_is_refused_and_a_decimal_comma_named)
{
    CHECK_REFUSALS(
        {"ball 1", 6, "ball X Y"}, {"ball 1 2 3", 6, "ball X Y radius=R"},
        {"ball mass=2", 6, "has none"}, {"ball 1,5 2,5", 6, "decimal comma"},
        {"ball 1 1 radius=0,3", 17, "decimal comma"}, {"at 0,5 remove cue", 4, "decimal comma"},
        {"chain 1 1 2 2 3", 7, "pairs"}, {"polygon 1 1 2 2", 9, "polygon takes 6"},
        {"ball 1 1 velocity=3", 19, "velocity=2,0"}, {"link cue", 9, "two bodies"},
        {"at 1 set cue 5", 14, "\"count NAME N\" to add to a counter"},
        {"link cue peg 3", 14, "no numbers, so \"3\" is too much: write \"link A B length=L\""});
}

TEST(a_wrong_count_of_numbers_quotes_what_was_given)
{
    CHECK_REFUSALS({"at 1 kick cue 1", 15, "takes 2 numbers, but is given only \"1\": write"},
                   {"at 1 kick cue 1 2 3", 15, "but is given 3 in \"1 2 3\": write"});
}

TEST(an_equals_sign_after_a_name_is_the_fault_and_not_the_name)
{
    CHECK_REFUSALS(
        {"at 1 count c = 0", 14, "no \"=\" after \"c\": write \"count NAME N\", which adds"},
        {"counter speed=3", 14, "no \"=\" after \"speed\""},
        {"on count c = 3 do win", 12, "no \"=\" after \"c\""},
        {"at 1 kick cue = 1 2", 15, "no \"=\" after \"cue\""},
        {"at 1 set color=red", 10, "needs a body's name here"});
}

TEST(a_line_has_one_action_and_only_a_rule_has_a_do)
{
    CHECK_REFUSALS({"on hit cue do remove it and win", 25, "a line of its own"},
                   {"on hit cue do set it mass=2; win", 30, "a line of its own"},
                   {"at 1 do win", 6, "drop it"});
}

TEST(a_bad_number_is_quoted_and_its_place_named)
{
    CHECK_REFUSALS({"ball 1 nan", 8, "ball's Y must be a number, not \"nan\""},
                   {"ball 1 1 radius=0.3cm", 17, "no unit"}, {"ball 1 1 mass=1/2", 15, "decimal"},
                   {"ball 1 1 angle=45°", 16, "radians, which"}, {"ball 1 –1", 8, "minus sign"},
                   {"segment 1 1 2 2 mass=0", 22, "mass=none"},
                   {"segment 1 1 2 2 mass=0,5", 22, "decimal comma"},
                   {"ball 1 1 mass=0", 15, "mass must be above 0"},
                   {"ball 1 1 bounce=1.5", 17, "bounce must be from 0 to 1"},
                   {"ball 1 1 friction=-1", 19, "0 or more"},
                   {"ball 1 1 velocity=0,1e400", 21, "velocity is past its limit"},
                   {"ball 1 1 radius=1e-9", 17, "at least 0.0001 m"},
                   {"grid 1 1 2.5 2", 10, "COLUMNS must be a whole number"},
                   {"at -1 remove cue", 4, "time"});
}

TEST(a_number_as_a_textbook_prints_it_is_told_its_plain_form)
{
    CHECK_REFUSALS({"ball 1 1 mass=10^3", 15, "power of ten with e"},
                   {"ball 1 1 mass=6.67×10⁻¹¹", 15, "power of ten with e"},
                   {"ball 1 1 mass=2x10^3", 15, "power of ten with e"},
                   {"ball 1 1 mass=2*10^3", 15, "power of ten with e"},
                   {"ball 1 1 bounce=80%", 17, "0.8 for 80%"},
                   {"ball 1 1 velocity=—3,0", 19, "minus sign"},
                   {"ball 1 1 velocity=\u20113,0", 19, "minus sign"},
                   {"ball 1 1 velocity=0,9.8m/s^2", 21, "no unit"},
                   {"ball 1 1 velocity=0,3m/s", 21, "no unit"});
}

TEST(a_unit_or_a_comment_after_a_number_is_not_taken_for_an_option)
{
    CHECK_REFUSALS(
        {"ball 1 1 radius=0.5 m", 21, "\"m\" is a unit"},
        {"ball 1 1 mass=2 kg radius=1", 17, "\"kg\" is a unit"},
        {"ball 1 1 velocity=3,0 m/s", 23, "\"m/s\" is a unit"},
        {"at 1 push cue 3 0 N", 19, "\"N\" is a unit"}, {"at 1 s remove cue", 6, "\"s\" is a unit"},
        {"ball 1 1 angle=30 degrees", 19, "radians, which"}, {"ball 1 1 m=2", 10, "\"mass\""},
        {"ball 1 1 m 2", 10, "\"mass\""}, {"ball 1 1 // the cue", 10, "begin a comment with #"},
        {"at 1 remove cue s", 17, "more than remove takes"});
}

TEST(statements_that_a_shell_has_left_on_one_line_are_told_to_part)
{
    CHECK_REFUSALS({"default world drag=1; ball 1 1", 23, "a line of its own"},
                   {"ball 1 1 velocity=1,0\\nball 2 2", 19, "no line break"},
                   {"rope 6 5 8 5 link=3", 14, "\"links\""});
}

TEST(a_joint_takes_a_body_that_is_named_like_a_number)
{
    CHECK_TEXT(errors_in(text_in("world 9 9\nball 2 2 name=a\nball 4 2 name=Nan\n"
                                 "ball 6 2 name=inf\nhinge a nan 3 2\nweld a inf")),
               "");
}

TEST(a_plot_against_time_is_told_to_say_nothing_of_it)
{
    CHECK_REFUSALS({"plot cue x against=time", 12, "against time unless"},
                   {"plot energy against=t", 13, "against time unless"});
    CHECK_TEXT(errors_in(text_in("world 9 9\ncounter time\nplot energy against=time")), "");
}

TEST(options_that_contradict_each_other_are_refused)
{
    CHECK_REFUSALS({"ball 1 1 fixed velocity=1,0", 16, "never moves"},
                   {"ball 1 1 knot spin=1", 15, "cannot spin"},
                   {"ball 1 1 sink goal", 15, "only one"}, {"ball 1 1 mass=1 MASS=2", 17, "twice"},
                   {"segment 1 1 2 2 sensor mass=1", 24, "sensor"},
                   {"segment 1 1 2 2 mass=1 pivot=1,1 velocity=1,0", 34, "spin"},
                   {"rope 6 5 8 5 radius=0.06", 14, "at most 0.05"});
}

TEST(names_are_well_spelt_and_used_once)
{
    CHECK_REFUSALS({"ball 1 1 name=CUE", 10, "line 2"}, {"ball 1 1 name=top", 10, "wall"},
                   {"at 9 ball 1 1 name=cue", 15, "line 2"}, {"ball 1 1 name=@SUM", 15, "letter"},
                   {"ball 1 1 name=a\"b", 16, "letter"}, {"ball 1 1 name=€", 15, "letter"},
                   {text_of("ball 1 1 name=a%0127d", 0), 15, "limit"}, {"world 5 5", 1, "line 1"});
}

TEST(a_rope_cloth_grid_or_map_shares_its_name_with_nothing)
{
    static const char *const statements[] = {"ball 1 1 name=g",      "grid 1 1 2 1 name=G",
                                             "rope 1 8 3 8 name=g",  "cloth 5 5 2 2 name=g",
                                             "map name=g\n.-.\nend", "at 1 ball 3 3 name=g"};
    const size_t count = sizeof statements / sizeof *statements;
    for (size_t i = 0; i < count * count; i++)
        CHECK_CONTAINS(errors_in(text_in(text_of("world 9 9\n%s\n%s", statements[i / count],
                                                 statements[i % count]))),
                       "\" is already used on line 2");
    CHECK_TEXT(errors_in(text_in("world 9 9\ngrid 1 1 1 1 name=left\n"
                                 "ball 3 3 name=g.0\nball 5 5 name=g")),
               "");
}

TEST(a_default_below_the_world_is_not_passed_over)
{
    CHECK_REFUSALS({"default world gravity=0,-9", 1, "line 1"});
}

TEST(an_action_must_suit_its_body)
{
    CHECK_REFUSALS({"at 1 push peg 1 1", 11, "fixed ball"}, {"at 1 kick post 1 1", 11, "mass"},
                   {"at 1 drive post 1 1", 12, "push"}, {"at 1 move left 1 1", 11, "wall"},
                   {"select peg", 8, "fixed"}, {"link peg post", 6, "nothing that can move"},
                   {"link cue cue", 10, "itself"},
                   {"link cue twin\nball 3 7 name=twin", 1, "on one spot"},
                   {"at 1 kick late 1 1\nat 2 ball 1 1 name=late", 11, "until line 6"},
                   {"link cue late\nat 0 ball 1 1 name=late", 10, "until line 6"},
                   {"select r\nrope 6 5 8 5 name=r", 8, "\"r.0\""});
}

TEST(a_rule_that_its_bodies_could_never_fire_is_refused)
{
    CHECK_REFUSALS({"on enter s peg do win\nball 1 1 sensor name=s", 12, "never sensed"},
                   {"on leave s post do win\nball 1 1 sensor name=s", 12, "never sensed"},
                   {"on hit h do win\nhinge cue 3 8 name=h", 8, "is a joint"},
                   {"on hit cue floor do win", 12, "bottom"});
    CHECK_TEXT(errors_in(text_in("world 9 9\nrope 1 5 4 5 name=r\nball 1 1 sensor name=s\n"
                                 "on enter s r do win")),
               "");
}

TEST(a_set_that_no_member_of_a_group_can_take_is_refused)
{
    CHECK_REFUSALS({"at 1 set world gravity=0,0", 16, "cannot change during a run"});
    CHECK_REFUSALS({"at 1 set g speed=3\ngrid 1 1 2 1 name=g", 12, "not an option of \"g.0\""},
                   {"at 1 set g velocity=1,0\ngrid 1 1 2 1 fixed name=g", 12, "never moves"});
    CHECK_CONTAINS(act(scene("world 9 9\ngrid 1 1 2 1 name=g"), "set g speed=3"), "not an option");
}

TEST(a_centre_outside_the_walls_is_refused)
{
    CHECK_REFUSALS({"ball 99 1", 6, "outside"}, {"at 1 ball 1 -1", 11, "outside"},
                   {"at 1 move cue 17 1", 15, "outside"}, {"grid 1 1 20 1", 6, "\"grid1.14\""},
                   {"segment 20 1 22 1 mass=1", 9, "outside"},
                   {"rope 7 1 9 1 length=9", 6, "outside"}, {"ball 17 1 fixed", 6, "outside"});
    CHECK_TEXT(errors_in(text_in("world 9 9\nball 0 9 fixed\nball 9.2 -0.2 sink")), "");
    CHECK_TEXT(errors_in(text_in("world 9 9 walls=off\nball 99 1")), "");
    CHECK_TEXT(errors_in(text_in("world 9 9\nat 2 ball 1 99\nat 1 remove top")), "");
}

TEST(links_laid_crossing_are_refused_even_exactly_at_a_knot)
{
    CHECK_REFUSALS({"rope 4 2 6.1 2", 1, "crossing \"post\""}, {"rope 4 2 6 2", 1, "crossing"});
    CHECK_CONTAINS(errors_in(text_in("world 9 9\nrope 1 1 5 5\nrope 1 5 5.1 1")), "3:1: the link");
    CHECK_CONTAINS(errors_in(text_in("world 9 9\nrope 1 1 5 5\nrope 1 5 5 1")), "3:1: the link");
}

TEST(a_rope_that_crosses_a_slope_at_a_knot_is_refused_however_that_knot_is_rounded)
{
    for (int x = 11; x < 60; x++)
        CHECK_CONTAINS(
            errors_in(text_in(text_of("world 9 9\nsegment 0 0 9 3\nrope %g %g %g %g", x * 0.12,
                                      x * 0.04 + 0.3, x * 0.12, x * 0.04 - 0.3))),
            "is laid crossing");
}

TEST(a_rope_may_touch_a_peak_but_not_run_along_a_slope_and_leave_it_on_the_other_side)
{
    CHECK_TEXT(errors_in(text_in("world 12 9\nchain 1 1 2.9 4.5 10 1\n"
                                 "rope 1.6 4.5 4.2 4.5 links=4 pin=none")),
               "");
    CHECK_CONTAINS(errors_in(text_in("world 12 9\nsegment 1 8 9 2\n"
                                     "rope 2.6 7.8 2.6 6.8 4.2 5.6 4.2 4.6 links=20 pin=none")),
                   "is laid crossing");
}

TEST(a_rope_along_a_roof_is_refused_if_a_link_cuts_under_the_peak)
{
    CHECK_CONTAINS(errors_in(text_in("world 12 9\nchain 1 2 5 5 9 2\n"
                                     "rope 2.2 2.9 5 5 7 3.5 links=20 pin=none")),
                   "is laid crossing");
}

TEST(links_may_touch_and_ghosts_may_cross)
{
    CHECK_TEXT(errors_in(text_in("world 9 9\nrope 4 8 1 5\nrope 4 8 7 5\nsegment 0 7.99 9 7.99")),
               "");
    CHECK_TEXT(errors_in(text_in("world 9 9\nrope 1 5 5 5\nrope 3 5 3 1 pin=none")), "");
    CHECK_TEXT(errors_in(text_in("world 9 9\nrope 1 5 5 5\nsegment 3 0 3 5")), "");
    CHECK_TEXT(errors_in(text_in("world 9 9\ngrid 1 1 2 2 name=g\nlink g.0 g.3\n"
                                 "link g.1 g.2 ghost")),
               "");
}

TEST(what_is_past_a_limit_is_refused_before_it_is_built)
{
    CHECK_REFUSALS({"grid 1 1 2000000 2000000", 1, "limit"}, {"ball 1e9 1", 6, "limit"},
                   {"cloth 1 1 5 5 columns=99999 rows=99999", 1, "limit"},
                   {"rope 1 1 2 2 links=1000000", 1, "limit"},
                   {"rope 1 1 1.001 1 links=100", 6, "limit"},
                   {text_of("title %04001d", 0), 7, "limit"},
                   {text_of("map\n%01000001d\nend", 0), 1, "limit"});
    CHECK_CONTAINS(
        errors_in(text_in("world 9 9\ngrid 1 1 1000 1000\ngrid 1 1 1000 1000\nball 1 1")),
        "4:1: this ball brings the level to 2000001 bodies");
}

TEST(a_level_needs_a_world_or_a_map)
{
    CHECK_CONTAINS(errors_in(text_in("")), "1:1: this level is empty");
    CHECK_CONTAINS(errors_in(text_in("\n# nothing\n")), "empty");
    CHECK_CONTAINS(errors_in(text_in("ball 1 1")), "no world");
    CHECK_TEXT(errors_in(text_in("world 1 1")), "");
}

TEST(one_mistake_gives_one_error)
{
    CHECK_TEXT(errors_in(text_in("wrold 9 9\nball 5 5\nat 1 remove left")),
               "1:1: \"wrold\" is not a statement: did you mean \"world\"?\n");
    CHECK_TEXT(errors_in(text_in("world 9 9\nrope 1 1 2 2 mass=-1 name=r\nselect r.3")),
               "2:19: mass must be above 0, not \"-1\"\n");
}

TEST(the_first_twenty_errors_come_in_order_of_line)
{
    const char *text = "world 9 9\n";
    for (int i = 0; i < 15; i++)
        text = text_of("%sselect x y\nball 1\nbal 1 1\n", text);
    const char *errors = errors_in(text_in(text));
    for (int line = 2; line < 22; line++, errors = strchr(errors, '\n') + 1)
        CHECK_TEXT(text_of("%.*s", (int)strcspn(errors, ":"), errors), text_of("%d", line));
    CHECK_TEXT(errors, "");
}

TEST(columns_count_characters_and_messages_hold_no_controls)
{
    CHECK_REFUSALS({"ball 1 1 name=小球 mas=2", 18, "\"mass\""},
                   {"\033[2J 1 1", 1, "\"?[2J\" holds a control"},
                   {text_of("x%0999d", 0), 1, "...\""});
}

TEST(a_bad_rule_or_plot_is_refused_at_its_word_with_a_remedy)
{
    static const struct {
        const char *line;
        int column;
        const char *hint;
    } cases[] = {{"on hit nobody do win", 8, "\"nobody\""},
                 {"on hit a count n 1", 16, "\"do\""},
                 {"on hti a do win", 4, "did you mean \"hit\""},
                 {"on hit gate do win", 8, "on enter"},
                 {"on enter a gate do win", 10, "sensor first"},
                 {"on press q do win", 10, "quits"},
                 {"at 1 press space", 12, "a letter"},
                 {"on count m 1 do win", 10, "counter m"},
                 {"on hit a do", 12, "an action is missing"},
                 {"every 0 do win", 7, "above 0"},
                 {"every 0,5 do win", 7, "decimal comma"},
                 {"every 1 untill=2 do win", 9, "\"until\""},
                 {"every 1 from=2 until=1 do win", 16, "never fire"},
                 {"every 1 first=2 do win", 9, "adds none"},
                 {"every 1 do remove it", 19, "\"it\""},
                 {"every 1 do kick g 1 0", 17, "many bodies"},
                 {"every 1 do kick gate 1 0", 17, "stays put"},
                 {"every 1 do ball 20 1", 17, "outside the walls"},
                 {"every 1 do ball 1 1 name=a", 21, "choose another"},
                 {"every 1 do link a gate", 19, "solid balls"},
                 {"every 1 do grid 1 1 2000 2000", 12, "limit"},
                 {"at 1 push a 1 0 period=2", 17, "for=10"},
                 {"at 1 set a", 6, "add options"},
                 {"at 1 set a raduis=1", 12, "\"radius\""},
                 {"at 1 set a radius=0", 12, "at least"},
                 {"at 1 set a fixed", 12, "cannot change"},
                 {"at 1 set a length=2", 12, "is a ball"},
                 {"at 1 set gate spin=2", 15, "never moves"},
                 {"at 1 set left bounce=0", 10, "a wall"},
                 {"at 1 say", 9, "some text"},
                 {"count n 1", 1, "is an action"},
                 {"counter N", 9, "line 3"},
                 {"counter m 1,5", 11, "decimal comma"},
                 {"label 1,5 2,5 Hi", 7, "decimal comma"},
                 {"next ../secret.txt", 6, "same folder"},
                 {"next -", 6, "same folder"},
                 {"view folow", 6, "\"follow\""},
                 {"plot a", 6, "add a quantity"},
                 {"plot a energy", 8, "x, y, vx"},
                 {"plot a energy", 8, "of the whole world: drop the body's name"},
                 {"plot a weight", 8, "not a quantity of a body"},
                 {"plot a x against=z", 10, "x, y, vx"},
                 {"plot a inside", 8, "a sensor"},
                 {"plot gate force", 11, "a solid body"},
                 {"plot left px", 11, "a body with a mass"},
                 {"histogram g", 12, "a quantity"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *errors =
            errors_in(text_in(text_of("world 9 9\nball 5 5 name=a\ncounter n\nball 7 7 sensor "
                                      "name=gate\ngrid 1 1 2 1 name=g\n%s",
                                      cases[i].line)));
        CHECK_CONTAINS(errors, cases[i].hint);
        CHECK_CONTAINS(errors, text_of("6:%d: ", cases[i].column));
    }
    CHECK_CONTAINS(errors_in(text_in(text_of("world 9 9\nat 0 say %0401d", 0))), "limit");
}
