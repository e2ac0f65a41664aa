#include "io/stream/source.h"

#include "io/stream/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_READ = 1 << 16 };

struct mc_source {
    char *name;
    int descriptor;
    mc_relay relay;  /* once a large read has found the file to be a pipe */
    bool read_large; /* there has been a large read */
    bool ended;      /* the end of the file has been read */
    char *buffer;
    size_t start, end, capacity; /* the unread bytes are buffer[start..end) */
    mc_source *tee;              /* the next in a ring of those that share the file */
    mc_dialect dialect;
    mc_batch *batch;
    mc_metadata *metadata;
    char *const *paths; /* of all the input's files, if it has several */
    size_t files, file; /* their count, and the index of the open one */
    bool has_namesakes; /* two of them differ only in their folders */
};

static mc_source *new_source(const char *name, mc_context *context)
{
    mc_source *source = mc_allocate(1, sizeof *source, context);
    if (source == NULL)
        return NULL;
    *source = (mc_source){.descriptor = MC_NO_FILE, .relay = MC_NO_RELAY, .tee = source};
    source->name = mc_duplicate_text(name, context);
    if (source->name != NULL &&
        mc_reserve(&source->buffer, &source->capacity, 1, 1, context) == MC_OK)
        return source;
    mc_source_close(source);
    return NULL;
}

static bool is_standard_input(const char *path)
{
    return path == NULL || strcmp(path, "-") == 0;
}

static const char *name_of(const char *path)
{
    return is_standard_input(path) ? "stdin" : path;
}

static mc_status open_file(mc_source *source, const char *path, mc_context *context)
{
    source->descriptor = is_standard_input(path) ? mc_descriptor_copy(STDIN_FILENO)
                                                 : mc_descriptor_open(path, O_RDONLY);
    if (source->descriptor != MC_NO_FILE)
        return MC_OK;
    return mc_fail(context, MC_IO_FAILED, "%s: %s", name_of(path), strerror(errno));
}

mc_source *mc_source_open(const char *path, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *source = new_source(name_of(path), context);
    return source != NULL && open_file(source, path, context) == MC_OK ? MC_TAKE(source) : NULL;
}

static mc_span last_component(const char *path)
{
    mc_span name = mc_span_of(path);
    while (name.size > 1 && mc_span_ends(name, "/"))
        name.size--;
    const char *slash = memrchr(name.data, '/', name.size);
    return slash != NULL ? mc_span_after(name, (size_t)(slash + 1 - name.data)) : name;
}

void mc_source_set_files(mc_source *source, char *const *paths, size_t count)
{
    source->paths = paths;
    source->files = count;
    for (size_t i = 0; i < count; i++) {
        const mc_span name = last_component(paths[i]);
        for (size_t j = 0; j < i; j++) {
            const mc_span other = last_component(paths[j]);
            source->has_namesakes |= name.size == other.size &&
                                     memcmp(name.data, other.data, name.size) == 0 &&
                                     strcmp(paths[i], paths[j]) != 0;
        }
    }
}

bool mc_source_has_next_file(const mc_source *source)
{
    return source->file + 1 < source->files;
}

mc_status mc_source_next_file(mc_source *source, mc_context *context)
{
    mc_descriptor_close(&source->descriptor);
    mc_relay_close(&source->relay);
    source->read_large = source->ended = false;
    source->start = source->end = 0;
    return open_file(source, source->paths[++source->file], context);
}

mc_span mc_source_short_name(const mc_source *source)
{
    return (source->has_namesakes ? mc_span_of : last_component)(mc_source_name(source));
}

static mc_status reserve(mc_source *source, size_t count, mc_context *context)
{
    if (source->start > 0 && source->end + count > source->capacity) {
        memmove(source->buffer, source->buffer + source->start, source->end - source->start);
        source->end -= source->start;
        source->start = 0;
    }
    return mc_reserve(&source->buffer, &source->capacity, source->end + count, 1, context);
}

static mc_status append(mc_source *source, const void *bytes, size_t count, mc_context *context)
{
    MC_TRY(reserve(source, count, context));
    if (count > 0)
        memcpy(source->buffer + source->end, bytes, count);
    source->end += count;
    return MC_OK;
}

mc_source *mc_source_of_bytes(const char *name, const void *bytes, size_t size, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *source = new_source(name, context);
    if (source == NULL || append(source, bytes, size, context) != MC_OK)
        return NULL;
    source->ended = true;
    return MC_TAKE(source);
}

mc_source *mc_source_tee(mc_source *source, mc_context *context)
{
    mc_source *tee = mc_source_of_bytes(source->name, source->buffer + source->start,
                                        source->end - source->start, context);
    if (tee != NULL) {
        tee->descriptor = source->descriptor;
        tee->ended = source->ended;
        tee->dialect = source->dialect;
        tee->tee = source->tee;
        source->tee = tee;
    }
    return tee;
}

void mc_source_close(mc_source *source)
{
    if (source == NULL)
        return;
    mc_source *previous = source;
    while (previous->tee != source)
        previous = previous->tee;
    previous->tee = source->tee;
    if (previous == source)
        mc_descriptor_close(&source->descriptor);
    mc_relay_close(&source->relay);
    free(source->name);
    free(source->buffer);
    free(source);
}

void mc_close_source_variable(mc_source **variable)
{
    mc_source_close(*variable);
}

const char *mc_source_name(const mc_source *source)
{
    return source->file > 0 ? name_of(source->paths[source->file]) : source->name;
}

mc_location mc_source_location(const mc_source *source)
{
    return (mc_location){.file = mc_source_name(source)};
}

