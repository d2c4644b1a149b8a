#include "raster/solid.h"

#include "raster/appearance.h"
#include "raster/palette.h"
#include "raster/primitives.h"

/* Radii, in dot widths. */
#define DISC_RADIUS 0.75   /* a smaller disc is one dot */
#define THICK_RADIUS 1.0   /* a thinner line is one dot wide */
#define CHEQUER_RADIUS 2.0 /* the least of a chequered line, which shows two rows of squares */

/* The brackets at the corners of the selected body, in columns. */
#define BRACKET_GAP 1.0
#define BRACKET_ARM 3.0    /* the most; an arm spans a quarter of the shorter side */
#define BRACKET_RADIUS 2.4 /* the least from the middle to a side */

struct painter {
    phys2d_canvas *canvas;
    uint8_t color;         /* in place of every shape's own, unless 0 */
    struct p2_aabb bounds; /* dots, of the last body's first shape */
};

static struct p2_pen pen_for(const struct painter *painter, const phys2d_shape *shape)
{
    uint32_t hash = p2_hash_id(shape->body) % (1U << (P2_PIXEL_LAYER_SHIFT - P2_BODY_SHIFT));
    p2_pixel pixel = (p2_pixel)shape->layer << P2_PIXEL_LAYER_SHIFT | hash << P2_BODY_SHIFT |
                     (p2_pixel)shape->edge_color << P2_EDGE_SHIFT | (p2_pixel)shape->color;
    return (struct p2_pen){.canvas = painter->canvas,
                           .layer = P2_LAYER_SIGN,
                           .stroke = shape->fill == PHYS2D_FILL_DASHED ? P2_DASHED : P2_SOLID,
                           .ink = PHYS2D_BOLD,
                           .color = painter->color ? painter->color : (uint8_t)shape->color,
                           .pixel = painter->color ? painter->color : pixel};
}

static enum p2_fill fill_of(const phys2d_shape *shape)
{
    if (shape->fill == PHYS2D_FILL_SOLID)
        return P2_FILLED;
    return shape->fill == PHYS2D_FILL_CHEQUERED ? P2_SHADED : P2_HOLLOW;
}

static void draw_edge(const struct p2_pen *pen, const phys2d_shape *shape, vec a, vec b)
{
    double radius = p2_length_in_dots(pen->canvas, shape->radius);
    if (shape->fill == PHYS2D_FILL_CHEQUERED && shape->kind == PHYS2D_SHAPE_POLYLINE) {
        p2_draw_capsule(pen, a, b, p2_max(radius, CHEQUER_RADIUS), P2_SHADED);
        return;
    }
    bool is_dashed = shape->fill == PHYS2D_FILL_DASHED;
    if (radius >= THICK_RADIUS)
        p2_draw_capsule(pen, a, b, radius, is_dashed ? P2_HOLLOW : P2_FILLED);
    if (radius < THICK_RADIUS || !is_dashed)
        p2_draw_line(pen, a, b);
}

/* Returns the bounds of the points, in dots. */
static struct p2_aabb draw_points(const struct p2_pen *pen, const phys2d_shape *shape)
{
    bool is_closed = shape->kind == PHYS2D_SHAPE_POLYGON;
    bool is_filled = is_closed && fill_of(shape) != P2_HOLLOW;
    vec turn = p2_rotation(shape->angle), a = p2_to_dots(pen->canvas, shape->position);
    struct p2_aabb bounds = {a, a};
    for (size_t i = 1; i < shape->point_count + is_closed; i++) {
        vec arm = vec_sub(shape->points[i % shape->point_count], shape->points[0]);
        vec b = p2_to_dots(pen->canvas, vec_add(shape->position, vec_rotate(arm, turn)));
        /* The links of a cloth draw the edges of its cells. */
        if (shape->layer != P2_SHAPES_CLOTH)
            draw_edge(pen, shape, a, b);
        if (is_filled)
            p2_flag_edge(pen->canvas, a, b);
        bounds = p2_aabb_union(bounds, (struct p2_aabb){b, b});
        a = b;
    }
    if (is_filled)
        p2_fill_flagged(pen, bounds, fill_of(shape));
    return bounds;
}

