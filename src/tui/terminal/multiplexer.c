#include "multiplexer.h"

#include "tui/basics.h"

#include <poll.h>
#include <stdlib.h>

static const double query_interval = 2; /* s */

void multiplexer_start(struct multiplexer *multiplexer)
{
    *multiplexer = (struct multiplexer){
        .is_remote =
            (getenv("TMUX") || getenv("STY")) && (getenv("SSH_CONNECTION") || getenv("SSH_TTY")),
    };
}

/* tmux prints NAME=VALUE, or -NAME if the client that attached last lacks the variable. */
static void read_reply(struct multiplexer *multiplexer)
{
    struct pollfd reply = {fileno(multiplexer->query), POLLIN, 0};
    if (poll(&reply, 1, 0) <= 0)
        return;
    int first = getc(multiplexer->query);
    if (first != EOF)
        multiplexer->is_remote = first != '-';
    pclose(multiplexer->query);
    multiplexer->query = NULL;
}

void multiplexer_update(struct multiplexer *multiplexer)
{
    if (multiplexer->query) {
        read_reply(multiplexer);
    } else if (now() >= multiplexer->next_query && getenv("TMUX")) {
        multiplexer->next_query = now() + query_interval;
        multiplexer->query =
            popen("exec tmux show-environment SSH_CONNECTION </dev/null 2>/dev/null", "r");
    }
}
