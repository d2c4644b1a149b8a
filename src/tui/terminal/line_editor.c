#include "line_editor.h"

#include "base/utf8.h"

#include <string.h>

void line_editor_begin(struct line_editor *line_editor, const char *text)
{
    format(line_editor->text, LINE_SIZE, "%s", text);
    line_editor->cursor = strlen(line_editor->text);
    line_editor->touched = false;
    line_editor->recalled = -1;
}

void line_editor_end(struct line_editor *line_editor)
{
    if (!line_editor->touched || !line_editor->text[0])
        return;
    memmove(line_editor->history + 1, line_editor->history,
            (HISTORY_SIZE - 1) * sizeof *line_editor->history);
    memcpy(line_editor->history[0], line_editor->text, LINE_SIZE);
    line_editor->touched = false;
}

bool line_editor_insert(struct line_editor *line_editor, uint32_t code)
{
    char bytes[P2_UTF8_MAX];
    size_t size = p2_utf8_encode(code, bytes);
    if (strlen(line_editor->text) + size >= LINE_SIZE)
        return false;
    char *at = line_editor->text + line_editor->cursor;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, size);
    line_editor->cursor += size;
    line_editor->touched = true;
    return true;
}

size_t line_editor_previous(const struct line_editor *line_editor)
{
    return line_editor->cursor ? p2_utf8_previous(line_editor->text, line_editor->cursor) : 0;
}

size_t line_editor_previous_word(const struct line_editor *line_editor)
{
    size_t at = line_editor->cursor;
    while (at > 0 && line_editor->text[at - 1] == ' ')
        at--;
    while (at > 0 && line_editor->text[at - 1] != ' ')
        at--;
    return at;
}

size_t line_editor_next(const struct line_editor *line_editor)
{
    const char *at = line_editor->text + line_editor->cursor;
    if (*at)
        p2_utf8_decode(&at, SIZE_MAX);
    return (size_t)(at - line_editor->text);
}

void line_editor_erase(struct line_editor *line_editor, size_t from, size_t to)
{
    memmove(line_editor->text + from, line_editor->text + to, strlen(line_editor->text + to) + 1);
    line_editor->cursor = from;
    line_editor->touched = true;
}

void line_editor_recall(struct line_editor *line_editor, int step)
{
    int index = line_editor->recalled + step;
    if (index < 0 || index >= HISTORY_SIZE || !line_editor->history[index][0])
        return;
    if (line_editor->touched && line_editor->text[0]) {
        line_editor_end(line_editor);
        index = min_int(index + 1, HISTORY_SIZE - 1);
    }
    line_editor_begin(line_editor, line_editor->history[index]);
    line_editor->recalled = index;
}
