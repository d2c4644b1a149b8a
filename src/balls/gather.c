/* From the world's balls to tracks in the order of the grid. */
#include "balls/envelope.h"

enum { SAMPLES = 96, BALLS_PER_PART = 2500 };

/* A ball this many times larger than the small ones has no say in the size of a cell. */
#define GIANT 3.0

/* What a few balls, spread evenly through the array, say of them all. */
struct sample {
    struct p2_box box;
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
        sample.box = p2_box_join(sample.box, (struct p2_box){ball->position, ball->position});
    }
    vec margin = vec_scale(vec_sub(sample.box.high, sample.box.low), 2.0 / SAMPLES);
    sample.box = (struct p2_box){vec_sub(sample.box.low, margin), vec_add(sample.box.high, margin)};
    return sample;
}

/* A cloud that flies as one is seen from within, where it is slow. */
static vec drift_of(const struct sample *sample)
{
    vec mean = {0, 0};
    double square = 0;
    for (size_t i = 0; i < sample->count; i++) {
        mean = vec_step(mean, sample->balls[i]->velocity, 1 / (double)sample->count);
        square += vec_square(sample->balls[i]->velocity) / (double)sample->count;
    }
    return vec_square(mean) > 0.9 * square ? mean : (vec){0, 0};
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

/* A cell holds the whole envelope of nearly every ordinary ball, unless they are very fast. */
static double cell_for(const struct p2_flock *flock, const struct sample *sample)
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
        struct p2_path path = {ball->position, ball->velocity, flock->world->settings.gravity};
        double swell = p2_envelope_swell(path, flock->drift, flock->slice.span);
        keep_greatest(widest, P2_COUNT(widest), P2_ENVELOPE_SKIN * ball->radius + swell);
        largest = p2_max(largest, ball->radius);
    }

    /* Rounded up to four bits, the size seldom changes, and so neither does the order. */
    int exponent = 0;
    double half = p2_clamp(1.08 * widest[sample->count / 48], 1.15 * largest, 2.1 * largest);
    double digits = ceil(16 * frexp(half, &exponent));
    return 2 * ldexp(digits / 16, exponent);
}

size_t p2_flock_parts(size_t balls)
{
    size_t twos = (balls + BALLS_PER_PART) / ((size_t)2 * BALLS_PER_PART);
    return twos == 0 ? 1 : 2 * twos < P2_MOST_PARTS ? 2 * twos : P2_MOST_PARTS - 2;
}

/* Parts begin at even tracks, for the kernels' sake. */
static void divide(struct p2_flock *flock, size_t in_grid)
{
    size_t count = flock->tracks.count, parts = p2_flock_parts(count);
    flock->part_count = parts + 1;
    for (size_t i = 0; i <= parts; i++) {
        struct p2_part *part = &flock->parts[i];
        part->first = (uint32_t)(i * in_grid / parts) & ~1U;
        part->end = i == parts ? (uint32_t)count : (uint32_t)((i + 1) * in_grid / parts) & ~1U;
        part->failed = false;
    }
}

static inline struct p2_placement placement_at(const struct p2_grid *grid, vec centre,
                                               double radius)
{
    int64_t x = p2_grid_units(grid, centre.x), y = p2_grid_units(grid, centre.y);
    return (struct p2_placement){.spot = {(uint32_t)x, (uint32_t)y, p2_grid_radius(grid, radius)},
                                 .key = p2_grid_key(grid, x, y),
                                 .share = 1};
}

/* For a ball that feels more than gravity, is fast, or is large. */
static struct p2_placement place_unusual(const struct p2_flock *flock, const struct p2_ball *ball)
{
    const struct p2_grid *grid = &flock->grid;
    double span = flock->slice.span, skin = P2_ENVELOPE_SKIN * ball->radius;
    struct p2_path path = {
        ball->position, ball->velocity,
        p2_flight_under_forces(flock->world, ball, ball->velocity, span).acceleration};
    double swell = p2_envelope_swell(path, flock->drift, span);
    float share =
        (float)p2_envelope_share(ball->radius, swell, p2_envelope_limit(grid, ball->radius));
    double radius = skin + swell * share;
    struct p2_placement placement =
        placement_at(grid, p2_envelope_centre(path, flock->drift, 0, span * share), radius);
    placement.share = share;
    placement.roam = (float)(skin + 2 * swell);
    if (radius > (P2_FITTING + 0.5) / 2 * grid->cell)
        placement.key = grid->cells;
    return placement;
}

