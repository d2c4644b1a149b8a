/* A program written for release 1.1, which calls every function that it added. Every later release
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
        (void)fprintf(stderr, "client: %s failed\n", what);
        exit(EXIT_FAILURE);
    }
}

static void describe(const phys2d_level *level)
{
    phys2d_key key = PHYS2D_INIT(phys2d_key);
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    phys2d_camera camera = PHYS2D_INIT(phys2d_camera);
    phys2d_plot plot = PHYS2D_INIT(phys2d_plot);
    OK(phys2d_level_key(level, 0, &key));
    OK(phys2d_level_label(level, 0, &label));
    OK(phys2d_level_camera(level, &camera));
    OK(phys2d_level_plot(level, 1, &plot));
    NEED(phys2d_level_control(level) == PHYS2D_BY_SHOT);
    NEED(camera.follow && !key.held && plot.kind == PHYS2D_CURVE);
    printf("key %s, view %g m, next %s\n", key.name, camera.width, phys2d_level_next(level));
    printf("%s at %g,%g\n", label.text, label.position.x, label.position.y);
    printf("%s %s in %s against %s\n", plot.subject, plot.quantity, plot.unit, plot.against);
}

static void report_game(const phys2d_level *level)
{
    phys2d_named_counter counter = PHYS2D_INIT(phys2d_named_counter);
    for (size_t i = 0; phys2d_level_counter(level, i, &counter) == PHYS2D_OK; i++)
        printf("%s %g\n", counter.name, counter.value);
    phys2d_message message = PHYS2D_INIT(phys2d_message);
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    OK(phys2d_level_message(level, &message));
    OK(phys2d_level_outcome(level, &outcome));
    NEED(outcome.result == PHYS2D_WON);
    printf("%s, and %s at %.1f s\n", message.text, outcome.text, outcome.time);
}

static void measure(phys2d_level *level)
{
    phys2d_quantity quantity = PHYS2D_INIT(phys2d_quantity);
    size_t index = 0;
    do
        OK(phys2d_quantity_get(index++, &quantity));
    while (strcmp(quantity.name, "speed") != 0);

    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    double first = 0;
    OK(phys2d_level_measure(level, "drop", quantity.name, &sample, &first, 1));
    phys2d_level_end_sample(level);
    NEED(quantity.of_body && first > 0);
    printf("%zu drops at %.3f %s\n", sample.count, sample.value, quantity.unit);

    phys2d_counters counters = PHYS2D_INIT(phys2d_counters);
    OK(phys2d_world_counters(phys2d_level_world(level), &counters));
    NEED(counters.impacts > 0);
}

static void note_radius(void *context, const phys2d_shape *shape)
{
    double *largest = (double *)context;
    if (shape->kind == PHYS2D_SHAPE_DISC && shape->radius > *largest)
        *largest = shape->radius;
}

static void grow_and_draw(void)
{
    phys2d_settings settings = phys2d_settings_of(10, 10);
    phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
    ball.position.x = ball.position.y = 5;
    phys2d_world *world = NULL;
    phys2d_id id = {0};
    OK(phys2d_world_create(&settings, &world));
    OK(phys2d_body_add(world, &ball, &id));
    OK(phys2d_body_get(world, id, &ball));
    ball.radius = 3;
    OK(phys2d_body_set(world, id, &ball));

    phys2d_style style = PHYS2D_INIT(phys2d_style);
    style.backdrop = PHYS2D_BACKDROP_DARK;
    style.detail = PHYS2D_DETAIL_FLAT;
    style.top_speed = 1;
    double radius = 0;
    OK(phys2d_world_shapes(world, &style, 0.1, note_radius, &radius));
    printf("a disc of %g m\n", radius);

    phys2d_canvas *canvas = NULL;
    phys2d_cell cell = PHYS2D_INIT(phys2d_cell);
    OK(phys2d_canvas_create(40, 20, PHYS2D_SEXTANTS, &canvas));
    OK(phys2d_canvas_set_style(canvas, &style));
    phys2d_view_fit(canvas, world);
    phys2d_draw_world(canvas, world, phys2d_body_find(world, "nobody"));
    OK(phys2d_canvas_cell(canvas, 20, 10, &cell));
    NEED(cell.code == ' ' && cell.background == phys2d_speed_color(0));
    phys2d_canvas_destroy(canvas);
    phys2d_world_destroy(world);
}

static bool count_body(void *count, phys2d_id body)
{
    *(int *)count += body.bits != 0;
    return true;
}

static bool note_load(void *load, const phys2d_contact *contact)
{
    *(double *)load = contact->force.x * contact->normal.x + contact->force.y * contact->normal.y;
    return true;
}

static void push_and_search(void)
{
    phys2d_settings settings = phys2d_settings_of(10, 10);
    phys2d_body ball = phys2d_body_of(PHYS2D_BALL);
    phys2d_vec centre = {5, 0.5}, above = {5, 9}, none = {0, 0};
    phys2d_world *world = NULL;
    phys2d_id id = {0};
    ball.position = centre;
    OK(phys2d_world_create(&settings, &world));
    OK(phys2d_body_add(world, &ball, &id));
    settings.gravity.y = -2;
    NEED(!phys2d_settings_fault(&settings) && !phys2d_body_fault(world, &ball));
    OK(phys2d_world_set(world, &settings));
    OK(phys2d_body_torque(world, id, 0));
    OK(phys2d_body_push_at(world, id, none, above));
    OK(phys2d_body_kick_at(world, id, none, above));
    OK(phys2d_world_step(world));

    phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
    int count = 0;
    double load = 0;
    OK(phys2d_world_cast(world, above, centre, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS, &hit));
    OK(phys2d_world_area(world, none, centre, PHYS2D_FIND_ANY, PHYS2D_LAYER_BIT(1), count_body,
                         &count));
    OK(phys2d_world_contacts(world, note_load, &load));
    printf("a ball %.1f m below, %d bodies, %.1f N\n", hit.distance, count, load);
    phys2d_world_destroy(world);
}

static void build_a_machine(void)
{
    static const phys2d_vec corners[] = {{4, 4}, {6, 4}, {5, 6}};
    phys2d_settings settings = phys2d_settings_of(10, 10);
    phys2d_body plate = phys2d_body_of(PHYS2D_POLYGON), hinge = phys2d_body_of(PHYS2D_HINGE);
    phys2d_body ring = phys2d_body_of(PHYS2D_ARC);
    phys2d_world *world = NULL;
    plate.points = corners;
    plate.point_count = 3;
    plate.mass = 1;
    plate.flags |= PHYS2D_FILLED;
    plate.user_data = &settings;
    ring.position.x = ring.position.y = hinge.position.x = hinge.position.y = 5;
    ring.arc_radius = 4;
    hinge.max = hinge.speed = 0.5;
    hinge.max_torque = 100;
    OK(phys2d_world_create(&settings, &world));
    OK(phys2d_body_add(world, &ring, NULL));
    OK(phys2d_body_add(world, &plate, &hinge.a));
    OK(phys2d_body_add(world, &hinge, NULL));
    while (phys2d_world_time(world) < 2)
        OK(phys2d_world_step(world));
    OK(phys2d_body_get(world, hinge.a, &plate));
    NEED(plate.user_data == &settings);
    printf("a plate turned by %.2f rad\n", plate.angle);
    phys2d_world_destroy(world);
}

int main(void)
{
    phys2d_text text = {NULL, 0};
    phys2d_level *level = NULL;
    OK(phys2d_text_load(stdin, &text));
    OK(phys2d_level_read(text, &level, NULL, NULL));
    phys2d_text_free(&text);
    describe(level);
    while (phys2d_world_time(phys2d_level_world(level)) < 3)
        OK(phys2d_level_step(level));
    report_game(level);
    measure(level);
    phys2d_level_destroy(level);
    grow_and_draw();
    push_and_search();
    build_a_machine();
    return 0;
}
