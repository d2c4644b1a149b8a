/* A program written for release 1.0, which calls every function that it had. Every later release
 * must build and run it, as C and as C++. Never edit it: add another. */
#include <phys2d/phys2d.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEED(holds) need(holds, #holds)
#define OK(call) need((call) == PHYS2D_OK, #call)

static void need(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "client: %s failed\n", what);
        exit(EXIT_FAILURE);
    }
}

static phys2d_vec at(double x, double y)
{
    phys2d_vec point = {x, y};
    return point;
}

static phys2d_id add_ball(phys2d_world *world, const char *name, double x)
{
    phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
    ball.name = name;
    ball.position = at(x, 5);
    ball.bounce = 1;
    ball.friction = 0;
    phys2d_id id = {0};
    OK(phys2d_body_add(world, &ball, &id));
    return id;
}

static phys2d_world *collide(void)
{
    phys2d_settings settings = phys2d_settings_of(20, 10);
    phys2d_world *world = NULL;
    OK(phys2d_world_create(&settings, &world));
    OK(phys2d_world_set_threads(world, 1));
    phys2d_id cue = add_ball(world, "cue", 1), red = add_ball(world, "red", 5.5);
    OK(phys2d_body_move(world, cue, at(2, 5)));
    OK(phys2d_body_set_velocity(world, cue, at(1, 0)));
    OK(phys2d_body_kick(world, cue, at(3, 0)));
    OK(phys2d_body_push(world, red, at(0, 0)));
    OK(phys2d_body_drive(world, red, at(0, 0)));

    while (phys2d_world_ticks(world) < 60) {
        OK(phys2d_world_step(world));
        for (size_t i = 0; i < phys2d_event_count(world); i++) {
            phys2d_event event = PHYS2D_INIT(phys2d_event);
            OK(phys2d_event_get(world, i, &event));
            NEED(event.kind == PHYS2D_IMPACT);
            printf("impact at %.3f s of %.3f N s\n", event.time, event.impulse);
        }
    }
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    OK(phys2d_body_motion(world, red, &motion));
    printf("at %.3f s red is at %.3f m\n", phys2d_world_time(world), motion.position.x);
    return world;
}

static bool print_meeting(void *context, const phys2d_meeting *meeting)
{
    fprintf((FILE *)context, "%s meets %s at %g,%g\n", meeting->a_name, meeting->b_name,
            meeting->point.x, meeting->point.y);
    return true;
}

static void inspect(const phys2d_world *original)
{
    phys2d_world *world = NULL;
    OK(phys2d_world_copy(original, &world));
    NEED(phys2d_world_hash(world) == phys2d_world_hash(original));
    NEED(phys2d_world_bytes(world) > 0 && phys2d_world_awake(world) > 0);
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    OK(phys2d_world_settings(world, &settings));
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    OK(phys2d_world_stats(world, PHYS2D_STATS_ALL, &stats));
    printf("%zu bodies, %.3f J, %g ticks a second\n", phys2d_body_count(world), stats.energy,
           settings.rate);

    const phys2d_vec ends[] = {{1, 1}, {3, 3}, {1, 3}, {3, 1}};
    NEED(phys2d_segments_meet(ends[0], ends[1], ends[2], ends[3], NULL) == PHYS2D_CROSS);
    phys2d_body body = phys2d_body_of(PHYS2D_SEGMENT);
    body.point_count = 2;
    for (body.points = ends; body.points < ends + 4; body.points += 2)
        OK(phys2d_body_add(world, &body, NULL));
    OK(phys2d_world_meetings(world, print_meeting, stdout));

    phys2d_id first = phys2d_body_nearest(world, at(1, 1), 0.5, PHYS2D_FIND_OUTLINES, NULL);
    phys2d_id second = phys2d_body_next(world, first);
    NEED(phys2d_body_previous(world, second).bits == phys2d_body_find(world, "segment1").bits);
    phys2d_vec point = {0, 0};
    OK(phys2d_body_point(world, second, 1, &point));
    NEED(point.x == 3 && point.y == 1);
    OK(phys2d_body_remove(world, first));
    NEED(phys2d_body_get(world, first, &body) == PHYS2D_ERR_ID);
    phys2d_world_destroy(world);
}

