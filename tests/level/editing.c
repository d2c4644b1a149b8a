/* Changing one line leaves all else as it was typed. */
#include "helpers.h"

static const char *replaced(const char *text, size_t line, const char *statement)
{
    phys2d_text result = {0};
    CHECK_OK(phys2d_text_replace(text_in(text), line, statement, &result));
    return kept(result);
}

static const char *amended(const char *line, const char *words)
{
    phys2d_text result = {0};
    CHECK_OK(phys2d_text_amend(text_in(line), 1, words, &result));
    return kept(result);
}

static const char *statement_on(const char *text, size_t line)
{
    phys2d_text result = {0};
    CHECK_OK(phys2d_text_statement(text_in(text), line, &result));
    return kept(result);
}

TEST(a_statement_is_its_line_without_indentation_or_comment)
{
    CHECK_TEXT(statement_on("a\r\n  ball\t1 1  # note\r\n", 2), "ball 1 1");
    CHECK_TEXT(statement_on("title No. #1\033", 1), "title No. #1?");
    CHECK_TEXT(statement_on("# note", 1), "");
}

TEST(replacing_a_statement_keeps_its_indentation_comment_and_line_end)
{
    CHECK_TEXT(replaced("# \xe9\r\n\tball 1 1  # mine\r\nx", 2, "ball 2 2"),
               "# \xe9\r\n\tball 2 2  # mine\r\nx");
    CHECK_TEXT(replaced("# note\n", 1, "ball 2 2"), "ball 2 2 # note\n");
}

TEST(removing_a_statement_keeps_its_comment)
{
    CHECK_TEXT(replaced("a\n  ball 1 1\nb\n", 2, ""), "a\nb\n");
    CHECK_TEXT(replaced("a\n  ball 1 1 # mine\nb\n", 2, ""), "a\n  # mine\nb\n");
}

TEST(a_new_line_ends_as_the_others_do)
{
    CHECK_TEXT(replaced("a\r\nb", 0, "c"), "a\r\nb\r\nc\r\n");
    CHECK_TEXT(replaced("", 0, "c"), "c\n");
}

TEST(amending_numbers_keeps_the_options_as_typed)
{
    CHECK_TEXT(amended("Ball 1 1  Mass = 2 # mine", "3 -4"), "Ball 3 -4  Mass = 2 # mine");
    CHECK_TEXT(amended("segment (1, 1) (2, 2) goal", "5 6 7 8"), "segment 5 6 7 8 goal");
    CHECK_TEXT(amended("at 2 ball 1 1", "3 4"), "at 2 ball 3 4");
}

TEST(amending_an_option_replaces_it_or_adds_it)
{
    CHECK_TEXT(
        amended("ball (1, 1) velocity = (2, 0) colour=red # c", "color=blue velocity=0,1 fixed"),
        "ball (1, 1) velocity=0,1 color=blue fixed # c");
    CHECK_TEXT(amended("ball 1 1 fixed sensor", "fixed=off sink"), "ball 1 1 fixed=off sink");
    CHECK_TEXT(amended("link mass length length=2", "length=3"), "link mass length length=3");
    CHECK_TEXT(amended("ball 1 1 name=mass", "mass=2"), "ball 1 1 name=mass mass=2");
    CHECK_TEXT(amended("world 9 9 walls=left,top rate=9", "walls=off"),
               "world 9 9 walls=off rate=9");
}

TEST(a_bad_amendment_is_left_for_the_reader_to_refuse)
{
    CHECK_CONTAINS(errors_in(text_in(amended("ball 1 1 mass=2", "mas=3"))), "\"mass\"?");
    CHECK_CONTAINS(errors_in(text_in(amended("ball 1 1 mass=2", "mass=0,5"))), "decimal comma");
}

TEST(an_edit_needs_a_line_that_exists_and_one_line_of_words)
{
    phys2d_text result = {0};
    CHECK_EQUAL(phys2d_text_replace(text_in("a\n"), 2, "b", &result), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_text_replace(text_in("a\n"), 1, "b\nc", &result), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(phys2d_text_amend(text_in("a\n"), 0, "b", &result), PHYS2D_ERR_RANGE);
    CHECK(!result.bytes);
}
