#include "collision/cell_size.h"
#include "collision/bounds.h"

enum {
    SAMPLES = 64,
    MAX_CELL_IN_MEDIANS = 4, /* a larger shape would put too many ordinary ones in a cell */
    MAX_CELL_IN_WIDTHS = 3   /* a faster shape takes several bounds in a tick */
};

struct sample {
    uint32_t shapes[SAMPLES];
    size_t count;
};

/* The golden ratio keeps the picks from falling in step with rows of bodies. */
static void take_sample(const struct p2_shapes *shapes, struct sample *sample)
{
    size_t first = shapes->bodies->first_free_ball, count = shapes->count - first;
    size_t picks = count < SAMPLES ? count : SAMPLES;
    sample->count = 0;
    for (size_t i = 0; i < picks; i++) {
        size_t from = i * count / picks, run = (i + 1) * count / picks - from;
        uint32_t shape = (uint32_t)(first + from + ((i * 40503 & 0xffff) * run >> 16));
        if (p2_shape_has_bound(shapes, shape))
            sample->shapes[sample->count++] = shape;
    }
}

static vec velocity_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return shapes->bodies->states.at[p2_carriers_of(shapes, shape).first].velocity;
}

/* The frame drifts only with a cloud that flies as one, by more than its bodies' radii a tick. */
static vec drift_of(const struct p2_shapes *shapes, const struct sample *sample)
{
    vec mean = {0, 0};
    double square = 0, radius = 0, each = 1 / (double)sample->count;
    for (size_t i = 0; i < sample->count; i++) {
        mean = vec_mul_add(mean, velocity_of(shapes, sample->shapes[i]), each);
        square += vec_length_squared(velocity_of(shapes, sample->shapes[i])) * each;
        radius += p2_shape_radius(shapes, sample->shapes[i]) * each;
    }
    bool as_one = vec_length_squared(mean) > 0.9 * square;
    return as_one && vec_length(mean) * shapes->bodies->dt > 2 * radius ? mean : (vec){0, 0};
}

static void insert_in_order(double *values, size_t count, double value)
{
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

struct p2_grid_plan p2_plan_grid(const struct p2_shapes *shapes)
{
    struct sample sample;
    take_sample(shapes, &sample);
    struct p2_grid_plan plan = {.cell = 1};
    if (sample.count == 0)
        return plan;
    plan.drift = drift_of(shapes, &sample);
    double extents[SAMPLES];
    for (size_t i = 0; i < sample.count; i++) {
        uint32_t shape = sample.shapes[i];
        struct p2_aabb box = p2_shape_bound(shapes, plan.drift, shape, 0);
        double extent = p2_max(box.high.x - box.low.x, box.high.y - box.low.y);
        if (p2_shape_is_ball(shapes, shape) && !(p2_shape_flags(shapes, shape) & P2_ENGAGED))
            extent = p2_min(extent, MAX_CELL_IN_WIDTHS * 2 * p2_shape_radius(shapes, shape));
        insert_in_order(extents, i, p2_max(extent, PHYS2D_MIN_RADIUS));
        plan.region = i ? p2_aabb_union(plan.region, box) : box;
    }
    size_t last = sample.count - 1;
    while (last > sample.count / 2 &&
           extents[last] > MAX_CELL_IN_MEDIANS * extents[sample.count / 2])
        last--;
    plan.cell = 1.1 * extents[last];

    /* In a thin gas, cells of up to one for each shape cost no more than smaller ones. */
    vec size = vec_sub(plan.region.high, plan.region.low), margin = vec_scale(size, 2.0 / SAMPLES);
    if (!(shapes->bodies->flags & P2_ENGAGED))
        plan.cell = p2_clamp(sqrt(size.x * size.y / shapes->count), plan.cell, 2 * plan.cell);
    plan.region =
        (struct p2_aabb){vec_sub(plan.region.low, margin), vec_add(plan.region.high, margin)};
    return plan;
}
