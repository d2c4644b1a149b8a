/* How bodies look in line art, and the caller's own marks. All can be told apart without colour:
 *
 *     ball           a ring, with a spoke if it is large     link      dotted
 *     selected ball  filled; @ if small or in a crowd        spring    a zigzag
 *     fixed ball     shaded                                  ghost     sparser dots
 *     outline        a line; shaded if thick or filled       sensor    dashed; v a sink, X a goal
 */
#include "query/piece.h"
#include "raster/appearance.h"
#include "raster/marks.h"
#include "raster/palette.h"
#include "raster/primitives.h"
#include "raster/solid.h"

#include <limits.h>

/* Radii in dot widths, by glyphs, from which a ball or a piece is drawn in another way. */
static const struct sizes {
    double ring;  /* below it a ball is one dot or letter */
    double spoke; /* there is room for a spoke */
    double plain; /* a filled ball stands out with no @ */
    double thick; /* a piece is wider than a line */
} sizes[] = {[PHYS2D_BRAILLE] = {0.75, 3.25, 2.25, 1},
             [PHYS2D_BLOCKS] = {0.75, 3.25, 3.25, 1},
             [PHYS2D_ASCII] = {1, 3.75, 1, 1.1}};

/* Columns: from this radius an ASCII ball is O, not o. */
#define CAPITAL_RADIUS 0.5

/* Columns: below this radius, a ball that bears a sign is drawn as the sign alone. */
#define SIGN_RADIUS 1.125

/* Columns: the length of the chords in which an ASCII arc is drawn. */
#define ASCII_CHORD 4.0

/* Dots: how far outside the selected ball a crowd is looked for. */
#define CROWD_REACH 1.5

/* The colour of a selected body that has none. It shows on dark and light backgrounds. */
#define SELECTED_COLOR PHYS2D_CYAN

/* A spring has one bend to this many dots, within these numbers of bends. */
#define BEND_PITCH 2.5
enum { MIN_BENDS = 3, MAX_BENDS = 10 };

struct subject {
    const phys2d_world *world;
    uint32_t slot;
    bool selected;
};

/* A dot of a solid picture has no emphasis, so a dim ink takes the muted tone. */
static struct p2_pen pen_of(phys2d_canvas *canvas, enum p2_layer layer, enum p2_stroke stroke,
                            unsigned ink)
{
    uint8_t color = p2_color_of_ink(ink, &canvas->style);
    int hue = color == P2_FOREGROUND ? PHYS2D_GREY : (uint8_t)ink;
    p2_pixel pixel = ink & PHYS2D_DIM ? p2_color_of(hue, P2_TONE_MUTED, &canvas->style) : color;
    return (struct p2_pen){canvas, layer, stroke, ink, color, pixel};
}

static bool has_letter(uint8_t role)
{
    return role == PHYS2D_SINK || role == PHYS2D_GOAL;
}

static char letter_of(const struct p2_ball *ball, enum p2_fill fill, double radius)
{
    if (fill == P2_SHADED)
        return '*';
    if (ball->flags & P2_KNOT)
        return '+';
    return radius < CAPITAL_RADIUS ? 'o' : 'O';
}

static void draw_spoke(struct p2_pen pen, vec centre, double radius, double angle, bool filled)
{
    bool is_ascii = pen.canvas->glyphs == PHYS2D_ASCII;
    vec turn = p2_rotation(angle), way = {turn.x, -turn.y / pen.canvas->dot_height};
    if (is_ascii)
        pen.stroke = P2_DOTTED;
    else if (filled)
        pen.stroke = P2_ERASER;
    if (is_ascii && filled)
        pen.layer = P2_LAYER_CALLER;
    p2_draw_line(&pen, centre, vec_mul_add(centre, way, radius - (is_ascii || filled ? 1.5 : 1)));
}

