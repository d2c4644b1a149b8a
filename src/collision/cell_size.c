/* Choosing the grid's cell size from a sample of the balls, and a frame that moves with them, in
 * which their swept bounds are small. */
#include "collision/swept_bound.h"

enum { SAMPLES = 96 };

/* A ball this many times larger than the small ones has no say in the size of a cell. */
#define GIANT 3.0

/* Of how far a typical ball of a gas goes in a slice: an impact seldom sends one further astray. */
#define DEFLECTION 0.9

/* Swept bounds are widened only until each meets about so many others. */
#define MEAN_NEIGHBOURS 1.2

/* What a few balls, spread evenly through the array, say of them all. */
struct sample {
    struct p2_aabb box;
    size_t count;
    const struct p2_ball *balls[SAMPLES];
};

static struct sample take_sample(const struct p2_ball *balls, size_t count)
{
    struct sample sample = {.box = {balls->position, balls->position},
                            .count = count < SAMPLES ? count : SAMPLES};
    for (size_t i = 0; i < sample.count; i++) {
        /* The golden ratio keeps the picks from falling in step with rows of balls. */
        size_t from = i * count / sample.count, stretch = (i + 1) * count / sample.count - from;
        const struct p2_ball *ball = &balls[from + ((i * 40503 & 0xffff) * stretch >> 16)];
        sample.balls[i] = ball;
        sample.box = p2_aabb_union(sample.box, (struct p2_aabb){ball->position, ball->position});
    }
    vec margin = vec_scale(vec_sub(sample.box.high, sample.box.low), 2.0 / SAMPLES);
    sample.box =
        (struct p2_aabb){vec_sub(sample.box.low, margin), vec_add(sample.box.high, margin)};
    return sample;
}

/* A cloud that flies as one is seen from within, where it is slow. */
static vec drift_of(const struct sample *sample)
{
    vec mean = {0, 0};
    double square = 0;
    for (size_t i = 0; i < sample->count; i++) {
        mean = vec_mul_add(mean, sample->balls[i]->velocity, 1 / (double)sample->count);
        square += vec_length_squared(sample->balls[i]->velocity) / (double)sample->count;
    }
    return vec_length_squared(mean) > 0.9 * square ? mean : (vec){0, 0};
}

/* Keeps the few greatest values that it is shown, greatest first. */
static void keep_greatest(double *greatest, size_t count, double value)
{
    for (size_t i = count; i-- > 0 && value > greatest[i];) {
        if (i + 1 < count)
            greatest[i + 1] = greatest[i];
        greatest[i] = value;
    }
}

/* The typical distance between balls, from that between the sampled ones. */
static double spacing_of(const struct sample *sample, size_t count)
{
    double nearest[SAMPLES / 4 + 1];
    for (size_t i = 0; i < P2_COUNT(nearest); i++)
        nearest[i] = -INFINITY;
    for (size_t i = 0; i < sample->count; i++) {
        double square = INFINITY;
        for (size_t k = 0; k < sample->count; k++)
            if (k != i)
                square = p2_min(square, vec_length_squared(vec_sub(sample->balls[i]->position,
                                                                   sample->balls[k]->position)));
        keep_greatest(nearest, P2_COUNT(nearest), -square);
    }
    return 2 * sqrt(-nearest[sample->count / 4] * (double)sample->count / (double)count);
}

static bool none_is_supported(const struct sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        if (sample->balls[i]->flags & P2_SUPPORTED)
            return false;
    return true;
}

static double area_for_each(const struct sample *sample, size_t count)
{
    vec size = vec_sub(sample->box.high, sample->box.low);
    return size.x * size.y / (double)count;
}

/* A cell holds the whole swept bound of nearly every ordinary ball, unless they are very fast. */
static double cell_for(struct p2_context *ctx, const struct sample *sample)
{
    double smallest[SAMPLES / 8 + 1], widest[SAMPLES / 48 + 1] = {0}, largest = 0;
    for (size_t i = 0; i < P2_COUNT(smallest); i++)
        smallest[i] = -INFINITY;
    for (size_t i = 0; i < sample->count; i++)
        keep_greatest(smallest, P2_COUNT(smallest), -sample->balls[i]->radius);
    for (size_t i = 0; i < sample->count; i++) {
        const struct p2_ball *ball = sample->balls[i];
        if (ball->radius > GIANT * -smallest[sample->count / 8])
            continue;
        struct p2_path path = {ball->position, ball->velocity, ctx->world->settings.gravity};
        double swell = p2_bound_swell(path, ctx->drift, ctx->slice.dt);
        keep_greatest(widest, P2_COUNT(widest), P2_BOUND_SKIN * ball->radius + swell);
        largest = p2_max(largest, ball->radius);
    }
    double wanted = 1.08 * widest[sample->count / 48];

    /* In a gas, a cell for each ball costs no more than smaller ones, and spares the fastest from
     * looking around. */
    if (none_is_supported(sample))
        wanted = p2_max(wanted, 0.9 * sqrt(area_for_each(sample, ctx->states.count)) / 2);
    bool fast = widest[sample->count / 48] > P2_MAX_SWOLLEN * largest && sample->count == SAMPLES;
    ctx->grid.elbow_room = fast ? spacing_of(sample, ctx->states.count) / 2 : 0;

    /* Rounded up to four bits, the size seldom changes, and so neither does the order. */
    int exponent = 0;
    double half = p2_clamp(wanted, 1.15 * largest, p2_max(2.1 * largest, ctx->grid.elbow_room));
    double digits = ceil(16 * frexp(half, &exponent));
    return 2 * ldexp(digits / 16, exponent);
}

/* A margin spares nearly every ball of a gas from looking around after an impact. There is none
 * beside the rig, which keeps clear only of bare swept bounds. */
static double margin_for(const struct p2_context *ctx, const struct sample *sample)
{
    if (ctx->zones || !none_is_supported(sample))
        return 0;
    double square = 0, radius = 0;
    for (size_t i = 0; i < sample->count; i++) {
        square += vec_length_squared(vec_sub(sample->balls[i]->velocity, ctx->drift));
        radius += sample->balls[i]->radius / (double)sample->count;
    }
    double travel = sqrt(square / (double)sample->count) * ctx->slice.dt;
    double area = area_for_each(sample, ctx->states.count);
    double widest = sqrt(radius * radius + MEAN_NEIGHBOURS * area / (4 * M_PI));
    return p2_clamp(widest - P2_BOUND_SKIN * radius - travel / 2, 0, DEFLECTION * travel);
}

bool p2_choose_scale(struct p2_context *ctx)
{
    size_t count = ctx->states.count;
    struct sample sample = take_sample(ctx->world->balls.at + ctx->world->fixed_balls, count);
    ctx->drift = ctx->zones ? (vec){0, 0} : drift_of(&sample);
    double cell = cell_for(ctx, &sample);
    ctx->margin = margin_for(ctx, &sample);
    return p2_grid_lay_out(&ctx->grid, cell, sample.box, count) &&
           p2_overflow_reset(&ctx->overflow, 2 * cell, count);
}
