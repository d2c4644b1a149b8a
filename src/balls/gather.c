/* From the world's balls to tracks in the order of the grid. */
#include "balls/envelope.h"
#include "balls/view.h"
#include "physics/sense.h"

enum { BALLS_PER_PART = 2500, PLACEMENTS_AHEAD = 96 };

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

static void list_hoppers(struct p2_flock *flock, struct p2_part *part, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (p2_placement_of(flock, i)->roam < 0)
            p2_part_expect(part, P2_PUSH(part->hoppers, i));
}

/* Enters some tracks in the grid, and returns a box that holds all that they can reach. */
static struct p2_box enter_chunk(struct p2_flock *flock, struct p2_part *part, uint32_t first,
                                 uint32_t end)
{
    const struct p2_grid grid = flock->grid;
    const struct p2_placement *placements = flock->placements.at;
    const uint32_t *order = flock->order.at, *keys = flock->keys.at;
    const uint32_t ahead = end + PLACEMENTS_AHEAD <= part->end ? PLACEMENTS_AHEAD : 0;
    enum { X, Y, ROAM, FIELDS = 4 }; /* the fourth only fills a vector */
    float low[FIELDS], high[FIELDS];
    for (int k = 0; k < FIELDS; k++)
        low[k] = INFINITY, high[k] = -INFINITY;
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(&placements[order[i + ahead]]);
        const struct p2_placement at = placements[order[i]];
        const float values[FIELDS] = {at.x, at.y, at.roam, at.spot.radius};
        grid.keys.at[i] = keys[order[i]];
        grid.x.at[i] = at.spot.x;
        grid.y.at[i] = at.spot.y;
        grid.radius.at[i] = at.spot.radius;
        for (int k = 0; k < FIELDS; k++) {
            low[k] = low[k] < values[k] ? low[k] : values[k];
            high[k] = high[k] > values[k] ? high[k] : values[k];
        }
    }
    if (low[ROAM] < 0 && flock->lazy)
        list_hoppers(flock, part, first, end);
    vec farthest = {p2_max(-low[X], high[X]), p2_max(-low[Y], high[Y])};
    return p2_box_about((vec){low[X], low[Y]}, (vec){high[X], high[Y]},
                        p2_roam(flock, farthest, (float)p2_max(-low[ROAM], high[ROAM])));
}

/* Ends a fresh track where its first envelope does. */
static void shorten(const struct p2_flock *flock, struct p2_track *track)
{
    track->until *= p2_first_share(flock, &flock->world->balls.at[track->home]);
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
        p2_track_fill(flock, i, flock->order.at[i], track);
        if (p2_placement_of(flock, i)->roam < 0)
            shorten(flock, track);
        if (track->flags & P2_ASLEEP) {
            track->flags |= P2_HELD;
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

/* A view cannot show an envelope that ends early, so those tracks are filled at once. */
static void lay_berths(struct p2_flock *flock)
{
    p2_copy_bytes(flock->berths.at, flock->order.at, flock->order.count * sizeof(uint32_t));
    flock->filled = 0;
    for (const struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++)
        for (size_t i = 0; i < part->hoppers.count; i++)
            shorten(flock, p2_track_take(flock, part->hoppers.at[i]));
}

bool p2_flock_fill(struct p2_flock *flock)
{
    flock->lazy = false;
    return p2_flock_run(flock, fill_part);
}

static bool may_be_lazy(const struct p2_flock *flock)
{
    return !(p2_flock_flags(flock) & ~(uint32_t)(P2_KNOT | P2_ROLLING | P2_DOZING)) &&
           !flock->zones && p2_forced_flags(flock->world) == P2_SPECIAL &&
           !p2_has_sensors(flock->world);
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
        !P2_RESIZE(flock->order, count) || !P2_RESIZE(flock->keys, count) ||
        !P2_RESIZE(flock->berths, count) || !P2_RESIZE(flock->chosen, count) ||
        !P2_RESERVE(flock->found, count + P2_WIDEST) ||
        !P2_RESIZE(flock->chunks, count / P2_CHUNK + P2_MOST_PARTS))
        return false;
    if (count == 0)
        return true;

    if (!p2_choose_scale(flock))
        return false;
    divide(flock, count);
    p2_place_balls(flock);
    flock->lazy = may_be_lazy(flock);
    divide(flock, flock->grid.count);
    if (!p2_flock_run(flock, enter_part))
        return false;
    if (flock->lazy)
        lay_berths(flock);
    struct p2_track spare;
    for (uint32_t i = flock->grid.count; i < count; i++)
        p2_loft_add(&flock->loft, i, p2_envelope_of(flock, p2_track_view(flock, i, &spare)));
    return true;
}
