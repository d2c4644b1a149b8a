#include "keys.h"

#include "commands.h"

#define ARROWS INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT
#define SHIFT_ARROWS INPUT_SHIFT_UP, INPUT_SHIFT_DOWN, INPUT_SHIFT_LEFT, INPUT_SHIFT_RIGHT
#define WHEEL INPUT_WHEEL_UP, INPUT_WHEEL_DOWN
#define PAGES INPUT_PAGE_UP, INPUT_PAGE_DOWN
#define NO_HINT 0, NULL
#define UNLISTED NULL, NULL

/* In the order of the help and of the hints. A help has at most 27 columns, so that at 80x24 two
 * columns of them fit. */
/* clang-format off */
const struct binding bindings[] = {
    {HELPING, {INPUT_UP, INPUT_DOWN, PAGES, WHEEL}, scroll_help, UNLISTED, HELPING, "arrows scroll"},
    {HELPING, {'?', INPUT_ESCAPE},  toggle_help,     UNLISTED, HELPING, "? close"},

    {LEADING_ON, {INPUT_ENTER},     go_to_next,      "Enter", "go on to the next level", LEADING_ON, "Enter next"},
    {WON,     {INPUT_ENTER},        picker_open,     "Enter", "go to the list of levels", WON, "Enter levels"},
    {BANNERED, {INPUT_ESCAPE},      close_banner,    "Esc", "close the banner", NO_HINT},
    {AIMING,  {ARROWS, 'h', 'j', 'k', 'l'}, aim,     "arrows", "turn the aim; set the power", AIMING, "arrows aim"},
    {AIMING,  {'y', 'u', 'b', 'n'}, aim,             UNLISTED, NO_HINT},
    {AIMING,  {INPUT_ENTER},        press_level_key, "Enter", "strike", AIMING, "Enter strike"},
    {UNSTEERED, {ARROWS, 'h', 'j', 'k', 'l'}, decline_to_steer, UNLISTED, NO_HINT},
    {UNSTEERED, {'y', 'u', 'b', 'n'}, decline_to_steer, UNLISTED, NO_HINT},
    {PLAYING, {ARROWS},             steer,           "arrows", "steer the selected body", RUNNING, "arrows steer"},
    {PLAYING, {'h', 'j', 'k', 'l'}, steer,           "h j k l", "left, down, up, right", NO_HINT},
    {PLAYING, {'y', 'u', 'b', 'n'}, steer,           "y u b n", "the four diagonals", NO_HINT},
    {PLAYING, {'d'},                cycle_control,   "d", "change how the arrows act", NO_HINT},
    {PLAYING, {INPUT_TAB},          select_next,     "Tab S-Tab", "select next, previous", RUNNING, "Tab next"},
    {PLAYING, {INPUT_SHIFT_TAB},    select_previous, UNLISTED, NO_HINT},
    {RUNNING, {' '},                toggle_pause,    "Space", "pause", RUNNING, "Space pause"},
    {PAUSED,  {' '},                toggle_pause,    "Space", "go on", PAUSED, "Space go"},
    {PLAYING, {'.'},                step_on,         ". ,", "one tick on, back", PAUSED, ",/. step"},
    {PLAYING, {','},                step_back,       UNLISTED, NO_HINT},
    {PLAYING, {'>'},                jump_on,         "> <", "one second on, back", NO_HINT},
    {PLAYING, {'<'},                jump_back,       UNLISTED, NO_HINT},
    {PLAYING, {'['},                slow_down,       "[ ]", "slow motion, fast forward", NO_HINT},
    {PLAYING, {']'},                speed_up,        UNLISTED, NO_HINT},
    {PLAYING, {'r'},                restart,         "r", "restart", PLAYING, "r restart"},
    {PLAYING, {'a', INPUT_RIGHT_CLICK}, drop_ball,   "a", "drop a ball (right click)", NO_HINT},
    {PLAYING, {'x'},                remove_selected, "x", "remove the selected body", NO_HINT},
    {PLAYING, {':'},                type_action,     ":", "type an action", NO_HINT},
    {PLAYING | LISTING, {INPUT_PASTE}, refuse_paste, UNLISTED, NO_HINT},
    {PLAYING, {INPUT_PRESS},        grab_press,      "click", "select", NO_HINT},
    {PLAYING, {INPUT_DRAG},         grab_drag,       "drag", "throw a body, or pan", NO_HINT},
    {PLAYING, {INPUT_RELEASE},      grab_release,    UNLISTED, NO_HINT},

    {DRAWING, {INPUT_PRESS},        pen_press,       UNLISTED, DRAWING, "drag draw"},
    {DRAWING, {INPUT_DRAG},         pen_drag,        UNLISTED, NO_HINT},
    {DRAWING, {INPUT_RELEASE},      pen_release,     UNLISTED, NO_HINT},
    {LINKING, {INPUT_PRESS},        end_link_by_click, UNLISTED, LINKING, "click the other body"},
    {LINKING, {'n', INPUT_ENTER},   end_link,        UNLISTED, LINKING, "n link to the picked one"},
    {ENDING,  {INPUT_PRESS},        end_segment,     UNLISTED, ENDING, "click the other end"},
    {DRAWING | LINKING, {INPUT_ESCAPE}, put_tool_away, UNLISTED, DRAWING | LINKING, "Esc stop"},

    {EDITING, {'b', 'a'},           add_ball,        "b", "add a ball", EDITING, "b ball"},
    {EDITING, {'s'},                add_segment,     "s", "add a segment", POINTING, "s segment"},
    {EDITING, {'B'},                add_box,         "B", "add a box", POINTING, "B box"},
    {EDITING, {'d'},                toggle_pen,      "d", "draw with the mouse", POINTING, "d draw"},
    {EDITING, {INPUT_ENTER},        change_picked,   "Enter", "change what is picked", PICKED, "Enter options"},
    {EDITING, {'x', INPUT_DELETE, INPUT_BACKSPACE}, remove_picked, "x", "delete it", PICKED, "x delete"},
    {EDITING, {'p'},                add_hinge,       "p", "pin it there with a hinge", ON_BODY, "p hinge"},
    {EDITING, {'n'},                begin_link,      "n", "link it to another body", ON_BODY, "n link"},
    {EDITING, {':', INPUT_PASTE},   add_statement,   ":", "add a rule, or any line", EDITING, ": rule"},
    {EDITING, {'c'},                copy_picked,     "c", "copy it", ON_BODY, "c copy"},
    {EDITING, {INPUT_TAB},          pick_next,       "Tab S-Tab", "pick next, previous", EDITING, "Tab pick"},
    {EDITING, {INPUT_SHIFT_TAB},    pick_previous,   UNLISTED, NO_HINT},
    {EDITING, {ARROWS},             move_picked,     "arrows", "move it, or the cursor", EDITING, "arrows move"},
    {EDITING, {'h', 'j', 'k', 'l'}, move_picked,     "h j k l", "left, down, up, right", NO_HINT},
    {EDITING, {'m'},                toggle_whole,    "m", "move one end, or all", NO_HINT},
    {EDITING, {INPUT_ESCAPE},       editor_escape,   "Esc", "let go, then leave", NO_HINT},
    {EDITING, {'u'},                undo,            "u U", "undo, redo", POINTING, "u undo"},
    {EDITING, {'U', CONTROL('R')},  redo,            UNLISTED, NO_HINT},
    {EDITING, {'g'},                toggle_snap,     "g", "snap to a grid", NO_HINT},
    {EDITING, {'G'},                change_world,    "G", "gravity and the world", NO_HINT},
    {EDITING, {'T'},                change_title,    "T", "the title", NO_HINT},
    {EDITING, {INPUT_PRESS},        editor_press,    "click", "pick, or set the cursor", NO_HINT},
    {EDITING, {INPUT_DRAG},         editor_drag,     "drag", "move an end or body; pan", NO_HINT},
    {EDITING, {INPUT_RELEASE},      editor_release,  UNLISTED, NO_HINT},

    {IN_LEVEL, {'i'},               toggle_panel,    "i", "the body's numbers", PAUSED, "i numbers"},
    {PLAYING, {'p'},                cycle_plots,     "p", "the next plots, or none", PAUSED, "p plots"},
    {PLAYING, {'v'},                toggle_arrows,   "v", "velocity arrows", NO_HINT},
    {PLAYING, {'s'},                toggle_speeds,   "s", "colour by speed", NO_HINT},
    {PLAYING, {'t'},                toggle_trails,   "t", "trails", NO_HINT},
    {PLAYING, {'c'},                toggle_flashes,  "c", "flash at collisions", NO_HINT},
    {IN_LEVEL, {'+', '=', INPUT_WHEEL_UP}, zoom_in,  "+ - wheel", "zoom in, out", NO_HINT},
    {IN_LEVEL, {'-', '_', INPUT_WHEEL_DOWN}, zoom_out, UNLISTED, NO_HINT},
    {IN_LEVEL, {'0', INPUT_HOME},   zoom_to_fit,     "0", "show the whole world", NO_HINT},
    {IN_LEVEL, {'H', 'J', 'K', 'L', SHIFT_ARROWS}, pan, "H J K L", "pan (or Shift and arrows)", NO_HINT},
    {PLAYING, {'f'},                toggle_follow,   "f", "follow the selected body", NO_HINT},

    {LISTING, {INPUT_UP, INPUT_DOWN, PAGES, WHEEL}, picker_move, "arrows", "choose a level", LISTING, "arrows choose"},
    {LISTING, {'j', 'k', INPUT_TAB, INPUT_SHIFT_TAB, INPUT_HOME, INPUT_END}, picker_move, "j k", "down, up", NO_HINT},
    {LISTING, {INPUT_PRESS},        picker_click,    "click", "choose; again to play", NO_HINT},
    {LISTING, {INPUT_ENTER, ' '},   picker_play,     "Enter", "play it", LISTING, "Enter play"},
    {LISTING, {'e'},                picker_edit,     "e", "edit it", LISTING, "e edit"},
    {LISTING, {'n'},                picker_new,      "n", "build a new level", LISTING, "n new level"},
    {LISTING, {'N'},                picker_new,      "N", "the same, with gravity", LISTING, "N with gravity"},
    {LISTING, {INPUT_ESCAPE, 'o'},  picker_leave,    "Esc", "go back", NO_HINT},

    {PLAYING | LISTING, {'g'},      cycle_glyphs,    "g", "solid, braille or ASCII", NO_HINT},
    {PLAYING, {'e'},                editor_enter,    "e", "edit the level", PLAYING, "e edit"},
    {EDITING, {'e', ' '},           editor_leave,    "e Space", "play the level", EDITING, "e play"},
    {IN_LEVEL, {'w'},               save_level,      "w W", "save the level, the moment", EDITING, "w save"},
    {IN_LEVEL, {'W'},               save_moment,     UNLISTED, NO_HINT},
    {IN_LEVEL, {'R'},               reload,          "R", "load the file again", NO_HINT},
    {IN_LEVEL, {'o'},               picker_open,     "o", "open another, or a new one", RUNNING, "o open"},
    {AT_LARGE, {'?'},               toggle_help,     "?", "this help", AT_LARGE, "? help"},
    {AT_LARGE, {'q', CONTROL('C')}, quit,            "q Ctrl-C", "quit", PLAYING | LISTING | HELPING, "q quit"},
    {ANYWHERE, {CONTROL('Z')},      suspend,         "Ctrl-Z", "suspend", NO_HINT},
    {ANYWHERE, {CONTROL('L')},      redraw,          "Ctrl-L", "redraw the screen", NO_HINT},

    {PROMPTING, {INPUT_ENTER},      prompt_accept,   "Enter", "accept", PROMPTING, "Enter accept"},
    {PROMPTING, {INPUT_ESCAPE, CONTROL('C'), CONTROL('G')}, prompt_cancel, "Esc", "cancel", PROMPTING, "Esc cancel"},
    {PROMPTING, {CONTROL('U'), CONTROL('W'), CONTROL('K'), CONTROL('D'), INPUT_BACKSPACE, INPUT_DELETE},
                                    prompt_erase,    "Ctrl-U Ctrl-W Ctrl-K", "erase all, a word, the rest", PROMPTING, "Ctrl-U clear"},
    {PROMPTING, {INPUT_LEFT, INPUT_RIGHT, INPUT_HOME, INPUT_END, CONTROL('A'), CONTROL('E')},
                                    prompt_move,     "Left Right Home End", "move the cursor", NO_HINT},
    {PROMPTING, {INPUT_UP, INPUT_DOWN}, prompt_recall, "Up Down", "lines typed before", PROMPTING, "Up earlier lines"},

    {ASKING_TO_SAVE, {'w'},         save_first,      "w", "save first", ASKING_TO_SAVE, "w save first"},
    {QUESTIONED, {'y', 'Y'},        answer_yes,      "y", "yes", QUESTIONED, "y yes"},
    {QUESTIONED, {'n', 'N', INPUT_ESCAPE, CONTROL('C')}, answer_no, "n Esc", "no", QUESTIONED, "n no"},
};
/* clang-format on */

