/* phys2d, the batch program: a level in, numbers or a picture out. */
#ifndef BATCH_H
#define BATCH_H

#include <phys2d/phys2d.h>

enum { MAX_NAMES = 64 };

/* What the command line asks for. */
struct request {
    double time, every; /* s; negative if not given */
    const char *only[MAX_NAMES];
    size_t only_count;
    int threads, columns, rows;
    phys2d_glyphs glyphs;
};

struct run {
    const struct request *request;
    char *path;
    phys2d_level *level;
    phys2d_world *world;
    bool seen[MAX_NAMES]; /* whether each name of --only has matched a body */
};

/* When a command has something to print. */
enum moments {
    SAMPLES, /* at the start, every --every, and the end */
    EACH_TICK,
    THE_END,
    NEVER
};

struct command {
    const char *name, *help;
    const char *header; /* of its table, if it prints one */
    double time;        /* s, unless told */
    enum moments moments;
    bool takes_only;
    phys2d_status (*print)(struct run *run);
};

/* commands.c */
extern const struct command COMMANDS[];
extern const size_t COMMAND_COUNT;

/* run.c: carries out a command on a level, and returns the exit status. */
int run_command(const struct command *command, const struct request *request, char *path);

/* True if --only lets a body of this name through. */
bool run_shows(struct run *run, const char *name);

/* output.c: standard output. A failed write ends the program. */
void output_text(const char *text, size_t size);
void output_line(const char *text);
void output_word(const char *word); /* a cell of a table, as is the next */
void output_number(double number);
void output_end_row(void);
void output_flush(void);

/* progress.c: now and then, sends the rows so far and says how far a long run has come. */
void progress_start(void);
void progress_show(double time, double end);
void progress_clear(void);

#endif
