#include "wire.h"

#include "pane.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { CAPACITY = 64 << 20, MOMENT_MILLISECONDS = 2 };

static const char query[] = "\033[5n", answer[] = "\033[0n", last_identity_query[] = "\033[?u";

static void close_wire(void *context)
{
    struct wire *wire = context;
    if (!wire_has_ended(wire)) {
        kill(wire->process, SIGKILL);
        waitpid(wire->process, NULL, 0);
    }
    free(wire->bytes);
}

static _Noreturn void become_program(const struct wire *wire, const char *flags)
{
    const char *name = ptsname(wire->descriptor);
    setsid();
    int terminal = open(name, O_RDWR | O_NOCTTY);
    if (!wire->sends_no_signals)
        ioctl(terminal, TIOCSCTTY, 0);
    close(wire->descriptor);
    dup2(terminal, STDIN_FILENO);
    dup2(terminal, STDOUT_FILENO);
    if (wire->ignores_hang_up)
        signal(SIGHUP, SIG_IGN);
    execl(
        "/bin/sh", "sh", "-c",
        text_of(
            "ulimit -c 0; cd '%s' && exec env TERM=xterm-256color %s \"$PHYS2D_TUI\" %s level.txt",
            test_folder(), wire->environment ? wire->environment : "", flags),
        (char *)NULL);
    _exit(127);
}

void wire_resize(struct wire *wire, int columns, int rows)
{
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    ioctl(wire->descriptor, TIOCSWINSZ, &size);
}

void wire_open(struct wire *wire, const char *flags, const char *level)
{
    write_file("level.txt", level);
    forget_outer_terminal();
    wire->descriptor = posix_openpt(O_RDWR | O_NOCTTY);
    CHECK(wire->descriptor >= 0 && grantpt(wire->descriptor) == 0 &&
          unlockpt(wire->descriptor) == 0);
    if (!wire->has_no_size)
        wire_resize(wire, wire->columns ? wire->columns : 80, wire->rows ? wire->rows : 24);
    wire->process = fork();
    CHECK(wire->process >= 0);
    if (wire->process == 0)
        become_program(wire, flags);
    wire->bytes = calloc(CAPACITY, 1);
    wire->carried = pane_clock();
    CHECK(wire->bytes);
    test_defer(close_wire, wire);
    wire_await(wire, 0, "quit");
}

void wire_send(struct wire *wire, const char *keys)
{
    CHECK(write(wire->descriptor, keys, strlen(keys)) == (ssize_t)strlen(keys) ||
          wire_has_ended(wire));
}

static void take_output(struct wire *wire)
{
    struct pollfd source = {wire->descriptor, POLLIN, 0};
    for (int wait = MOMENT_MILLISECONDS; poll(&source, 1, wait) > 0; wait = 0) {
        ssize_t count = read(wire->descriptor, wire->bytes + wire->sent, CAPACITY - 1 - wire->sent);
        if (count <= 0)
            return;
        wire->sent += (size_t)count;
    }
}

struct wire *wire_carry(struct wire *wire)
{
    take_output(wire);
    double time = pane_clock(), room = wire->bytes_a_second * (time - wire->carried);
    size_t waiting = wire->sent - wire->arrived;
    wire->arrived += wire->bytes_a_second > 0 && room < (double)waiting ? (size_t)room : waiting;
    wire->carried = time;
    for (; wire->answered + strlen(query) <= wire->arrived; wire->answered++)
        if (strncmp(wire->bytes + wire->answered, query, strlen(query)) == 0) {
            wire->queries++;
            if (!wire->silent)
                wire_send(wire, answer);
        } else if (wire->replies && strncmp(wire->bytes + wire->answered, last_identity_query,
                                            strlen(last_identity_query)) == 0) {
            wire_send(wire, wire->replies);
        }
    return wire;
}

void wire_carry_for(struct wire *wire, double seconds)
{
    for (double end = pane_clock() + seconds; pane_clock() < end;)
        wire_carry(wire);
}

size_t wire_await(struct wire *wire, size_t from, const char *words)
{
    const char *found = NULL;
    AWAIT((found = strstr(wire_carry(wire)->bytes + from, words)) &&
          found + strlen(words) <= wire->bytes + wire->arrived);
    return (size_t)(found - wire->bytes);
}

bool wire_has_ended(struct wire *wire)
{
    wire->ended = wire->ended || waitpid(wire->process, &wire->status, WNOHANG) == wire->process;
    return wire->ended;
}

void wire_hang_up(struct wire *wire)
{
    close(wire->descriptor);
    wire->descriptor = -1;
}
