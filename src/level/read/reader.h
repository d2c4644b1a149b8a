/* Reading a level. The reader makes one pass over the text for each stage, so that a line may name
 * a body that is defined below it, and the limits are known to hold before anything is built. */
#ifndef P2_READER_H
#define P2_READER_H

#include "level/build/picture.h"
#include "level/read/words.h"

enum p2_stage {
    P2_STAGE_PRESCAN, /* prescan.c: the world, the count of bodies, the names that are taken */
    P2_STAGE_BODIES,  /* texts, balls, outlines, counters, and the groups that rules add to */
    P2_STAGE_LINKS,   /* links and joints, which name bodies */
    P2_STAGE_ACTIONS, /* actions, rules, plots and the selection, which name any body */
    P2_STAGE_COUNT
};

/* A body that an action will add. It is in the world while the text is read, so that it is checked
 * and other lines can name it, and it is removed at the end. */
struct p2_future_body {
    phys2d_id id;
    uint64_t tick;
    double time;
    size_t line;
};

struct p2_prescan {
    size_t lines_for[P2_STAGE_COUNT];
    size_t bodies, points;
    uint64_t cells; /* of all maps */
    bool past_limit, has_groups, has_links, opens_a_wall;
    bool world_is_good;
    struct p2_values world;
    vec map_size; /* m, at the size that a map has with no world */
};

struct p2_reader {
    phys2d_text text;
    phys2d_level *level;
    struct p2_prescan prescan;
    struct p2_buffer title, about;
    size_t title_line, view_line, next_line;
    P2_ARRAY(struct p2_future_body) future_bodies; /* in order of id */

    /* The present line. */
    struct p2_lines lines;
    struct p2_words words;      /* at its first */
    enum p2_keyword_id keyword; /* of the action, in a timed one; P2_KEYWORD_COUNT if unknown */
    bool timed;
    struct p2_statement statement;
    struct p2_picture picture;

    struct p2_report report;
};

/* Parses the present line into reader->statement. */
bool p2_reader_parse(struct p2_reader *reader);

/* phys2d_level_read for a text that the user never sees: errors name bodies without their lines. */
phys2d_status p2_read_unseen(phys2d_text text, phys2d_level **level, phys2d_error_handler *handler,
                             void *context);

#endif