static void draw_ball(const struct p2_pen *pen, const struct subject *subject)
{
    const struct p2_ball *ball = p2_ball_in(subject->world, subject->slot);
    const struct sizes *size = &sizes[pen->canvas->glyphs];
    vec centre = p2_to_dots(pen->canvas, ball->position);
    double radius = p2_length_in_dots(pen->canvas, ball->radius);
    bool is_peg = (ball->flags & P2_FIXED) && pen->stroke == P2_SOLID;
    enum p2_fill fill = subject->selected ? P2_FILLED : is_peg ? P2_SHADED : P2_HOLLOW;
    uint8_t role = subject->world->bodies.at[subject->slot].role;
    bool has_sign = has_letter(role) || (subject->selected && radius < size->plain);
    if (has_sign && ball->radius < SIGN_RADIUS * pen->canvas->view.scale)
        return;
    if (radius < size->ring) {
        p2_draw_dot(pen, centre, pen->stroke == P2_SOLID ? letter_of(ball, fill, radius) : ':');
        return;
    }
    centre = p2_draw_disc(pen, centre, radius, fill);
    if (radius >= size->spoke && !(ball->flags & (P2_KNOT | P2_FIXED)))
        draw_spoke(*pen, centre, radius, ball->angle, subject->selected);
}

static void draw_piece(const struct p2_pen *pen, const struct p2_piece *piece)
{
    vec a = p2_to_dots(pen->canvas, piece->a), b = p2_to_dots(pen->canvas, piece->b);
    double radius = p2_length_in_dots(pen->canvas, piece->radius);
    if (radius < sizes[pen->canvas->glyphs].thick || pen->stroke == P2_SPARSE) {
        p2_draw_line(pen, a, b);
        return;
    }
    struct p2_pen rim = *pen;
    if (pen->stroke != P2_DASHED)
        rim.stroke = P2_SOLID;
    p2_draw_capsule(&rim, a, b, radius, pen->stroke == P2_SOLID ? P2_SHADED : P2_HOLLOW);
}

/* False, with nothing drawn, if the canvas is too coarse for the spring's bends to show. */
static bool draw_zigzag(const struct p2_pen *pen, const struct p2_piece *piece)
{
    vec along = vec_sub(piece->b, piece->a);
    double dot = 1 / p2_length_in_dots(pen->canvas, 1);
    int bends = (int)p2_clamp(vec_length(along) / (BEND_PITCH * dot), 0, MAX_BENDS);
    if (bends < MIN_BENDS || pen->canvas->glyphs == PHYS2D_ASCII)
        return false;
    vec side = vec_scale(vec_perp(vec_unit(along, along)), p2_max(piece->radius, 1.5 * dot));
    vec from = p2_to_dots(pen->canvas, piece->a);
    for (int bend = 1; bend <= bends + 1; bend++) {
        double swing = bend > bends ? 0 : bend % 2 ? 1 : -1;
        vec on_axis = vec_mul_add(piece->a, along, bend / (bends + 1.0));
        vec to = p2_to_dots(pen->canvas, vec_mul_add(on_axis, side, swing));
        p2_draw_line(pen, from, to);
        from = to;
    }
    return true;
}

static void shade_inside(const struct p2_pen *pen, const struct subject *subject)
{
    struct p2_aabb bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (struct p2_pieces walk = p2_pieces_of(subject->world, subject->slot);
         p2_next_piece(&walk);) {
        vec a = p2_to_dots(pen->canvas, walk.piece.a), b = p2_to_dots(pen->canvas, walk.piece.b);
        p2_flag_edge(pen->canvas, a, b);
        bounds = p2_aabb_union(bounds, (struct p2_aabb){a, a});
    }
    p2_fill_flagged(pen, bounds, P2_SHADED);
}

/* Chords that are shorter than a character would each put one there. */
static void draw_coarse_arc(const struct p2_pen *pen, const struct subject *subject)
{
    struct p2_pieces walk = p2_pieces_of(subject->world, subject->slot);
    struct p2_piece chord = walk.piece;
    while (p2_next_piece(&walk)) {
        chord.b = walk.piece.b;
        if (walk.done == walk.count || walk.done % (P2_ARC_CHORDS / 8) == 0 ||
            vec_length(vec_sub(chord.b, chord.a)) > ASCII_CHORD * pen->canvas->view.scale) {
            draw_piece(pen, &chord);
            chord.a = chord.b;
        }
    }
}

static vec middle_in_dots(const phys2d_canvas *canvas, const struct subject *subject)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(subject->world, p2_id_of(subject->world, subject->slot), &motion);
    return p2_to_dots(canvas, motion.position);
}