static void draw_shape(void *context, const phys2d_shape *shape)
{
    struct painter *painter = context;
    phys2d_canvas *canvas = painter->canvas;
    struct p2_pen pen = pen_for(painter, shape);
    vec centre = p2_to_dots(canvas, shape->position);
    double radius = p2_length_in_dots(canvas, shape->radius);
    struct p2_aabb bounds;
    if (shape->kind == PHYS2D_SHAPE_TEXT) {
        p2_draw_sign(&pen, centre, (uint8_t)shape->text[0]);
        return;
    }
    if (shape->kind != PHYS2D_SHAPE_DISC) {
        bounds = draw_points(&pen, shape);
    } else {
        if (radius < DISC_RADIUS)
            p2_draw_dot(&pen, centre, 0);
        else
            centre = p2_draw_disc(&pen, centre, radius, fill_of(shape));
        bounds = (struct p2_aabb){centre, centre};
    }
    vec margin = {radius, radius / canvas->dot_height};
    if (shape->part == 0)
        painter->bounds =
            (struct p2_aabb){vec_sub(bounds.low, margin), vec_add(bounds.high, margin)};
}

/* Four corners in the terminal's own foreground, which no body has. */
static void draw_brackets(phys2d_canvas *canvas, struct p2_aabb bounds)
{
    struct p2_pen pen = {.canvas = canvas,
                         .pixel =
                             (p2_pixel)P2_SHAPES_SELECTION << P2_PIXEL_LAYER_SHIFT | P2_FOREGROUND};
    vec column = {canvas->cell_width, canvas->cell_width / canvas->dot_height};
    vec middle = vec_scale(vec_add(bounds.low, bounds.high), 0.5);
    vec half = vec_mul_add(vec_sub(bounds.high, middle), column, BRACKET_GAP);
    half =
        (vec){p2_max(half.x, BRACKET_RADIUS * column.x), p2_max(half.y, BRACKET_RADIUS * column.y)};
    double length = p2_min(p2_min(half.x / column.x, half.y / column.y) / 2, BRACKET_ARM);
    vec arm = {floor(length * column.x), floor(length * column.y)};
    for (int i = 0; i < 4; i++) {
        vec out = {i % 2 ? 1 : -1, i / 2 ? 1 : -1};
        vec corner = {middle.x + out.x * half.x, middle.y + out.y * half.y};
        p2_draw_line(&pen, corner, (vec){corner.x - out.x * arm.x, corner.y});
        p2_draw_line(&pen, corner, (vec){corner.x, corner.y - out.y * arm.y});
    }
}

/* Without colour, brackets are lost in a crowd. */
static void draw_at_sign(phys2d_canvas *canvas, struct p2_aabb bounds)
{
    struct p2_pen pen = {.canvas = canvas, .layer = P2_LAYER_GLYPH, .ink = PHYS2D_BOLD};
    p2_draw_sign(&pen, vec_scale(vec_add(bounds.low, bounds.high), 0.5), '@');
}

static struct p2_shape_output output_to(struct painter *painter)
{
    const phys2d_canvas *canvas = painter->canvas;
    double dot = canvas->view.scale / canvas->cell_width;
    return (struct p2_shape_output){&canvas->style, dot * sqrt(canvas->dot_height), draw_shape,
                                    painter, painter->color != 0};
}

void p2_draw_solid_world(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id selected)
{
    struct painter painter = {.canvas = canvas};
    struct p2_shape_output output = output_to(&painter);
    for (phys2d_id id = {0}; (id = phys2d_body_next(world, id)).bits;) {
        painter.bounds.low.x = NAN;
        p2_body_shapes(world, id, &output);
        if (id.bits != selected.bits || isnan(painter.bounds.low.x))
            continue;
        draw_brackets(canvas, painter.bounds);
        if (canvas->style.detail == PHYS2D_DETAIL_SILHOUETTE)
            draw_at_sign(canvas, painter.bounds);
    }
}

void p2_draw_solid_body(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id id,
                        uint8_t color)
{
    struct painter painter = {.canvas = canvas, .color = color};
    struct p2_shape_output output = output_to(&painter);
    p2_body_shapes(world, id, &output);
}
