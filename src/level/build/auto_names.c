#include "level/build/auto_names.h"

/* A numbered key is this bit, the stem, then the number. */
#define NUMBERED 0x80000000U
enum { NUMBER_BITS = 27, MAX_DIGITS = 8, SHORTEST_STEM = 3 };

static const char *stem_name(unsigned stem)
{
    if (stem >= P2_PEG_STEM)
        return stem == P2_PEG_STEM ? "peg" : "goal";
    return P2_KEYWORDS[stem].name;
}

static uint32_t numbered_key(unsigned stem, uint32_t number)
{
    return NUMBERED | stem << NUMBER_BITS | number;
}

/* FNV-1a */
static uint32_t hashed_key(struct p2_span name)
{
    uint32_t hash = 2166136261U;
    for (; name.at < name.end; name.at++)
        hash = (hash ^ (uint8_t)p2_lower(*name.at)) * 16777619U;
    return hash & ~NUMBERED;
}

uint32_t p2_name_key(struct p2_span name)
{
    name = p2_span_before(name, '.');
    struct p2_span letters = name;
    uint32_t number = 0;
    for (uint32_t worth = 1; letters.end > name.at && p2_is_digit(letters.end[-1]); worth *= 10)
        number += worth * (uint32_t)(*--letters.end - '0');

    if (letters.end - name.at >= SHORTEST_STEM && letters.end < name.end &&
        name.end - letters.end <= MAX_DIGITS && *letters.end != '0')
        for (unsigned stem = 0; stem < P2_STEM_COUNT; stem++)
            if (p2_span_is(letters, stem_name(stem)))
                return numbered_key(stem, number);
    return hashed_key(name);
}

bool p2_key_is_numbered(uint32_t key)
{
    return key & NUMBERED;
}

static bool is_among_sorted(const p2_indices *keys, uint32_t key)
{
    size_t low = 0, high = keys->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keys->at[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < keys->count && keys->at[low] == key;
}

bool p2_key_is_used(const struct p2_namer *namer, uint32_t key)
{
    for (size_t i = 0; namer->also_taken && i < namer->also_taken->count; i++)
        if (namer->also_taken->at[i] == key)
            return true;
    if (!p2_key_is_numbered(key))
        return false;
    unsigned stem = (key & ~NUMBERED) >> NUMBER_BITS;
    return key <= numbered_key(stem, namer->last[stem]) || is_among_sorted(namer->taken, key);
}

char *p2_append_index(char *end, const char *before, uint64_t index)
{
    end = stpcpy(end, before);
    for (uint64_t rest = index; rest >= 10; rest /= 10)
        end++;
    end[1] = '\0';
    char *digit = end;
    for (; index >= 10; index /= 10)
        *digit-- = (char)('0' + index % 10);
    *digit = (char)('0' + index);
    return end + 1;
}

void p2_next_name(struct p2_namer *namer, const phys2d_world *world, unsigned stem,
                  char name[P2_NAME_SIZE])
{
    for (bool taken = true; taken;) {
        uint32_t number = namer->last[stem] + 1;
        p2_append_index(name, stem_name(stem), number);
        taken =
            p2_key_is_used(namer, numbered_key(stem, number)) || phys2d_body_find(world, name).bits;
        namer->last[stem] = number;
    }
}
