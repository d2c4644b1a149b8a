/* What a level shows its player: labels, counters, the path of a shot, and the outcome. */
#include "draw.h"

#include "tui/terminal/text_width.h"

enum { BANNER_LINES = 3, BANNER_MARGIN = 2 };

void describe_counters(const phys2d_level *level, char *text, size_t size)
{
    phys2d_named_counter counter = PHYS2D_INIT(phys2d_named_counter);
    char one[MESSAGE_SIZE];
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; phys2d_level_counter(level, i, &counter) == PHYS2D_OK; i++) {
        used += (size_t)snprintf(one, sizeof one, "%s=%.15g ", counter.name, counter.value + 0.0);
        if (used >= size)
            return;
        append(text, size, "%s", one);
    }
}

void draw_labels(struct app *app, const phys2d_canvas *canvas, struct box scene)
{
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    for (size_t i = 0; phys2d_level_label(app_level(app), i, &label) == PHYS2D_OK; i++) {
        if (!is_in_view(canvas, label.position))
            continue;
        phys2d_vec place = phys2d_view_to_canvas(canvas, label.position);
        int width = min_int(text_width(label.text, SIZE_MAX), scene.columns);
        int left = (int)clamp(round(place.x - width / 2.0), 0, scene.columns - width);
        page_write(&app->page, scene.left + left, scene.top + (int)place.y, width, label.text, 0);
    }
}

void draw_shot(const struct app *app, phys2d_canvas *canvas)
{
    static const unsigned inks[] = {PHYS2D_NO_COLOR, PHYS2D_GREY};
    const struct play *play = &app->play;
    phys2d_id id = phys2d_level_selected(app_level(app));
    if (play->timeline.was_slow || shot_wait(&play->timeline, id) > 0)
        return;
    struct path paths[2];
    shot_predict(&play->shot, app_level(app), id, paths);
    for (size_t p = 0; p < COUNT(paths); p++)
        for (size_t i = 0; i < paths[p].count; i++)
            phys2d_draw_dot(canvas, paths[p].points[i], inks[p]);
}

static void describe_outcome(const struct app *app, const phys2d_outcome *outcome,
                             char lines[BANNER_LINES][MESSAGE_SIZE])
{
    bool won = outcome->result == PHYS2D_WON;
    if (outcome->goal.bits)
        format(lines[0], MESSAGE_SIZE, "Goal! %s got there in %.2f s.", app->play.scorer,
               outcome->time);
    else
        format(lines[0], MESSAGE_SIZE, "You %s in %.2f s. %s", won ? "won" : "lost", outcome->time,
               outcome->text);
    describe_counters(app_level(app), lines[1], MESSAGE_SIZE);
    const char *onward =
        *phys2d_level_next(app_level(app)) ? "Enter next level  " : "Enter levels  ";
    format(lines[2], MESSAGE_SIZE, "%sr again  Esc close", won ? onward : "");
}

void draw_banner(struct app *app, struct box scene, int top)
{
    if (!app_shows_banner(app))
        return;
    phys2d_outcome outcome = outcome_of(app_level(app));
    char lines[BANNER_LINES][MESSAGE_SIZE];
    describe_outcome(app, &outcome, lines);
    int width = 0, text_rows = 0;
    for (int i = 0; i < BANNER_LINES; i++)
        width = max_int(width, text_width(lines[i], SIZE_MAX));
    width = max_int(1, min_int(width, scene.columns - 2 * BANNER_MARGIN));
    for (int i = 0; i < BANNER_LINES; i++)
        text_rows += wrapped_rows(lines[i], width);
    top = max_int(top, scene.top + max_int(0, scene.rows - text_rows - 2) / 4);
    int rows = min_int(text_rows + 2, scene.top + scene.rows - top);

    unsigned ink = PHYS2D_REVERSE | (outcome.result == PHYS2D_WON ? PHYS2D_GREEN : PHYS2D_RED);
    struct box box = {scene.left + (scene.columns - width) / 2, top, width, rows};
    page_fill(&app->page,
              (struct box){box.left - BANNER_MARGIN, box.top, width + 2 * BANNER_MARGIN, rows}, " ",
              ink);
    for (int i = 0, used = rows > text_rows; i < BANNER_LINES; i++)
        used += page_wrap(&app->page, (struct box){box.left, box.top + used, width, rows - used},
                          lines[i], i == 0 ? ink | PHYS2D_BOLD : ink);
}
