#include "raster/cloth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct knot {
    unsigned long column, row;
};

struct cloth {
    const phys2d_world *world;
    const char *name;
    int name_size;
};

/* Reads "CLOTH.COLUMN.ROW-...", from the end, since the cloth's own name may hold dots and dashes.
 */
static bool read_name(struct cloth *cloth, struct knot *first)
{
    const char *at = strrchr(cloth->name, '-');
    unsigned long *numbers[] = {&first->row, &first->column};
    for (int i = 0; at && i < 2; i++) {
        const char *end = at;
        while (at > cloth->name && at[-1] >= '0' && at[-1] <= '9')
            at--;
        if (at == end || at == cloth->name || at[-1] != '.')
            return false;
        *numbers[i] = strtoul(at--, NULL, 10);
    }
    cloth->name_size = at ? (int)(at - cloth->name) : 0;
    return at;
}

static phys2d_id find_link(const struct cloth *cloth, struct knot from, struct knot to)
{
    char name[PHYS2D_MAX_NAME + 1];
    int size = snprintf(name, sizeof name, "%.*s.%lu.%lu-%lu.%lu", cloth->name_size, cloth->name,
                        from.column, from.row, to.column, to.row);
    return size < (int)sizeof name ? phys2d_body_find(cloth->world, name) : (phys2d_id){0};
}

static bool find_ends(const struct cloth *cloth, struct knot from, struct knot to, phys2d_vec *a,
                      phys2d_vec *b)
{
    phys2d_id link = find_link(cloth, from, to);
    return phys2d_body_point(cloth->world, link, 0, a) == PHYS2D_OK &&
           phys2d_body_point(cloth->world, link, 1, b) == PHYS2D_OK;
}

bool p2_find_cloth_cell(const phys2d_world *world, const phys2d_body *link,
                        struct p2_cloth_cell *cell)
{
    struct cloth cloth = {world, link->name, 0};
    struct knot first = {0};
    if (!read_name(&cloth, &first) ||
        strtoul(strrchr(link->name, '-') + 1, NULL, 10) != first.column + 1)
        return false;
    struct knot right = {first.column + 1, first.row}, up = {first.column, first.row + 1};
    struct knot far = {right.column, up.row};
    cell->is_odd = (first.column + first.row) % 2;
    return find_link(&cloth, up, far).bits &&
           find_ends(&cloth, first, up, &cell->corners[0], &cell->corners[3]) &&
           find_ends(&cloth, right, far, &cell->corners[1], &cell->corners[2]);
}
