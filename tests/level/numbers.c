/* The C library, in the C locale, is the judge of what a decimal means. */
#include "helpers.h"
#include "support/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { TRIALS = 20000 };

static const char *written(double number)
{
    char digits[PHYS2D_NUMBER_SIZE];
    size_t size = phys2d_number_write(number, digits);
    CHECK_EQUAL(size, strlen(digits));
    return text_of("%s", digits);
}

static void check_reads_as_strtod(const char *word)
{
    double number = 0, right = strtod(word, NULL);
    if (phys2d_number_read(word, &number) != (isfinite(right) ? PHYS2D_OK : PHYS2D_ERR_RANGE) ||
        (isfinite(right) && number != right))
        FAIL("%s reads as %a, not %a", word, number, right);
}

static int significant_digits(const char *word)
{
    int count = 0, zeros = 0;
    for (word += strspn(word, "-0."); *word && *word != 'e'; word++) {
        zeros += *word == '0';
        if (*word > '0') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

static void check_is_shortest(double number)
{
    char word[PHYS2D_NUMBER_SIZE], shorter[PHYS2D_NUMBER_SIZE];
    phys2d_number_write(number, word);
    int digits = significant_digits(word);
    (void)snprintf(shorter, sizeof shorter, "%.*e", digits > 1 ? digits - 2 : 0, number);
    if (strtod(word, NULL) != number || (digits > 1 && strtod(shorter, NULL) == number))
        FAIL("%a is written as %s", number, word);
    check_reads_as_strtod(word);
}

TEST(numbers_are_written_as_people_would)
{
    CHECK_TEXT(written(0), "0");
    CHECK_TEXT(written(-0.0), "-0");
    CHECK_TEXT(written(100), "100");
    CHECK_TEXT(written(-9.81), "-9.81");
    CHECK_TEXT(written(0.1 + 0.2), "0.30000000000000004");
    CHECK_TEXT(written(1.0 / 3), "0.3333333333333333");
    CHECK_TEXT(written(0.00001), "0.00001");
    CHECK_TEXT(written(1.5e-6), "1.5e-6");
    CHECK_TEXT(written(1e15), "1000000000000000");
    CHECK_TEXT(written(1e23), "1e23");
    CHECK_TEXT(written(5e-324), "5e-324");
    CHECK_TEXT(written(-DBL_MAX), "-1.7976931348623157e308");
}

TEST(any_double_is_written_in_the_fewest_digits_that_read_back)
{
    struct random random = {1};
    for (int i = 0; i < TRIALS; i++) {
        uint64_t bits = random_bits(&random);
        double wild = 0;
        memcpy(&wild, &bits, sizeof wild);
        check_is_shortest(isfinite(wild) ? wild : 1);
        check_is_shortest(random_between(&random, -1, 1) * pow(10, i % 40 - 20));
    }
}

TEST(powers_of_two_and_their_neighbours_read_back)
{
    for (int exponent = -1073; exponent < 1024; exponent++) {
        check_is_shortest(ldexp(1, exponent));
        check_is_shortest(nextafter(ldexp(1, exponent), 0));
    }
}

TEST(decimals_of_any_length_are_rounded_correctly)
{
    struct random random = {2};
    for (int i = 0; i < 4 * TRIALS; i++) {
        char word[64];
        size_t size = 1 + random_below(&random, 24), point = random_below(&random, size + 1);
        for (size_t j = 0; j <= size; j++)
            word[j] = (char)(j == point ? '.' : '0' + random_below(&random, 10));
        (void)snprintf(word + size + 1, 16, "e%d",
                       i % 4 ? 0 : (int)random_below(&random, 700) - 350);
        check_reads_as_strtod(word);
    }
}

TEST(a_decimal_half_way_between_doubles_goes_to_the_even_one)
{
    check_reads_as_strtod("9007199254740993");
    check_reads_as_strtod("9007199254740995");
    check_reads_as_strtod("4503599627370496.5");
    check_reads_as_strtod("4503599627370497.5");
    check_reads_as_strtod(text_of("9007199254740993.%0900d", 0));
    check_reads_as_strtod(text_of("9007199254740993.%0900d", 1));
    check_reads_as_strtod(text_of("0.%0900de900", 7));
}

TEST(only_a_whole_finite_decimal_is_a_number)
{
    static const char *const words[] = {"",   "-",   ".",   "e5",  "1e",    "1e+",    "1.2.3",
                                        "1 ", "1,5", "nan", "inf", "1e999", "0x10p0", "--1"};
    double number = 7;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        CHECK_EQUAL(phys2d_number_read(words[i], &number), PHYS2D_ERR_RANGE);
    CHECK_EQUAL(number, 7);
    CHECK_OK(phys2d_number_read("−.5E−1", &number));
    CHECK_EQUAL(number, -0.05);
}
