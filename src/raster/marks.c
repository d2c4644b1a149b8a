#include "raster/marks.h"

#include "raster/appearance.h"
#include "raster/primitives.h"
#include "raster/stations.h"
#include "world/world.h"

/* In columns. */
#define ARROW_PITCH 6.0
#define HALO_GAP 1.5
#define LEAST_CORE 1.2 /* a hoop has no room for a smaller inner ring */

static void draw_sign(struct p2_pen pen, vec point, char sign)
{
    pen.layer = P2_LAYER_GLYPH;
    p2_draw_sign(&pen, p2_to_dots(pen.canvas, point), (uint32_t)sign);
}

static char arrow_for(vec way)
{
    if (fabs(way.x) >= fabs(way.y))
        return way.x > 0 ? '>' : '<';
    return way.y > 0 ? '^' : 'v';
}

/* In ASCII a gentle slope is drawn with `_`, half a row above where it lies. */
static vec on_line(const phys2d_canvas *canvas, struct p2_station station)
{
    bool is_raised =
        canvas->glyphs == PHYS2D_ASCII && fabs(station.way.y) <= 2 * fabs(station.way.x);
    return (vec){station.position.x, station.position.y + (is_raised ? canvas->view.scale : 0)};
}

static void mark_outline(const struct p2_pen *pen, const phys2d_world *world, uint32_t slot,
                         const phys2d_body *body)
{
    struct p2_station studs[P2_MAX_STUDS];
    double pitch = ARROW_PITCH * pen->canvas->view.scale;
    size_t count = body->belt == 0 ? 0 : p2_belt_studs(world, slot, body->belt, pitch, studs);
    for (size_t i = 0; i < count; i++)
        draw_sign(*pen, on_line(pen->canvas, studs[i]),
                  arrow_for(vec_scale(studs[i].way, body->belt)));
    if (body->boost > 0)
        draw_sign(*pen, on_line(pen->canvas, p2_middle_station(world, slot)), '!');
}

static void draw_ring(struct p2_pen pen, enum p2_stroke stroke, vec centre, double radius)
{
    pen.stroke = stroke;
    p2_draw_disc(&pen, p2_to_dots(pen.canvas, centre), p2_length_in_dots(pen.canvas, radius),
                 P2_HOLLOW);
}

static void mark_ball(const struct p2_pen *pen, const phys2d_body *body)
{
    double column = pen->canvas->view.scale, core = P2_CORE_RADIUS * body->radius;
    if ((body->flags & PHYS2D_ATTRACTS) && body->radius >= column / 2)
        draw_ring(*pen, P2_DASHED, body->position, body->radius + HALO_GAP * column);
    if (body->inertia >= P2_HOOP_INERTIA && core >= LEAST_CORE * column)
        draw_ring(*pen, P2_SOLID, body->position, core);
    if (body->boost > 0)
        draw_sign(*pen, body->position, '!');
}

void p2_draw_marks(const struct p2_pen *pen, const phys2d_world *world, uint32_t slot)
{
    phys2d_id id = p2_id_of(world, slot);
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_get(world, id, &body);
    if (body.kind == PHYS2D_BALL)
        mark_ball(pen, &body);
    else if (p2_is_joint(body.kind))
        draw_sign(*pen, p2_place_of_joint(world, id, body.kind),
                  body.kind == PHYS2D_HINGE    ? '+'
                  : body.kind == PHYS2D_SLIDER ? '='
                                               : '&');
    else if (body.kind != PHYS2D_LINK)
        mark_outline(pen, world, slot, &body);
}
