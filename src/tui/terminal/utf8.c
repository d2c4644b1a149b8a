#include "utf8.h"

#include <stdbool.h>
#include <wchar.h>

static bool continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t utf8_size(unsigned char first)
{
    return first < 0xc2 || first > 0xf4 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

uint32_t utf8_next(const char **text)
{
    unsigned char first = (unsigned char)*(*text)++;
    size_t size = utf8_size(first);
    uint32_t code = size == 1 ? first : first & (0x7fU >> size);
    for (size_t i = 0; i + 1 < size; i++) {
        if (!continues((*text)[i]))
            return first;
        code = code << 6 | ((unsigned char)(*text)[i] & 0x3fU);
    }
    *text += size - 1;
    return code;
}

size_t utf8_write(uint32_t code, char bytes[UTF8_LONGEST + 1])
{
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    bytes[size] = '\0';
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(size == 1 ? code : code | 0xf00U >> size);
    return size;
}

size_t utf8_before(const char *text, size_t offset)
{
    do
        offset--;
    while (offset > 0 && continues(text[offset]));
    return offset;
}

uint32_t utf8_showable(uint32_t code)
{
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders || wcwidth((wchar_t)code) < 0 ? '?' : code;
}

int utf8_columns(uint32_t code)
{
    return wcwidth((wchar_t)utf8_showable(code));
}

int utf8_width(const char *text, size_t size)
{
    int width = 0;
    for (const char *at = text; (size_t)(at - text) < size && *at;)
        width += utf8_columns(utf8_next(&at));
    return width;
}
