/* The whole state of phys2d-tui. The folders beside this file, from the top down:
 *
 *     draw/      the state, as a page of cells
 *     commands/  what each key does, from the one table in keys.c; they change the state
 *     run/       a level in play: history, stepping, recording, steering, camera and instruments
 *     document/  a level as text and as a file: edits, undo, saving, reloading
 *     terminal/  pages out, as fast as the link allows; keys and signals in
 *
 * Of the five, only the first two know of this struct. */
#ifndef TUI_APP_H
#define TUI_APP_H

#include "tui/document/catalog.h"
#include "tui/document/document.h"
#include "tui/document/handles.h"
#include "tui/document/stroke.h"
#include "tui/run/camera.h"
#include "tui/run/level_keys.h"
#include "tui/run/plots.h"
#include "tui/run/shot.h"
#include "tui/run/steering.h"
#include "tui/run/telemetry.h"
#include "tui/run/timeline.h"
#include "tui/terminal/event.h"
#include "tui/terminal/line_editor.h"
#include "tui/terminal/page.h"

struct app;

enum mode { MODE_PLAY, MODE_EDIT, MODE_PICK };

struct play {
    struct timeline timeline;
    struct steering steering;
    struct level_keys level_keys;
    struct shot shot;
    phys2d_level *earlier; /* the level whose win led here, with its counters; or NULL */
    uint64_t revision;     /* of the document that this run began from */
    bool paused;
    uint64_t steps_owed;     /* ticks that keys have asked for */
    double slice_end;        /* when the stepping must next give way to keys and screen */
    bool is_lagging;         /* a key has waited for the stepping in vain, so others do not */
    int speed_power;         /* time runs at 2 to this power */
    double clock;            /* when the time owed was last updated */
    double owed;             /* simulated seconds still to be stepped */
    double watched;          /* real seconds since `kept_up` was measured */
    double lost;             /* how many of those the machine could not keep up with */
    double kept_up;          /* the fraction of the asked speed that was lately reached */
    phys2d_id examined;      /* selected, though the level's own `select` does not take it */
    uint64_t messages_heard; /* of the level's */
    unsigned fall_backs;     /* the kinds that have been told */
    bool banner_closed;
    char scorer[PHYS2D_MAX_NAME + 1]; /* the body that was selected when the run was decided */
    char choice[MESSAGE_SIZE]; /* the player's last `select` action, for a restart to repeat */
    unsigned dropped;          /* how many balls the player has dropped */
};

/* What a click does in the editor. Any change of the level puts the tool away. */
enum tool { TOOL_NONE, TOOL_PEN, TOOL_LINK, TOOL_SEGMENT };

struct editor {
    struct handle_set handle_set;
    uint64_t revision; /* of the document that was scanned */
    const struct handle *picked;
    phys2d_vec cursor; /* m: where the next body goes */
    phys2d_vec spot;   /* m: where a joint would hold the picked body */
    bool moves_whole;  /* the picked end takes the rest of its body along */
    bool snaps;
    bool was_clicked; /* a click put the cursor where it is */
    enum tool tool;
    struct stroke stroke;
    phys2d_id link_start;
    phys2d_vec link_spot;
    uint64_t last_move; /* the revision that it made: a further move joins it for undo */
};

struct picker {
    struct catalog catalog;
    size_t chosen;
    phys2d_level *preview;
    char complaint[MESSAGE_SIZE]; /* if the chosen level is bad */
    enum mode came_from;
    bool wants_gravity; /* in the new level */
};

enum drag { DRAG_NONE, DRAG_VIEW, DRAG_PRESSED, DRAG_HOLDING, DRAG_DRAWING };
enum { SWING_SIZE = 16 };

struct mouse {
    enum drag drag;
    int column, row;   /* of the last report */
    phys2d_vec moved;  /* columns and rows since the one before */
    phys2d_vec offset; /* m, from the pointer to what it holds */
    phys2d_id held;
    bool holds_end; /* in the editor: a handle, not the body that has it */
    bool picks_on;  /* there, it was pressed on what was picked, and has not moved */
    struct {
        double time;
        phys2d_vec point;
    } swing[SWING_SIZE]; /* where it has lately been pulled to, newest first */
};

