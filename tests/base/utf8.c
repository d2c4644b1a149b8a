/* The UTF-8 coder. */
#include "base/utf8.h"
#include "support/check.h"

TEST(every_code_point_but_a_surrogate_decodes_as_it_was_encoded)
{
    for (uint32_t code = 0; code <= 0x10ffff; code++) {
        char bytes[P2_UTF8_MAX];
        size_t size = p2_utf8_encode(code, bytes);
        const char *at = bytes;
        bool surrogate = code >= 0xd800 && code <= 0xdfff;
        CHECK(p2_utf8_decode(&at, size) == (surrogate ? 0xed : code));
        CHECK(at == bytes + (surrogate ? 1 : size));
        CHECK(p2_utf8_previous(bytes, size) == 0);
    }
}

TEST(the_encoding_is_the_standard_one)
{
    static const uint32_t codes[] = {'$', 0xa3, 0x20ac, 0x10348};
    char text[4 * P2_UTF8_MAX + 1] = "", *end = text;
    for (size_t i = 0; i < 4; i++)
        end += p2_utf8_encode(codes[i], end);
    CHECK_TEXT(text, "$\xc2\xa3\xe2\x82\xac\xf0\x90\x8d\x88");
}

TEST(an_ill_formed_sequence_gives_its_first_byte_as_latin_1)
{
    static const char *const bad[] = {
        "\x80",     "\xc0\xaf",  "\xe0\x80\xaf", "\xf0\x80\x80\xaf", "\xf4\x90\x80\x80",
        "\xe2\x82", "\xe9t\xe9", "\xff"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const char *at = bad[i];
        CHECK_EQUAL(p2_utf8_decode(&at, SIZE_MAX), (unsigned char)bad[i][0]);
        CHECK(at == bad[i] + 1);
    }
    const char *cut_short = "\xe2\x82\xac";
    CHECK_EQUAL(p2_utf8_decode(&cut_short, 2), 0xe2);
}
