#include "decode.h"

#include "base/utf8.h"
#include "tui/basics.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 3, MAX_SUBFIELDS = 3, LARGEST_NUMBER = 9999999 };
enum { MOUSE_MODIFIERS = 4 | 8 | 16, MOUSE_MOVING = 32, MOUSE_WHEEL = 64, OLD_MOUSE_BIAS = 32 };

/* A sequence's second field is one more than a sum of these. Any other bit is Alt or its like. */
enum { SHIFT = 1, CTRL = 4, CAPS_LOCK = 64, NUM_LOCK = 128 };

/* The kitty protocol numbers keys that have no character in Unicode's private use area. */
enum { FIRST_FUNCTIONAL = 0xe000, LAST_FUNCTIONAL = 0xf8ff, KITTY_RELEASE = 3 };

/* A control sequence: fields between semicolons, each of numbers between colons. */
struct sequence {
    char prefix, final;
    int numbers[MAX_FIELDS + 1][MAX_SUBFIELDS + 1]; /* the spare ones take any excess */
    const char *third_field;                        /* or NULL */
};

static int look_up(const int (*pairs)[2], size_t count, int wanted)
{
    for (size_t i = 0; i < count; i++)
        if (pairs[i][0] == wanted)
            return pairs[i][1];
    return INPUT_UNKNOWN;
}

