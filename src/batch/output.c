/* Rows are put together here and written in large pieces, since a trace may have millions. */
#include "batch/batch.h"

#include "cli/write.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROOM = 1 << 16 };

static struct {
    char bytes[ROOM];
    size_t size;
    bool in_row;
} pending;

/* A reader that has closed the pipe has all it wants. */
static _Noreturn void give_up(int cause)
{
    progress_clear();
    if (cause != EPIPE)
        (void)fprintf(stderr, "phys2d: cannot write the output: %s\n", strerror(cause));
    exit(cause == EPIPE ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void write_out(const char *bytes, size_t size)
{
    if (size > 0 && isatty(STDOUT_FILENO))
        progress_clear();
    if (!cli_write_all(STDOUT_FILENO, bytes, size))
        give_up(errno);
}

void output_flush(void)
{
    write_out(pending.bytes, pending.size);
    pending.size = 0;
}

void output_check_reader(void)
{
    struct stat file;
    struct pollfd out = {STDOUT_FILENO, POLLOUT, 0};
    if (fstat(STDOUT_FILENO, &file) == 0 && S_ISFIFO(file.st_mode) && poll(&out, 1, 0) > 0 &&
        (out.revents & (POLLERR | POLLHUP)))
        give_up(EPIPE);
}

void output_text(const char *text, size_t size)
{
    if (size > ROOM - pending.size)
        output_flush();
    if (size > ROOM) {
        write_out(text, size);
        return;
    }
    memcpy(pending.bytes + pending.size, text, size);
    pending.size += size;
}

void output_line(const char *text)
{
    output_text(text, strlen(text));
    output_text("\n", 1);
}

/* Room is made for a whole row at its start, so that output that is cut off ends with one. Only a
 * row of very many plots is longer than that room. */
static void start_cell(void)
{
    enum { ROW_ROOM = 4096, CELL_ROOM = 256 };
    if (ROOM - pending.size < (pending.in_row ? CELL_ROOM : ROW_ROOM))
        output_flush();
    if (pending.in_row)
        pending.bytes[pending.size++] = ',';
    pending.in_row = true;
}

/* A name begins with a letter and has no comma or quote, so it needs no quoting, and no
 * spreadsheet takes it for a formula. */
void output_word(const char *word)
{
    start_cell();
    output_text(word, strlen(word));
}

/* Adding 0 turns -0 into 0. */
void output_number(double number)
{
    start_cell();
    pending.size += phys2d_number_write(number + 0.0, pending.bytes + pending.size);
}

void output_end_row(void)
{
    pending.bytes[pending.size++] = '\n';
    pending.in_row = false;
}
