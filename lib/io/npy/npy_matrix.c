/* A matrix of doubles in NumPy's format. */
#include "io/npy/npy.h"

#include <stdio.h>
#include <string.h>

mc_npy_head mc_npy_head_of(size_t rows, size_t columns, size_t entry_size)
{
    /* Version 1.0, then the length of a dictionary padded so that the data is aligned. */
    enum { PREFIX = 10, LENGTH = MC_NPY_HEAD_SIZE - PREFIX };
    mc_npy_head head = {MC_NPY_MAGIC "\x01"};
    head.bytes[PREFIX - 2] = LENGTH;
    char dictionary[LENGTH];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<f%zu', 'fortran_order': False, 'shape': (%zu, %zu), }", entry_size, rows,
             columns);
    snprintf(head.bytes + PREFIX, sizeof head.bytes - PREFIX, "%-*s\n", LENGTH - 1, dictionary);
    return head;
}

mc_source *mc_source_of_matrix(const char *name, const gsl_matrix *rows, mc_context *context)
{
    if (mc_check_layout(rows, context) != MC_OK)
        return NULL;
    const size_t row_size = rows->size2 * sizeof(double);
    const size_t size = MC_NPY_HEAD_SIZE + rows->size1 * row_size;
    MC_AUTO char *bytes = mc_allocate_raw(size, 1, context);
    if (bytes == NULL)
        return NULL;
    memcpy(bytes, mc_npy_head_of(rows->size1, rows->size2, sizeof(double)).bytes, MC_NPY_HEAD_SIZE);
    for (size_t i = 0; i < rows->size1 && row_size > 0; i++)
        memcpy(bytes + MC_NPY_HEAD_SIZE + i * row_size, mc_row(rows, i), row_size);
    return mc_source_of_bytes(name, bytes, size, context);
}
