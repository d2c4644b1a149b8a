#include "level/groups.h"

/* What follows a prefix in a name, or NULL if the name does not begin so. */
static const char *after_prefix(const char *name, const char *prefix)
{
    for (; *prefix; name++, prefix++)
        if (p2_lower(*name) != p2_lower(*prefix))
            return NULL;
    return name;
}

bool p2_same_name(const char *a, const char *b)
{
    const char *rest = after_prefix(a, b);
    return rest && !*rest;
}

bool p2_is_member(const char *name, const char *group)
{
    const char *rest = name ? after_prefix(name, group) : NULL;
    return rest && *rest == '.';
}

phys2d_id p2_next_member(const phys2d_world *world, const char *group, phys2d_id after)
{
    do
        after = phys2d_body_next(world, after);
    while (after.bits && !p2_is_member(p2_body_read(world, after).name, group));
    return after;
}

phys2d_id p2_first_member(const phys2d_world *world, const char *name)
{
    if (strlen(name) > P2_MAX_GROUP_NAME)
        return (phys2d_id){0};
    char member[P2_NAME_SIZE], *end = p2_append_index(stpcpy(member, name), ".", 0);
    phys2d_id id = phys2d_body_find(world, member);
    p2_append_index(end, ".", 0);
    return id.bits ? id : phys2d_body_find(world, member);
}

phys2d_id p2_any_member(const phys2d_world *world, const char *group)
{
    phys2d_id first = p2_first_member(world, group);
    return first.bits ? first : p2_next_member(world, group, first);
}

uint32_t p2_find_declared(const struct p2_script *script, const p2_declarations *list,
                          const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (p2_same_name(name, p2_words_at(script, list->at[i].name)))
            return i;
    return P2_NONE;
}

uint32_t p2_find_maker(const struct p2_script *script, const char *name, uint64_t *number)
{
    for (uint32_t i = 0; i < script->groups.count; i++) {
        const char *group = p2_words_at(script, script->groups.at[i].name);
        if (!p2_is_member(name, group))
            continue;
        const char *rest = name + strlen(group) + 1;
        if (!p2_is_digit(*rest))
            continue;
        for (*number = 0; p2_is_digit(*rest) && *number < P2_MAX_MEMBER / 10; rest++)
            *number = *number * 10 + (uint64_t)(*rest - '0');
        if (!*rest || *rest == '.')
            return i;
    }
    return P2_NONE;
}

uint64_t p2_number_members(struct p2_statement *action, uint64_t first)
{
    if (action->keyword != P2_GRID) {
        p2_append_index(action->name + strlen(action->name), ".", first);
        return 1;
    }
    action->values.first = (double)first;
    return (uint64_t)(action->pairs.at[1].x * action->pairs.at[1].y);
}
