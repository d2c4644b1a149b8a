/* What moves is bright and what is fixed is muted.
 *
 *     ball           a disc, with a spot that shows spin     link      a line; a pin at a hook
 *     free polygon   filled                                  spring    a zigzag
 *     other outline  a line; a pin at its pivot              ghost     a dashed line
 *     sensor         dashed                                  cloth     a check of two tones
 *     hinge          a pin                                   slider    a dashed rail, and a pin
 *     weld           a cross, on a line between the centres
 *     goal           chequered; an X if small                sink      dark or dashed, with a v
 *     bumper         bright, with a dark core or a !         belt      studs that run along it
 *     attractor      a dashed ring about it                  hoop      a dark core
 */
#include "raster/appearance.h"

#include "geometry/vec.h"
#include "raster/cloth.h"
#include "raster/palette.h"
#include "raster/stations.h"
#include "world/world.h"

#include <string.h>

/* Sizes, in units of the resolution. */
#define GRAIN_RADIUS 3.2     /* smaller balls of a grid vary in tone, and have no edge or spot */
#define SPOTTED_RADIUS 2.5   /* a smaller ball has no room for a spot */
#define CHEQUERED_RADIUS 3.0 /* a smaller goal has no room for squares, and is filled */
#define PIN_RADIUS 1.2
#define SPRING_RADIUS 2.0
#define BEND_PITCH 3.0
#define STUD_PITCH 8.0
#define HALO_GAP 2.5
#define CROSS_ARM 2.0

/* The spot that shows spin, as fractions of its ball's radius. */
#define SPOT_OFFSET 0.5
#define SPOT_RADIUS 0.26

enum { MIN_BENDS = 3, MAX_BENDS = 12 };

/* The values of phys2d_shape.part. */
enum { PART_BODY, PART_MARK, PART_SECOND_MARK, PART_CLOTH, PART_CORE, PART_HALO, PART_STUDS };

struct subject {
    const phys2d_world *world;
    const struct p2_shape_output *output;
    phys2d_id id;
    phys2d_body body;
    bool moves;
    uint8_t speed_color; /* or 0 */
};

static void emit(const struct subject *subject, phys2d_shape shape)
{
    shape.struct_size = sizeof shape;
    shape.body = subject->id;
    subject->output->visit(subject->output->context, &shape);
}

static bool is_detailed(const struct subject *subject)
{
    return subject->output->style->detail == PHYS2D_DETAIL_FULL;
}

static uint8_t color_of(const struct subject *subject, enum p2_tone tone)
{
    const phys2d_style *style = subject->output->style;
    const phys2d_body *body = &subject->body;
    if (subject->speed_color)
        return tone == P2_TONE_DARK ? p2_color_of(PHYS2D_GREY, tone, style) : subject->speed_color;
    int hue = (int)body->color;
    if (body->flags & PHYS2D_WALL)
        hue = P2_HUE_WALL;
    else if (hue == PHYS2D_NO_COLOR && body->role == PHYS2D_GOAL)
        hue = PHYS2D_GREEN;
    else if (hue == PHYS2D_NO_COLOR && subject->moves && !p2_joins(body->kind) &&
             !(body->flags & PHYS2D_KNOT))
        hue = P2_HUE_ORANGE;
    return p2_color_of(hue, tone, style);
}

/* The colours, layer and fill of a body's main shape. */
static phys2d_shape main_shape(const struct subject *subject, int moving_layer)
{
    const phys2d_body *body = &subject->body;
    phys2d_shape shape = {.radius = body->radius, .color = color_of(subject, P2_TONE_BRIGHT)};
    if (body->role != PHYS2D_SOLID) {
        shape.layer = P2_SHAPES_SENSOR;
        shape.fill = body->role == PHYS2D_GOAL ? PHYS2D_FILL_CHEQUERED : PHYS2D_FILL_DASHED;
    } else if (subject->moves) {
        shape.layer = moving_layer;
    } else {
        shape.layer = body->flags & PHYS2D_WALL ? P2_SHAPES_WALL : P2_SHAPES_FIXED;
        shape.color = color_of(subject, body->boost > 0 ? P2_TONE_BRIGHT : P2_TONE_MUTED);
    }
    return shape;
}

static void emit_spot(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    double offset = body->inertia >= P2_HOOP_INERTIA ? 1 - SPOT_RADIUS : SPOT_OFFSET;
    vec centre = vec_mul_add(body->position, p2_rotation(body->angle), offset * body->radius);
    emit(subject, (phys2d_shape){.part = PART_MARK,
                                 .kind = PHYS2D_SHAPE_DISC,
                                 .layer = P2_SHAPES_SPOT,
                                 .color = color_of(subject, P2_TONE_DARK),
                                 .position = centre,
                                 .radius = SPOT_RADIUS * body->radius});
}

