#include "level/buffer.h"

void p2_put_span(struct p2_buffer *buffer, struct p2_span span)
{
    size_t size = p2_span_size(span);
    if (size == 0 || buffer->failed)
        return;
    buffer->failed = !P2_RESERVE(buffer->bytes, buffer->bytes.count + size);
    if (buffer->failed)
        return;
    memcpy(buffer->bytes.at + buffer->bytes.count, span.at, size);
    buffer->bytes.count += size;
}

void p2_put(struct p2_buffer *buffer, const char *text)
{
    p2_put_span(buffer, p2_span_of(text));
}

void p2_put_code(struct p2_buffer *buffer, uint32_t code)
{
    char bytes[P2_UTF8_MAX];
    p2_put_span(buffer, (struct p2_span){bytes, bytes + p2_utf8_encode(code, bytes)});
}

void p2_put_number(struct p2_buffer *buffer, double number)
{
    char digits[PHYS2D_NUMBER_SIZE];
    p2_put_span(buffer, (struct p2_span){digits, digits + phys2d_number_write(number, digits)});
}

void p2_put_showable(struct p2_buffer *buffer, struct p2_span span)
{
    while (span.at < span.end)
        p2_put_code(buffer, p2_showable(p2_take_character(&span)));
}

phys2d_status p2_buffer_finish(struct p2_buffer *buffer, phys2d_text *text)
{
    p2_put_code(buffer, '\0');
    if (buffer->failed) {
        P2_FREE(buffer->bytes);
        return PHYS2D_ERR_MEMORY;
    }
    *text = (phys2d_text){buffer->bytes.at, buffer->bytes.count - 1};
    *buffer = (struct p2_buffer){0};
    return PHYS2D_OK;
}

void phys2d_text_free(phys2d_text *text)
{
    if (!text)
        return;
    free((void *)text->bytes);
    *text = (phys2d_text){0};
}