const size_t binding_count = COUNT(bindings);

static unsigned situation_in_play(const struct app *app)
{
    unsigned won = *phys2d_level_next(app_level(app)) ? WON | LEADING_ON : WON;
    return (app->play.paused ? PAUSED : RUNNING) | (app_is_aiming(app) ? AIMING : 0) |
           (phys2d_level_control(app_level(app)) == PHYS2D_BY_NONE ? UNSTEERED : 0) |
           (outcome_of(app_level(app)).result == PHYS2D_WON ? won : 0) |
           (app_shows_banner(app) ? BANNERED : 0);
}

static unsigned situation_in_editor(const struct editor *editor)
{
    static const unsigned with_tool[] = {
        [TOOL_PEN] = DRAWING, [TOOL_LINK] = LINKING, [TOOL_SEGMENT] = ENDING};
    bool on_body = editor->picked && is_on_body(editor->picked);
    return (editor->picked ? PICKED : POINTING) | (on_body ? ON_BODY : 0) | with_tool[editor->tool];
}

unsigned situation_under_help(const struct app *app)
{
    if (app->dialog.on_yes)
        return app->dialog.may_save ? ASKING_TO_SAVE : ASKING;
    if (app->dialog.accept)
        return PROMPTING;
    if (app->mode == MODE_PLAY)
        return situation_in_play(app);
    if (app->mode == MODE_EDIT)
        return situation_in_editor(&app->editor);
    return LISTING;
}

