/* Right-looking elimination. Each diagonal block becomes L D Lᵀ, with the inverse of D on its
 * diagonal, and each block B below it becomes B L⁻ᵀ. Inverting the diagonal blocks outright would
 * be simpler, but loses the masses beside the much greater weights of the joints. */
#include "solver/joints/cholesky.h"

P2_INLINE void factor(struct p2_column *column)
{
    double(*a)[3] = column->diagonal;
    a[0][0] = 1 / p2_max(a[0][0], column->least[0]);
    double first = a[1][0] * a[0][0], second = a[2][0] * a[0][0];
    a[1][1] = 1 / p2_max(a[1][1] - first * a[1][0], column->least[1]);
    double coupling = a[2][1] - second * a[1][0];
    a[2][1] = coupling * a[1][1];
    a[2][2] = 1 / p2_max(a[2][2] - second * a[2][0] - a[2][1] * coupling, column->least[2]);
    a[1][0] = first;
    a[2][0] = second;
}

P2_INLINE void substitute(const struct p2_column *column, double x[3])
{
    x[1] -= column->diagonal[1][0] * x[0];
    x[2] -= column->diagonal[2][0] * x[0] + column->diagonal[2][1] * x[1];
}

/* x D⁻¹ y */
P2_INLINE double product(const struct p2_column *column, const double x[3], const double y[3])
{
    return x[0] * column->diagonal[0][0] * y[0] + x[1] * column->diagonal[1][1] * y[1] +
           x[2] * column->diagonal[2][2] * y[2];
}

static void fill_in(const struct p2_column *columns, struct p2_block *blocks,
                    const struct p2_column *column)
{
    for (uint32_t k = column->blocks.first; k < column->blocks.end; k++) {
        struct p2_block *target = blocks + columns[blocks[k].row].blocks.first;
        for (uint32_t i = k + 1; i < column->blocks.end; i++) {
            while (target->row != blocks[i].row)
                target++;
            for (size_t r = 0; r < 3; r++)
                for (size_t c = 0; c < 3; c++)
                    target->at[r][c] -= product(column, blocks[i].at[r], blocks[k].at[c]);
        }
    }
}

P2_INLINE void eliminate(const struct p2_column *restrict column, struct p2_block *restrict block,
                         struct p2_column *restrict later)
{
#pragma GCC unroll 3
    for (size_t r = 0; r < 3; r++) {
        substitute(column, block->at[r]);
        later->value[r] -= product(column, block->at[r], column->value);
#pragma GCC unroll 3
        for (size_t c = 0; c <= r; c++)
            later->diagonal[r][c] -= product(column, block->at[r], block->at[c]);
    }
}

P2_INLINE void substitute_back(const struct p2_column *columns, const struct p2_block *blocks,
                               struct p2_column *column)
{
    double x = column->value[0], y = column->value[1], z = column->value[2];
    for (uint32_t i = column->blocks.first; i < column->blocks.end; i++) {
        const double(*at)[3] = blocks[i].at, *known = columns[blocks[i].row].value;
        x -= at[0][0] * known[0] + at[1][0] * known[1] + at[2][0] * known[2];
        y -= at[0][1] * known[0] + at[1][1] * known[1] + at[2][1] * known[2];
        z -= at[0][2] * known[0] + at[1][2] * known[1] + at[2][2] * known[2];
    }
    column->value[2] = z *= column->diagonal[2][2];
    column->value[1] = y = y * column->diagonal[1][1] - column->diagonal[2][1] * z;
    column->value[0] =
        x * column->diagonal[0][0] - column->diagonal[1][0] * y - column->diagonal[2][0] * z;
}

void p2_cholesky_solve(struct p2_column *columns, struct p2_block *blocks, struct p2_range range)
{
    for (struct p2_column *column = columns + range.first; column < columns + range.end; column++) {
        factor(column);
        substitute(column, column->value);
        for (uint32_t i = column->blocks.first; i < column->blocks.end; i++)
            eliminate(column, &blocks[i], &columns[blocks[i].row]);
        if (column->blocks.end - column->blocks.first > 1)
            fill_in(columns, blocks, column);
    }
    for (uint32_t i = range.end; i-- > range.first;)
        substitute_back(columns, blocks, &columns[i]);
}
