/* The first bytes of the binary forms, whose numbers are written as they lie in memory. */
#ifndef MERCER_IO_MAGIC_H
#define MERCER_IO_MAGIC_H

#define MC_NPY_MAGIC "\x93NUMPY"
#define MC_SAVED_MAGIC "\x89MERCER\n"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "the binary forms need a little-endian 64-bit machine");

#endif