unsigned situation_of(const struct app *app)
{
    return app->help_open ? HELPING : situation_under_help(app);
}

int level_key_for(const phys2d_level *level, int key)
{
    static const int letters[][2] = {
        {'h', INPUT_LEFT}, {'j', INPUT_DOWN}, {'k', INPUT_UP}, {'l', INPUT_RIGHT}};
    if (level_has_key(level, key))
        return key;
    for (size_t i = 0; i < COUNT(letters); i++)
        if (key == letters[i][0] && level_has_key(level, letters[i][1]))
            return letters[i][1];
    return 0;
}

/* A diagonal is two arrows, and would get round a level's rule for either. */
static bool is_barred_diagonal(const phys2d_level *level, int key)
{
    phys2d_vec way = key_direction(key);
    return way.x != 0 && way.y != 0 &&
           (level_has_key(level, way.x < 0 ? INPUT_LEFT : INPUT_RIGHT) ||
            level_has_key(level, way.y < 0 ? INPUT_DOWN : INPUT_UP));
}

static command *command_for(const struct app *app, unsigned situation, int key)
{
    bool leads_on = (situation & WON) && key == INPUT_ENTER;
    if ((situation & PLAYING) && !leads_on && level_key_for(app_level(app), key))
        return press_level_key;
    if ((situation & PLAYING) && is_barred_diagonal(app_level(app), key))
        return NULL;
    for (size_t i = 0; i < binding_count; i++)
        for (int k = 0; k < MAX_KEYS && (bindings[i].situations & situation); k++)
            if (bindings[i].keys[k] == key)
                return bindings[i].run;
    bool is_text = key == '\n' || (key >= ' ' && key < INPUT_UNKNOWN);
    return situation == PROMPTING && is_text ? prompt_type : NULL;
}

