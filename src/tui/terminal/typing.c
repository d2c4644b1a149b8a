#include "typing.h"

#include "utf8.h"

#include <string.h>

void typing_begin(struct typing *typing, const char *text)
{
    format(typing->text, LINE_SIZE, "%s", text);
    typing->cursor = strlen(typing->text);
    typing->touched = false;
    typing->recalled = -1;
}

void typing_end(struct typing *typing)
{
    if (!typing->touched || !typing->text[0])
        return;
    memmove(typing->history + 1, typing->history, (HISTORY_SIZE - 1) * sizeof *typing->history);
    memcpy(typing->history[0], typing->text, LINE_SIZE);
    typing->touched = false;
}

bool typing_insert(struct typing *typing, uint32_t code)
{
    char bytes[UTF8_LONGEST + 1];
    size_t size = utf8_write(code, bytes);
    if (strlen(typing->text) + size >= LINE_SIZE)
        return false;
    char *at = typing->text + typing->cursor;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, size);
    typing->cursor += size;
    typing->touched = true;
    return true;
}

size_t typing_previous(const struct typing *typing)
{
    return typing->cursor ? utf8_before(typing->text, typing->cursor) : 0;
}

size_t typing_previous_word(const struct typing *typing)
{
    size_t at = typing->cursor;
    while (at > 0 && typing->text[at - 1] == ' ')
        at--;
    while (at > 0 && typing->text[at - 1] != ' ')
        at--;
    return at;
}

size_t typing_next(const struct typing *typing)
{
    const char *at = typing->text + typing->cursor;
    if (*at)
        utf8_next(&at);
    return (size_t)(at - typing->text);
}

void typing_erase(struct typing *typing, size_t from, size_t to)
{
    memmove(typing->text + from, typing->text + to, strlen(typing->text + to) + 1);
    typing->cursor = from;
    typing->touched = true;
}

void typing_recall(struct typing *typing, int step)
{
    int index = typing->recalled + step;
    if (index < 0 || index >= HISTORY_SIZE || !typing->history[index][0])
        return;
    if (typing->touched && typing->text[0]) {
        typing_end(typing);
        index = least(index + 1, HISTORY_SIZE - 1);
    }
    typing_begin(typing, typing->history[index]);
    typing->recalled = index;
}
