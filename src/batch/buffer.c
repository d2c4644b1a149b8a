#include "batch/buffer.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_put(struct buffer *buffer, const void *bytes, size_t size)
{
    if (buffer->status == PHYS2D_OK && size > MAX_BYTES - buffer->size)
        buffer->status = PHYS2D_ERR_LIMIT;
    if (buffer->status != PHYS2D_OK)
        return;
    if (buffer->size + size >= buffer->capacity) {
        size_t capacity = 2 * (buffer->size + size) + 1;
        char *grown = realloc(buffer->bytes, capacity);
        if (!grown) {
            buffer->status = PHYS2D_ERR_MEMORY;
            return;
        }
        buffer->bytes = grown;
        buffer->capacity = capacity;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

void buffer_put_text(struct buffer *buffer, const char *text)
{
    buffer_put(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    char text[401];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_put_text(buffer, text);
}

void buffer_put_xml(struct buffer *buffer, const char *text)
{
    while (*text) {
        uint32_t code = p2_utf8_decode(&text, SIZE_MAX);
        bool is_forbidden = code < ' ' || code == 0xfffe || code == 0xffff; /* by XML 1.0 */
        char bytes[P2_UTF8_MAX];
        if (code == '&' || code == '<' || code == '>')
            buffer_put_text(buffer, code == '&' ? "&amp;" : code == '<' ? "&lt;" : "&gt;");
        else
            buffer_put(buffer, bytes, p2_utf8_encode(is_forbidden ? '?' : code, bytes));
    }
}

void buffer_put_json(struct buffer *buffer, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte == '"' || byte == '\\')
            buffer_put_text(buffer, "\\");
        if (byte < ' ')
            buffer_printf(buffer, "\\u%04x", byte);
        else
            buffer_put(buffer, &byte, 1);
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
