/* The container of lazy kernels and models: a versioned, checksummed run of values.
 * mercer-formats(5) gives the layout.
 *
 * After a failure every further put or get does nothing and a get gives zeros or NULL, so a run of
 * them needs one check of status, at its end. */
#ifndef MERCER_IO_SAVED_H
#define MERCER_IO_SAVED_H

#include "base/intern.h"
#include "base/names.h"
#include "io/stream/source.h"

#include <stdint.h>

/* A file is written in the lowest version that can hold it. */
enum { MC_FIRST_VERSION = 1, MC_SAVED_VERSION = 2 };

/* So many bytes begin a file. They hold the size and the checksum of the rest. */
enum { MC_PREAMBLE_SIZE = 32 };

typedef enum { MC_SAVED_KERNEL = 1, MC_SAVED_MODEL = 2 } mc_saved_kind;

/* Bytes that are written from where they lie. */
typedef struct {
    size_t position; /* how many of the encoder's own bytes come before them */
    mc_span span;
} mc_loan;

enum { MC_MOST_LOANS = 8 };

/* Begin with {.kind = ..., .context = ...}. */
typedef struct {
    mc_saved_kind kind;
    mc_context *context;
    /* Below MC_FIRST_VERSION it stands for that. mc_put_kernel raises it to what the kernel needs,
     * and it must not change afterwards. */
    size_t version;
    mc_status status;
    char *bytes;
    size_t size, capacity;

    bool borrows; /* set it if the kernels that are put will outlast mc_encoder_write */
    mc_loan loans[MC_MOST_LOANS];
    size_t loan_count;
} mc_encoder;

#define MC_AUTO_ENCODER MC_CLEANUP(mc_encoder_clear)
void mc_encoder_clear(mc_encoder *encoder);

void mc_put_size(mc_encoder *encoder, size_t value);
void mc_put_number(mc_encoder *encoder, double value);
void mc_put_text(mc_encoder *encoder, const char *text);
void mc_put_names(mc_encoder *encoder, const mc_names *names);
void mc_put_interner(mc_encoder *encoder, const mc_interner *keys);
/* The elements alone: the reader must know their count. */
void mc_put_array(mc_encoder *encoder, const void *array, size_t count, size_t size);
/* Its shape and values; the matrix may be NULL. */
void mc_put_matrix(mc_encoder *encoder, const gsl_matrix *matrix);
/* The same two for large parts of a kernel, which an encoder that borrows need not copy. */
void mc_lend_array(mc_encoder *encoder, const void *array, size_t count, size_t size);
void mc_lend_matrix(mc_encoder *encoder, const gsl_matrix *matrix);

/* Writes the container, unless a put has failed. */
mc_status mc_encoder_write(const mc_encoder *encoder, mc_sink *sink);

typedef struct {
    const char *name; /* of the source, which must outlive the decoder */
    mc_context *context;
    mc_status status;
    char *bytes;
    size_t size, position;
    size_t version;
} mc_decoder;

#define MC_AUTO_DECODER MC_CLEANUP(mc_decoder_clear)
void mc_decoder_clear(mc_decoder *decoder);

/* Reads a whole container of the given kind and verifies it. Clear the decoder either way. */
mc_status mc_decoder_read(mc_decoder *decoder, mc_source *source, mc_saved_kind kind,
                          mc_context *context);

/* Calls the file damaged unless the condition holds. True if nothing has failed so far. A checksum
 * proves nothing about who wrote a file, so a loader checks every size and index with this. */
void mc_call_damaged(mc_decoder *decoder);
static inline bool mc_expect(mc_decoder *decoder, bool condition)
{
    if (!condition)
        mc_call_damaged(decoder);
    return condition && decoder->status == MC_OK;
}

/* Fails because the file names a kernel or method that this version does not have. */
void mc_unknown_name(mc_decoder *decoder, const char *name);

/* A value of at most the given size. */
size_t mc_get_size(mc_decoder *decoder, size_t most);
double mc_get_number(mc_decoder *decoder);
/* It is valid as long as the decoder, and is "" after a failure. */
const char *mc_get_text(mc_decoder *decoder);
void mc_get_names(mc_decoder *decoder, mc_names *names);
void mc_get_interner(mc_decoder *decoder, mc_interner *keys);
/* The caller frees these two. The matrix is NULL if NULL was put, and holds finite values only. */
void *mc_get_array(mc_decoder *decoder, size_t count, size_t size);
gsl_matrix *mc_get_matrix(mc_decoder *decoder);

/* The status, once it has checked that nothing is left over. */
mc_status mc_decoder_finish(mc_decoder *decoder);

#endif
