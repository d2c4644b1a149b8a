/* Bytes gathered in memory, so that a picture or film is written whole or not at all. A zeroed
 * buffer is empty. After a failure it takes no more, so a writer need only check at the end. */
#ifndef BATCH_BUFFER_H
#define BATCH_BUFFER_H

#include <phys2d/base.h>

/* The limit on an SVG or a film. */
enum { MAX_MEGABYTES = 20, MAX_BYTES = MAX_MEGABYTES * 1000000 };

struct buffer {
    char *bytes; /* followed by a NUL, once anything has been put */
    size_t size, capacity;
    phys2d_status status; /* PHYS2D_ERR_LIMIT past MAX_BYTES, or PHYS2D_ERR_MEMORY */
};

void buffer_put(struct buffer *buffer, const void *bytes, size_t size);
void buffer_put_text(struct buffer *buffer, const char *text);

/* For markup and numbers: at most 400 bytes at a time. */
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Put UTF-8 so that it stays text: as the content of an XML element, and within a JSON string. */
void buffer_put_xml(struct buffer *buffer, const char *text);
void buffer_put_json(struct buffer *buffer, const char *text, size_t size);

void buffer_free(struct buffer *buffer);

#endif