static void draw_subject(const struct p2_pen *pen, const struct subject *subject)
{
    const phys2d_world *world = subject->world;
    const struct p2_body *body = &world->bodies.at[subject->slot];
    if (body->flags & PHYS2D_FILLED)
        shade_inside(pen, subject);
    if (body->kind == PHYS2D_BALL) {
        draw_ball(pen, subject);
    } else if (body->kind == PHYS2D_ARC && pen->canvas->glyphs == PHYS2D_ASCII) {
        draw_coarse_arc(pen, subject);
    } else if (body->kind != PHYS2D_HINGE) {
        for (struct p2_pieces walk = p2_pieces_of(world, subject->slot); p2_next_piece(&walk);)
            if (pen->stroke != P2_ZIGZAG || !draw_zigzag(pen, &walk.piece))
                draw_piece(pen, &walk.piece);
    }
    p2_draw_marks(pen, world, subject->slot);
    if (has_letter(body->role)) {
        struct p2_pen sign = *pen;
        if (pen->layer == P2_LAYER_SENSOR)
            sign.layer = P2_LAYER_SIGN;
        p2_draw_sign(&sign, middle_in_dots(pen->canvas, subject),
                     body->role == PHYS2D_SINK ? 'v' : 'X');
    }
}

static enum p2_stroke stroke_of(const struct p2_link *link)
{
    if (link->stiffness > 0)
        return P2_ZIGZAG;
    return link->flags & P2_GHOST ? P2_SPARSE : P2_DOTTED;
}

static enum p2_stroke stroke_of_joint(const struct p2_joint *joint)
{
    if (joint->kind == PHYS2D_LINK && joint->drive.stiffness > 0)
        return P2_ZIGZAG;
    return joint->kind == PHYS2D_WELD ? P2_DOTTED : P2_SPARSE;
}

static struct p2_pen pen_for(phys2d_canvas *canvas, const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->role != PHYS2D_SOLID)
        return pen_of(canvas, P2_LAYER_SENSOR, P2_DASHED, body->color);
    if (body->kind == PHYS2D_BALL)
        return pen_of(canvas, P2_LAYER_BALL, P2_SOLID, body->color);
    if (body->kind == PHYS2D_LINK)
        return pen_of(canvas, P2_LAYER_LINK, stroke_of(&world->links.at[body->index]), body->color);
    if (p2_is_joint(body->kind))
        return pen_of(canvas, P2_LAYER_LINK, stroke_of_joint(&world->joints.at[body->index]),
                      body->color);
    return pen_of(canvas, body->flags & PHYS2D_WALL ? P2_LAYER_WALL : P2_LAYER_OUTLINE, P2_SOLID,
                  body->color);
}

/* Sets both the colour among 256 and the nearest among 8. */
static void color_by_speed(struct p2_pen *pen, const phys2d_world *world, uint32_t slot)
{
    static const phys2d_color hues[] = {PHYS2D_BLUE, PHYS2D_CYAN, PHYS2D_GREEN, PHYS2D_YELLOW,
                                        PHYS2D_RED};
    const phys2d_style *style = &pen->canvas->style;
    uint8_t color = p2_color_by_speed(world, p2_id_of(world, slot), style);
    int least = INT_MAX;
    for (size_t i = 0; color && i < P2_COUNT(hues); i++) {
        int distance = p2_color_distance(color, p2_color_of_ink(hues[i], style));
        if (distance < least) {
            least = distance;
            pen->ink = (pen->ink & PHYS2D_BOLD) | hues[i];
            pen->color = color;
        }
    }
}

/* Whether the four dots about a place are all set, as no line or ring leaves them. */
static bool is_solid(const phys2d_canvas *canvas, vec place)
{
    static const vec corners[] = {{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}};
    for (size_t i = 0; i < P2_COUNT(corners); i++) {
        vec dot = vec_add(place, corners[i]);
        if (!p2_is_on_canvas(canvas, dot) || !p2_has_dot(canvas, (int)dot.x, (int)dot.y))
            return false;
    }
    return true;
}

/* Small grains draw as solid dots, with which a filled disc would merge. */
static bool is_crowded(const phys2d_canvas *canvas, vec centre, double radius)
{
    enum {
        PLACES = 16,
        CROWD = 2
    }; /* places sampled round the ball, and how many solid ones make a crowd */
    int solid = 0;
    for (int i = 0; i < PLACES; i++)
        solid += is_solid(
            canvas, vec_mul_add(centre, p2_rotation(2 * M_PI * i / PLACES), radius + CROWD_REACH));
    return solid >= CROWD;
}

