/* GSL works with its own BLAS too, only several times slower, so no other test would notice. */
#include "unit/support.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <gsl/gsl_blas.h>

/* The symbols that GSL, LAPACKE and ARPACK call. They find them as RTLD_DEFAULT does. */
static const char *const routines[] = {"cblas_dgemm", "cblas_dgemv", "cblas_dsymv", "cblas_dsyrk",
                                       "cblas_ddot",  "dgemv_",      "dsyevd_"};

static const char *library_of(const char *symbol)
{
    Dl_info found;
    ck_assert_msg(dladdr(dlsym(RTLD_DEFAULT, symbol), &found) != 0, "nothing defines %s", symbol);
    return found.dli_fname;
}

START_TEST(routine_comes_from_openblas)
{
    assert_contains(library_of(routines[_i]), "libopenblas");
}
END_TEST

/* The call also keeps GSL, and the BLAS that it brings along, in this program. */
START_TEST(gsl_multiplies_through_it)
{
    MC_AUTO_MATRIX gsl_matrix *left = matrix_of(3, 3, (double[]){1, 1, 0, 2, 1, 5, 3, 2, 2});
    MC_AUTO_MATRIX gsl_matrix *right = matrix_of(3, 3, (double[]){3, 1, 1, -2, 0, 8, -1, -3, 0});
    MC_AUTO_MATRIX gsl_matrix *known = matrix_of(3, 3, (double[]){1, 1, 9, -1, -13, 10, 3, -3, 19});
    MC_AUTO_MATRIX gsl_matrix *product = random_matrix(3, 3, 0, 1);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, left, right, 0, product);
    assert_close(product, known, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, routine_comes_from_openblas, 0, (int)MC_COUNT(routines));
    tcase_add_test(tests, gsl_multiplies_through_it);
}