bool is_reachable(const struct app *app, unsigned situation, const struct binding *binding)
{
    for (int k = 0; k < MAX_KEYS && binding->keys[k]; k++)
        if (command_for(app, situation, binding->keys[k]) == binding->run)
            return true;
    return false;
}

bool keys_takes_count(const struct app *app)
{
    command *run = command_for(app, situation_of(app), app->event.key);
    return run == move_picked || run == step_on || run == step_back || run == jump_on ||
           run == jump_back;
}

static void follow_mouse(struct app *app)
{
    if (app->event.key == INPUT_PRESS)
        app->mouse.drag = DRAG_NONE;
    app->mouse.moved = vec(app->event.column - app->mouse.column, app->event.row - app->mouse.row);
    app->mouse.column = app->event.column;
    app->mouse.row = app->event.row;
}

/* A key that the help has no use for closes it and does its work, so that it can be tried out. */
static void run_command(struct app *app)
{
    int key = app->event.key;
    if (!app_is_running(app) && key != INPUT_RELEASE && key != INPUT_DRAG)
        app->notes.passing[0] = '\0';
    command *run = command_for(app, situation_of(app), key);
    if (!run && app->help_open && key != INPUT_RELEASE) {
        app->help_open = false;
        run = key < INPUT_PRESS ? command_for(app, situation_of(app), key) : NULL;
    }
    if (run && run != step_back && run != jump_back && run != quit)
        play_finish_stepping(app);
    if (run)
        run(app);
    app->stale = app->scene_stale = true;
}

