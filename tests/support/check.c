/* The checks that a test makes. */
#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(const char *file, int line, const char *what, double value, double right,
                double tolerance)
{
    if (value != right && !(fabs(value - right) <= tolerance))
        test_fail(file, line, "%s is %.17g, not %.17g (give or take %g)", what, value, right,
                  tolerance);
}

void check_between(const char *file, int line, const char *what, double value, double low,
                   double high)
{
    if (!(value >= low && value <= high))
        test_fail(file, line, "%s is %.17g, not from %g to %g", what, value, low, high);
}

void check_text(const char *file, int line, const char *text, const char *right, bool whole)
{
    if (!text)
        test_fail(file, line, "there is no text, but should be:\n%s", right);
    if (whole && strcmp(text, right) != 0)
        test_fail(file, line, "the text is:\n%s\nbut should be:\n%s", text, right);
    if (!whole && !strstr(text, right))
        test_fail(file, line, "the text is:\n%s\nbut should contain:\n%s", text, right);
}
