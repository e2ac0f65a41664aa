/* The parts of a file's path. */
#ifndef MERCER_IO_PATH_H
#define MERCER_IO_PATH_H

#include <string.h>

/* What follows the last slash, which may be nothing. Only glibc has a basename that does this;
 * POSIX's may write to the path. */
static inline const char *mc_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

#endif
