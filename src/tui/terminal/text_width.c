#include "text_width.h"

#include <wchar.h>

uint32_t showable(uint32_t code)
{
    code = code == '\n' ? U'↵' : code;
    bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders || wcwidth((wchar_t)code) < 0 ? '?' : code;
}

int character_width(uint32_t code)
{
    return wcwidth((wchar_t)showable(code));
}

int text_width(const char *text, size_t size)
{
    int width = 0;
    for (const char *at = text; (size_t)(at - text) < size && *at;)
        width += character_width(p2_utf8_decode(&at, SIZE_MAX));
    return width;
}
