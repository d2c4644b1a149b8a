#include "basics.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool format(char *text, size_t size, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    int wanted = vsnprintf(text, size, pattern, values);
    va_end(values);
    return wanted >= 0 && (size_t)wanted < size;
}

bool append(char *text, size_t size, const char *pattern, ...)
{
    size_t used = strlen(text);
    va_list values;
    va_start(values, pattern);
    int wanted = vsnprintf(text + used, size - used, pattern, values);
    va_end(values);
    return wanted >= 0 && (size_t)wanted < size - used;
}

void *with_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t wanted = 2 * count + 16;
    void *grown = realloc(items, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

double round_number_near(double number)
{
    double power = pow(10, floor(log10(number)));
    double digit = number / power;
    return round_to(power * (digit < 1.5 ? 1 : digit < 3.2 ? 2 : digit < 7.1 ? 5 : 10), power);
}

double round_to(double number, double step)
{
    char digits[PHYS2D_NUMBER_SIZE];
    format(digits, sizeof digits, "%.14g", round(number / step) * step);
    return strtod(digits, NULL) + 0.0; /* the sum turns -0 into 0 */
}

phys2d_body body_of(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_get(world, id, &body);
    return body;
}

phys2d_motion motion_of(const phys2d_world *world, phys2d_id id)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    (void)phys2d_body_motion(world, id, &motion);
    return motion;
}

phys2d_settings settings_of(const phys2d_world *world)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_world_settings(world, &settings);
    return settings;
}

phys2d_outcome outcome_of(const phys2d_level *level)
{
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    (void)phys2d_level_outcome(level, &outcome);
    return outcome;
}

bool is_free(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = body_of(world, id);
    return body.mass > 0 && motion_of(world, id).can_move;
}

bool joins_bodies(int64_t kind)
{
    return kind >= PHYS2D_LINK && kind <= PHYS2D_WELD;
}

bool is_due(const phys2d_world *world, double rate)
{
    return phys2d_world_ticks(world) % (uint64_t)ceil(settings_of(world).rate / rate) == 0;
}
