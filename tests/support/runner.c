/* Runs the tests, each in a process of its own and several at once.
 *
 *     check [-v] [WORD...]
 *
 * With words, runs only the tests whose file or name contains one. -v lists each test with its
 * time and output. TEST_JOBS sets how many run at once. */
#include "support/check.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_JOBS = 4, /* more than two cores, since a terminal's tests mostly wait */
    MAX_JOBS = 64,
    TIMEOUT = 240, /* s; it only catches a hang, on the slowest of machines under a sanitizer */
    EXIT_SKIPPED = 77,
    PATH_SIZE = 256
};

struct job {
    const struct test *test;
    pid_t pid; /* 0 while the job is free */
    double start;
    FILE *output;
    char folder[PATH_SIZE];
};

static struct test *first_test, **next_test = &first_test;
static const char *own_folder;
static struct job jobs[MAX_JOBS];
static int passed, failed, skipped;
static bool verbose;
static volatile sig_atomic_t interrupted;

void test_register(struct test *test)
{
    *next_test = test;
    next_test = &test->next;
}

static struct cleanup {
    void (*run)(void *context);
    void *context;
} cleanups[256];
static size_t cleanup_count;

void test_defer(void (*run)(void *context), void *context)
{
    CHECK(cleanup_count < sizeof cleanups / sizeof *cleanups);
    cleanups[cleanup_count++] = (struct cleanup){run, context};
}

static void clean_up(void)
{
    while (cleanup_count > 0) {
        struct cleanup last = cleanups[--cleanup_count];
        last.run(last.context);
    }
}

/* A test that ends early still holds its memory, which is no leak worth a report. */
static _Noreturn void end_early(int status)
{
    clean_up();
    fflush(NULL);
    _exit(status);
}

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    end_early(EXIT_FAILURE);
}

void test_skip(const char *reason)
{
    puts(reason);
    end_early(EXIT_SKIPPED);
}

const char *test_folder(void)
{
    return own_folder;
}

static _Noreturn void give_up(const char *what)
{
    perror(what);
    exit(EXIT_FAILURE);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static _Noreturn void be_the_test(const struct job *job)
{
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(fileno(job->output), STDOUT_FILENO);
    dup2(fileno(job->output), STDERR_FILENO);
    own_folder = job->folder;
    alarm(TIMEOUT);
    job->test->run();
    clean_up();
    exit(EXIT_SUCCESS);
}

static void start(struct job *job, const struct test *test)
{
    /* Not TMPDIR: a socket in the folder needs a short path. */
    *job = (struct job){test, 0, now(), tmpfile(), "/tmp/phys2d-test-XXXXXX"};
    if (!job->output || !mkdtemp(job->folder))
        give_up("check: /tmp");
    fcntl(fileno(job->output), F_SETFD, FD_CLOEXEC);
    job->pid = fork();
    if (job->pid < 0)
        give_up("check: fork");
    if (job->pid == 0)
        be_the_test(job);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void release(struct job *job)
{
    kill(-job->pid, SIGKILL);
    nftw(job->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    fclose(job->output);
    job->pid = 0;
}

static void report(const struct job *job, const char *verdict)
{
    printf("%s %s: %s (%.2f s)\n", verdict, job->test->file, job->test->name, now() - job->start);
    rewind(job->output);
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, job->output) > 0;)
        printf("    %.*s\n", (int)strcspn(line, "\n"), line);
    free(line);
}

static void judge(const struct job *job, int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) {
        passed++;
        if (verbose)
            report(job, "ok  ");
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED) {
        skipped++;
        report(job, "SKIP");
    } else {
        failed++;
        report(job, "FAIL");
        if (WIFSIGNALED(status))
            printf("    %s\n",
                   WTERMSIG(status) == SIGALRM ? "timed out" : strsignal(WTERMSIG(status)));
    }
}

/* Waits for a test to end, and returns its job, now free. NULL if none runs, or on a signal. */
static struct job *finish_one(void)
{
    int status = 0;
    pid_t pid = interrupted ? -1 : wait(&status);
    for (struct job *job = jobs; pid > 0 && job < jobs + MAX_JOBS; job++) {
        if (job->pid == pid) {
            judge(job, status);
            release(job);
            return job;
        }
    }
    return NULL;
}

static bool is_wanted(const struct test *test, char **words)
{
    for (char **word = words; *word; word++)
        if (strstr(test->file, *word) || strstr(test->name, *word))
            return true;
    return !*words;
}

static void run_all(char **words)
{
    const char *asked = getenv("TEST_JOBS");
    long limit = asked ? strtol(asked, NULL, 10) : DEFAULT_JOBS, started = 0;
    if (limit < 1 || limit > MAX_JOBS)
        limit = DEFAULT_JOBS;

    for (const struct test *test = first_test; test; test = test->next) {
        if (!is_wanted(test, words))
            continue;
        struct job *job = started < limit ? &jobs[started++] : finish_one();
        if (!job)
            break;
        start(job, test);
    }
    while (finish_one())
        continue;
    for (struct job *job = jobs; job < jobs + MAX_JOBS; job++)
        if (job->pid)
            release(job);
}

static void note_interrupt(int number)
{
    interrupted = number;
}

/* Lets `build/check` be run by hand, as `make check` would. */
static void default_to_program(const char *variable, const char *program)
{
    char *path = realpath(program, NULL);
    setenv(variable, path ? path : program, 0);
    free(path);
}

int main(int count, char **arguments)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    default_to_program("PHYS2D", "./phys2d");
    default_to_program("PHYS2D_TUI", "./phys2d-tui");
    struct sigaction action = {.sa_handler = note_interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    verbose = count > 1 && strcmp(arguments[1], "-v") == 0;
    run_all(arguments + 1 + verbose);

    printf("%d passed, %d failed", passed, failed);
    if (skipped)
        printf(", %d skipped", skipped);
    puts(interrupted ? ", interrupted" : "");
    return failed || interrupted || passed + skipped == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
