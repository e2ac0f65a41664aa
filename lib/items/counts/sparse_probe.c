/* Products with a few columns that are scattered among many, such as landmarks. Following the
 * postings would visit every item between them. Instead the rows' terms go into a small hash table,
 * in which each column looks up its own. */
#include "items/counts/sparse_index.h"

/* With so many buckets for each term, most features that no row has find an empty one. */
enum { BUCKETS_EACH = 8 };

typedef struct {
    mc_term term;
    uint32_t row;
    uint32_t next; /* in its bucket; links are numbered from 1, and 0 ends the chain */
} link;

typedef struct {
    int shift;
    uint32_t *buckets;
    link *links;
} table;

/* Fibonacci hashing. */
static uint32_t *bucket_of(const table *rows, uint32_t feature)
{
    return rows->buckets + (feature * UINT64_C(0x9e3779b97f4a7c15) >> rows->shift);
}

static void insert_rows(const table *rows, const mc_sparse_row_plan *plans, size_t count,
                        const mc_sparse_index *index)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++)
        for (const mc_term *term = plans[i].first; term < plans[i].end; term++)
            if (term->feature < index->features &&
                !(plans[i].packed && mc_has_cell(index, term->feature))) {
                uint32_t *bucket = bucket_of(rows, term->feature);
                rows->links[++used] = (link){*term, i, *bucket};
                *bucket = used;
            }
}

static void probe_column(const table *rows, const mc_counts *columns, size_t item, uint64_t *sums)
{
    const mc_term *end = columns->terms + columns->ends[item];
    for (const mc_term *term = columns->terms + columns->starts[item]; term < end; term++)
        for (uint32_t at = *bucket_of(rows, term->feature); at != 0; at = rows->links[at].next) {
            const link *found = &rows->links[at];
            sums[found->row] += found->term.feature == term->feature
                                    ? (uint64_t)term->count * found->term.count
                                    : 0;
        }
}

mc_status mc_sparse_probe(const mc_sparse_row_plan *rows, const mc_sparse_index *index,
                          mc_index columns, gsl_matrix *tile, mc_context *context)
{
    size_t terms = 1;
    for (size_t i = 0; i < tile->size1; i++)
        terms += (size_t)(rows[i].end - rows[i].first);
    const int shift = __builtin_clzll(BUCKETS_EACH * terms) + 1;
    MC_AUTO uint32_t *buckets = mc_allocate((UINT64_MAX >> shift) + 1, sizeof *buckets, context);
    MC_AUTO link *links = mc_allocate_raw(terms, sizeof *links, context);
    if (buckets == NULL || links == NULL)
        return MC_NO_MEMORY;
    const table hashed = {shift, buckets, links};
    insert_rows(&hashed, rows, tile->size1, index);
    for (size_t j = 0; j < columns.count; j++) {
        uint64_t sums[MC_SPARSE_BAND] = {0};
        probe_column(&hashed, &index->counts, mc_at(columns, j), sums);
        /* The dense part joins the sum before that is rounded. */
        for (size_t i = 0; i < tile->size1; i++)
            mc_row(tile, i)[j] = (double)((uint32_t)mc_row(tile, i)[j] + sums[i]);
    }
    return MC_OK;
}
