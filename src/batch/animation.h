/* The shapes of a world, recorded frame by frame as keyframes for an SVG. A still figure is an
 * animation of one frame. Lengths are in the SVG's own units, with y down. */
#ifndef BATCH_ANIMATION_H
#define BATCH_ANIMATION_H

#include "batch/buffer.h"

#include <phys2d/raster.h>

enum {
    FIGURE_SIZE = 2000, /* units along the world's longer side; places are rounded to whole units */
    LINE_WIDTH = 6      /* of the thinnest line */
};

enum channel_kind {
    CHANNEL_PLACE,
    CHANNEL_ANGLE,
    CHANNEL_POINTS,  /* relative to the place */
    CHANNEL_DISPLAY, /* "none" while the shape does not exist */
    CHANNEL_TRAIL,   /* the places of the body's centre so far */
    CHANNELS
};

/* The values of one attribute, each kept only if it differs from the one before. */
struct channel {
    struct buffer values; /* each ends with a semicolon */
    struct buffer frames; /* a uint64_t for each value: the frame in which it begins */
    size_t count, last;   /* of the values; the offset of the last */
};

/* What cannot change within a track. It has no padding. */
struct track_key {
    uint64_t body;
    int64_t part, kind, fill, layer, color, edge_color;
    double radius;
};

/* One shape through time. */
struct track {
    struct track_key key;
    size_t serial;       /* in order of first appearance */
    uint64_t end_frame;  /* the one after the last in which it was seen */
    int64_t trail_color; /* of a trail: its body's latest */
    struct buffer text;
    struct channel channels[CHANNELS];
};

/* Set `world`, and zero the rest. */
struct animation {
    const phys2d_world *world;
    phys2d_vec size; /* of the world's box */
    double scale;    /* units to a metre */
    uint64_t frames;
    struct track **tracks;
    size_t track_count, track_capacity;
    void *tree;   /* of the tracks by key, for tsearch */
    size_t bytes; /* at least this many will be written */
    phys2d_status status;
};

/* These fail with PHYS2D_ERR_LIMIT as soon as the SVG is sure to be too large. */
phys2d_status animation_add_frame(struct animation *animation);
phys2d_status animation_extend_trails(struct animation *animation);

/* Sorts the tracks in the order of painting. */
void animation_sort(struct animation *animation);

uint64_t channel_frame(const struct channel *channel, size_t index);

void animation_free(struct animation *animation);

#endif
