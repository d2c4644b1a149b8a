/* Drawing each ball's first envelope, and sorting the balls by the cell that it lies in. */
#include "balls/envelope.h"
#include "balls/fetch.h"

#include <string.h>

/* Returns its cell. */
static inline uint32_t place_at(struct p2_placement *placement, const struct p2_grid *grid,
                                vec centre, double radius)
{
    int64_t x = p2_grid_units(grid, centre.x), y = p2_grid_units(grid, centre.y);
    placement->spot.x = (uint32_t)x;
    placement->spot.y = (uint32_t)y;
    placement->spot.radius = p2_grid_radius(grid, radius);
    return p2_grid_key(grid, x, y);
}

static struct p2_path first_path(const struct p2_flock *flock, const struct p2_ball *ball)
{
    struct p2_flight flight =
        p2_flight_under_forces(flock->world, ball, ball->velocity, flock->slice.span);
    return (struct p2_path){ball->position, ball->velocity, flight.acceleration};
}

static double share_of(const struct p2_flock *flock, double radius, double swell)
{
    return p2_envelope_share(radius, swell, p2_envelope_limit(&flock->grid, radius));
}

double p2_first_share(const struct p2_flock *flock, const struct p2_ball *ball)
{
    return share_of(flock, ball->radius,
                    p2_envelope_swell(first_path(flock, ball), flock->drift, flock->slice.span));
}

/* For a ball that feels more than gravity, is fast, or is large. */
static uint32_t place_unusual(struct p2_placement *placement, const struct p2_flock *flock,
                              const struct p2_ball *ball)
{
    const struct p2_grid *grid = &flock->grid;
    struct p2_path path = first_path(flock, ball);
    double span = flock->slice.span, skin = P2_ENVELOPE_SKIN * ball->radius;
    double swell = p2_envelope_swell(path, flock->drift, span);
    double share = share_of(flock, ball->radius, swell), radius = skin + swell * share;
    double widened = p2_envelope_widened(flock, radius),
           roam = skin + 2 * swell + (widened - radius);
    uint32_t key =
        place_at(placement, grid, p2_envelope_centre(path, flock->drift, 0, span * share), widened);
    placement->roam = (float)(share < 1 ? -roam : roam);
    return radius > (P2_FITTING + 0.5) / 2 * grid->cell ? grid->cells : key;
}

static void place(void *context, size_t index)
{
    struct p2_flock *flock = context;
    const phys2d_world *world = flock->world;
    const struct p2_grid grid = flock->grid;
    const double span = flock->slice.span, fitting = P2_FITTING * grid.cell;
    const double fall = p2_envelope_swell((struct p2_path){.acceleration = world->settings.gravity},
                                          (vec){0, 0}, span);
    const double margin = flock->margin;
    const double2 drift = {flock->drift.x, flock->drift.y};
    const uint32_t first = flock->parts[index].first, forced = p2_forced_flags(world);
    const struct p2_ball *end = p2_flock_balls(flock) + flock->parts[index].end;
    struct p2_placement *placement = flock->placements.at + first;
    uint32_t *key = flock->keys.at + first, flags = 0;
    for (const struct p2_ball *ball = p2_flock_balls(flock) + first; ball < end;
         ball++, placement++, key++) {
        p2_fetch_onward(ball, end);
        double2 position = {ball->position.x, ball->position.y};
        float2 rounded = __builtin_convertvector(position, float2);
        memcpy(&placement->x, &rounded, sizeof rounded);
        flags |= ball->flags;

        double2 half = ((double2){ball->velocity.x, ball->velocity.y} - drift) * (span / 2);
        double2 centre = position + half;
        double swell = P2_ENVELOPE_SLACK * p2_rough_length(half[0], half[1]) + fall;
        double radius = P2_ENVELOPE_SKIN * ball->radius + swell;
        double widened = p2_min(radius + margin, fitting);
        placement->roam = (float)(widened + swell);
        *key = place_at(placement, &grid, (vec){centre[0], centre[1]}, widened);
        if (((ball->flags | P2_ANY_BALL) & forced) ||
            radius > p2_min(fitting, P2_MOST_SWOLLEN * ball->radius))
            *key = place_unusual(placement, flock, ball);
    }
    flock->parts[index].flags = flags;
}

/* A counting sort, with one more cell at the end for the loft. */
static void sort_by_cell(struct p2_flock *flock)
{
    const uint32_t *keys = flock->keys.at;
    uint32_t *starts = flock->grid.starts.at, *order = flock->order.at;
    const uint32_t count = (uint32_t)flock->tracks.count, cells = flock->grid.cells;
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (uint32_t cell = 0, sum = 0; cell < cells; cell += 2) {
        starts[cell] = sum += starts[cell];
        starts[cell + 1] = sum += starts[cell + 1];
    }
    starts[cells] = count;
    for (uint32_t i = count; i-- > 0;)
        order[--starts[keys[i]]] = i;
    flock->grid.count = starts[cells];
}

void p2_place_balls(struct p2_flock *flock)
{
    (void)p2_flock_run(flock, place);
    sort_by_cell(flock);
}
