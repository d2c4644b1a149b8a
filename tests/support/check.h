/* The test harness. A test is a function whose name states a law:
 *
 *     TEST(equal_elastic_balls_trade_velocities)
 *     {
 *         CHECK_NEAR(speed, 3, 1e-9);
 *     }
 *
 * Each runs in a process of its own, from the top folder, and ends at its first failed check. */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>

struct test {
    const char *file, *name;
    void (*run)(void);
    struct test *next;
};

void test_register(struct test *test);
_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Ends the test as skipped, for want of a tool. */
_Noreturn void test_skip(const char *reason);

/* An empty folder of this test's own, removed after it. */
const char *test_folder(void);

/* Runs a function when the test ends, however it does. Last in, first out. */
void test_defer(void (*run)(void *context), void *context);

void check_near(const char *file, int line, const char *what, double value, double right,
                double tolerance);
void check_between(const char *file, int line, const char *what, double value, double low,
                   double high);
void check_text(const char *file, int line, const char *text, const char *right, bool whole);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct test test = {__FILE__, #name, name, 0};                                      \
        test_register(&test);                                                                      \
    }                                                                                              \
    static void name(void)

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(holds) ((holds) ? (void)0 : FAIL("%s is false", #holds))
#define CHECK_NEAR(value, right, tolerance)                                                        \
    check_near(__FILE__, __LINE__, #value, (double)(value), (double)(right), (tolerance))
#define CHECK_EQUAL(value, right) CHECK_NEAR(value, right, 0)
#define CHECK_OK(status) CHECK_EQUAL(status, 0)
#define CHECK_BETWEEN(value, low, high)                                                            \
    check_between(__FILE__, __LINE__, #value, (double)(value), (double)(low), (double)(high))
#define CHECK_AT_MOST(value, high) CHECK_BETWEEN(value, -1e308, high)
#define CHECK_AT_LEAST(value, low) CHECK_BETWEEN(value, low, 1e308)
#define CHECK_TEXT(text, right) check_text(__FILE__, __LINE__, (text), (right), true)
#define CHECK_CONTAINS(text, part) check_text(__FILE__, __LINE__, (text), (part), false)

#endif
