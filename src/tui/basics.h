/* Small things that the whole program uses: the clock, vectors, round numbers and ids. */
#ifndef TUI_BASICS_H
#define TUI_BASICS_H

#include <phys2d/phys2d.h>

#include <math.h>

#define COUNT(table) (sizeof(table) / sizeof *(table))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define NO_BODY ((phys2d_id){0})

enum { PATH_SIZE = 4096, MESSAGE_SIZE = 1024 };

/* Seconds on a clock that never jumps. */
double now(void);

/* As snprintf, for text that may be cut. Returns false if it was. */
bool format(char *text, size_t size, const char *pattern, ...) PRINTF_LIKE(3, 4);

/* The same, after what the text already holds. */
bool append(char *text, size_t size, const char *pattern, ...) PRINTF_LIKE(3, 4);

/* Returns an array with room for one item after `count`, or NULL, which leaves it as it was. */
void *with_room(void *items, size_t count, size_t *capacity, size_t item_size);

/* 1, 2 or 5 times a power of ten: the one nearest to a positive number. */
double round_number_near(double number);

/* The nearest multiple of a step, as the short decimal that a person would type. */
double round_to(double number, double step);

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static inline phys2d_vec vec(double x, double y)
{
    return (phys2d_vec){x, y};
}

static inline phys2d_vec plus(phys2d_vec a, phys2d_vec b)
{
    return vec(a.x + b.x, a.y + b.y);
}

static inline phys2d_vec minus(phys2d_vec a, phys2d_vec b)
{
    return vec(a.x - b.x, a.y - b.y);
}

static inline phys2d_vec times(phys2d_vec a, double factor)
{
    return vec(a.x * factor, a.y * factor);
}

static inline double length(phys2d_vec a)
{
    return hypot(a.x, a.y);
}

static inline double dot(phys2d_vec a, phys2d_vec b)
{
    return a.x * b.x + a.y * b.y;
}

static inline phys2d_vec nearest_on_segment(phys2d_vec from, phys2d_vec to, phys2d_vec point)
{
    phys2d_vec along = minus(to, from);
    double fraction = length(along) > 0 ? dot(minus(point, from), along) / dot(along, along) : 0;
    return plus(from, times(along, clamp(fraction, 0, 1)));
}

static inline bool same_body(phys2d_id a, phys2d_id b)
{
    return a.bits == b.bits;
}

/* These return what the library's getters fill in. A body that is gone has a NULL name. */
phys2d_body body_of(const phys2d_world *world, phys2d_id id);
phys2d_motion motion_of(const phys2d_world *world, phys2d_id id);
phys2d_settings settings_of(const phys2d_world *world);
phys2d_outcome outcome_of(const phys2d_level *level);

/* True for a ball or outline that forces can move. */
bool is_free(const phys2d_world *world, phys2d_id id);

/* True for the kind of a link or joint. */
bool joins_bodies(int64_t kind);

/* True at every tick, or every few, so as to be true at most `rate` times a second. */
bool is_due(const phys2d_world *world, double rate);

#define EACH_BODY(id, world)                                                                       \
    for (phys2d_id id = phys2d_body_next(world, NO_BODY); (id).bits;                               \
         (id) = phys2d_body_next(world, id))

#endif
