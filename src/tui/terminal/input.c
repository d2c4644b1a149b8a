#include "input.h"

#include "tui/basics.h"
#include "utf8.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Seconds. Over ssh an arrow's bytes may arrive apart: 25 ms is too short. */
static const double default_escape_delay = 0.1;
static const double sequence_timeout = 1;

enum { LONGEST_SEQUENCE = 1024, MAX_PARAMETERS = 3, LARGEST_PARAMETER = 99999 };
enum { MOUSE_MODIFIERS = 4 | 8 | 16, MOUSE_MOVING = 32, MOUSE_WHEEL = 64, OLD_MOUSE_BIAS = 32 };

/* Each decoder returns how many bytes it used, or this if it needs more. */
enum { INCOMPLETE = 0 };

void input_start(struct input *input)
{
    const char *asked = getenv("ESCDELAY");
    double delay = asked ? strtod(asked, NULL) / 1000 : 0;
    *input = (struct input){.escape_delay = delay > 0 ? fmin(delay, 5) : default_escape_delay};
}

bool input_read(struct input *input, int descriptor)
{
    input->end -= input->start;
    memmove(input->bytes, input->bytes + input->start, input->end);
    input->start = 0;
    if (input->end == sizeof input->bytes)
        return true;
    ssize_t count = read(descriptor, input->bytes + input->end, sizeof input->bytes - input->end);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    input->end += (size_t)count;
    input->arrived = now();
    return true;
}

static struct event mouse_event(int button, int column, int row, bool released)
{
    struct event event = {.key = INPUT_UNKNOWN, .column = column - 1, .row = row - 1};
    button &= ~MOUSE_MODIFIERS;
    if (released || button == 3)
        event.key = INPUT_RELEASE;
    else if (button == 0)
        event.key = INPUT_PRESS;
    else if (button == 2)
        event.key = INPUT_RIGHT_CLICK;
    else if (button == MOUSE_MOVING)
        event.key = INPUT_DRAG;
    else if (button == MOUSE_WHEEL || button == MOUSE_WHEEL + 1)
        event.key = INPUT_WHEEL_UP + button - MOUSE_WHEEL;
    return event;
}

static int numbered_key(int number)
{
    static const int keys[][2] = {
        {1, INPUT_HOME},    {3, INPUT_DELETE},    {4, INPUT_END},
        {5, INPUT_PAGE_UP}, {6, INPUT_PAGE_DOWN}, {7, INPUT_HOME},
        {8, INPUT_END},     {200, INPUT_PASTE},   {201, INPUT_PASTE_END},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] == number)
            return keys[i][1];
    return INPUT_UNKNOWN;
}

static int named_key(char final, const int *parameters)
{
    if (final >= 'A' && final <= 'D')
        return (parameters[1] == 2 ? INPUT_SHIFT_UP : INPUT_UP) + final - 'A';
    if (final >= 'a' && final <= 'd') /* as rxvt spells them */
        return INPUT_SHIFT_UP + final - 'a';
    switch (final) {
    case 'H':
        return INPUT_HOME;
    case 'F':
        return INPUT_END;
    case 'M':
        return INPUT_ENTER;
    case 'Z':
        return INPUT_SHIFT_TAB;
    case 'n':
        return INPUT_ANSWER;
    case '~':
        return numbered_key(parameters[0]);
    default:
        return INPUT_UNKNOWN;
    }
}

/* ESC [ M and three bytes, from a terminal that has no SGR reports. */
static size_t decode_old_mouse(const char *bytes, size_t size, struct event *event)
{
    if (size < 6)
        return INCOMPLETE;
    const unsigned char *report = (const unsigned char *)bytes + 3;
    *event = mouse_event(report[0] - OLD_MOUSE_BIAS, report[1] - OLD_MOUSE_BIAS,
                         report[2] - OLD_MOUSE_BIAS, false);
    return 6;
}

