#include "signals.h"

#include "tui/basics.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { RESCUE_SECONDS = 3 };

static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                              SIGPIPE, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM};
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
static const int watched_signals[SIGNAL_COUNT] = {SIGWINCH, SIGTSTP, SIGCONT};

/* Atomic, because a handler may run on the stepper's thread. */
static atomic_int happened[SIGNAL_COUNT], ending;
static int wake[2];
static void (*crash_rescue)(void);
static struct sigaction before_crash[COUNT(crashes)];

static bool is_ending(int number)
{
    for (size_t i = 0; i < COUNT(endings); i++)
        if (number == endings[i])
            return true;
    return false;
}

static void on_signal(int number)
{
    int saved = errno;
    for (int i = 0; i < SIGNAL_COUNT; i++)
        if (number == watched_signals[i])
            happened[i] = true;
    if (is_ending(number))
        ending = number;
    ssize_t written = write(wake[1], "", 1); /* a full pipe wakes the loop just as well */
    (void)written;
    errno = saved;
}

/* An ending interrupts a system call, which might otherwise wait for ever. */
static void handle(int number, void (*handler)(int), struct sigaction *before)
{
    struct sigaction action = {.sa_flags = is_ending(number) ? 0 : SA_RESTART};
    action.sa_handler = handler;
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, before);
}

/* Threads often fault together. The first does the rescue, and the others wait to die with it. */
static void on_crash(int number)
{
    static atomic_flag has_crashed = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_crashed)) {
        sleep(RESCUE_SECONDS);
        return;
    }
    handle(SIGALRM, SIG_DFL, NULL);
    alarm(RESCUE_SECONDS);
    crash_rescue();
    alarm(0);
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &before_crash[i], NULL);
    (void)raise(number);
}

void signals_on_crash(void (*rescue)(void))
{
    crash_rescue = rescue;
    for (size_t i = 0; i < COUNT(crashes); i++)
        handle(crashes[i], on_crash, &before_crash[i]);
}

int signals_catch(void)
{
    if (pipe(wake) != 0)
        return -1;
    fcntl(wake[0], F_SETFL, O_NONBLOCK);
    fcntl(wake[1], F_SETFL, O_NONBLOCK);
    for (size_t i = 0; i < COUNT(endings); i++)
        handle(endings[i], on_signal, NULL);
    for (size_t i = 0; i < COUNT(watched_signals); i++)
        handle(watched_signals[i], on_signal, NULL);
    handle(SIGXFSZ, SIG_IGN, NULL); /* the write then fails, and says why */
    return wake[0];
}

void signals_drain(void)
{
    char bytes[64];
    while (read(wake[0], bytes, sizeof bytes) > 0)
        continue;
}

bool signals_take(enum signal_event event)
{
    return atomic_exchange(&happened[event], false);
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
