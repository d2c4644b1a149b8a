#include "level/build/crossed_links.h"
#include "geometry/aabb_tree.h"
#include "geometry/segments.h"
#include "level/decimal.h"
#include "level/read/reader.h"
#include "motion/tuning.h"
#include "world/filter.h"

#include <phys2d/query.h>

enum { MAX_KNOTS_NOTED = 4 };

/* Of a ball's radius: how far a joint that holds it on an edge may have opened. */
static const double JOINT_PLAY = 0.1;

struct edge {
    phys2d_id id, balls[2]; /* only a link has balls */
    vec ends[2];
    double slack[2]; /* m: a fixed or jointed ball may be sunk this deep in what it hangs on */
    double rounding; /* m: a ball that is this near an outline's edge is laid right on it */
};

struct search {
    const phys2d_level *level;
    struct p2_report *report;
    P2_ARRAY(struct edge) links;
    struct p2_tree tree;

    /* See note_flush. */
    bool leads_off;
    struct grazing {
        phys2d_id link, outline;
        vec place;
    } grazing;
};

static bool add_link(struct search *search, phys2d_id id, const phys2d_body *link)
{
    struct edge edge = {.id = id, .balls = {link->a, link->b}, .rounding = INFINITY};
    for (size_t i = 0; i < 2; i++) {
        phys2d_body ball = p2_body_read(search->level->world, edge.balls[i]);
        edge.ends[i] = ball.position;
        edge.rounding = p2_min(edge.rounding, P2_SLOP / 2 * ball.radius);
        if (ball.flags & PHYS2D_FIXED)
            edge.slack[i] = ball.radius;
        else if (p2_has_joint(search->level->world, edge.balls[i]))
            edge.slack[i] = JOINT_PLAY * ball.radius;
    }
    return p2_tree_add(&search->tree, p2_segment_aabb(edge.ends[0], edge.ends[1], edge.rounding),
                       (uint32_t)search->links.count) &&
           P2_PUSH(search->links, edge);
}

static bool gather_links(struct search *search)
{
    for (phys2d_id id = {0}; (id = phys2d_body_next(search->level->world, id)).bits;) {
        phys2d_body body = p2_body_read(search->level->world, id);
        if (body.kind == PHYS2D_LINK && !(body.flags & PHYS2D_GHOST) &&
            !add_link(search, id, &body))
            return false;
    }
    return p2_tree_build(&search->tree);
}

static bool is_at_a_hook(const struct edge *edge, vec point)
{
    return vec_length(vec_sub(point, edge->ends[0])) < edge->slack[0] ||
           vec_length(vec_sub(point, edge->ends[1])) < edge->slack[1];
}

static bool fail_crossing(struct search *search, phys2d_id link, phys2d_id other, vec point)
{
    if (p2_body_read(search->level->world, other).kind == PHYS2D_LINK &&
        p2_line_of(search->level, other) > p2_line_of(search->level, link))
        P2_SWAP(link, other);
    const struct p2_origin *origin = p2_origin_find(search->level->script, link);
    p2_report_set_line(search->report, p2_span_of(""), p2_line_of(search->level, link));
    return p2_fail(search->report, NULL,
                   "the link %s is laid crossing %s%s, near %s,%s: move them apart, or %s",
                   p2_quote_name(p2_body_read(search->level->world, link).name).text,
                   p2_quote_name(p2_body_read(search->level->world, other).name).text,
                   p2_cite_line(search->report, p2_line_of(search->level, other)).text,
                   p2_show_place(point.x).text, p2_show_place(point.y).text,
                   origin && !origin->alone
                       ? "end the rope at the edge and hinge its last knot there"
                       : "use a link that is a \"ghost\" and hits nothing");
}

/* Ropes laid on round numbers often cross exactly at a knot, where no two edges cross. So for each
 * knot that lies on an edge, this notes to which sides of the edge its links go. */
struct knots_on_edge {
    size_t count;
    struct knot_on_edge {
        phys2d_id ball, link;
        vec place;
        bool left, right;
    } at[MAX_KNOTS_NOTED];
    bool goes_on[2]; /* another link leads on from that end of the edge */
};

static bool is_same_place(vec a, vec b)
{
    return a.x == b.x && a.y == b.y;
}

/* No decimals put the knots of a rope exactly on a slope. The first tick moves those that are
 * within rounding of an outline's edge to one side of it: see collision/flush.h. So their links may
 * graze the edge, unless any link leads off from the middle of one, which could take a rope to both
 * sides. Returns whether a link has such a knot. */
static bool note_flush(struct search *search, const struct edge *edge, const struct edge *link)
{
    const vec a = edge->ends[0], b = edge->ends[1];
    bool flush = false;
    for (size_t end = 0; end < 2 && !edge->balls[0].bits; end++) {
        const vec knot = link->ends[end];
        if (vec_length(p2_from_segment(a, b, knot)) >= link->rounding)
            continue;
        flush = true;
        search->leads_off |=
            link->slack[end] == 0 &&
            p2_min(vec_length(vec_sub(knot, a)), vec_length(vec_sub(knot, b))) >= link->rounding &&
            fabs(vec_cross(vec_sub(b, a), vec_sub(link->ends[1 - end], a))) >=
                link->rounding * vec_length(vec_sub(b, a));
    }
    return flush;
}

