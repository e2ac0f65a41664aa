/* Doubles to and from text through the C++ library, which is several times faster than printf and
 * strtod, ignores the locale, and finds the shortest text that reads back the same. */
#ifndef MERCER_IO_CHARCONV_H
#define MERCER_IO_CHARCONV_H

#ifdef __cplusplus
extern "C" {
#endif

/* Like %.*g, or the shortest text if digits is 0. Returns the end of what it wrote. */
char *mc_to_chars(char *first, char *last, double value, int digits);

/* Returns the end of the number that the text begins with, or first if there is none.
 * A number beyond the range of a double leaves *value as it was. */
const char *mc_from_chars(const char *first, const char *last, double *value);

#ifdef __cplusplus
}
#endif

#endif