/* Returns false to keep the prompt open, with a complaint. */
typedef bool prompt_action(struct app *app, const char *text);
typedef void command(struct app *app);

/* A line to type or a question to answer. Time stands still meanwhile. */
struct dialog {
    prompt_action *accept; /* NULL unless a prompt is open */
    const char *label;
    bool takes_lines; /* a pasted line end is kept, and does not become a space */
    char guide[MESSAGE_SIZE], complaint[MESSAGE_SIZE];
    struct line_editor line_editor;
    size_t line;     /* of the statement being changed */
    command *on_yes; /* NULL unless a question is open; it may be over a prompt */
    bool may_save;   /* the question is about unsaved edits */
    char question[MESSAGE_SIZE];
    bool may_replace; /* the answer was yes, to replacing a file */
    command *after_save;
};

enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD };

struct notes {
    char passing[MESSAGE_SIZE];
    enum tone tone;
    double until;               /* counts only while time runs; otherwise the next key ends it */
    double about_time_left;     /* s of play for which the level's `about` keeps its rows */
    char trouble[MESSAGE_SIZE]; /* what is wrong with the file, for as long as it is */
};

/* How the world is drawn. The glyphs in use are the page's. */
struct picture {
    bool has_unicode;
    int colors;         /* that the terminal shows: 0, 8 or 256 */
    bool glyphs_chosen; /* by the user, and so not by what the terminal reports */
    phys2d_backdrop backdrop;
    phys2d_detail detail; /* that the link can carry */
    double top_speed;     /* m/s, of the scale of colour by speed */
};

struct app {
    const char *program; /* argv[0] */
    enum mode mode;
    struct document document;
    struct play play;
    struct editor editor;
    struct picker picker;
    struct camera camera;
    struct telemetry telemetry;
    struct plots plots;
    struct mouse mouse;
    struct dialog dialog;
    struct notes notes;
    bool help_open;
    int help_scroll;

    struct event event; /* the one being handled */
    struct page page;
    struct picture picture;
    struct cached_canvas scene, plot;
    bool stale;       /* the page must be drawn again */
    bool scene_stale; /* and the world on it too */
    bool wants_quit, wants_suspend, wants_reset;
};

void app_free(struct app *app);

/* The level on screen: in play, in the editor or previewed. NULL if there is none. */
const phys2d_level *app_level(const struct app *app);
const phys2d_world *app_world(const struct app *app);

/* The body whose numbers are shown, or the zero id. */
phys2d_id app_selected(const struct app *app);

bool app_has_dialog(const struct app *app);
bool app_is_running(const struct app *app);
double app_speed(const struct app *app);

/* The simulated time on show, which a level that is being replayed has yet to reach. */
double app_time(const struct app *app);

/* In play: whether the arrows aim a shot, and whether the outcome is on show. */
bool app_is_aiming(const struct app *app);
bool app_shows_banner(const struct app *app);

/* Seconds for which a text stays on the screen, to be read. */
double reading_time(const char *text);

/* Says something on the line under the status. */
void app_say(struct app *app, enum tone tone, const char *pattern, ...) PRINTF_LIKE(3, 4);

/* Where things go on the page. A part that is not shown is empty. */
struct layout {
    struct box status, note, list, caption, scene, panel, plots, hints;
};

struct layout app_layout(const struct app *app);

/* How many charts a box has room for, side by side and in all. Each is at least 1. */
int charts_across(struct box box);
size_t charts_that_fit(struct box box);

/* The canvas of the scene, aimed by the camera. NULL if there is no level or no room. */
phys2d_canvas *app_canvas(struct app *app);

/* The point in the world under the mouse's last report. */
phys2d_vec app_pointer(struct app *app);

/* Metres across a column of the scene. */
double app_scale(struct app *app);

/* The spacing of the editor's grid, m. */
double app_grid(struct app *app);

#endif
