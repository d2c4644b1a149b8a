#include "level/span.h"

#include "base/array.h"

struct code_range {
    uint32_t first, last;
};

static const struct code_range BLANKS[] = {
    {0xa0, 0xa0},     {0x2000, 0x200b}, {0x202f, 0x202f},
    {0x205f, 0x2060}, {0x3000, 0x3000}, {P2_BYTE_ORDER_MARK, P2_BYTE_ORDER_MARK}};

/* What moves the cursor, ends a line, or turns the direction of writing. */
static const struct code_range CONTROLS[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                             {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2061, 0x206f},
                                             {0xfff9, 0xfffb}, {0xfffe, 0xffff}};

/* Unicode's blocks of scripts, which leaves out those of punctuation, symbols and pictures. */
static const struct code_range LETTERS[] = {
    {'a', 'z'},        {'A', 'Z'},       {0xaa, 0xaa},     {0xb5, 0xb5},       {0xba, 0xba},
    {0xc0, 0xd6},      {0xd8, 0xf6},     {0xf8, 0x61a},    {0x620, 0x167f},    {0x1681, 0x1fff},
    {0x2c00, 0x2dff},  {0x3005, 0x3007}, {0x3041, 0xd7ff}, {0xf900, 0xfdcf},   {0xfe70, 0xfefc},
    {0xff21, 0xff3a},  {0xff41, 0xff5a}, {0xff66, 0xffdc}, {0x10000, 0x1bfff}, {0x1e000, 0x1efff},
    {0x20000, 0x3fffd}};

static bool is_among(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

bool p2_is_blank(uint32_t code)
{
    if (code < 0x80)
        return code == ' ' || code == '\t' || code == '\f' || code == '\v';
    return is_among(code, BLANKS, P2_COUNT(BLANKS));
}

bool p2_is_letter(uint32_t code)
{
    return is_among(code, LETTERS, P2_COUNT(LETTERS));
}

uint32_t p2_showable(uint32_t code)
{
    if (p2_is_blank(code))
        return ' ';
    return is_among(code, CONTROLS, P2_COUNT(CONTROLS)) ? '?' : code;
}

bool p2_copy_showable(char *text, size_t room, struct p2_span span)
{
    for (*text = '\0'; span.at < span.end;) {
        char bytes[P2_UTF8_MAX];
        size_t size = p2_utf8_encode(p2_showable(p2_take_character(&span)), bytes);
        if (size >= room)
            return false;
        memcpy(text, bytes, size);
        text += size;
        room -= size;
        *text = '\0';
    }
    return true;
}

size_t p2_character_count(struct p2_span span)
{
    size_t count = 0;
    for (; span.at < span.end; count++)
        p2_take_character(&span);
    return count;
}

struct p2_span p2_trim(struct p2_span span)
{
    struct p2_span kept = {span.end, span.end};
    for (bool begun = false; span.at < span.end;) {
        const char *at = span.at;
        if (p2_is_blank(p2_take_character(&span)))
            continue;
        kept = (struct p2_span){begun ? kept.at : at, span.at};
        begun = true;
    }
    return kept;
}
