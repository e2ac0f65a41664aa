#include "io/stream/sink.h"

#include "io/stream/descriptor.h"
#include "io/stream/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 14, MOST_LINKS = 40 };

struct mc_sink {
    int descriptor;
    bool is_terminal;
    char name[PATH_MAX];
    char target[PATH_MAX];         /* the file that a commit replaces; empty if written in place */
    char temporary[PATH_MAX + 64]; /* the new file's name until it replaces the target */
    volatile bool temporary_exists;
    size_t buffered;
    char buffer[BUFFER_SIZE];
};

static mc_status failure(const mc_sink *sink, mc_context *context)
{
    return mc_fail(context, MC_IO_FAILED, "%s: %s", sink->name, strerror(errno));
}

static int folder_length(const char *path)
{
    return (int)(mc_file_name(path) - path);
}

/* A symbolic link stays one: the file that it names, existing or not, is the one replaced. */
static void follow_links(char path[PATH_MAX])
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(path, link, sizeof link);
        const int kept = length > 0 && link[0] != '/' ? folder_length(path) : 0;
        if (length <= 0 || kept + length >= PATH_MAX)
            return;
        *(char *)mempcpy(path + kept, link, (size_t)length) = '\0';
    }
}

/* With O_TMPFILE the new file has no name until it is whole, so that even a kill leaves nothing
 * behind. That needs /proc and a file system that allows it; elsewhere the file is created under
 * its temporary name. */
static int open_temporary(mc_sink *sink)
{
    memcpy(sink->target, sink->name, sizeof sink->target);
    follow_links(sink->target);
    const int folder = folder_length(sink->target);
    snprintf(sink->temporary, sizeof sink->temporary, "%.*s.", folder, sink->target);
    int descriptor = access("/proc/self/fd", X_OK) == 0
                         ? mc_descriptor_open(sink->temporary, O_TMPFILE | O_WRONLY)
                         : MC_NO_FILE;
    snprintf(sink->temporary, sizeof sink->temporary, "%.*s.mercer-%lx-%p", folder, sink->target,
             (unsigned long)getpid(), (void *)sink);
    if (descriptor == MC_NO_FILE) {
        descriptor = mc_descriptor_open(sink->temporary, O_CREAT | O_EXCL | O_WRONLY);
        sink->temporary_exists = descriptor != MC_NO_FILE;
    }
    return descriptor;
}

static bool names_a_descriptor(const char *path)
{
    static const char *const prefixes[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < MC_COUNT(prefixes); i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static int open_file(mc_sink *sink)
{
    struct stat old;
    if (stat(sink->name, &old) != 0)
        return errno == ENOENT && sink->name[0] != '\0' ? open_temporary(sink) : MC_NO_FILE;
    if (!S_ISREG(old.st_mode))
        return mc_descriptor_open(sink->name, O_WRONLY);
    if (names_a_descriptor(sink->name))
        return mc_descriptor_open(sink->name, O_WRONLY | O_APPEND);
    if (access(sink->name, W_OK) != 0)
        return MC_NO_FILE;
    const int descriptor = open_temporary(sink);
    if (descriptor != MC_NO_FILE)
        fchmod(descriptor, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return descriptor;
}

mc_sink *mc_sink_open(const char *path, mc_context *context)
{
    const bool standard = path == NULL || strcmp(path, "-") == 0;
    mc_sink *sink = mc_allocate(1, sizeof *sink, context);
    if (sink == NULL)
        return NULL;
    sink->descriptor = MC_NO_FILE;
    if (snprintf(sink->name, sizeof sink->name, "%s", standard ? "stdout" : path) >= PATH_MAX)
        errno = ENAMETOOLONG;
    else
        sink->descriptor = standard ? mc_descriptor_copy(STDOUT_FILENO) : open_file(sink);
    if (sink->descriptor == MC_NO_FILE) {
        failure(sink, context);
        mc_sink_close(sink);
        return NULL;
    }
    sink->is_terminal = isatty(sink->descriptor);
    return sink;
}

static mc_status write_all(const mc_sink *sink, const char *bytes, size_t size, mc_context *context)
{
    return mc_descriptor_write(sink->descriptor, bytes, size) ? MC_OK : failure(sink, context);
}

mc_status mc_sink_flush(mc_sink *sink, mc_context *context)
{
    const size_t size = sink->buffered;
    sink->buffered = 0;
    return write_all(sink, sink->buffer, size, context);
}

mc_status mc_sink_write(mc_sink *sink, const void *bytes, size_t size, mc_context *context)
{
    if (sink->buffered + size > BUFFER_SIZE)
        MC_TRY(mc_sink_flush(sink, context));
    if (size > BUFFER_SIZE) {
        mc_pipe_widen(sink->descriptor);
        return write_all(sink, bytes, size, context);
    }
    if (size > 0)
        memcpy(sink->buffer + sink->buffered, bytes, size);
    sink->buffered += size;
    return MC_OK;
}

mc_status mc_sink_vmsplice(mc_sink *sink, mc_mapping *pages, size_t size, mc_context *context)
{
    MC_CLEANUP(mc_mapping_clear) mc_mapping owned = mc_mapping_take(pages);
    MC_TRY(mc_sink_flush(sink, context));
    mc_pipe_widen(sink->descriptor);
    return mc_pipe_vmsplice(sink->descriptor, owned.bytes, size) ? MC_OK : failure(sink, context);
}

mc_status mc_sink_print(mc_sink *sink, mc_context *context, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return mc_fail(context, MC_NO_MEMORY, "out of memory");
    const mc_status status = mc_sink_write(sink, text, (size_t)length, context);
    free(text);
    return status;
}

static bool link_temporary(mc_sink *sink)
{
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", sink->descriptor);
    sink->temporary_exists =
        sink->temporary_exists ||
        linkat(AT_FDCWD, self, AT_FDCWD, sink->temporary, AT_SYMLINK_FOLLOW) == 0;
    return sink->temporary_exists;
}

mc_status mc_sink_commit(mc_sink *sink, mc_context *context)
{
    const bool replaces = sink->target[0] != '\0';
    MC_TRY(mc_sink_flush(sink, context));
    if (replaces && !link_temporary(sink))
        return failure(sink, context);
    if (!mc_descriptor_close(&sink->descriptor) ||
        (replaces && rename(sink->temporary, sink->target) != 0))
        return failure(sink, context);
    sink->temporary_exists = false;
    return MC_OK;
}

bool mc_sink_is_pipe(const mc_sink *sink)
{
    return mc_descriptor_is_pipe(sink->descriptor);
}

bool mc_sink_is_terminal(const mc_sink *sink)
{
    return sink->is_terminal;
}

void mc_sink_deny_terminal(mc_sink *sink)
{
    sink->is_terminal = false;
}

void mc_sink_abandon(const mc_sink *sink)
{
    if (sink != NULL && sink->temporary_exists)
        unlink(sink->temporary);
}

void mc_sink_close(mc_sink *sink)
{
    if (sink == NULL)
        return;
    mc_descriptor_close(&sink->descriptor);
    mc_sink_abandon(sink);
    free(sink);
}
