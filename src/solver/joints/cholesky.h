/* A sparse symmetric positive definite system in blocks of 3 by 3, solved by LDLᵀ factorization. */
#ifndef P2_CHOLESKY_H
#define P2_CHOLESKY_H

#include "motion/bodies.h"

/* A block below the diagonal. */
struct p2_block {
    double at[3][3];
    uint32_t row;
};

struct p2_column {
    double diagonal[3][3];  /* only its lower triangle is used */
    double least[3];        /* of each pivot, whatever rounding has done to it */
    double value[3];        /* the right-hand side, and then the solution */
    struct p2_range blocks; /* in order of row, and with all that elimination fills in */
};

/* Solves the system of a range of columns, and destroys its matrix. */
void p2_cholesky_solve(struct p2_column *columns, struct p2_block *blocks, struct p2_range range);

#endif
