/* What the program has to say: the note under the status, and prompts above the hints. */
#include "draw.h"

#include "tui/document/statements.h"
#include "tui/terminal/text_width.h"

#include <string.h>

enum { MAX_NOTE_ROWS = 5, CURSOR_MARGIN = 4 };

static unsigned ink_of(enum tone tone)
{
    return tone == TONE_PLAIN ? 0 : PHYS2D_BOLD | (tone == TONE_GOOD ? PHYS2D_GREEN : PHYS2D_RED);
}

/* A crossing of the picked body, or else any meeting of it; with nothing picked, of any body. */
static const phys2d_meeting *meeting_of_interest(const struct editor *editor)
{
    const phys2d_meeting *found = NULL;
    for (size_t i = 0; i < editor->handle_set.meeting_count; i++) {
        const phys2d_meeting *meeting = &editor->handle_set.meetings[i];
        bool concerned = !editor->picked || same_body(meeting->a, editor->picked->body) ||
                         same_body(meeting->b, editor->picked->body);
        if (concerned && meeting->kind == PHYS2D_CROSS)
            return meeting;
        if (concerned && !found)
            found = meeting;
    }
    return found;
}

static void describe_meeting(const struct app *app, char text[MESSAGE_SIZE])
{
    static const char *const verbs[] = {
        [PHYS2D_CROSS] = "crosses", [PHYS2D_TOUCH] = "touches", [PHYS2D_OVERLAP] = "overlaps"};
    const phys2d_meeting *meeting = meeting_of_interest(&app->editor);
    int decimals = length_decimals(app);
    if (meeting)
        format(text, MESSAGE_SIZE, "  %s %s %s at %.*f,%.*f",
               body_of(app_world(app), meeting->a).name, verbs[meeting->kind],
               body_of(app_world(app), meeting->b).name, decimals,
               for_showing(meeting->point.x, decimals), decimals,
               for_showing(meeting->point.y, decimals));
}

static void draw_editor_line(struct app *app, struct box box)
{
    const struct editor *editor = &app->editor;
    char subject[MESSAGE_SIZE], statement[MESSAGE_SIZE], meeting[MESSAGE_SIZE] = "";
    if (editor->picked) {
        size_t line = editor->picked->origin.line;
        statement_on(document_text(&app->document), line, statement, sizeof statement);
        format(subject, sizeof subject, "line %zu: %s", line, statement);
    } else {
        format(subject, sizeof subject, "Editing the start. Cursor + at %.12g,%.12g",
               editor->cursor.x, editor->cursor.y);
    }
    describe_meeting(app, meeting);
    int width = min_int(text_width(meeting, SIZE_MAX), box.columns * 2 / 3);
    page_write(&app->page, box.left, box.top, box.columns - width, subject, 0);
    page_write(&app->page, box.left + box.columns - width, box.top, width, meeting, PHYS2D_BOLD);
}

static bool describe_stopped_recorder(const struct recorder *recorder, char text[MESSAGE_SIZE])
{
    if (!recorder->failure || recorder->is_open)
        return false;
    format(text, MESSAGE_SIZE, "The recording has stopped: %s: %s. A restart tries again.",
           file_name(recorder->path), strerror(recorder->failure));
    return true;
}

/* A message covers the `about`, or else no more of the picture than it needs. */
static int draw_message(struct page *page, const struct layout *layout, const char *text,
                        enum tone tone)
{
    int rows = min_int(MAX_NOTE_ROWS, page->rows - 1 - layout->hints.rows);
    int columns = min_int(page->columns - 2, text_width(text, SIZE_MAX) + 1);
    return page_wrap(page, (struct box){1, layout->note.top, columns, rows}, text, ink_of(tone));
}

int draw_note(struct app *app, const struct layout *layout)
{
    const struct notes *notes = &app->notes;
    struct box box = {1, layout->note.top, app->page.columns - 2, layout->note.rows};
    char stopped[MESSAGE_SIZE];
    if (notes->passing[0])
        return draw_message(&app->page, layout, notes->passing, notes->tone);
    if (describe_stopped_recorder(&app->play.timeline.recorder, stopped))
        return draw_message(&app->page, layout, stopped, TONE_BAD);
    if (notes->trouble[0] && app->mode != MODE_PICK)
        return draw_message(&app->page, layout, notes->trouble, TONE_BAD);
    if (layout->note.rows > 0 && app->mode == MODE_EDIT)
        draw_editor_line(app, box);
    else if (layout->note.rows > 0 && app->mode == MODE_PLAY)
        page_wrap(&app->page, box, phys2d_level_about(app_level(app)), 0);
    return 0;
}

/* Writes upwards from a row, under a rule. */
static void draw_above(struct page *page, int row, const char *text, unsigned ink)
{
    int rows = min_int(wrapped_rows(text, page->columns - 2), min_int(MAX_NOTE_ROWS, row));
    page_fill(page, (struct box){0, row - rows, page->columns, rows}, " ", 0);
    page_wrap(page, (struct box){1, row - rows, page->columns - 2, rows}, text, ink);
    if (row - rows > 1)
        page_fill(page, (struct box){0, row - rows - 1, page->columns, 1},
                  page_glyph(page, "─", "-"), PHYS2D_DIM);
}

static void draw_line_editor(struct page *page, const struct dialog *dialog, int row)
{
    const struct line_editor *line_editor = &dialog->line_editor;
    page_fill(page, (struct box){0, row, page->columns, 1}, " ", 0);
    int left = 1 + page_write(page, 1, row, page->columns / 3, dialog->label, PHYS2D_BOLD);
    left += page_write(page, left, row, 2, ": ", PHYS2D_BOLD);

    const char *start = line_editor->text;
    int before = text_width(start, line_editor->cursor);
    while (before > 0 && before > page->columns - left - CURSOR_MARGIN)
        before -= character_width(p2_utf8_decode(&start, SIZE_MAX));
    page_write(page, left, row, page->columns - left, start, 0);
    page->cursor_column = min_int(left + before, page->columns - 1);
    page->cursor_row = row;
}

void draw_dialog(struct app *app, const struct layout *layout)
{
    const struct dialog *dialog = &app->dialog;
    int end = app->page.rows - layout->hints.rows;
    if (dialog->on_yes) {
        draw_above(&app->page, end, dialog->question, PHYS2D_BOLD);
    } else if (dialog->accept) {
        bool refused = dialog->complaint[0];
        draw_above(&app->page, end - 1, refused ? dialog->complaint : dialog->guide,
                   refused ? ink_of(TONE_BAD) : 0);
        draw_line_editor(&app->page, dialog, end - 1);
    }
}
