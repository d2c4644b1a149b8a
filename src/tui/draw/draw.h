/* The program's state, drawn on its page. */
#ifndef TUI_DRAW_H
#define TUI_DRAW_H

#include "tui/app.h"

void draw_frame(struct app *app);

/* Its parts. */
void draw_status(struct app *app, struct box box);
void draw_hints(struct app *app, struct box box);
void draw_help(struct app *app, struct box box);
void draw_dialog(struct app *app, const struct layout *layout);
void draw_list(struct app *app, const struct layout *layout);
void draw_panel(struct app *app, struct box box);
void draw_plots(struct app *app, struct box box);
void draw_play(struct app *app, phys2d_canvas *canvas);
void draw_speed_legend(struct page *page, struct box scene, double top);
void draw_editor(struct app *app, phys2d_canvas *canvas);
void draw_labels(struct app *app, const phys2d_canvas *canvas, struct box scene);
void draw_shot(const struct app *app, phys2d_canvas *canvas);

/* The note returns how many rows a message takes, and the banner keeps off the rows above `top`. */
int draw_note(struct app *app, const struct layout *layout);
void draw_banner(struct app *app, struct box scene, int top);

/* What several of them use. */

/* An arrow that points about that way, y up, as UTF-8. */
const char *arrow_for(const struct page *page, phys2d_vec direction);

void draw_character(phys2d_canvas *canvas, phys2d_vec point, const char *character, unsigned ink);
void draw_velocities(const struct app *app, phys2d_canvas *canvas);

/* The speed that is shown as red, in m/s. It stays at `top` for as long as that suits the world. */
double fit_top_speed(const phys2d_world *world, double top);

/* How many decimals it takes to tell apart lengths in the world on screen. */
int length_decimals(const struct app *app);

/* "NAME=VALUE " for each of as many counters as fit. */
void describe_counters(const phys2d_level *level, char *text, size_t size);

enum { QUANTITY_SIZE = 32 };

/* Five digits or so, in at most nine columns. */
void format_quantity(double value, char text[QUANTITY_SIZE]);

/* Leaves no minus sign on what rounds to zero. */
double for_showing(double number, int decimals);

#endif
