#include "world/names.h"

#include <stdio.h>
#include <string.h>

static unsigned fold(char c)
{
    unsigned byte = (unsigned char)c;
    return byte - 'A' < 26 ? byte + ('a' - 'A') : byte;
}

static bool same_name(const char *a, const char *b)
{
    for (; *a && fold(*a) == fold(*b); a++)
        b++;
    return fold(*a) == fold(*b);
}

/* Bytes past ASCII count as letters, so that any script will do. */
static bool is_letter(char c)
{
    return fold(c) - 'a' < 26 || fold(c) >= 0x80;
}

static bool is_valid_name(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!is_letter(*c) && fold(*c) - '0' >= 10 && *c != '_' && *c != '-' && *c != '.')
            return false;
    return is_letter(*name);
}

/* The table's size is a power of two, and it is at most half full. */
static size_t home_of(const p2_indices *table, const char *name)
{
    uint64_t hash = 0;
    for (; *name; name++)
        hash = (hash ^ fold(*name)) * 0x9e3779b97f4a7c15U + (hash >> 29);
    return (size_t)(hash >> 32) & (table->count - 1);
}

/* The bucket that holds the name, or else the empty one where it belongs. */
static size_t bucket_of(const phys2d_world *world, const char *name)
{
    const p2_indices *table = &world->name_table;
    size_t bucket = home_of(table, name);
    while (table->at[bucket] != P2_NONE && !same_name(p2_name_of(world, table->at[bucket]), name))
        bucket = (bucket + 1) & (table->count - 1);
    return bucket;
}

static uint32_t slot_named(const phys2d_world *world, const char *name)
{
    return world->name_table.count ? world->name_table.at[bucket_of(world, name)] : P2_NONE;
}

phys2d_id phys2d_body_find(const phys2d_world *world, const char *name)
{
    uint32_t slot = name ? slot_named(world, name) : P2_NONE;
    return slot == P2_NONE ? (phys2d_id){0} : p2_id_of(world, slot);
}

static bool make_room_in_table(phys2d_world *world)
{
    p2_indices *table = &world->name_table;
    if (2 * ((size_t)world->body_count + 1) <= table->count)
        return true;
    size_t buckets = table->count ? 2 * table->count : 16;
    if (!P2_RESIZE(*table, buckets))
        return false;
    P2_FILL_NONE(*table);
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        size_t bucket = home_of(table, p2_name_of(world, slot));
        while (table->at[bucket] != P2_NONE)
            bucket = (bucket + 1) & (buckets - 1);
        table->at[bucket] = slot;
    }
    return true;
}

static void generate_name(const phys2d_world *world, phys2d_kind kind, struct p2_name *name)
{
    static const char stems[][8] = {"ball",  "segment", "chain", "polygon", "link",
                                    "hinge", "slider",  "weld",  "arc"};
    name->number = world->name_counters[kind];
    do {
        name->length = (size_t)snprintf(name->text, sizeof name->text, "%s%lu", stems[kind],
                                        (unsigned long)++name->number);
    } while (slot_named(world, name->text) != P2_NONE);
}

phys2d_status p2_name_choose(phys2d_world *world, const char *wanted, phys2d_kind kind,
                             struct p2_name *name)
{
    if (wanted) {
        name->length = strnlen(wanted, PHYS2D_MAX_NAME + 1);
        if (name->length > PHYS2D_MAX_NAME || !is_valid_name(wanted) ||
            slot_named(world, wanted) != P2_NONE)
            return PHYS2D_ERR_NAME;
        memcpy(name->text, wanted, name->length + 1);
        name->number = 0;
    } else {
        generate_name(world, kind, name);
    }
    size_t bytes = world->names.count + name->length + 1;
    if (bytes > UINT32_MAX)
        return PHYS2D_ERR_LIMIT;
    return make_room_in_table(world) && P2_RESERVE(world->names, bytes) ? PHYS2D_OK
                                                                        : PHYS2D_ERR_MEMORY;
}

void p2_name_give(phys2d_world *world, uint32_t slot, const struct p2_name *name)
{
    struct p2_body *body = &world->bodies.at[slot];
    P2_ASSERT(world->names.count + name->length < world->names.capacity);
    P2_ASSERT(slot_named(world, name->text) == P2_NONE);
    body->name = (uint32_t)world->names.count;
    memcpy(world->names.at + body->name, name->text, name->length + 1);
    world->names.count += name->length + 1;
    world->name_table.at[bucket_of(world, name->text)] = slot;
    if (name->number)
        world->name_counters[body->kind] = name->number;
}

void p2_name_forget(phys2d_world *world, uint32_t slot)
{
    p2_indices *table = &world->name_table;
    size_t mask = table->count - 1, hole = bucket_of(world, p2_name_of(world, slot));
    P2_ASSERT(table->at[hole] == slot);
    world->dead_name_bytes += strlen(p2_name_of(world, slot)) + 1;

    /* Backward-shift deletion: later names of the run move up, but none before its home bucket. */
    for (size_t i = (hole + 1) & mask; table->at[i] != P2_NONE; i = (i + 1) & mask) {
        size_t home = home_of(table, p2_name_of(world, table->at[i]));
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            table->at[hole] = table->at[i];
            hole = i;
        }
    }
    table->at[hole] = P2_NONE;
}