/* ESC [ or ESC O, numbers between semicolons, and a final letter. */
static size_t decode_sequence(const char *bytes, size_t size, struct event *event)
{
    if (size > 2 && bytes[1] == '[' && bytes[2] == 'M')
        return decode_old_mouse(bytes, size, event);
    if (size > 2 && bytes[2] == '[') /* a function key on the Linux console */
        return size > 3 ? 4 : INCOMPLETE;

    int parameters[MAX_PARAMETERS + 1] = {0}, count = 0;
    for (size_t i = 2; i < size; i++) {
        char byte = bytes[i];
        if (byte < ' ' || byte > '~')
            return i;
        if (byte >= '0' && byte <= '9')
            parameters[count] = min_int(10 * parameters[count] + byte - '0', LARGEST_PARAMETER);
        if (byte == ';')
            count = min_int(count + 1, MAX_PARAMETERS);
        if (byte < '@')
            continue;
        if (bytes[2] == '<')
            *event = mouse_event(parameters[0], parameters[1], parameters[2], byte == 'm');
        else if (bytes[2] != '?' && bytes[2] != '>')
            event->key = named_key(byte, parameters);
        return i + 1;
    }
    return INCOMPLETE;
}

/* A report meant for some other program, which ends with BEL or ESC \. */
static size_t skip_string(const char *bytes, size_t size)
{
    for (size_t i = 2; i < size; i++)
        if (bytes[i] == '\a' || (bytes[i] == '\\' && bytes[i - 1] == INPUT_ESCAPE))
            return i + 1;
    return INCOMPLETE;
}

static size_t decode_character(const char *bytes, size_t size, struct event *event)
{
    size_t wanted = utf8_size((unsigned char)bytes[0]);
    if (size < wanted)
        return INCOMPLETE;
    char whole[UTF8_LONGEST + 1] = {0};
    const char *end = memcpy(whole, bytes, wanted);
    uint32_t code = utf8_next(&end);
    if (code == '\n')
        event->key = INPUT_ENTER;
    else if (code == '\b')
        event->key = INPUT_BACKSPACE;
    else if (code > 0 && code < INPUT_UNKNOWN)
        event->key = (int)code;
    return (size_t)(end - whole);
}

static size_t decode(const char *bytes, size_t size, struct event *event)
{
    *event = (struct event){.key = INPUT_UNKNOWN};
    if (size == 0 || (size == 1 && bytes[0] == INPUT_ESCAPE))
        return INCOMPLETE;
    if (bytes[0] == INPUT_ESCAPE && (bytes[1] == '[' || bytes[1] == 'O'))
        return decode_sequence(bytes, size, event);
    if (bytes[0] == INPUT_ESCAPE && (bytes[1] == ']' || bytes[1] == 'P' || bytes[1] == '_'))
        return skip_string(bytes, size);
    return decode_character(bytes, size, event);
}

static size_t peek(const struct input *input, struct event *event)
{
    size_t waiting = input->end - input->start;
    size_t used = decode(input->bytes + input->start, waiting, event);
    if (used != INCOMPLETE || (waiting < LONGEST_SEQUENCE && input->quiet < input_deadline(input)))
        return used;
    if (waiting == 1 && input->bytes[input->start] == INPUT_ESCAPE)
        event->key = INPUT_ESCAPE;
    return waiting;
}

/* Pasted text is only ever text: its line ends and tabs become spaces. */
static void follow_paste(struct input *input, struct event *event)
{
    if (event->key == INPUT_PASTE || event->key == INPUT_PASTE_END || event->key == CONTROL('C'))
        input->pasting = event->key == INPUT_PASTE;
    event->pasted = input->pasting && event->key < INPUT_UNKNOWN;
    if (event->pasted && event->key < ' ')
        event->key = ' ';
}

bool input_next(struct input *input, struct event *event)
{
    for (size_t used; (used = peek(input, event)) != INCOMPLETE;) {
        input->start += used;
        follow_paste(input, event);
        struct event next;
        bool outdated = event->key == INPUT_DRAG && peek(input, &next) && next.key == INPUT_DRAG;
        if (!outdated && event->key != INPUT_UNKNOWN && event->key != INPUT_PASTE_END)
            return true;
    }
    return false;
}

double input_deadline(const struct input *input)
{
    size_t waiting = input->end - input->start;
    if (waiting == 0)
        return INFINITY;
    return input->arrived + (waiting == 1 ? input->escape_delay : sequence_timeout);
}
