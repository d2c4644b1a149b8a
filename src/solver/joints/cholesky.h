/* Sparse symmetric positive definite systems in blocks of 3 by 3, one in each lane and all of one
 * pattern, solved by LDLᵀ factorization.
 *
 * The elimination is right-looking. Each diagonal block becomes L D Lᵀ, with the inverse of D on
 * its diagonal, and each block B below it becomes B L⁻ᵀ. Inverting the diagonal blocks outright
 * would be simpler, but loses the masses beside the much greater weights of the joints. */
#ifndef P2_CHOLESKY_H
#define P2_CHOLESKY_H

#include "base/wide.h"
#include "motion/bodies.h"

/* A block below the diagonal. */
struct block {
    wide at[3][3];
};

struct column {
    wide diagonal[3][3]; /* only its lower triangle is used */
    wide least[3];       /* of each pivot, whatever rounding has done to it */
    wide value[3];       /* the right-hand side, and then the solution */
};

struct matrix {
    struct column *columns;
    struct block *blocks;
    const struct p2_range *spans; /* each column's blocks, with all that elimination fills in */
    const uint32_t *rows;         /* of each block, rising within a column */
    uint32_t first, size;         /* columns; those before the first are left alone */
};

/* A diagonal block as L D Lᵀ. */
struct factors {
    wide yx, zx, zy;
    wide inverses[3];
};

P2_INLINE struct factors factor(struct column *column)
{
    wide(*a)[3] = column->diagonal;
    struct factors f;
    f.inverses[0] = 1 / wide_max(a[0][0], column->least[0]);
    f.yx = a[1][0] * f.inverses[0];
    f.zx = a[2][0] * f.inverses[0];
    f.inverses[1] = 1 / wide_max(a[1][1] - f.yx * a[1][0], column->least[1]);
    wide coupling = a[2][1] - f.zx * a[1][0];
    f.zy = coupling * f.inverses[1];
    f.inverses[2] = 1 / wide_max(a[2][2] - f.zx * a[2][0] - f.zy * coupling, column->least[2]);
    a[0][0] = f.inverses[0], a[1][1] = f.inverses[1], a[2][2] = f.inverses[2];
    a[1][0] = f.yx, a[2][0] = f.zx, a[2][1] = f.zy;
    return f;
}

P2_INLINE void substitute(const struct factors *f, wide x[3])
{
    x[1] -= f->yx * x[0];
    x[2] -= f->zx * x[0] + f->zy * x[1];
}

/* x D⁻¹ y */
P2_INLINE wide product(const struct factors *f, const wide x[3], const wide y[3])
{
    return x[0] * f->inverses[0] * y[0] + x[1] * f->inverses[1] * y[1] +
           x[2] * f->inverses[2] * y[2];
}

P2_INLINE void fill_in(const struct matrix *matrix, const struct factors *f, struct p2_range span)
{
    struct block *blocks = matrix->blocks;
    for (uint32_t k = span.first; k + 1 < span.end; k++) {
        uint32_t target = matrix->spans[matrix->rows[k]].first;
        for (uint32_t i = k + 1; i < span.end; i++) {
            while (matrix->rows[target] != matrix->rows[i])
                target++;
            for (size_t r = 0; r < 3; r++)
#pragma GCC unroll 3
                for (size_t c = 0; c < 3; c++)
                    blocks[target].at[r][c] -= product(f, blocks[i].at[r], blocks[k].at[c]);
        }
    }
}

P2_INLINE void eliminate(const struct factors *f, const wide value[restrict 3],
                         struct block *restrict block, struct column *restrict later)
{
#pragma GCC unroll 3
    for (size_t r = 0; r < 3; r++) {
        substitute(f, block->at[r]);
        later->value[r] -= product(f, block->at[r], value);
#pragma GCC unroll 3
        for (size_t c = 0; c <= r; c++)
            later->diagonal[r][c] -= product(f, block->at[r], block->at[c]);
    }
}

P2_INLINE void substitute_back(const struct matrix *matrix, uint32_t index)
{
    struct column *column = &matrix->columns[index];
    wide x = column->value[0], y = column->value[1], z = column->value[2];
    for (uint32_t i = matrix->spans[index].first; i < matrix->spans[index].end; i++) {
        wide(*at)[3] = matrix->blocks[i].at, *known = matrix->columns[matrix->rows[i]].value;
        x -= at[0][0] * known[0] + at[1][0] * known[1] + at[2][0] * known[2];
        y -= at[0][1] * known[0] + at[1][1] * known[1] + at[2][1] * known[2];
        z -= at[0][2] * known[0] + at[1][2] * known[1] + at[2][2] * known[2];
    }
    column->value[2] = z *= column->diagonal[2][2];
    column->value[1] = y = y * column->diagonal[1][1] - column->diagonal[2][1] * z;
    column->value[0] =
        x * column->diagonal[0][0] - column->diagonal[1][0] * y - column->diagonal[2][0] * z;
}

/* Destroys the matrix. */
static void cholesky_solve(struct matrix matrix)
{
    for (uint32_t k = matrix.first; k < matrix.size; k++) {
        struct column *column = &matrix.columns[k];
        struct p2_range span = matrix.spans[k];
        struct factors f = factor(column);
        substitute(&f, column->value);
        for (uint32_t i = span.first; i < span.end; i++)
            eliminate(&f, column->value, &matrix.blocks[i], &matrix.columns[matrix.rows[i]]);
        fill_in(&matrix, &f, span);
    }
    for (uint32_t k = matrix.size; k-- > matrix.first;)
        substitute_back(&matrix, k);
}

#endif
