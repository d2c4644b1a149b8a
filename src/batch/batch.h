/* phys2d, the batch program: a level in, numbers or a picture out. */
#ifndef BATCH_H
#define BATCH_H

#include "batch/animation.h"
#include "batch/cast.h"
#include "batch/measure.h"

#include <phys2d/phys2d.h>

enum { MAX_NAMES = 64, MESSAGE_SIZE = 300 };

enum format { FORMAT_NONE, FORMAT_TEXT, FORMAT_ANSI, FORMAT_SVG, FORMAT_CAST };

/* What the command line asks for. */
struct request {
    double time, every; /* s; negative if not given */
    const char *only[MAX_NAMES];
    size_t only_count;
    int threads, columns, rows;
    phys2d_glyphs glyphs;
    enum format format;
    bool has_glyphs, trails;
};

struct run {
    const struct request *request;
    char *path;
    phys2d_level *level;
    phys2d_world *world;
    bool seen[MAX_NAMES]; /* whether each name of --only has matched a body */
    double interval;      /* s between samples, a whole number of ticks */
    uint64_t intervals;   /* how many of those the run lasts */
    bool is_decided;      /* events has printed the win or the loss */
    unsigned fall_backs;  /* the kinds that have been told */

    struct columns columns; /* of measure */

    /* For draw and film. */
    phys2d_canvas *canvas;
    struct animation animation;
    struct cast cast;
};

/* When a command looks at the world. */
enum moments {
    SAMPLES, /* at the start, every --every, and the end */
    EACH_TICK,
    THE_END,
    NEVER
};

struct command {
    const char *name, *help;
    const char *header; /* of its table, if it prints one */
    double time, every; /* s, unless given; an `every` of 0 is one tick */
    enum moments moments;
    bool takes_only;
    enum format formats[3];                  /* those that it can write; the first is the default */
    phys2d_status (*start)(struct run *run); /* before the first moment; it may be NULL */
    phys2d_status (*sample)(struct run *run); /* at each of its moments */
    phys2d_status (*finish)(struct run *run); /* after the last; it may be NULL */
};

/* commands.c */
extern const struct command COMMANDS[];
extern const size_t COMMAND_COUNT;

/* pictures.c */
phys2d_status draw_sample(struct run *run);
phys2d_status draw_finish(struct run *run);
phys2d_status film_sample(struct run *run);
phys2d_status film_finish(struct run *run);

/* run.c: carries out a command on a level, and returns the exit status. */
int run_command(const struct command *command, const struct request *request, char *path);

/* Prints a message about the level as a whole. */
void run_complain(const struct run *run, const char *message);

/* True if --only lets a body of this name through. */
bool run_shows(struct run *run, const char *name);

/* output.c: standard output. A failed write ends the program. */
void output_text(const char *text, size_t size);
void output_line(const char *text);
void output_word(const char *word); /* a cell of a table, as is the next */
void output_number(double number);
void output_end_row(void);
void output_flush(void);
void output_check_reader(void); /* finds a closed pipe, though there is nothing to write */

/* progress.c: now and then, sends the rows so far and says how far a long run has come. */
void progress_start(void);
void progress_show(double time, double end);
void progress_clear(void);

#endif
