/* The header of an array in NumPy's format, and its elements as doubles. */
#ifndef MERCER_IO_NPY_HEADER_H
#define MERCER_IO_NPY_HEADER_H

#include "io/source.h"

typedef struct {
    char kind; /* f, i, u or b */
    size_t element_size;
    bool big_endian, fortran_order;
    size_t rows, columns; /* their product with any element's size does not overflow */
} mc_npy_header;

mc_status mc_npy_header_read(mc_source *source, mc_npy_header *header, mc_context *context);

double mc_npy_element(const mc_npy_header *header, const char *bytes);

#endif