static int character_key(long code)
{
    if (code == '\n' || code == '\b')
        return code == '\n' ? INPUT_ENTER : INPUT_BACKSPACE;
    return code > 0 && code < INPUT_UNKNOWN ? (int)code : INPUT_UNKNOWN;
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

/* What a sequence stands for, whatever its modifiers. */
static int unmodified_key(const struct sequence *sequence)
{
    static const int lettered[][2] = {
        {'A', INPUT_UP},          {'B', INPUT_DOWN},       {'C', INPUT_RIGHT},
        {'D', INPUT_LEFT},        {'a', INPUT_SHIFT_UP},   {'b', INPUT_SHIFT_DOWN},
        {'c', INPUT_SHIFT_RIGHT}, {'d', INPUT_SHIFT_LEFT}, {'H', INPUT_HOME},
        {'F', INPUT_END},         {'M', INPUT_ENTER},      {'Z', INPUT_SHIFT_TAB},
        {'n', INPUT_ANSWER},      {'O', INPUT_FOCUS_LOST},
    };
    static const int numbered[][2] = {
        {1, INPUT_HOME},    {3, INPUT_DELETE},    {4, INPUT_END},
        {5, INPUT_PAGE_UP}, {6, INPUT_PAGE_DOWN}, {7, INPUT_HOME},
        {8, INPUT_END},     {200, INPUT_PASTE},   {201, INPUT_PASTE_END},
    };
    static const int keypad[][2] = {
        {57411, '*'},           {57412, '-'},
        {57413, '+'},           {57414, INPUT_ENTER},
        {57417, INPUT_LEFT},    {57418, INPUT_RIGHT},
        {57419, INPUT_UP},      {57420, INPUT_DOWN},
        {57421, INPUT_PAGE_UP}, {57422, INPUT_PAGE_DOWN},
        {57423, INPUT_HOME},    {57424, INPUT_END},
        {57426, INPUT_DELETE},
    };
    int number = sequence->numbers[0][0];
    if (sequence->final == '~')
        return look_up(numbered, COUNT(numbered), number);
    if (sequence->final != 'u')
        return look_up(lettered, COUNT(lettered), sequence->final);
    if (number >= FIRST_FUNCTIONAL && number <= LAST_FUNCTIONAL)
        return look_up(keypad, COUNT(keypad), number);
    return character_key(number);
}

/* The first field may also give the key with Shift, and the key at its place on a US keyboard. */
static int modified_key(int key, int modifiers, const int *alternates)
{
    if (key >= INPUT_UP && key <= INPUT_LEFT)
        return modifiers == SHIFT ? key - INPUT_UP + INPUT_SHIFT_UP : key;
    if (key == INPUT_TAB && modifiers == SHIFT)
        return INPUT_SHIFT_TAB;
    if (key <= ' ' || key == INPUT_BACKSPACE || key >= INPUT_UNKNOWN)
        return key;
    if (!(modifiers & CTRL))
        return modifiers && alternates[1] ? character_key(alternates[1]) : key;
    int letter = key > '~' ? alternates[2] : key;
    bool has_control = letter == '[' || (letter >= 'a' && letter <= 'z');
    return has_control ? character_key(CONTROL(letter)) : INPUT_UNKNOWN;
}

/* The characters that a key typed, as numbers between colons. An input method may send several. */
static void decode_typed_text(const char *field, struct event *event)
{
    char *end;
    event->key = character_key(strtol(field, &end, 10));
    while (*end == ':' && end[1] >= '0' && end[1] <= '9') {
        char bytes[P2_UTF8_MAX + 1] = "";
        int key = character_key(strtol(end + 1, &end, 10));
        if (key >= ' ' && key < INPUT_UNKNOWN && p2_utf8_encode((uint32_t)key, bytes) > 0)
            append(event->text, sizeof event->text, "%s", bytes);
    }
}

static void decode_key(const struct sequence *sequence, struct event *event)
{
    int modifiers = max_int(sequence->numbers[1][0] - 1, 0) & ~(CAPS_LOCK | NUM_LOCK);
    int key = unmodified_key(sequence);
    event->key_code = sequence->final == 'u' ? sequence->numbers[0][0] : key;
    if (sequence->numbers[1][1] == KITTY_RELEASE)
        event->key = INPUT_KEY_UP;
    else if (modifiers & ~(SHIFT | CTRL))
        event->key = INPUT_UNKNOWN;
    else if (sequence->final == 'u' && sequence->numbers[2][0] && !(modifiers & CTRL))
        decode_typed_text(sequence->third_field, event);
    else
        event->key = modified_key(key, modifiers, sequence->numbers[0]);
}

static void interpret(const struct sequence *sequence, struct event *event)
{
    if (sequence->prefix == '<')
        *event = mouse_event(sequence->numbers[0][0], sequence->numbers[1][0],
                             sequence->numbers[2][0], sequence->final == 'm');
    else if (sequence->prefix == '?' && sequence->final == 'u')
        *event = (struct event){.key = INPUT_KEYBOARD_FLAGS, .value = sequence->numbers[0][0]};
    else if (!sequence->prefix)
        decode_key(sequence, event);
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

/* ESC [ or ESC O, the fields, and a final letter. rxvt ends a shifted key with $ instead. */
static size_t decode_sequence(const char *bytes, size_t size, struct event *event)
{
    if (size > 2 && bytes[1] == '[' && bytes[2] == 'M')
        return decode_old_mouse(bytes, size, event);
    if (size > 2 && bytes[2] == '[') /* a function key on the Linux console */
        return size > 3 ? 4 : INCOMPLETE;

    struct sequence sequence = {0};
    int field = 0, subfield = 0;
    for (size_t i = 2; i < size; i++) {
        char byte = bytes[i];
        int *number = &sequence.numbers[field][subfield];
        if (byte < ' ' || byte > '~')
            return i;
        if (byte >= '@' || (byte == '$' && !sequence.prefix && field == 0)) {
            sequence.final = byte;
            interpret(&sequence, event);
            return i + 1;
        }
        if (byte >= '<') {
            sequence.prefix = byte;
        } else if (byte == ';') {
            field = min_int(field + 1, MAX_FIELDS);
            subfield = 0;
            sequence.third_field = field == 2 ? bytes + i + 1 : sequence.third_field;
        } else if (byte == ':') {
            subfield = min_int(subfield + 1, MAX_SUBFIELDS);
        } else if (byte >= '0') {
            *number = min_int(10 * *number + byte - '0', LARGEST_NUMBER);
        }
    }
    return INCOMPLETE;
}

/* Red, green and blue in hexadecimal, between slashes. The weights are those of Rec. 601. */
static phys2d_backdrop backdrop_of(const char *color)
{
    static const double weights[] = {0.299, 0.587, 0.114};
    double sum = 0;
    for (size_t i = 0; i < COUNT(weights); i++) {
        char *end;
        double value = (double)strtoul(color, &end, 16);
        sum += weights[i] * fmin(ldexp(value, -4 * (int)(end - color)), 1);
        color = end + (*end == '/');
    }
    return sum < 0.5 ? PHYS2D_BACKDROP_DARK : PHYS2D_BACKDROP_LIGHT;
}

static void interpret_string(const char *body, size_t size, struct event *event)
{
    char text[EVENT_TEXT_SIZE];
    format(text, sizeof text, "%.*s", (int)size, body);
    if (strncmp(text, "P>|", 3) == 0) {
        event->key = INPUT_TERMINAL_NAME;
        format(event->text, sizeof event->text, "%s", text + 3);
    } else if (strncmp(text, "]11;rgb", 7) == 0 && strchr(text, ':')) {
        event->key = INPUT_BACKGROUND;
        event->value = (int)backdrop_of(strchr(text, ':') + 1);
    }
}

static bool begins_string(const char *bytes, size_t size)
{
    return size >= 2 && bytes[0] == INPUT_ESCAPE &&
           (bytes[1] == ']' || bytes[1] == 'P' || bytes[1] == '_');
}

bool decode_may_be_alt(const char *bytes, size_t size)
{
    return begins_string(bytes, size) && !memchr(bytes, ';', size) && !memchr(bytes, '|', size);
}

/* A reply that ends with BEL or ESC \. Any other control shows that it began as a key with Alt. */
static size_t decode_string(const char *bytes, size_t size, struct event *event)
{
    size_t end = 2;
    while (end < size && (unsigned char)bytes[end] >= ' ')
        end++;
    if (end == size || (bytes[end] == INPUT_ESCAPE && end + 1 == size))
        return INCOMPLETE;
    bool ends_with_bell = bytes[end] == '\a';
    if (!ends_with_bell && (bytes[end] != INPUT_ESCAPE || bytes[end + 1] != '\\'))
        return decode_may_be_alt(bytes, end) ? 2 : end;
    interpret_string(bytes + 1, end - 1, event);
    return end + (ends_with_bell ? 1 : 2);
}

static size_t decode_character(const char *bytes, size_t size, struct event *event)
{
    if (size < p2_utf8_size((unsigned char)bytes[0]))
        return INCOMPLETE;
    const char *end = bytes;
    event->key = character_key(p2_utf8_decode(&end, size));
    return (size_t)(end - bytes);
}

static bool begins_sequence(const char *bytes, size_t size)
{
    return size >= 2 && bytes[0] == INPUT_ESCAPE && (bytes[1] == '[' || bytes[1] == 'O');
}

/* ESC before a key is Alt. Before a reply or a mouse report it is the Esc key itself. */
static size_t decode_after_escape(const char *bytes, size_t size, struct event *event)
{
    struct event next = {.key = INPUT_UNKNOWN};
    if (size == 1 || (size == 2 && bytes[1] == INPUT_ESCAPE))
        return INCOMPLETE;
    size_t used = begins_sequence(bytes + 1, size - 1)
                      ? decode_sequence(bytes + 1, size - 1, &next)
                      : decode_character(bytes + 1, size - 1, &next);
    if (used == INCOMPLETE)
        return INCOMPLETE;
    if (next.key == INPUT_ESCAPE || next.key >= INPUT_KEY_UP) {
        event->key = INPUT_ESCAPE;
        return 1;
    }
    if (next.key == INPUT_TAB) /* as the Linux console spells it */
        event->key = INPUT_SHIFT_TAB;
    return 1 + used;
}

size_t decode_event(const char *bytes, size_t size, struct event *event)
{
    *event = (struct event){.key = INPUT_UNKNOWN};
    if (size == 0)
        return INCOMPLETE;
    if (begins_sequence(bytes, size))
        return decode_sequence(bytes, size, event);
    if (begins_string(bytes, size))
        return decode_string(bytes, size, event);
    if (bytes[0] == INPUT_ESCAPE)
        return decode_after_escape(bytes, size, event);
    return decode_character(bytes, size, event);
}