static void note_knot(struct knots_on_edge *knots, const struct edge *edge, const struct edge *link,
                      size_t end)
{
    size_t i = 0;
    while (i < knots->count && knots->at[i].ball.bits != link->balls[end].bits)
        i++;
    if (i == MAX_KNOTS_NOTED)
        return;
    if (i == knots->count)
        knots->at[knots->count++] =
            (struct knot_on_edge){link->balls[end], link->id, link->ends[end], false, false};
    int side = p2_orientation(edge->ends[0], edge->ends[1], link->ends[1 - end]);
    knots->at[i].left |= side > 0;
    knots->at[i].right |= side < 0;
}

static bool check_knots(struct search *search, const struct edge *edge,
                        const struct knots_on_edge *knots)
{
    for (size_t i = 0; i < knots->count; i++) {
        const struct knot_on_edge *knot = &knots->at[i];
        bool at_a_tip = (is_same_place(knot->place, edge->ends[0]) && !knots->goes_on[0]) ||
                        (is_same_place(knot->place, edge->ends[1]) && !knots->goes_on[1]);
        if (!knot->left || !knot->right || at_a_tip)
            continue;
        if (edge->balls[0].bits || search->leads_off)
            return fail_crossing(search, knot->link, edge->id, knot->place);
        search->grazing = (struct grazing){knot->link, edge->id, knot->place};
    }
    return true;
}

static bool shares_a_ball(const struct edge *edge, size_t end, const struct edge *link)
{
    return edge->balls[end].bits == link->balls[0].bits ||
           edge->balls[end].bits == link->balls[1].bits;
}

static bool check_pair(struct search *search, const struct edge *edge, const struct edge *link,
                       struct knots_on_edge *knots)
{
    bool first = shares_a_ball(edge, 0, link), second = shares_a_ball(edge, 1, link);
    knots->goes_on[0] |= first && !second;
    knots->goes_on[1] |= second && !first;
    if (first || second || !p2_may_meet(search->level->world, edge->id, link->id))
        return true;

    vec point = {0, 0};
    phys2d_meeting_kind kind =
        phys2d_segments_meet(link->ends[0], link->ends[1], edge->ends[0], edge->ends[1], &point);
    const bool flush = note_flush(search, edge, link);
    if (kind == PHYS2D_APART || is_at_a_hook(link, point) || is_at_a_hook(edge, point))
        return true;
    for (size_t end = 0; end < 2; end++)
        if (kind == PHYS2D_TOUCH && is_same_place(point, link->ends[end]))
            note_knot(knots, edge, link, end);
    if (kind == PHYS2D_CROSS && flush)
        search->grazing = (struct grazing){link->id, edge->id, point};
    return kind != PHYS2D_CROSS || flush || fail_crossing(search, link->id, edge->id, point);
}

static bool check_edge(struct search *search, const struct edge *edge)
{
    struct knots_on_edge knots = {0};
    struct p2_aabb box = p2_segment_aabb(edge->ends[0], edge->ends[1], 0);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&search->tree, box, &cursor)) != P2_NONE;)
        if (!check_pair(search, edge, &search->links.at[i], &knots))
            return false;
    return check_knots(search, edge, &knots);
}

/* A motor may slip through a link, so a saved moment can hold such a crossing. */
static bool is_obstacle(const phys2d_body *body)
{
    bool motor = body->mass == 0 && (!vec_is_zero(body->velocity) || body->spin != 0);
    return body->kind != PHYS2D_BALL && !p2_joins(body->kind) && body->role == PHYS2D_SOLID &&
           !(body->flags & PHYS2D_WALL) && !motor;
}

static bool check_outline(struct search *search, phys2d_id id)
{
    phys2d_body body = p2_body_read(search->level->world, id);
    size_t edges = is_obstacle(&body) ? body.point_count - (body.kind != PHYS2D_POLYGON) : 0;
    for (size_t i = 0; i < edges; i++) {
        struct edge edge = {.id = id};
        (void)phys2d_body_point(search->level->world, id, i, &edge.ends[0]);
        (void)phys2d_body_point(search->level->world, id, (i + 1) % body.point_count,
                                &edge.ends[1]);
        if (!check_edge(search, &edge))
            return false;
    }
    return true;
}

static void check_all(struct search *search)
{
    size_t found = 0;
    for (size_t i = 0; i < search->links.count && found < PHYS2D_MAX_ERRORS; i++)
        found += !check_edge(search, &search->links.at[i]);
    for (phys2d_id id = {0};
         found < PHYS2D_MAX_ERRORS && (id = phys2d_body_next(search->level->world, id)).bits;)
        found += !check_outline(search, id);
    if (found == 0 && search->leads_off && search->grazing.link.bits)
        fail_crossing(search, search->grazing.link, search->grazing.outline, search->grazing.place);
}

void p2_check_crossed_links(const phys2d_level *level, struct p2_report *report)
{
    struct search search = {.level = level, .report = report};
    if (!gather_links(&search))
        p2_fail_for_memory(report);
    else if (search.links.count > 0)
        check_all(&search);
    P2_FREE(search.links);
    p2_tree_free(&search.tree);
}
