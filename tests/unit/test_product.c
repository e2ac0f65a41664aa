/* Products of a kernel's triangle with blocks of vectors, against those of the whole matrix. */
/* Runs on every SIMD path. */
#include "gram/gram.h"
#include "linalg/symmetric.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>

/* They lie on both sides of a register's rows, a band and a strip. */
static const size_t sizes[] = {1, 7, 32, 45, 167};

/* Single vectors, whole panels, and both. */
static const size_t counts[] = {1, 7, 8, 19};

START_TEST(panels_and_single_vectors_give_the_product)
{
    const size_t size = sizes[_i];
    MC_AUTO_MATRIX gsl_matrix *matrix = random_matrix(size, size, -1, 1);
    mc_mirror_lower(matrix);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(kernel, false, 0, context);
    assert_made(gram);
    for (size_t c = 0; c < MC_COUNT(counts); c++) {
        MC_AUTO_MATRIX gsl_matrix *wider = random_matrix(counts[c], size + 3, -1, 1);
        MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(counts[c], size, context);
        gsl_matrix vectors = mc_part(wider, 0, 1, counts[c], size);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &vectors, matrix, 0, expected);
        assert_ok(mc_gram_multiply(gram, &vectors, &vectors, context));
        assert_close(&vectors, expected, 1e-13);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, panels_and_single_vectors_give_the_product, 0, MC_COUNT(sizes));
}