static uint8_t color_of_pin(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    int hue = p2_is_joint(body->kind) && body->color ? (int)body->color : P2_HUE_PIN;
    return p2_color_of(hue, P2_TONE_BRIGHT, subject->output->style);
}

static void emit_pin(const struct subject *subject, int part, vec centre)
{
    emit(subject, (phys2d_shape){.part = part,
                                 .kind = PHYS2D_SHAPE_DISC,
                                 .layer = P2_SHAPES_PIN,
                                 .color = color_of_pin(subject),
                                 .position = centre,
                                 .radius = PIN_RADIUS * subject->output->resolution});
}

static void emit_text(const struct subject *subject, int layer, vec centre, const char *text)
{
    emit(subject, (phys2d_shape){.part = PART_SECOND_MARK,
                                 .kind = PHYS2D_SHAPE_TEXT,
                                 .layer = layer,
                                 .color = color_of(subject, P2_TONE_BRIGHT),
                                 .position = centre,
                                 .text = text});
}

static bool is_small_goal(const struct subject *subject)
{
    return subject->body.role == PHYS2D_GOAL && subject->body.kind == PHYS2D_BALL &&
           subject->body.radius < CHEQUERED_RADIUS * subject->output->resolution;
}

/* Consecutive hashes lie 0.38 of their range apart, which is more than a third, so neighbours in a
 * row of a grid never share a tone. */
static enum p2_tone tone_of_grain(phys2d_id id)
{
    return (enum p2_tone)((uint64_t)p2_hash_id(id) * P2_TONE_DARK >> 32);
}

static void emit_rings(const struct subject *subject, phys2d_shape ball)
{
    const phys2d_body *body = &subject->body;
    double resolution = subject->output->resolution;
    ball.edge_color = 0;
    if (body->flags & PHYS2D_ATTRACTS) {
        phys2d_shape halo = ball;
        halo.part = PART_HALO;
        halo.layer = P2_SHAPES_SENSOR;
        halo.fill = PHYS2D_FILL_DASHED;
        halo.radius += HALO_GAP * resolution;
        if (body->radius >= resolution)
            emit(subject, halo);
    }
    if ((body->boost > 0 || body->inertia >= P2_HOOP_INERTIA) &&
        body->radius >= SPOTTED_RADIUS * resolution) {
        ball.part = PART_CORE;
        ball.layer = P2_SHAPES_SPOT;
        ball.color = color_of(subject, P2_TONE_DARK);
        ball.radius *= P2_CORE_RADIUS;
        emit(subject, ball);
    }
}

static void emit_ball(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    bool is_knot = body->flags & PHYS2D_KNOT;
    phys2d_shape shape = main_shape(subject, is_knot ? P2_SHAPES_LINK : P2_SHAPES_BALL);
    shape.kind = PHYS2D_SHAPE_DISC;
    shape.position = body->position;

    double size = body->radius / subject->output->resolution;
    if (body->role == PHYS2D_SINK || is_small_goal(subject))
        shape.fill = PHYS2D_FILL_SOLID;
    if (body->role == PHYS2D_SINK)
        shape.color = color_of(subject, P2_TONE_DARK);
    /* The members of a group have a dot in their names. Any ball may be too small for an edge. */
    bool is_shaded = subject->moves && !is_knot && is_detailed(subject);
    bool is_grain = size < 1 || (size < GRAIN_RADIUS && strchr(body->name, '.'));
    if (is_shaded && is_grain)
        shape.color = color_of(subject, tone_of_grain(subject->id));
    else if (is_shaded)
        shape.edge_color = color_of(subject, P2_TONE_DEEP);
    emit(subject, shape);
    emit_rings(subject, shape);
    if (is_shaded && !is_grain && size >= SPOTTED_RADIUS)
        emit_spot(subject);
}

/* One layer higher for each halving of the area of the outline's bounding box. */
static int layer_of_outline(const phys2d_body *body)
{
    enum { MIDDLE = (P2_SHAPES_OUTLINE + P2_SHAPES_BALL) / 2 };
    struct p2_aabb box = p2_segment_aabb(body->points[0], body->points[0], 0);
    for (size_t i = 1; i < body->point_count; i++)
        box = p2_aabb_union(box, p2_segment_aabb(body->points[i], body->points[i], 0));
    double area = (box.high.x - box.low.x) * (box.high.y - box.low.y);
    return (int)p2_clamp(MIDDLE - logb(area), P2_SHAPES_OUTLINE, P2_SHAPES_BALL - 1);
}

