/* Numbers as text. The locale changes nothing. */
#ifndef MERCER_IO_NUMBER_H
#define MERCER_IO_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

enum { MC_NUMBER_SIZE = 32, MC_MAX_DIGITS = 17 };

/* Writes at most MC_NUMBER_SIZE - 1 bytes and no NUL, and returns their end. With digits of 0 it
 * is the shortest text that reads back the same, whole numbers below 2^53 in plain digits. */
char *mc_number_write(char *text, double value, int digits);

/* The same as a string, for messages and reports. */
typedef struct {
    char text[MC_NUMBER_SIZE];
} mc_number_text;
mc_number_text mc_format_number(double value, int digits);

/* Reads the decimal number that the text begins with and returns its end, or first if there is
 * none. "inf" and "nan" count as numbers; one too large is infinite, and one too small is 0. */
const char *mc_number_scan(const char *first, const char *last, double *value);

/* True if the whole text is one such number. */
bool mc_number_parse(const char *text, size_t size, double *value);

#endif