/* In play a drag outlasts keys, so that a held body can be paused and placed. In the editor a key
 * may change what is picked, and so ends it. */
void keys_dispatch(struct app *app)
{
    int key = app->event.key;
    if (key == INPUT_KEY_UP || key == INPUT_FOCUS_LOST) {
        release_keys(app, key == INPUT_KEY_UP ? app->event.key_code : ALL_KEYS);
        app->stale = app->scene_stale = true;
        return;
    }
    if (app->event.pasted && situation_of(app) != PROMPTING)
        return;
    if (app->event.is_outdated && app->mouse.drag != DRAG_DRAWING)
        return;
    bool was_playing = situation_of(app) & PLAYING;
    if (key >= INPUT_PRESS)
        follow_mouse(app);
    run_command(app);
    bool keeps_drag = was_playing && (situation_of(app) & PLAYING);
    if (!keeps_drag && key != INPUT_PRESS && key != INPUT_DRAG)
        app->mouse.drag = DRAG_NONE;
}

phys2d_vec key_direction(int key)
{
    static const struct {
        int keys[4];
        phys2d_vec direction;
    } directions[] = {
        {{'h', 'H', INPUT_LEFT, INPUT_SHIFT_LEFT}, {-1, 0}},
        {{'j', 'J', INPUT_DOWN, INPUT_SHIFT_DOWN}, {0, -1}},
        {{'k', 'K', INPUT_UP, INPUT_SHIFT_UP}, {0, 1}},
        {{'l', 'L', INPUT_RIGHT, INPUT_SHIFT_RIGHT}, {1, 0}},
        {{INPUT_TAB, INPUT_WHEEL_DOWN, INPUT_PAGE_DOWN, INPUT_END}, {0, -1}},
        {{INPUT_SHIFT_TAB, INPUT_WHEEL_UP, INPUT_PAGE_UP, INPUT_HOME}, {0, 1}},
        {{'y'}, {-1, 1}},
        {{'u'}, {1, 1}},
        {{'b'}, {-1, -1}},
        {{'n'}, {1, -1}},
    };
    for (size_t i = 0; i < COUNT(directions); i++)
        for (size_t k = 0; k < COUNT(directions[i].keys); k++)
            if (directions[i].keys[k] == key)
                return directions[i].direction;
    return vec(0, 0);
}

bool keys_print(FILE *out)
{
    static const struct {
        unsigned situations;
        const char *heading;
    } sections[] = {
        {PLAYING, "Playing"},       {AIMING | WON | LEADING_ON | BANNERED, "In a game"},
        {EDITING, "Editing"},       {LISTING, "Choosing a level"},
        {PROMPTING, "In a prompt"}, {QUESTIONED, "In a question"},
    };
    for (size_t s = 0; s < COUNT(sections); s++) {
        (void)fprintf(out, "%s%s\n", s ? "\n" : "", sections[s].heading);
        for (size_t i = 0; i < binding_count; i++)
            if (bindings[i].label && (bindings[i].situations & sections[s].situations))
                (void)fprintf(out, "  %-20s  %s\n", bindings[i].label, bindings[i].help);
    }
    return fflush(out) == 0 && !ferror(out);
}
