/* A string builder. A zeroed buffer is empty. Once an allocation fails the buffer ignores further
 * writes, so a caller need check only at the end. */
#ifndef P2_BUFFER_H
#define P2_BUFFER_H

#include "base/array.h"
#include "level/span.h"

struct p2_buffer {
    P2_ARRAY(char) bytes;
    bool failed;
};

void p2_put_span(struct p2_buffer *buffer, struct p2_span span);
void p2_put(struct p2_buffer *buffer, const char *text);
void p2_put_code(struct p2_buffer *buffer, uint32_t code);
void p2_put_number(struct p2_buffer *buffer, double number);

/* Puts a level's words as UTF-8 that is safe to show. */
void p2_put_showable(struct p2_buffer *buffer, struct p2_span span);

/* Hands the text over, and leaves the buffer empty. Fails with PHYS2D_ERR_MEMORY. */
phys2d_status p2_buffer_finish(struct p2_buffer *buffer, phys2d_text *text);

#endif
