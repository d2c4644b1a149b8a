/* What the keys do. A `command` finds the key or mouse report that called it in app->event. */
#ifndef TUI_COMMANDS_H
#define TUI_COMMANDS_H

#include "tui/app.h"

/* clock.c: the passing of time. */
command toggle_pause, step_on, step_back, jump_on, jump_back, slow_down, speed_up, restart;

/* Plays a document that was just opened. It takes over the level whose win led here, if one did.
 * False if memory runs out. */
bool play_new_level(struct app *app, phys2d_level *earlier);

/* Starts the document's level afresh. False, after saying so, if memory runs out. */
bool play_start(struct app *app);

/* A long rewind or jump goes on between frames. This completes it, unless that takes too long. */
void play_finish_stepping(struct app *app);

/* Steps as far as the clock asks, but no longer than until a deadline. */
void play_advance(struct app *app, double deadline);

/* When there is more to step, if nothing need be ready before a frame's time. */
double play_wake_time(const struct app *app, double next_frame);

/* player.c: what the player does to the world. All of it goes through play_act. */
command steer, decline_to_steer, cycle_control, select_next, select_previous, drop_ball,
    remove_selected, type_action;

/* Performs an action, or says why not. */
bool play_act(struct app *app, const char *action);
void play_select(struct app *app, phys2d_id id);

/* The body that the steering keys act on: the selected one, or a selected link's ball. */
phys2d_id play_steered(const struct app *app);

/* Says that the selected body is gone, and which is selected now. */
void report_removal(struct app *app, const char *name);

/* Writes the options of a new ball, like the selected one or else to suit the world, and returns
 * its radius. `nth` picks its colour. */
double describe_new_ball(const struct app *app, size_t nth, char options[MESSAGE_SIZE]);

/* The nearest point at which a ball is inside the walls, if there are any. */
phys2d_vec inside_walls(const phys2d_world *world, phys2d_vec point, double radius);

/* game.c: the level's keys, shots and messages, and what follows a win. */
command press_level_key, aim, close_banner, go_to_next;

/* Call before each tick. */
void send_level_keys(struct app *app);

/* Lets go of a steering key or a level's. The code may be ALL_KEYS. */
void release_keys(struct app *app, int key_code);

/* Takes note of the level's last `say`, and shows it if it is new and wanted aloud. */
void hear_level(struct app *app, bool aloud);

/* grab.c: the mouse in play. */
command grab_press, grab_drag, grab_release;

/* Call before each tick. */
void grab_pull(struct app *app);

/* view.c: how the world is looked at. */
command toggle_arrows, toggle_trails, toggle_flashes, toggle_speeds, toggle_panel, cycle_plots;
command zoom_in, zoom_out, zoom_to_fit, pan, pan_with_mouse, toggle_follow, cycle_glyphs;
command toggle_help, scroll_help, redraw, suspend;

/* editor.c: picking and moving. */
command editor_enter, editor_leave, editor_escape, pick_next, pick_previous, move_picked;
command toggle_whole, toggle_snap, editor_press, editor_drag, editor_release, end_segment;

/* Call after the document may have changed. It picks a point of the statement on a line, if any. */
void editor_refresh(struct app *app, size_t line, size_t point);

/* Pans just far enough to show the cursor, which follows what is picked. */
void editor_show_cursor(struct app *app);

/* Makes the picked body a statement of its own, if a map drew it. False, after saying why, if
 * nothing is picked or that fails. */
bool editor_isolate_picked(struct app *app);

void editor_complain(struct app *app, const struct problem *problem);

/* building.c: adding, changing and removing statements. */
command add_ball, add_box, add_segment, add_statement, change_picked, change_world, change_title;
command copy_picked, remove_picked, undo, redo;

/* Adds a statement and picks one of its points, or says why not. */
bool editor_add(struct app *app, const char *statement, size_t point);
bool editor_add_polygon(struct app *app, const char *statement);

/* pen.c */
command toggle_pen, pen_press, pen_drag, pen_release, put_tool_away;

/* joining.c: links and hinges. */
command begin_link, end_link, end_link_by_click, add_hinge;

/* saving.c: the level's file. */
command save_level, save_moment, reload, watch_file, quit, save_first;

/* Names the recovery file that a level has, if any. */
void mention_recovery(struct app *app, const char *level_path);

/* Goes on at once if nothing is unsaved, and otherwise asks. */
void unless_edits_are_lost(struct app *app, const char *doing, command *go_on);

/* picker.c */
command picker_open, picker_move, picker_click, picker_play, picker_edit, picker_new, picker_leave;

/* The row at the top of a list that has `rows` rows. */
size_t picker_first_shown(const struct picker *picker, int rows);

/* dialog.c: prompts and questions. */
command prompt_accept, prompt_cancel, prompt_type, prompt_move, prompt_erase, prompt_recall;
command refuse_paste, answer_yes, answer_no;

/* The label must outlast the prompt. */
void prompt_open(struct app *app, const char *label, const char *guide, const char *text,
                 prompt_action *accept);

/* Shows a complaint over the prompt, and returns false. */
bool prompt_refuse(struct app *app, const char *pattern, ...) PRINTF_LIKE(2, 3);

void ask(struct app *app, command *on_yes, const char *pattern, ...) PRINTF_LIKE(3, 4);

#endif