/* Whether being filled is enough to mark a body. In ASCII the filling is itself made of @. */
static bool stands_out(const phys2d_canvas *canvas, const phys2d_world *world, uint32_t slot)
{
    if (world->bodies.at[slot].kind != PHYS2D_BALL)
        return false;
    const struct p2_ball *ball = p2_ball_in(world, slot);
    double radius = p2_length_in_dots(canvas, ball->radius);
    return radius >= sizes[canvas->glyphs].plain &&
           (canvas->glyphs == PHYS2D_ASCII ||
            !is_crowded(canvas, p2_to_dots(canvas, ball->position), radius));
}

static void draw_selected(phys2d_canvas *canvas, const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    struct subject subject = {world, slot, true};
    struct p2_pen pen = pen_for(canvas, world, slot);
    pen.layer = P2_LAYER_SELECTED;
    pen.ink = (body->color ? body->color : SELECTED_COLOR) | PHYS2D_BOLD;
    pen.color = p2_color_of_ink(pen.ink, &canvas->style);
    color_by_speed(&pen, world, slot);
    draw_subject(&pen, &subject);

    if (!stands_out(canvas, world, slot)) {
        struct p2_pen sign = pen_of(canvas, P2_LAYER_GLYPH, P2_SOLID, pen.ink | PHYS2D_REVERSE);
        p2_draw_sign(&sign, middle_in_dots(canvas, &subject), '@');
    }
}

void phys2d_draw_world(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id selected)
{
    if (canvas->pixels) {
        p2_draw_solid_world(canvas, world, selected);
        return;
    }
    uint32_t chosen = p2_slot_of(world, selected);
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        struct p2_pen pen = pen_for(canvas, world, slot);
        color_by_speed(&pen, world, slot);
        if (slot != chosen && !(world->bodies.at[slot].flags & PHYS2D_HIDDEN))
            draw_subject(&pen, &(struct subject){world, slot, false});
    }
    if (chosen != P2_NONE && !(world->bodies.at[chosen].flags & PHYS2D_HIDDEN))
        draw_selected(canvas, world, chosen);
}

phys2d_status phys2d_draw_body(phys2d_canvas *canvas, const phys2d_world *world, phys2d_id id,
                               unsigned ink)
{
    if (!canvas || !world)
        return PHYS2D_ERR_RANGE;
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    struct p2_pen pen = pen_of(canvas, P2_LAYER_CALLER, pen_for(canvas, world, slot).stroke, ink);
    if (canvas->pixels)
        p2_draw_solid_body(canvas, world, id, (uint8_t)pen.pixel);
    else
        draw_subject(&pen, &(struct subject){world, slot, false});
    return PHYS2D_OK;
}

static struct p2_pen callers_pen(phys2d_canvas *canvas, unsigned ink)
{
    return pen_of(canvas, P2_LAYER_CALLER, P2_SOLID, ink);
}

void phys2d_draw_dot(phys2d_canvas *canvas, phys2d_vec point, unsigned ink)
{
    struct p2_pen pen = callers_pen(canvas, ink);
    p2_draw_dot(&pen, p2_to_dots(canvas, point), '.');
}

void phys2d_draw_line(phys2d_canvas *canvas, phys2d_vec from, phys2d_vec to, unsigned ink)
{
    struct p2_pen pen = callers_pen(canvas, ink);
    p2_draw_line(&pen, p2_to_dots(canvas, from), p2_to_dots(canvas, to));
}

void phys2d_draw_circle(phys2d_canvas *canvas, phys2d_vec centre, double radius, unsigned ink)
{
    struct p2_pen pen = callers_pen(canvas, ink);
    double dots = p2_length_in_dots(canvas, radius);
    if (dots >= sizes[canvas->pixels ? PHYS2D_BLOCKS : canvas->glyphs].ring)
        p2_draw_disc(&pen, p2_to_dots(canvas, centre), dots, P2_HOLLOW);
    else if (dots >= 0)
        p2_draw_dot(&pen, p2_to_dots(canvas, centre), dots < CAPITAL_RADIUS ? 'o' : 'O');
}

static bool can_show(const phys2d_canvas *canvas, uint32_t code)
{
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < 0xa0)
        return code >= ' ' && code <= '~';
    return canvas->glyphs != PHYS2D_ASCII && code <= 0x10ffff && !is_surrogate;
}

void phys2d_draw_glyph(phys2d_canvas *canvas, phys2d_vec point, uint32_t code, unsigned ink)
{
    struct p2_pen pen = pen_of(canvas, P2_LAYER_GLYPH, P2_SOLID, ink);
    p2_draw_sign(&pen, p2_to_dots(canvas, point), can_show(canvas, code) ? code : '?');
}
