#include "reference/subsequence.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 16 };

/* Writes the symbols that the bits of choice pick, and returns how many symbols they span. */
static size_t spell(const char *text, unsigned choice, char word[LONGEST + 1])
{
    size_t count = 0;
    size_t first = 0;
    size_t end = 0;
    for (size_t i = 0; text[i] != '\0'; i++)
        if (choice >> i & 1) {
            first = count == 0 ? i : first;
            end = i + 1;
            word[count++] = text[i];
        }
    word[count] = '\0';
    return end - first;
}

static double feature(const char *text, const char *wanted, double decay)
{
    double weight = 0;
    for (unsigned choice = 0; choice < 1U << strlen(text); choice++) {
        char word[LONGEST + 1];
        const size_t span = spell(text, choice, word);
        weight += strcmp(word, wanted) == 0 ? pow(decay, (double)span) : 0;
    }
    return weight;
}

double reference_subsequence_kernel(const char *s, const char *t, size_t length, double decay)
{
    double sum = 0;
    for (unsigned choice = 0; choice < 1U << strlen(s); choice++) {
        char word[LONGEST + 1];
        const size_t span = spell(s, choice, word);
        if (length == 0 || strlen(word) == length)
            sum += pow(decay, (double)span) * feature(t, word, decay);
    }
    return sum;
}
