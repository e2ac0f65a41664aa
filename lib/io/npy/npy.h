/* NumPy's format: reading the header and elements of any array, and writing a matrix of doubles. */
#ifndef MERCER_IO_NPY_H
#define MERCER_IO_NPY_H

#include "io/stream/source.h"

typedef struct {
    size_t size; /* of the header itself, in bytes */
    char kind;   /* f, i, u or b */
    size_t element_size;
    bool big_endian, fortran_order;
    size_t rows, columns; /* their product with any element's size does not overflow */
} mc_npy_header;

/* Reads the header that comes next, and consumes nothing. */
mc_status mc_npy_header_peek(mc_source *source, mc_npy_header *header, mc_context *context);

/* True if the array's bytes are a matrix of doubles as they stand. */
static inline bool mc_npy_is_native(const mc_npy_header *header)
{
    return header->kind == 'f' && header->element_size == sizeof(double) && !header->big_endian &&
           !header->fortran_order;
}

mc_status mc_npy_fail_truncated(const mc_source *source, const mc_npy_header *header,
                                mc_context *context);

double mc_npy_element(const mc_npy_header *header, const char *bytes);

enum { MC_NPY_HEAD_SIZE = 128 };

typedef struct {
    char bytes[MC_NPY_HEAD_SIZE + 1];
} mc_npy_head;

/* What comes before the entries of a matrix of doubles or floats, which follow row by row. */
mc_npy_head mc_npy_head_of(size_t rows, size_t columns, size_t entry_size);

#endif
