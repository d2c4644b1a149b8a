/* From the world's balls to tracks in the order of the grid. */
#include "balls/envelope.h"
#include "balls/view.h"
#include "physics/sense.h"

#include <string.h>

enum { BALLS_PER_PART = 2500 };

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

static inline void describe(struct p2_placement *placement, double2 position, double2 velocity,
                            double radius)
{
    float2 rounded[] = {__builtin_convertvector(position, float2),
                        __builtin_convertvector(velocity, float2)};
    memcpy(&placement->x, &rounded[0], sizeof rounded[0]);
    memcpy(&placement->vx, &rounded[1], sizeof rounded[1]);
    placement->radius = (float)radius;
}

static inline void place_at(struct p2_placement *placement, const struct p2_grid *grid, vec centre,
                            double radius)
{
    int64_t x = p2_grid_units(grid, centre.x), y = p2_grid_units(grid, centre.y);
    placement->spot.x = (uint32_t)x;
    placement->spot.y = (uint32_t)y;
    placement->spot.radius = p2_grid_radius(grid, radius);
    placement->key = p2_grid_key(grid, x, y);
}

/* For a ball that feels more than gravity, is fast, or is large. */
static void place_unusual(struct p2_placement *placement, const struct p2_flock *flock,
                          const struct p2_ball *ball)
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
    place_at(placement, grid, p2_envelope_centre(path, flock->drift, 0, span * share), radius);
    placement->share = share;
    placement->roam = (float)(skin + 2 * swell);
    if (radius > (P2_FITTING + 0.5) / 2 * grid->cell)
        placement->key = grid->cells;
}

static void place(void *context, size_t index)
{
    struct p2_flock *flock = context;
    const phys2d_world *world = flock->world;
    const struct p2_grid grid = flock->grid;
    const double span = flock->slice.span, fitting = P2_FITTING * grid.cell;
    const double fall = p2_envelope_swell((struct p2_path){.acceleration = world->settings.gravity},
                                          (vec){0, 0}, span);
    const double2 drift = {flock->drift.x, flock->drift.y};
    const uint32_t first = flock->parts[index].first, forced = p2_forced_flags(world);
    const struct p2_ball *ball = world->balls.at + world->fixed_balls + first;
    struct p2_placement *placement = flock->placements.at + first;
    uint32_t flags = 0;
    bool asleep = false;
    for (uint32_t left = flock->parts[index].end - first; left-- > 0; ball++, placement++) {
        double2 position = {ball->position.x, ball->position.y};
        double2 velocity = (double2){ball->velocity.x, ball->velocity.y} - drift;
        describe(placement, position, velocity, ball->radius);
        flags |= ball->flags;
        asleep |= ball->rest.asleep;

        double2 half = velocity * (span / 2), squares = half * half;
        double swell = P2_ENVELOPE_SLACK * sqrt(squares[0] + squares[1]) + fall;
        double radius = P2_ENVELOPE_SKIN * ball->radius + swell;
        double2 centre = position + half;
        placement->share = 1;
        placement->roam = (float)(radius + swell);
        place_at(placement, &grid, (vec){centre[0], centre[1]}, radius);
        if (((ball->flags | P2_ANY_BALL) & forced) ||
            radius > p2_min(fitting, P2_MOST_SWOLLEN * ball->radius))
            place_unusual(placement, flock, ball);
    }
    flock->parts[index].flags = flags | (asleep ? P2_ASLEEP : 0U);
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

/* Enters some tracks in the grid, and returns a box that holds all that they can reach. */
static struct p2_box enter_chunk(struct p2_flock *flock, struct p2_part *part, uint32_t first,
                                 uint32_t end)
{
    const struct p2_grid grid = flock->grid;
    const struct p2_placement *placements = flock->placements.at;
    const uint32_t *order = flock->order.at;
    float left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY, roam = 0;
    for (uint32_t i = first; i < end; i++) {
        const struct p2_placement at = placements[order[i]];
        grid.keys.at[i] = at.key;
        grid.homes.at[i] = (at.spot.y & 0xffff0000U) | at.spot.x >> P2_CELL_BITS;
        grid.x.at[i] = at.spot.x;
        grid.y.at[i] = at.spot.y;
        grid.radius.at[i] = at.spot.radius;
        left = left < at.x ? left : at.x;
        right = right > at.x ? right : at.x;
        bottom = bottom < at.y ? bottom : at.y;
        top = top > at.y ? top : at.y;
        roam = roam > at.roam ? roam : at.roam;
        if (at.share < 1 && flock->lazy)
            p2_part_expect(part, P2_PUSH(part->hoppers, i));
    }
    vec farthest = {p2_max(fabsf(left), fabsf(right)), p2_max(fabsf(bottom), fabsf(top))};
    return p2_box_about((vec){left, bottom}, (vec){right, top}, p2_roam(flock, farthest, roam));
}

static void fill_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    const uint32_t forced = p2_forced_flags(flock->world), end = part->end;
    const double span = flock->slice.span;
    uint32_t flags = part->flags;
    part->hoppers.count = 0;
    for (uint32_t i = part->first; i < end; i++) {
        struct p2_track *track = &flock->tracks.at[i];
        bool asleep = p2_ball_of(flock, i)->rest.asleep;
        p2_track_fill(flock, i, track);
        if (asleep) {
            track->flags |= P2_ASLEEP | P2_HELD;
            track->path.acceleration = (vec){0, 0};
            part->kept_loads += track->load_count;
        } else if ((track->flags | P2_ANY_BALL) & forced) {
            p2_track_launch(flock, track);
        }
        flags |= track->flags;
        if (track->until < span)
            p2_part_expect(part, P2_PUSH(part->hoppers, i));
    }
    part->flags = flags;
}

