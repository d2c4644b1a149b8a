/* The manual, the fuzzer's dictionary and the shipped levels keep up with the format's tables. */
#include "helpers.h"
#include "level/grammar.h"

#include <glob.h>

static const char MANUAL[] = "man/phys2d-level.5";

static void check_has(const char *path, const char *text, const char *words, const char *endings)
{
    for (const char *at = text; (at = strstr(at, words)); at++)
        if (strchr(endings, at[strlen(words)]))
            return;
    FAIL("%s lacks \"%s\"", path, words);
}

TEST(the_manual_describes_every_statement_with_its_operands)
{
    const char *manual = read_file(MANUAL);
    for (size_t i = 0; i < P2_KEYWORD_COUNT; i++) {
        const struct p2_keyword *keyword = &P2_KEYWORDS[i];
        check_has(MANUAL, manual,
                  text_of(".It Ic %s%s%s", keyword->name, *keyword->operands ? " Ar " : "",
                          keyword->operands),
                  " \n");
    }
}

/* How an option begins its entry, with the default if the manual shows that as a number. */
static const char *entry_of(const struct p2_option *option, enum p2_keyword_id keyword)
{
    struct p2_values standard = p2_standard_values(keyword);
    double value = option->type == P2_NUMBER ? *(double *)p2_field(&standard, option) : 0;
    return value == 0 || value == option->none ? text_of("Cm %s", option->name)
                                               : text_of("Cm %s Ns =%g", option->name, value);
}

TEST(the_manual_describes_every_option_with_its_default_and_choices)
{
    const char *manual = read_file(MANUAL);
    for (size_t i = 0; i < P2_OPTION_COUNT; i++) {
        const struct p2_option *option = &P2_OPTIONS[i];
        for (enum p2_keyword_id keyword = 0; keyword < P2_KEYWORD_COUNT; keyword++)
            if (p2_is_in(keyword, option->keywords) && keyword != P2_SET)
                check_has(MANUAL, manual, entry_of(option, keyword), " \n");
        for (const char *const *choice = option->choices; choice && *choice; choice++)
            check_has(MANUAL, manual, *choice, " ,.\n");
    }
}

TEST(the_manual_describes_every_event_and_quantity)
{
    const char *manual = read_file(MANUAL);
    for (size_t i = 0; P2_TRIGGER_NAMES[i]; i++)
        check_has(MANUAL, manual, text_of(".It Cm %s Ar", P2_TRIGGER_NAMES[i]), " ");
    phys2d_quantity quantity = PHYS2D_INIT(phys2d_quantity);
    for (size_t i = 0; phys2d_quantity_get(i, &quantity) == PHYS2D_OK; i++)
        check_has(MANUAL, manual,
                  text_of(".It %s Ta %s", quantity.name, *quantity.unit ? quantity.unit : "\\&"),
                  " ");
    CHECK(quantity.name);
}

TEST(the_fuzzer_knows_every_statement_option_event_and_quantity)
{
    const char *path = "tests/fuzz/level.dict", *dictionary = read_file(path);
    for (size_t i = 0; i < P2_KEYWORD_COUNT; i++)
        check_has(path, dictionary, text_of("\"%s", P2_KEYWORDS[i].name), " ");
    for (size_t i = 0; i < P2_OPTION_COUNT; i++)
        check_has(path, dictionary, text_of("\" %s", P2_OPTIONS[i].name), "=\"");
    for (size_t i = 0; P2_TRIGGER_NAMES[i]; i++)
        check_has(path, dictionary, text_of("\"%s", P2_TRIGGER_NAMES[i]), " ");
    phys2d_quantity quantity = PHYS2D_INIT(phys2d_quantity);
    for (size_t i = 0; phys2d_quantity_get(i, &quantity) == PHYS2D_OK; i++)
        check_has(path, dictionary, text_of("\" %s", quantity.name), "\"");
}

/* The manual's literal blocks, counted from 1. */
static const char *example(int number)
{
    return shell_ok("sed 's/\\\\e/\\\\/g' %s | awk '/^.Ed/ { on = 0 } on && n == %d { print } "
                    "/^.Bd -literal/ { on = 1; n++ }'",
                    MANUAL, number);
}

TEST(the_levels_in_the_manual_are_good_and_run)
{
    static const int whole_levels[] = {1, 4, 5, 6, 7};
    for (size_t i = 0; i < sizeof whole_levels / sizeof *whole_levels; i++) {
        phys2d_level *level = scene("%s", example(whole_levels[i]));
        scene_run(level, 0.5);
        CHECK(scene_stats(level).kinetic > 0);
    }
}

TEST(the_game_that_the_manual_opens_with_is_won_by_a_flip_and_lost_without)
{
    for (int flips = 0; flips < 2; flips++) {
        phys2d_level *level =
            scene("%s%s%s%s", example(1), example(2), example(3), flips ? "at 2.3 press z" : "");
        scene_run(level, 5);
        phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
        CHECK_OK(phys2d_level_outcome(level, &outcome));
        CHECK_EQUAL(outcome.result, flips ? PHYS2D_WON : PHYS2D_LOST);
    }
}

TEST(the_manuals_brick_and_crate_are_one_body_each)
{
    phys2d_level *level =
        scene("world 9 9\n%s\nball 3 4 velocity=0,3 name=shot\non hit shot brick do remove it",
              shell_ok("sed -n 's/^.Dl polygon/polygon/p' %s", MANUAL));
    CHECK(has_body(level, "brick.0"));
    scene_run(level, 1);
    CHECK(!has_body(level, "brick.0"));
    CHECK_EQUAL(body_named(level, "crate").mass, 1);
    CHECK_EQUAL(phys2d_body_count(phys2d_level_world(level)), 6);
}

TEST(every_shipped_level_has_a_title_and_an_about_and_can_be_saved)
{
    glob_t paths;
    CHECK_OK(glob("levels/*.txt", 0, NULL, &paths));
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        phys2d_level *level = scene("%s", read_file(paths.gl_pathv[i]));
        CHECK(*phys2d_level_title(level) && *phys2d_level_about(level));
        CHECK_CONTAINS(saved(level), "\nworld ");
    }
    globfree(&paths);
}
