#include "statements.h"

#include "tui/terminal/text_width.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

static const char *text_start(phys2d_text text)
{
    size_t size = strlen(byte_order_mark);
    bool marked = text.size >= size && memcmp(text.bytes, byte_order_mark, size) == 0;
    return text.bytes + (marked ? size : 0);
}

static const char *next_line(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    if (end - at >= 2 && at[0] == '\r' && at[1] == '\n')
        return at + 2;
    return at < end ? at + 1 : end;
}

struct line_walk lines_of(phys2d_text text)
{
    return (struct line_walk){0, text_start(text), text.bytes + text.size};
}

bool walk_on(struct line_walk *walk)
{
    if (walk->line++ > 0)
        walk->start = next_line(walk->start, walk->end);
    return walk->start < walk->end;
}

size_t line_count(phys2d_text text)
{
    size_t count = 0;
    for (struct line_walk walk = lines_of(text); walk_on(&walk);)
        count++;
    return count;
}

static const char *line_start(phys2d_text text, size_t line)
{
    const char *at = text_start(text);
    for (size_t i = 1; i < line; i++)
        at = next_line(at, text.bytes + text.size);
    return at;
}

phys2d_text text_splice(phys2d_text text, size_t first, size_t count, const char *lines)
{
    size_t before = (size_t)(line_start(text, first) - text.bytes), added = strlen(lines);
    const char *rest = line_start(text, first + count);
    size_t after = (size_t)(text.bytes + text.size - rest), size = before + added + after;
    char *bytes = malloc(size + 1);
    if (!bytes)
        return (phys2d_text){0};
    memcpy(bytes, text.bytes, before);
    memcpy(bytes + before, lines, added + 1);
    memcpy(bytes + before + added, rest, after);
    bytes[size] = '\0';
    return (phys2d_text){bytes, size};
}

phys2d_text text_copy(phys2d_text text)
{
    return text_splice(text.bytes ? text : (phys2d_text){"", 0}, 1, 0, "");
}

void text_drop(phys2d_text *text)
{
    free((void *)text->bytes);
    *text = (phys2d_text){0};
}

bool same_text(phys2d_text a, phys2d_text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

void text_print_commented(FILE *out, phys2d_text text, size_t first, size_t last)
{
    const char *at = line_start(text, first);
    for (size_t line = first; line <= last; line++, at = next_line(at, text.bytes + text.size))
        (void)fprintf(out, "# %.*s\n", (int)strcspn(at, "\r\n"), at);
}

/* Spaces, commas, semicolons and parentheses, in their plain, no-break and full-width forms. */
static bool separates(uint32_t code)
{
    static const uint32_t separators[] = {' ',    '\t',   ',',    ';',    '(',    ')',    0xa0,
                                          0x202f, 0x3000, 0xff0c, 0xff1b, 0xff08, 0xff09, 0x2007};
    for (size_t i = 0; i < COUNT(separators); i++)
        if (code == separators[i])
            return true;
    return false;
}

static const char *skip_while(const char *text, bool separator)
{
    for (const char *next = text; *text && !strchr("#\r\n", *text); text = next)
        if (separates(p2_utf8_decode(&next, SIZE_MAX)) != separator)
            break;
    return text;
}

const char *take_word(const char *text, char *word, size_t size)
{
    const char *start = skip_while(text, true), *end = skip_while(start, false);
    format(word, size, "%.*s", (int)(end - start), start);
    return end;
}

bool statement_is(const char *statement, const char *keyword)
{
    const char *start = skip_while(statement, true);
    size_t size = strlen(keyword);
    return strncasecmp(start, keyword, size) == 0 && skip_while(start, false) == start + size;
}

bool statement_has_option(const char *statement, const char *option)
{
    char word[MESSAGE_SIZE];
    for (statement = take_word(statement, word, sizeof word); *word;
         statement = take_word(statement, word, sizeof word)) {
        word[strcspn(word, "=")] = '\0';
        if (strcasecmp(word, option) == 0)
            return true;
    }
    return false;
}

size_t statement_find(phys2d_text text, const char *keyword)
{
    for (struct line_walk walk = lines_of(text); walk_on(&walk);)
        if (statement_is(walk.start, keyword))
            return walk.line;
    return 0;
}

bool statement_on(phys2d_text text, size_t line, char *statement, size_t size)
{
    phys2d_text found = {0};
    bool fits = phys2d_text_statement(text, line, &found) == PHYS2D_OK && found.size < size;
    format(statement, size, "%s", fits ? found.bytes : "");
    phys2d_text_free(&found);
    return fits;
}

bool starts_with_number(const char *words)
{
    char word[MESSAGE_SIZE];
    double number;
    take_word(words, word, sizeof word);
    return phys2d_number_read(word, &number) == PHYS2D_OK;
}

bool statement_is_among(const char *statement, const char *const *keywords, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (statement_is(statement, keywords[i]))
            return true;
    return false;
}

bool statement_is_bodiless(const char *statement)
{
    static const char *const keywords[] = {"on",   "every",     "at",   "counter",
                                           "plot", "histogram", "label"};
    return statement_is_among(statement, keywords, COUNT(keywords));
}

bool statement_has_keyword(const char *statement)
{
    char first[MESSAGE_SIZE];
    const char *rest = take_word(statement, first, sizeof first);
    return !starts_with_number(first) && !strchr(first, '=') && starts_with_number(rest);
}

bool statement_joins(const char *statement)
{
    return statement_is(statement, "link") || statement_is(statement, "hinge") ||
           statement_is(statement, "slider") || statement_is(statement, "weld");
}

static double shifted_number(double number, double from, double to)
{
    if (from == to || number == from)
        return number == from ? to : number;
    double last_digit = 1e-12 * round_number_near(fabs(number) + fabs(from) + fabs(to));
    return round_to(number + (to - from), last_digit);
}

phys2d_vec shifted(phys2d_vec point, struct shift shift)
{
    return vec(shifted_number(point.x, shift.from.x, shift.to.x),
               shifted_number(point.y, shift.from.y, shift.to.y));
}

void statement_print_shifted(FILE *out, const char *statement, struct shift shift)
{
    char word[MESSAGE_SIZE];
    const char *rest = take_word(statement, word, sizeof word);
    for (size_t i = 0;; i++) {
        double number;
        rest = take_word(rest, word, sizeof word);
        if (phys2d_number_read(word, &number) != PHYS2D_OK)
            return;
        phys2d_vec moved = shifted(vec(number, number), shift);
        double wanted = i % 2 ? moved.y : moved.x;
        if (i / 2 >= shift.first && i / 2 - shift.first < shift.count && wanted != number)
            phys2d_number_write(wanted, word);
        (void)fprintf(out, " %s", word);
    }
}

void print_point(FILE *out, const char *prefix, phys2d_vec point)
{
    char x[PHYS2D_NUMBER_SIZE], y[PHYS2D_NUMBER_SIZE];
    phys2d_number_write(point.x, x);
    phys2d_number_write(point.y, y);
    (void)fprintf(out, "%s%s%c%s", prefix ? prefix : " ", x, prefix ? ',' : ' ', y);
}