static void emit_surface(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    uint32_t slot = p2_slot_of(subject->world, subject->id);
    struct p2_station studs[P2_MAX_STUDS];
    double pitch = STUD_PITCH * subject->output->resolution;
    size_t count =
        body->belt == 0 ? 0 : p2_belt_studs(subject->world, slot, body->belt, pitch, studs);
    for (size_t i = 0; i < count; i++)
        emit_pin(subject, PART_STUDS + (int)i, studs[i].position);
    if (body->boost > 0)
        emit_text(subject, P2_SHAPES_PIN, p2_middle_station(subject->world, slot).position, "!");
}

/* A polygon that is fixed, driven or hung from a pivot is most often a container, so unless it
 * is filled only a free one is drawn so. */
static void emit_outline(const struct subject *subject, const phys2d_motion *motion)
{
    const phys2d_body *body = &subject->body;
    bool is_pivoted = body->flags & PHYS2D_PIVOTED;
    phys2d_shape shape = main_shape(subject, subject->moves ? layer_of_outline(body) : 0);
    shape.kind = body->kind == PHYS2D_POLYGON ? PHYS2D_SHAPE_POLYGON : PHYS2D_SHAPE_POLYLINE;
    shape.points = body->points;
    shape.point_count = body->point_count;
    shape.angle = body->angle;
    (void)phys2d_body_point(subject->world, subject->id, 0, &shape.position);
    if (body->role == PHYS2D_SOLID && (body->mass == 0 || is_pivoted) &&
        !(body->flags & PHYS2D_FILLED))
        shape.fill = PHYS2D_FILL_HOLLOW;
    else if (body->role == PHYS2D_SOLID && body->kind == PHYS2D_POLYGON && is_detailed(subject))
        shape.edge_color = color_of(subject, P2_TONE_DARK);
    if (body->role != PHYS2D_SOLID && body->role != PHYS2D_GOAL && (body->flags & PHYS2D_FILLED)) {
        phys2d_shape inside = shape;
        inside.part = PART_CORE;
        inside.fill = PHYS2D_FILL_SOLID;
        inside.color = color_of(subject, P2_TONE_DARK);
        emit(subject, inside);
    }
    emit(subject, shape);

    emit_surface(subject);
    if (is_pivoted)
        emit_pin(subject, PART_MARK, vec_add(body->pivot, body->shift));
    else if (body->mass == 0 && body->spin != 0)
        emit_pin(subject, PART_MARK, motion->position);
}

/* Fills points[] with a zigzag from a to b, and returns how many it has. The bends are counted
 * from the length at rest, so that they spread as the spring stretches. */
static size_t zigzag(const struct subject *subject, vec a, vec b, vec points[MAX_BENDS + 2])
{
    double resolution = subject->output->resolution;
    double length = subject->body.length > 0 ? subject->body.length : vec_length(vec_sub(b, a));
    size_t bends = (size_t)p2_clamp(length / (BEND_PITCH * resolution), MIN_BENDS, MAX_BENDS);
    vec along = vec_sub(b, a);
    double radius = p2_max(subject->body.radius, SPRING_RADIUS * resolution);
    vec side = vec_scale(vec_perp(vec_unit(along, along)), p2_min(radius, length / 4));
    points[0] = a;
    for (size_t i = 1; i <= bends; i++)
        points[i] = vec_mul_add(vec_mul_add(a, along, (double)i / (double)(bends + 1)), side,
                                i % 2 ? 1 : -1);
    points[bends + 1] = b;
    return bends + 2;
}

static void emit_cloth(const struct subject *subject)
{
    struct p2_cloth_cell cell;
    if (!p2_find_cloth_cell(subject->world, &subject->body, &cell))
        return;
    bool is_deep = cell.is_odd && is_detailed(subject);
    emit(subject,
         (phys2d_shape){.part = PART_CLOTH,
                        .kind = PHYS2D_SHAPE_POLYGON,
                        .layer = P2_SHAPES_CLOTH,
                        .color = color_of(subject, is_deep ? P2_TONE_DEEP : P2_TONE_BRIGHT),
                        .position = cell.corners[0],
                        .points = cell.corners,
                        .point_count = 4});
}

static void emit_link(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    phys2d_motion a = PHYS2D_INIT(phys2d_motion), b = a;
    (void)phys2d_body_motion(subject->world, body->a, &a);
    (void)phys2d_body_motion(subject->world, body->b, &b);

    (void)phys2d_body_point(subject->world, subject->id, 0, &a.position);
    (void)phys2d_body_point(subject->world, subject->id, 1, &b.position);
    bool is_anchored = body->flags & PHYS2D_ANCHORED;

    vec points[MAX_BENDS + 2] = {a.position, b.position};
    phys2d_shape shape = main_shape(subject, P2_SHAPES_LINK);
    shape.kind = PHYS2D_SHAPE_POLYLINE;
    shape.position = a.position;
    shape.points = points;
    shape.point_count = 2;
    if (body->stiffness > 0) {
        shape.point_count = zigzag(subject, a.position, b.position, points);
        shape.radius = 0;
    } else if (body->flags & PHYS2D_GHOST) {
        shape.fill = PHYS2D_FILL_DASHED;
        shape.radius = 0;
    }
    emit(subject, shape);
    emit_cloth(subject);
    if (!a.can_move || is_anchored)
        emit_pin(subject, PART_MARK, a.position);
    if (!b.can_move || is_anchored)
        emit_pin(subject, PART_SECOND_MARK, b.position);
}

