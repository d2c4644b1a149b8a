#include "input.h"

#include "decode.h"
#include "tui/basics.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Seconds. Over ssh an arrow's bytes may arrive apart: 25 ms is too short. */
static const double default_escape_delay = 0.1;
static const double introducer_timeout = 0.4; /* ESC [ and ESC O are also Alt-[ and Alt-O */
static const double sequence_timeout = 1;

/* Of the escape delay. A terminal writes Alt and its key together, and fingers are slower. */
static const double alt_gap_fraction = 0.25;

enum { LONGEST_SEQUENCE = 1024 };

void input_start(struct input *input)
{
    const char *asked = getenv("ESCDELAY");
    double delay = asked ? strtod(asked, NULL) / 1000 : 0;
    *input = (struct input){.escape_delay = delay > 0 ? fmin(delay, 5) : default_escape_delay};
}

bool input_read(struct input *input, int descriptor)
{
    char *bytes = input->bytes;
    input->end -= input->start;
    memmove(bytes, bytes + input->start, input->end);
    input->start = 0;
    if (input->end == sizeof input->bytes)
        return true;
    ssize_t count = read(descriptor, bytes + input->end, sizeof input->bytes - input->end);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    input->arrived = now();
    if (input->end == 0)
        input->waiting_since = input->arrived;
    if (input->end == 1 && bytes[0] == INPUT_ESCAPE && !strchr("[O]P\\", bytes[1]))
        input->escape_is_key =
            input->arrived - input->waiting_since > alt_gap_fraction * input->escape_delay;
    input->end += (size_t)count;
    return true;
}

static bool is_lone_escape(const char *bytes, size_t size)
{
    return bytes[0] == INPUT_ESCAPE && (size == 1 || bytes[1] == INPUT_ESCAPE);
}

double input_deadline(const struct input *input)
{
    const char *bytes = input->bytes + input->start;
    size_t size = input->end - input->start;
    if (size == 0)
        return INFINITY;
    if (size == 1 || (size == 2 && is_lone_escape(bytes, size)) || decode_may_be_alt(bytes, size))
        return input->waiting_since + input->escape_delay;
    return input->waiting_since +
           fmax(size == 2 ? introducer_timeout : sequence_timeout, input->escape_delay);
}

/* Like decode_event, but bytes that have waited too long count as they stand. */
static size_t peek(const struct input *input, struct event *event)
{
    const char *bytes = input->bytes + input->start;
    size_t size = input->end - input->start;
    size_t used = decode_event(bytes, size, event);
    bool may_grow = size < LONGEST_SEQUENCE && input->quiet < input_deadline(input);
    if (!input->escape_is_key && (used != INCOMPLETE || may_grow))
        return used;
    if (input->escape_is_key || is_lone_escape(bytes, size)) {
        *event = (struct event){.key = INPUT_ESCAPE};
        return 1;
    }
    return decode_may_be_alt(bytes, size) ? 2 : size;
}

int input_peek(const struct input *input)
{
    struct event event;
    return peek(input, &event) == INCOMPLETE ? 0 : event.key;
}

/* Further characters of a key go back in the queue as UTF-8, which is shorter than they came. */
static void consume(struct input *input, size_t used, const struct event *event)
{
    size_t further = event->key < INPUT_UNKNOWN ? strlen(event->text) : 0;
    input->start += used - further;
    memcpy(input->bytes + input->start, event->text, further);
    input->waiting_since = input->arrived;
    input->escape_is_key = false;
}

/* Pasted text is only ever text: each line end becomes a '\n', and any other control a space. */
static void follow_paste(struct input *input, char byte, struct event *event)
{
    bool ends_same_line = input->last_byte == '\r' && byte == '\n';
    input->last_byte = byte;
    if (event->key == INPUT_PASTE || event->key == INPUT_PASTE_END || event->key == CONTROL('C'))
        input->pasting = event->key == INPUT_PASTE;
    event->pasted = input->pasting && event->key < INPUT_UNKNOWN;
    if (event->pasted && event->key == INPUT_ENTER)
        event->key = ends_same_line ? INPUT_UNKNOWN : '\n';
    else if (event->pasted && (event->key < ' ' || event->key == INPUT_BACKSPACE))
        event->key = ' ';
}

bool input_next(struct input *input, struct event *event)
{
    for (size_t used; (used = peek(input, event)) != INCOMPLETE;) {
        char byte = input->bytes[input->start];
        consume(input, used, event);
        follow_paste(input, byte, event);
        event->count = 1;
        event->is_outdated = event->key == INPUT_DRAG && input_peek(input) == INPUT_DRAG;
        if (event->key != INPUT_UNKNOWN && event->key != INPUT_PASTE_END)
            return true;
    }
    return false;
}
