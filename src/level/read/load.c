/* Loading a stream as text, and converting UTF-16 to UTF-8. */
#include "level/buffer.h"
#include "level/read/lines.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>

enum { CHUNK = 1 << 16, REPLACEMENT_CHARACTER = 0xfffd };

enum encoding { NARROW, LITTLE_ENDIAN_16, BIG_ENDIAN_16 };

/* With no byte order mark, UTF-16 shows by the zero half of its first character. */
static enum encoding encoding_of(phys2d_text text)
{
    if (text.size < 2)
        return NARROW;
    unsigned first = (unsigned char)text.bytes[0], second = (unsigned char)text.bytes[1];
    if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0))
        return LITTLE_ENDIAN_16;
    if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0))
        return BIG_ENDIAN_16;
    return NARROW;
}

static uint32_t unit_at(phys2d_text text, size_t at, enum encoding encoding)
{
    if (at + 2 > text.size)
        return REPLACEMENT_CHARACTER;
    uint32_t first = (unsigned char)text.bytes[at], second = (unsigned char)text.bytes[at + 1];
    return encoding == BIG_ENDIAN_16 ? first << 8 | second : second << 8 | first;
}

phys2d_status p2_text_to_utf8(phys2d_text *text, phys2d_text *converted)
{
    enum encoding encoding = encoding_of(*text);
    if (encoding == NARROW)
        return PHYS2D_OK;

    struct p2_buffer buffer = {0};
    for (size_t at = 0; at < text->size; at += 2) {
        uint32_t code = unit_at(*text, at, encoding), next = unit_at(*text, at + 2, encoding);
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        p2_put_code(&buffer, code >= 0xd800 && code <= 0xdfff ? REPLACEMENT_CHARACTER : code);
    }
    phys2d_status status = p2_buffer_finish(&buffer, converted);
    if (status == PHYS2D_OK)
        *text = *converted;
    return status;
}

/* True if a NUL character lies at or after `from`, which is even. */
static bool holds_nul(phys2d_text text, size_t from)
{
    enum encoding encoding = encoding_of(text);
    if (encoding == NARROW)
        return memchr(text.bytes + from, '\0', text.size - from) != NULL;
    for (size_t at = from; at < text.size; at += 2)
        if (unit_at(text, at, encoding) == 0)
            return true;
    return false;
}

/* The size of a plain file, or 0 for any other stream. */
static uint64_t size_ahead(FILE *stream)
{
    struct stat file;
    int descriptor = fileno(stream);
    bool plain = descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode);
    return plain ? (uint64_t)file.st_size : 0;
}

/* Falls short only at the end or on a failure. A non-blocking pipe that is empty is waited for. */
static size_t read_chunk(FILE *stream, char *bytes)
{
    for (size_t got = 0;; clearerr(stream)) {
        got += fread(bytes + got, 1, CHUNK - got, stream);
        if (got == CHUNK || !ferror(stream) || errno != EAGAIN || fileno(stream) < 0)
            return got;
        (void)poll(&(struct pollfd){fileno(stream), POLLIN, 0}, 1, -1);
    }
}

static phys2d_status read_all(FILE *stream, struct p2_buffer *buffer)
{
    uint64_t expected = size_ahead(stream);
    if (expected > PHYS2D_MAX_TEXT)
        return PHYS2D_ERR_LIMIT;
    for (;;) {
        size_t start = buffer->bytes.count;
        if (!P2_RESERVE(buffer->bytes, (start > expected ? start : (size_t)expected) + CHUNK))
            return PHYS2D_ERR_MEMORY;
        size_t got = read_chunk(stream, buffer->bytes.at + start);
        buffer->bytes.count += got;
        if (buffer->bytes.count > PHYS2D_MAX_TEXT)
            return PHYS2D_ERR_LIMIT;
        if (got < CHUNK)
            return ferror(stream) ? PHYS2D_ERR_IO : PHYS2D_OK;
        if (holds_nul((phys2d_text){buffer->bytes.at, buffer->bytes.count}, start))
            return PHYS2D_OK;
    }
}

phys2d_status phys2d_text_load(FILE *stream, phys2d_text *text)
{
    if (!stream || !text)
        return PHYS2D_ERR_RANGE;
    struct p2_buffer buffer = {0};
    phys2d_status status = read_all(stream, &buffer);
    int cause = errno;
    phys2d_text loaded = {buffer.bytes.at, buffer.bytes.count};
    if (status == PHYS2D_OK)
        status = encoding_of(loaded) == NARROW ? p2_buffer_finish(&buffer, text)
                                               : p2_text_to_utf8(&loaded, text);
    P2_FREE(buffer.bytes);
    errno = cause;
    return status;
}
