/* Decimal numbers to doubles and back: exact, quick, and the same in any locale. */
#ifndef P2_DECIMAL_H
#define P2_DECIMAL_H

#include "level/span.h"

/* True if the whole word is one number. One too large for a double gives an infinity. */
bool p2_number_parse(struct p2_span word, double *number);

/* A number as a message shows it: p2_show(2.5).text */
struct p2_shown {
    char text[PHYS2D_NUMBER_SIZE];
};
struct p2_shown p2_show(double number);

/* The same to a micrometre, since a message has no use for a computed place's last digits. */
struct p2_shown p2_show_place(double metres);

/* A finite double's magnitude is significand * 2^exponent. */
struct p2_binary {
    uint64_t significand;
    int exponent;
};
struct p2_binary p2_binary_of(double number);

/* A product rounded down, and whether that lost nothing. */
struct p2_scaled {
    uint64_t whole;
    bool exact;
};

/* factor * 2^twos * 10^tens, which must be from 1 to 2^64, with `tens` within 330 of 0. */
struct p2_scaled p2_scale(uint64_t factor, int twos, int tens);

/* The decimals that read as a positive double are, times 10^tens, the whole numbers low to high. */
struct p2_interval {
    uint64_t low, high;
};
struct p2_interval p2_interval_of(double number, int tens);

#endif
