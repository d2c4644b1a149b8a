/* Files as people save them. */
#include "helpers.h"

static const char CLEAN[] = "title A table\n"
                            "# a comment\n"
                            "world 16 9 gravity=0,-9.81\n"
                            "segment 2 3 7 2\n"
                            "ball 3.5 7 radius=0.4 velocity=2,0 name=q color=grey\n"
                            "at 0.5 kick q 0 6\n";

static const char *with(const char *text, const char *old, const char *fresh)
{
    const char *found = strstr(text, old), *done = "";
    CHECK(found);
    for (; found; text = found + strlen(old), found = strstr(text, old))
        done = text_of("%s%.*s%s", done, (int)(found - text), text, fresh);
    return text_of("%s%s", done, text);
}

static void check_reads_as_clean(const char *text)
{
    CHECK_TEXT(saved(scene("%s", text)), saved(scene("%s", CLEAN)));
}

TEST(any_line_ends_read_alike)
{
    check_reads_as_clean(with(CLEAN, "\n", "\r\n"));
    check_reads_as_clean(with(CLEAN, "\n", "\r"));
    check_reads_as_clean(with(CLEAN, "6\n", "6"));
    check_reads_as_clean(text_of("\xef\xbb\xbf%s", CLEAN));
}

TEST(any_spacing_reads_alike)
{
    check_reads_as_clean(with(CLEAN, "\n", "  \n\n\t"));
    check_reads_as_clean(with(CLEAN, " ", "\t"));
    check_reads_as_clean(with(CLEAN, " ", "\xc2\xa0"));
    check_reads_as_clean(with(CLEAN, " ", "\xa0"));
    check_reads_as_clean(with(with(CLEAN, "=", " = "), ",", ", "));
    check_reads_as_clean(with(CLEAN, " 2\n", " 2# a ramp, name=ball1\n"));
}

TEST(any_marks_between_numbers_read_alike)
{
    check_reads_as_clean(with(CLEAN, "2 3 7 2", "(2, 3) (7, 2)"));
    check_reads_as_clean(with(CLEAN, "2 3 7 2", "2;3;7;2"));
    check_reads_as_clean(with(CLEAN, "2,0", "（2，0）"));
}

TEST(any_spelling_reads_alike)
{
    check_reads_as_clean(with(with(CLEAN, "ball", "BALL"), "radius", "Radius"));
    check_reads_as_clean(with(CLEAN, "color=grey", "colour=GRAY"));
    check_reads_as_clean(with(with(CLEAN, "0.4", ".4"), "=2,", "=+2.,"));
    check_reads_as_clean(with(with(CLEAN, "16", "1.6E1"), "-9", "−9"));
}

TEST(the_world_may_come_last)
{
    const char *world = "world 16 9 gravity=0,-9.81\n";
    check_reads_as_clean(text_of("%s%s", with(CLEAN, world, ""), world));
}

static const char *title_of_utf16(bool big_endian, bool marked)
{
    static const uint16_t units[] = u"\ufefftitle 球 \U0001F3B1\r\nworld 9 9";
    char bytes[sizeof units];
    size_t size = 0;
    for (const uint16_t *unit = units + !marked; *unit; unit++, size += 2) {
        bytes[size + big_endian] = (char)(*unit & 0xff);
        bytes[size + !big_endian] = (char)(*unit >> 8);
    }
    phys2d_level *level = NULL;
    CHECK_OK(phys2d_level_read((phys2d_text){bytes, size}, &level, NULL, NULL));
    const char *title = text_of("%s", phys2d_level_title(level));
    phys2d_level_destroy(level);
    return title;
}

TEST(utf16_is_read_in_either_byte_order_with_or_without_its_mark)
{
    for (int form = 0; form < 4; form++)
        CHECK_TEXT(title_of_utf16(form & 1, form & 2), "球 🎱");
}

TEST(bytes_that_are_not_utf8_show_as_latin1)
{
    phys2d_level *level = scene("title T\xe9l\xe9\nworld 9 9\nball 1 1 name=\xe9t\xe9");
    CHECK_TEXT(phys2d_level_title(level), "Télé");
    CHECK(has_body(level, "été"));
}

TEST(titles_keep_their_hash_and_lose_their_controls)
{
    phys2d_level *level = scene("world 9 9\ntitle No. #1 \033[2J\xc2\x9b\xe2\x80\xae.\n"
                                "about One.\nabout\tTwo. ");
    CHECK_TEXT(phys2d_level_title(level), "No. #1 ?[2J??.");
    CHECK_TEXT(phys2d_level_about(level), "One. Two.");
}

TEST(loading_stops_early_at_what_is_no_text)
{
    FILE *stream = fopen("/dev/zero", "rb");
    phys2d_text text = {0};
    CHECK_OK(phys2d_text_load(stream, &text));
    (void)fclose(stream);
    CHECK_AT_MOST(text.size, 1 << 20);
    CHECK_CONTAINS(errors_in(text), "1:1: this is not a text file");
    phys2d_text_free(&text);
}
