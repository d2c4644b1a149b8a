/* The mouse reports whole cells, so a stroke is a staircase. The Ramer-Douglas-Peucker algorithm
 * removes the steps, and Chaikin's corner cutting then rounds all but the sharp corners. */
#include "stroke.h"

#include <string.h>

/* In columns; a row is 2. */
static const double step_height = 1.6; /* a smaller departure from a line is a step */
static const double closing_gap = 3;   /* between the ends of a stroke that closes */

static const double sharp_cosine = 0.26; /* a turn of more than 75 degrees stays a corner */

enum { CUTTING_ROUNDS = 2, MAX_OUTLINE_POINTS = MAX_STROKE_POINTS << CUTTING_ROUNDS };

struct outline {
    phys2d_vec points[MAX_OUTLINE_POINTS];
    size_t count;
    bool is_closed;
};

void stroke_add(struct stroke *stroke, phys2d_vec point)
{
    if (stroke->count == MAX_STROKE_POINTS) {
        stroke->count /= 2;
        for (size_t i = 0; i < stroke->count; i++)
            stroke->points[i] = stroke->points[2 * i];
    }
    stroke->points[stroke->count++] = point;
}

static phys2d_vec between(phys2d_vec from, phys2d_vec to, double fraction)
{
    return plus(from, times(minus(to, from), fraction));
}

/* Of the points between two, the farthest from their segment; or the first, if none is far. */
static size_t farthest(const phys2d_vec *points, size_t first, size_t last, double tolerance)
{
    size_t found = first;
    for (size_t i = first + 1; i < last; i++) {
        double distance =
            length(minus(points[i], nearest_on_segment(points[first], points[last], points[i])));
        if (distance > tolerance) {
            tolerance = distance;
            found = i;
        }
    }
    return found;
}

static void simplify(const struct stroke *stroke, double tolerance, struct outline *outline)
{
    size_t ends[MAX_STROKE_POINTS] = {stroke->count - 1}, waiting = 1, first = 0;
    outline->points[outline->count++] = stroke->points[0];
    while (waiting > 0) {
        size_t split = farthest(stroke->points, first, ends[waiting - 1], tolerance);
        if (split != first) {
            ends[waiting++] = split;
        } else {
            first = ends[--waiting];
            outline->points[outline->count++] = stroke->points[first];
        }
    }
}

static void cut_corners(struct outline *outline)
{
    phys2d_vec old[MAX_OUTLINE_POINTS];
    size_t count = outline->count;
    memcpy(old, outline->points, count * sizeof *old);
    outline->count = 0;
    for (size_t i = 0; i < count; i++) {
        phys2d_vec before = old[(i + count - 1) % count], after = old[(i + 1) % count];
        phys2d_vec in = minus(old[i], before), out = minus(after, old[i]);
        bool is_end = !outline->is_closed && (i == 0 || i == count - 1);
        if (is_end || dot(in, out) <= sharp_cosine * length(in) * length(out)) {
            outline->points[outline->count++] = old[i];
        } else {
            outline->points[outline->count++] = between(old[i], before, 0.25);
            outline->points[outline->count++] = between(old[i], after, 0.25);
        }
    }
}

bool stroke_statement(const struct stroke *stroke, double column,
                      char statement[STROKE_STATEMENT_SIZE])
{
    struct outline outline = {.count = 0};
    if (stroke->count < 2)
        return false;
    simplify(stroke, step_height * column, &outline);
    double gap = length(minus(outline.points[0], outline.points[outline.count - 1]));
    if (outline.count == 2 && gap < column)
        return false;
    outline.is_closed = outline.count > 3 && gap <= closing_gap * column;
    outline.count -= outline.is_closed;
    for (int round = 0; round < CUTTING_ROUNDS; round++)
        cut_corners(&outline);

    double step = round_number_near(column) / 10;
    size_t used = (size_t)snprintf(statement, STROKE_STATEMENT_SIZE, "%s",
                                   outline.is_closed    ? "polygon"
                                   : outline.count == 2 ? "segment"
                                                        : "chain");
    for (size_t i = 0; i < outline.count; i++)
        used += (size_t)snprintf(statement + used, STROKE_STATEMENT_SIZE - used, " %.14g %.14g",
                                 round_to(outline.points[i].x, step),
                                 round_to(outline.points[i].y, step));
    return true;
}