static void place(void *context, size_t index)
{
    const struct p2_flock *flock = context;
    const phys2d_world *world = flock->world;
    const struct p2_grid grid = flock->grid;
    const struct p2_ball *balls = world->balls.at + world->fixed_balls;
    struct p2_placement *placements = flock->placements.at;
    const double span = flock->slice.span, fitting = P2_FITTING * grid.cell;
    const vec drift = flock->drift, gravity = world->settings.gravity;
    const uint32_t end = flock->parts[index].end, forced = p2_forced_flags(world);
    for (uint32_t i = flock->parts[index].first; i < end; i++) {
        const struct p2_ball *ball = &balls[i];
        struct p2_path path = {ball->position, ball->velocity, gravity};
        double swell = p2_envelope_swell(path, drift, span);
        double radius = P2_ENVELOPE_SKIN * ball->radius + swell;
        if (((ball->flags | P2_ANY_BALL) & forced) ||
            radius > p2_min(fitting, P2_MOST_SWOLLEN * ball->radius)) {
            placements[i] = place_unusual(flock, ball);
            continue;
        }
        placements[i] = placement_at(
            &grid, vec_step(path.position, vec_sub(path.velocity, drift), span / 2), radius);
        placements[i].roam = (float)(radius + swell);
    }
}

/* A counting sort, with one more cell at the end for the loft. */
static void sort_by_cell(struct p2_flock *flock)
{
    const struct p2_placement *placements = flock->placements.at;
    uint32_t *starts = flock->grid.starts.at, *order = flock->order.at;
    const uint32_t count = (uint32_t)flock->tracks.count, cells = flock->grid.cells;
    for (uint32_t i = 0; i < count; i++)
        starts[placements[i].key]++;
    for (uint32_t cell = 0, sum = 0; cell < cells; cell += 2) {
        starts[cell] = sum += starts[cell];
        starts[cell + 1] = sum += starts[cell + 1];
    }
    starts[cells] = count;
    for (uint32_t i = count; i-- > 0;)
        order[--starts[placements[i].key]] = i;
    flock->grid.count = starts[cells];
}

void p2_track_launch(const struct p2_flock *flock, struct p2_track *track)
{
    const phys2d_world *world = flock->world;
    track->path.acceleration = world->settings.gravity;
    track->spin_rate = 0;
    if (!((track->flags | P2_ANY_BALL) & p2_forced_flags(world)))
        return;
    const struct p2_ball *ball = &world->balls.at[track->home];
    double left = flock->slice.span - track->time;
    struct p2_flight flight = p2_flight_under_forces(world, ball, track->path.velocity, left);
    track->path.acceleration = flight.acceleration;
    if (flight.lasts < left)
        track->until = p2_min(track->until, track->time + flight.lasts);
    track->spin_rate = p2_ball_drive_spin(world, ball, (vec){0, 0});
}

static void copy_ball(struct p2_track *track, const struct p2_ball *ball, vec gravity)
{
    track->path = (struct p2_path){ball->position, ball->velocity, gravity};
    track->time = 0;
    track->radius = ball->radius;
    track->flags = ball->flags;
    track->stamp = 0;
    track->inverse_mass = ball->inverse_mass;
    track->bounce = ball->bounce;
    track->friction = ball->friction;
    track->lag = (vec){0, 0};
    track->angle = ball->angle;
    track->spin = ball->spin;
    track->spin_rate = 0;
    track->body = ball->body;
    track->first_load = ball->first_load;
    track->load_count = ball->load_count;
    track->losses = track->stride = 0;
}

static void enter(const struct p2_grid *grid, uint32_t entry, const struct p2_placement *placement)
{
    struct p2_spot spot = placement->spot;
    grid->keys.at[entry] = placement->key;
    grid->homes.at[entry] = (spot.y & 0xffff0000U) | spot.x >> P2_CELL_BITS;
    grid->x.at[entry] = spot.x;
    grid->y.at[entry] = spot.y;
    grid->radius.at[entry] = spot.radius;
}