bool mc_source_is_pipe(const mc_source *source)
{
    return mc_descriptor_is_pipe(source->descriptor);
}

mc_dialect mc_source_dialect(const mc_source *source)
{
    return source->dialect;
}

void mc_source_set_dialect(mc_source *source, mc_dialect dialect)
{
    source->dialect = dialect;
}

mc_header mc_source_header(const mc_source *source, mc_header option)
{
    return source->dialect.header != MC_HEADER_GUESS ? source->dialect.header : option;
}

mc_batch *mc_source_batch(const mc_source *source)
{
    return source->batch;
}

void mc_source_set_batch(mc_source *source, mc_batch *batch)
{
    source->batch = batch;
}

mc_metadata *mc_source_metadata(const mc_source *source)
{
    return source->metadata;
}

void mc_source_set_metadata(mc_source *source, mc_metadata *metadata)
{
    source->metadata = metadata;
}

bool mc_source_may_pause(const mc_source *source)
{
    struct stat file;
    return !source->ended && fstat(source->descriptor, &file) == 0 && !S_ISREG(file.st_mode);
}

bool mc_source_has_ended(const mc_source *source)
{
    return source->ended;
}

bool mc_source_wait(const mc_source *source, double seconds)
{
    return source->ended || mc_descriptor_wait(source->descriptor, seconds);
}

/* One read from the file, which the tees receive too. It advances *count by what it got. */
static mc_status read_file(mc_source *source, char *bytes, size_t capacity, size_t *count,
                           mc_context *context)
{
    const ssize_t got = mc_relay_read(source->relay, source->descriptor, bytes, capacity);
    if (got < 0)
        return mc_fail(context, MC_IO_FAILED, "%s: %s", mc_source_name(source), strerror(errno));
    source->ended = got == 0;
    for (mc_source *tee = source->tee; tee != source; tee = tee->tee) {
        tee->ended = source->ended;
        MC_TRY(append(tee, bytes, (size_t)got, context));
    }
    *count += (size_t)got;
    return MC_OK;
}

mc_span mc_source_buffered(const mc_source *source)
{
    return (mc_span){source->buffer + source->start, source->end - source->start};
}

mc_status mc_source_peek(mc_source *source, size_t wanted, mc_span *bytes, mc_context *context)
{
    *bytes = (mc_span){source->buffer, 0};
    MC_TRY(mc_check_cancelled(context));
    while (source->end - source->start < wanted && !source->ended) {
        MC_TRY(reserve(source, LEAST_READ, context));
        MC_TRY(read_file(source, source->buffer + source->end, source->capacity - source->end,
                         &source->end, context));
    }
    *bytes = mc_source_buffered(source);
    return MC_OK;
}

mc_status mc_source_peek_head(mc_source *source, size_t wanted, mc_span *bytes, mc_context *context)
{
    *bytes = mc_source_buffered(source);
    while (bytes->size < wanted && !source->ended && memchr(bytes->data, '\n', bytes->size) == NULL)
        MC_TRY(mc_source_peek(source, bytes->size + 1, bytes, context));
    return MC_OK;
}

void mc_source_skip(mc_source *source, size_t count)
{
    source->start += count;
}

mc_status mc_source_read(mc_source *source, void *bytes, size_t wanted, size_t *got,
                         mc_context *context)
{
    mc_span buffered;
    *got = 0;
    MC_TRY(mc_source_peek(source, wanted < LEAST_READ ? wanted : 0, &buffered, context));
    *got = mc_min(wanted, buffered.size);
    if (*got > 0)
        memcpy(bytes, buffered.data, *got);
    mc_source_skip(source, *got);
    if (wanted - *got >= LEAST_READ && !source->read_large) {
        source->read_large = true;
        if (mc_pipe_widen(source->descriptor))
            source->relay = mc_relay_open();
    }
    while (*got < wanted && !source->ended)
        MC_TRY(read_file(source, (char *)bytes + *got, wanted - *got, got, context));
    return MC_OK;
}

mc_mapping mc_source_map(const mc_source *source, size_t least, size_t *start)
{
    struct stat file;
    if (source->descriptor == MC_NO_FILE || source->tee != source ||
        fstat(source->descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return (mc_mapping){0};
    const off_t next =
        lseek(source->descriptor, 0, SEEK_CUR) - (off_t)(source->end - source->start);
    if (next < 0 || next >= file.st_size || (size_t)(file.st_size - next) < least)
        return (mc_mapping){0};
    *start = (size_t)next;
    void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_SHARED, source->descriptor, 0);
    return (mc_mapping){bytes != MAP_FAILED ? bytes : NULL, (size_t)file.st_size};
}

void mc_source_skip_file(mc_source *source)
{
    lseek(source->descriptor, 0, SEEK_END);
    source->start = source->end;
    source->ended = true;
}

mc_status mc_source_form(mc_source *source, mc_form *form, mc_context *context)
{
    enum { COMPARED = 4 };
    mc_span head;
    *form = MC_CSV;
    MC_TRY(mc_source_peek_head(source, COMPARED, &head, context));
    /* Neither first byte can begin UTF-8 text, so even a file cut very short is recognised. */
    const size_t size = mc_min(head.size, COMPARED);
    if (size > 0 && memcmp(head.data, MC_NPY_MAGIC, size) == 0)
        *form = MC_NPY;
    else if (size > 0 && memcmp(head.data, MC_SAVED_MAGIC, size) == 0)
        *form = MC_LAZY;
    return MC_OK;
}
