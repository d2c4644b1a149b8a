/* Numbers as a level spells them and as a message shows them, the same in any locale. */
#ifndef P2_DECIMAL_H
#define P2_DECIMAL_H

#include "level/span.h"

/* True if the whole word is one number. One too large for a double gives an infinity. */
bool p2_number_parse(struct p2_span word, double *number);

/* Adds two numbers as the decimals that they spell, so that 0.1 and 0.2 make 0.3. Numbers that need
 * more than 15 digits between them are added as doubles. */
double p2_decimal_sum(double a, double b);

/* A number as a message shows it: p2_show(2.5).text */
struct p2_shown {
    char text[PHYS2D_NUMBER_SIZE];
};
struct p2_shown p2_show(double number);

/* The same to a micrometre, since a message has no use for a computed place's last digits. */
struct p2_shown p2_show_place(double metres);

#endif