static void start_unusual(const struct p2_flock *flock, struct p2_part *part,
                          struct p2_track *track)
{
    if (flock->world->balls.at[track->home].rest.asleep) {
        track->flags |= P2_ASLEEP | P2_HELD;
        track->path.acceleration = (vec){0, 0};
        part->kept_loads += track->load_count;
    } else {
        p2_track_launch(flock, track);
    }
    part->hops |= track->until < flock->slice.span;
}

/* Returns a box that holds all that the chunk's balls can reach. */
static struct p2_box fill_chunk(struct p2_flock *flock, struct p2_part *part, uint32_t first,
                                uint32_t end)
{
    const phys2d_world *world = flock->world;
    const struct p2_grid grid = flock->grid;
    const struct p2_ball *balls = world->balls.at;
    const struct p2_placement *placements = flock->placements.at;
    const uint32_t *order = flock->order.at, fixed = (uint32_t)world->fixed_balls;
    const uint32_t forced = p2_forced_flags(world);
    const vec gravity = world->settings.gravity;
    const double span = flock->slice.span;
    struct p2_track *track = &flock->tracks.at[first];
    struct p2_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    float roam = 0;
    uint32_t flags = 0;
    for (uint32_t i = first; i < end; i++, track++) {
        const struct p2_placement *placement = &placements[order[i]];
        const struct p2_ball *ball = &balls[fixed + order[i]];
        copy_ball(track, ball, gravity);
        track->home = fixed + order[i];
        track->until = span * placement->share;
        track->roam = placement->roam;
        if (((ball->flags | P2_ANY_BALL) & forced) || ball->rest.asleep || placement->share < 1)
            start_unusual(flock, part, track);
        flags |= track->flags;
        enter(&grid, i, placement);
        box = p2_box_join(box, (struct p2_box){ball->position, ball->position});
        roam = placement->roam > roam ? placement->roam : roam;
    }
    part->flags |= flags;
    return p2_box_about(box.low, box.high, p2_roam(flock, roam));
}

static void fill(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    part->flags = 0;
    part->kept_loads = 0;
    part->hops = false;
    for (uint32_t first = part->first; first < part->end; first += P2_CHUNK)
        flock->chunks.at[first / P2_CHUNK + index] = fill_chunk(
            flock, part, first, first + P2_CHUNK < part->end ? first + P2_CHUNK : part->end);
}

void p2_flock_dismiss(struct p2_flock *flock)
{
    flock->tracks.count = flock->order.count = flock->trespassers.count = flock->part_count = 0;
}

bool p2_flock_gather(struct p2_flock *flock)
{
    const phys2d_world *world = flock->world;
    size_t count = world->balls.count - world->fixed_balls;
    p2_flock_dismiss(flock);
    if (!P2_RESIZE(flock->tracks, count) || !P2_RESIZE(flock->placements, count) ||
        !P2_RESIZE(flock->order, count) || !P2_RESIZE(flock->chosen, count) ||
        !P2_RESERVE(flock->found, count + P2_WIDEST) ||
        !P2_RESIZE(flock->chunks, count / P2_CHUNK + P2_MOST_PARTS))
        return false;
    if (count == 0)
        return true;

    struct sample sample = take_sample(world->balls.at + world->fixed_balls, count);
    flock->drift = flock->zones ? (vec){0, 0} : drift_of(&sample);
    double cell = cell_for(flock, &sample);
    if (!p2_grid_lay_out(&flock->grid, cell, sample.box, count) ||
        !p2_loft_reset(&flock->loft, 2 * cell, count))
        return false;
    divide(flock, count);
    (void)p2_flock_run(flock, place);
    sort_by_cell(flock);
    divide(flock, flock->grid.count);
    (void)p2_flock_run(flock, fill);
    for (uint32_t i = flock->grid.count; i < count; i++) {
        flock->tracks.at[i].flags |= P2_LOFTED;
        p2_loft_add(&flock->loft, i, p2_envelope_of(flock, &flock->tracks.at[i]));
    }
    return true;
}
