#include "signals.h"

#include "tui/basics.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#ifndef SIGWINCH
#define SIGWINCH 28 /* the BSDs hide it from strictly POSIX programs */
#endif

static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                              SIGPIPE, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM};
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
static const int watched_signals[SIGNAL_COUNT] = {SIGWINCH, SIGTSTP, SIGCONT};

static volatile sig_atomic_t happened[SIGNAL_COUNT], ending;
static int wake[2];
static void (*crash_rescue)(void);
static struct sigaction before_crash[COUNT(crashes)];

static void on_signal(int number)
{
    int saved = errno;
    bool is_news = false;
    for (int news = 0; news < SIGNAL_COUNT; news++)
        if (number == watched_signals[news])
            happened[news] = is_news = true;
    if (!is_news)
        ending = number;
    ssize_t written = write(wake[1], "", 1); /* a full pipe wakes the loop just as well */
    (void)written;
    errno = saved;
}

static void on_crash(int number)
{
    crash_rescue();
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &before_crash[i], NULL);
    (void)raise(number);
}

static void handle(int number, void (*handler)(int), struct sigaction *before)
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = handler;
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, before);
}

int signals_catch(void (*rescue)(void))
{
    if (pipe(wake) != 0)
        return -1;
    fcntl(wake[0], F_SETFL, O_NONBLOCK);
    fcntl(wake[1], F_SETFL, O_NONBLOCK);
    crash_rescue = rescue;
    for (size_t i = 0; i < COUNT(endings); i++)
        handle(endings[i], on_signal, NULL);
    for (size_t i = 0; i < COUNT(watched_signals); i++)
        handle(watched_signals[i], on_signal, NULL);
    for (size_t i = 0; i < COUNT(crashes); i++)
        handle(crashes[i], on_crash, &before_crash[i]);
    handle(SIGXFSZ, SIG_IGN, NULL); /* the write then fails, and says why */
    return wake[0];
}

void signals_drain(void)
{
    char bytes[64];
    while (read(wake[0], bytes, sizeof bytes) > 0)
        continue;
}

bool signals_take(enum signal_event news)
{
    if (!happened[news])
        return false;
    happened[news] = false;
    return true;
}

int signals_ending(void)
{
    return ending;
}

void signals_stop_job(void)
{
    handle(SIGTSTP, SIG_DFL, NULL);
    kill(0, SIGTSTP);
    handle(SIGTSTP, on_signal, NULL);
}

void signals_pass_on(void)
{
    if (ending) {
        handle(ending, SIG_DFL, NULL);
        (void)raise(ending);
    }
}
