/* plain_gapped LENGTH LAMBDA < STRINGS
 *
 * The baseline of the gapped kernel: Lodhi's recurrence on one thread, a pair at a time, over one
 * triangle. It reads a string a line, and writes CSV. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STRINGS = 1000, LONGEST = 2000, MOST_LENGTH = 8 };

static double kernel(const char *s, const char *t, size_t length, double lambda)
{
    static double prefixes[MOST_LENGTH][LONGEST + 1];
    const size_t width = strlen(t);
    const double square = lambda * lambda;
    double sum = 0;
    for (size_t level = 0; level < length; level++)
        for (size_t j = 0; j <= width; j++)
            prefixes[level][j] = level == 0;
    for (; *s != '\0'; s++) {
        for (size_t j = 0; j < width; j++)
            if (*s == t[j])
                sum += square * prefixes[length - 1][j];
        for (size_t level = length - 1; level > 0; level--) {
            double run = 0;
            for (size_t j = 0; j < width; j++) {
                run = lambda * run + (*s == t[j] ? square * prefixes[level - 1][j] : 0);
                prefixes[level][j + 1] = lambda * prefixes[level][j + 1] + run;
            }
        }
    }
    return sum;
}

int main(int argc, char **argv)
{
    static char strings[MOST_STRINGS][LONGEST];
    static double matrix[MOST_STRINGS][MOST_STRINGS];
    const size_t length = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
    if (length == 0 || length > MOST_LENGTH)
        return EXIT_FAILURE;
    const double lambda = strtod(argv[2], NULL);
    size_t count = 0;
    for (; count < MOST_STRINGS && fgets(strings[count], LONGEST, stdin) != NULL; count++)
        strings[count][strcspn(strings[count], "\n")] = '\0';
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i][j] = matrix[j][i] = kernel(strings[i], strings[j], length, lambda);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            printf("%.17g%c", matrix[i][j], j + 1 < count ? ',' : '\n');
    return EXIT_SUCCESS;
}
