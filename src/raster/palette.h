/* The picture's colours, as numbers among the 256 of xterm. The first 16 are never used, because
 * each terminal's theme changes them. */
#ifndef P2_PALETTE_H
#define P2_PALETTE_H

#include <phys2d/body.h>
#include <phys2d/raster.h>

enum p2_tone {
    P2_TONE_BRIGHT, /* what moves */
    P2_TONE_MIDDLE, /* this and the next tell small neighbours apart */
    P2_TONE_DEEP,
    P2_TONE_DARK,  /* marks and edges on a body of the same hue */
    P2_TONE_MUTED, /* what is fixed */
    P2_TONES
};

/* A hue is a phys2d_color or one of these. Walls and pins have one tone. */
enum { P2_HUE_ORANGE = PHYS2D_GREY + 1, P2_HUE_WALL, P2_HUE_PIN };

/* Stands for the terminal's own foreground, where 0 stands for its background. */
enum { P2_FOREGROUND = 1 };

uint8_t p2_color_of(int hue, enum p2_tone tone, const phys2d_style *style);

/* The colour of a phys2d_color with bits of emphasis, or P2_FOREGROUND if it names none. */
uint8_t p2_color_of_ink(unsigned ink, const phys2d_style *style);

/* The squared distance in RGB between two colours from 16 to 255. */
int p2_color_distance(int a, int b);

/* Copies a caller's style over the defaults. False if it is out of range. */
bool p2_read_style(const phys2d_style *given, phys2d_style *style);

#endif