static void draw(const phys2d_world *world)
{
    phys2d_canvas *canvas = NULL;
    OK(phys2d_canvas_create(40, 12, PHYS2D_ASCII, &canvas));
    phys2d_view_fit(canvas, world);
    phys2d_view view = PHYS2D_INIT(phys2d_view);
    OK(phys2d_view_get(canvas, &view));
    OK(phys2d_view_zoom(canvas, 2, view.centre));
    OK(phys2d_view_pan(canvas, at(3, 1)));
    OK(phys2d_view_set(canvas, &view));
    NEED(phys2d_view_to_canvas(canvas, view.centre).x == 20);

    phys2d_canvas_clear(canvas);
    phys2d_draw_world(canvas, world, phys2d_body_find(world, "cue"));
    OK(phys2d_draw_body(canvas, world, phys2d_body_find(world, "red"), PHYS2D_RED));
    phys2d_draw_dot(canvas, at(1, 1), PHYS2D_DIM);
    phys2d_draw_line(canvas, at(2, 2), at(4, 2), PHYS2D_BLUE);
    phys2d_draw_circle(canvas, at(15, 5), 2, PHYS2D_GREEN);
    phys2d_draw_glyph(canvas, phys2d_view_to_world(canvas, at(0.5, 0.5)), 'A', PHYS2D_BOLD);

    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    OK(phys2d_canvas_cell(canvas, 0, 0, &cell));
    NEED(cell.code == 'A' && cell.emphasis == PHYS2D_BOLD);
    char row[4 * 40 + 1];
    NEED(phys2d_canvas_row(canvas, 0, row, sizeof row) > 0 && row[0] == 'A');
    phys2d_canvas_destroy(canvas);
}

static void print_error(void *context, const phys2d_error *error)
{
    fprintf((FILE *)context, "an error at %zu:%zu\n", error->line, error->column);
}

static void write_and_edit(const phys2d_world *world)
{
    phys2d_level *level = NULL;
    phys2d_text text = {NULL, 0}, longer = text, amended = text, statement = text;
    OK(phys2d_level_create(world, &level));
    OK(phys2d_level_write(level, &text, print_error, stdout));
    phys2d_level_destroy(level);
    OK(phys2d_text_replace(text, 0, "ball 9 9 name=new", &longer));
    OK(phys2d_level_read(longer, &level, print_error, stdout));

    phys2d_origin origin = PHYS2D_INIT(phys2d_origin);
    phys2d_id id = phys2d_body_find(phys2d_level_world(level), "new");
    OK(phys2d_level_origin(level, id, &origin));
    OK(phys2d_text_amend(longer, origin.line, "8 7", &amended));
    OK(phys2d_text_statement(amended, origin.line, &statement));
    puts(statement.bytes);
    phys2d_text_free(&statement);
    OK(phys2d_body_write(phys2d_level_world(level), id, &statement));
    NEED(strstr(statement.bytes, "name=new") != NULL);

    phys2d_level_destroy(level);
    phys2d_text_free(&text);
    phys2d_text_free(&longer);
    phys2d_text_free(&amended);
    phys2d_text_free(&statement);
}

static void play(void)
{
    phys2d_text text = {NULL, 0}, bad = {"world 9 9\nbal 1 1\n", 18};
    phys2d_level *level = NULL, *copy = NULL;
    NEED(phys2d_level_read(bad, &level, print_error, stdout) == PHYS2D_ERR_LEVEL);
    OK(phys2d_text_load(stdin, &text));
    OK(phys2d_level_read(text, &level, print_error, stdout));
    phys2d_text_free(&text);
    NEED(phys2d_level_bytes(level) > 0 && *phys2d_level_about(level));

    phys2d_id id = {0};
    OK(phys2d_level_act(level, "kick cue 0 1", &id, print_error, stdout));
    NEED(id.bits == phys2d_level_selected(level).bits);
    OK(phys2d_level_copy(level, &copy));
    phys2d_level_destroy(level);
    while (phys2d_level_pending(copy) > 0)
        OK(phys2d_level_step(copy));
    puts(phys2d_level_title(copy));
    phys2d_level_destroy(copy);
}

int main(void)
{
    NEED(*phys2d_version() && *phys2d_status_text(PHYS2D_ERR_MEMORY));
    double number = 0;
    char digits[PHYS2D_NUMBER_SIZE];
    OK(phys2d_number_read(".1", &number));
    NEED(phys2d_number_write(number, digits) == 3 && strcmp(digits, "0.1") == 0);

    phys2d_world *world = collide();
    inspect(world);
    draw(world);
    write_and_edit(world);
    phys2d_world_destroy(world);
    play();
    return 0;
}