vec p2_place_of_joint(const phys2d_world *world, phys2d_id id, int64_t kind)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    vec a, b;
    (void)phys2d_body_motion(world, id, &motion);
    (void)phys2d_body_point(world, id, 0, &a);
    (void)phys2d_body_point(world, id, 1, &b);
    return kind == PHYS2D_WELD ? vec_scale(vec_add(a, b), 0.5) : motion.position;
}

static void emit_stroke(const struct subject *subject, phys2d_shape shape, vec a, vec b)
{
    const vec ends[] = {a, b};
    shape.kind = PHYS2D_SHAPE_POLYLINE;
    shape.position = a;
    shape.points = ends;
    shape.point_count = 2;
    emit(subject, shape);
}

/* A rail lies over its body, which would hide it. */
static void emit_joint(const struct subject *subject)
{
    const phys2d_body *body = &subject->body;
    vec ends[2], place = p2_place_of_joint(subject->world, subject->id, body->kind);
    for (size_t i = 0; i < 2; i++)
        (void)phys2d_body_point(subject->world, subject->id, i, &ends[i]);
    phys2d_shape shape = {.layer = P2_SHAPES_PIN, .color = color_of_pin(subject)};
    if (body->kind == PHYS2D_HINGE) {
        emit_pin(subject, PART_BODY, place);
    } else if (body->kind == PHYS2D_SLIDER) {
        shape.fill = PHYS2D_FILL_DASHED;
        emit_stroke(subject, shape, ends[0], ends[1]);
        emit_pin(subject, PART_MARK, place);
    } else {
        double arm = CROSS_ARM * subject->output->resolution;
        emit_stroke(subject, (phys2d_shape){.layer = P2_SHAPES_LINK, .color = shape.color}, ends[0],
                    ends[1]);
        for (int i = 0; i < 2; i++) {
            vec corner = {arm, i ? -arm : arm};
            shape.part = PART_MARK + i;
            emit_stroke(subject, shape, vec_sub(place, corner), vec_add(place, corner));
        }
    }
}

uint8_t p2_color_by_speed(const phys2d_world *world, phys2d_id id, const phys2d_style *style)
{
    if (style->top_speed == 0)
        return 0;
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_motion(world, id, &motion);
    if (!motion.can_move &&
        (phys2d_body_get(world, id, &body) != PHYS2D_OK || body.kind != PHYS2D_LINK))
        return 0;
    return (uint8_t)phys2d_speed_color(vec_length(motion.velocity) / style->top_speed);
}

void p2_body_shapes(const phys2d_world *world, phys2d_id id, const struct p2_shape_output *output)
{
    struct subject subject = {world, output, id, PHYS2D_INIT(phys2d_body), false, 0};
    const phys2d_body *body = &subject.body;
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_get(world, id, &subject.body);
    if ((body->flags & PHYS2D_HIDDEN) && !output->shows_hidden)
        return;
    (void)phys2d_body_motion(world, id, &motion);
    subject.moves = motion.can_move || p2_joins(body->kind);
    subject.speed_color = p2_color_by_speed(world, id, output->style);

    if (body->kind == PHYS2D_BALL)
        emit_ball(&subject);
    else if (body->kind == PHYS2D_LINK)
        emit_link(&subject);
    else if (p2_is_joint(body->kind))
        emit_joint(&subject);
    else
        emit_outline(&subject, &motion);
    if (body->role == PHYS2D_SINK || is_small_goal(&subject))
        emit_text(&subject, P2_SHAPES_SENSOR, motion.position,
                  body->role == PHYS2D_SINK ? "v" : "X");
}

phys2d_status phys2d_world_shapes(const phys2d_world *world, const phys2d_style *style,
                                  double resolution, phys2d_shape_visitor *visit, void *context)
{
    phys2d_style checked;
    if (!world || !visit || !p2_read_style(style, &checked) || !(resolution > 0) ||
        !isfinite(resolution))
        return PHYS2D_ERR_RANGE;
    struct p2_shape_output output = {&checked, resolution, visit, context, false};
    for (phys2d_id id = {0}; (id = phys2d_body_next(world, id)).bits;)
        p2_body_shapes(world, id, &output);
    return PHYS2D_OK;
}
