#include "io/text/charconv.h"

#include <charconv>

char *mc_to_chars(char *first, char *last, double value, int digits)
{
    if (digits == 0)
        return std::to_chars(first, last, value).ptr;
    return std::to_chars(first, last, value, std::chars_format::general, digits).ptr;
}

const char *mc_from_chars(const char *first, const char *last, double *value)
{
    return std::from_chars(first, last, *value).ptr;
}