static void enter_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    part->flags = 0;
    part->kept_loads = part->hoppers.count = 0;
    for (uint32_t first = part->first; first < part->end; first += P2_CHUNK)
        flock->chunks.at[first / P2_CHUNK + index] = enter_chunk(
            flock, part, first, first + P2_CHUNK < part->end ? first + P2_CHUNK : part->end);
    if (!flock->lazy)
        fill_part(flock, index);
}

bool p2_flock_fill(struct p2_flock *flock)
{
    flock->lazy = false;
    return p2_flock_run(flock, fill_part);
}

static bool may_be_lazy(const struct p2_flock *flock)
{
    return !(p2_flock_flags(flock) & ~(uint32_t)(P2_KNOT | P2_ROLLING)) && !flock->zones &&
           p2_forced_flags(flock->world) == P2_SPECIAL && !p2_has_sensors(flock->world);
}

void p2_flock_dismiss(struct p2_flock *flock)
{
    flock->tracks.count = flock->order.count = flock->trespassers.count = flock->part_count = 0;
    flock->lazy = false;
}

bool p2_flock_gather(struct p2_flock *flock)
{
    const phys2d_world *world = flock->world;
    size_t count = world->balls.count - world->fixed_balls;
    p2_flock_dismiss(flock);
    if (!P2_RESIZE(flock->tracks, count) || !P2_RESIZE(flock->placements, count) ||
        !P2_RESIZE(flock->order, count) || !P2_RESIZE(flock->stamps, count) ||
        !P2_RESIZE(flock->chosen, count) || !P2_RESERVE(flock->found, count + P2_WIDEST) ||
        !P2_RESIZE(flock->chunks, count / P2_CHUNK + P2_MOST_PARTS))
        return false;
    if (count == 0)
        return true;

    if (!p2_choose_scale(flock))
        return false;
    divide(flock, count);
    (void)p2_flock_run(flock, place);
    flock->lazy = may_be_lazy(flock);
    sort_by_cell(flock);
    divide(flock, flock->grid.count);
    P2_ZERO(flock->stamps);
    if (!p2_flock_run(flock, enter_part))
        return false;
    struct p2_track spare;
    for (uint32_t i = flock->grid.count; i < count; i++)
        p2_loft_add(&flock->loft, i, p2_envelope_of(flock, p2_track_view(flock, i, &spare)));
    return true;
}
