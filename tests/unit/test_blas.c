/* Which BLAS the library calls, and with how many threads. */
#include "unit/support.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "mercer/pca.h"

#include <dlfcn.h>
#include <gsl/gsl_blas.h>
#include <math.h>
#include <omp.h>

int openblas_get_num_threads(void);

/* The symbols that GSL and LAPACKE call. They find them as RTLD_DEFAULT does. */
static const char *const routines[] = {"cblas_dgemm", "cblas_dgemv", "cblas_dsymv", "cblas_dsyrk",
                                       "cblas_ddot",  "dgemv_",      "dsyevd_"};

static const char *library_of(const char *symbol)
{
    Dl_info found;
    ck_assert_msg(dladdr(dlsym(RTLD_DEFAULT, symbol), &found) != 0, "nothing defines %s", symbol);
    return found.dli_fname;
}

/* GSL works with its own BLAS too, only several times slower, so no other test would notice. */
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

enum { STEPS = 8, ORDER = 300 };

typedef struct {
    int openmp[STEPS], openblas[STEPS];
} thread_counts;

/* A step may ask for BLAS threads, as the eigensolvers do, and gets none. */
static mc_status count_threads(void *data, size_t step, size_t worker, mc_context *own)
{
    (void)worker;
    thread_counts *seen = data;
    if (step >= STEPS / 2)
        mc_set_blas_threads(own->threads);
    seen->openmp[step] = omp_get_max_threads();
    seen->openblas[step] = openblas_get_num_threads();
    return MC_OK;
}

/* Some versions of OpenBLAS go by OpenMP's count and some by their own. The second run is a tool's.
 */
START_TEST(blas_has_one_thread_in_a_loop_and_its_own_after)
{
    const bool claimed = _i == 1;
    if (claimed)
        mc_claim_blas();
    mc_context_set_threads(context, 2);
    const int before =
        claimed ? (int)fmin((double)context->threads, omp_get_num_procs()) : omp_get_max_threads();
    thread_counts seen;
    assert_ok(mc_parallel(&(mc_loop){NULL, STEPS, count_threads, .data = &seen}, context));
    for (size_t step = 0; step < STEPS; step++) {
        ck_assert_int_eq(seen.openmp[step], 1);
        ck_assert(!claimed || seen.openblas[step] == 1);
    }
    ck_assert_int_eq(omp_get_max_threads(), before);
    ck_assert(!claimed || openblas_get_num_threads() == before);
}
END_TEST

START_TEST(a_context_a_loop_and_a_scope_leave_openmp_as_they_found_it)
{
    omp_set_num_threads(7);
    omp_set_dynamic(true);
    mc_context_init(context);
    mc_context_set_threads(context, 2);
    thread_counts seen;
    {
        MC_BLAS_THREADS(2);
        ck_assert_int_le(omp_get_max_threads(), 2);
        ck_assert(omp_get_max_threads() == 1 || !omp_get_dynamic());
    }
    assert_ok(mc_parallel(&(mc_loop){NULL, STEPS, count_threads, .data = &seen}, context));
    ck_assert_int_eq(omp_get_max_threads(), 7);
    ck_assert(omp_get_dynamic());
}
END_TEST

/* The matrix of min(i, j), counting from 1, has the leading eigenvalue 1 / (2 sin(pi / 2n))^2 once
 * it is centred. The fit must leave OpenMP's settings alone, too. */
static bool fits_rightly(mc_context own)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(ORDER, ORDER, &own);
    for (size_t i = 0; i < ORDER; i++)
        for (size_t j = 0; j < ORDER; j++)
            mc_row(matrix, i)[j] = (double)mc_min(i, j) + 1;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(matrix, &own);
    const int threads = omp_get_max_threads(), dynamic = omp_get_dynamic();
    mc_pca *pca = mc_pca_fit(kernel, &(mc_pca_options){.components = ORDER / 2}, &own);
    const gsl_vector_view first = gsl_matrix_column(pca->scores, 0);
    const double length = gsl_blas_dnrm2(&first.vector);
    mc_pca_free(pca);
    return fabs(length * 2 * sin(M_PI / (2 * ORDER)) - 1) < 1e-9 &&
           omp_get_max_threads() == threads && omp_get_dynamic() == dynamic;
}

/* A host allows no teams, or lets OpenMP shrink them, or calls from a team of its own. */
START_TEST(blas_counts_on_no_thread_that_the_host_withholds)
{
    static const struct {
        int levels, dynamic, team;
    } hosts[] = {{0, false, 1}, {1, true, 1}, {0, false, 3}, {1, false, 3}, {2, true, 3}};
    mc_context_set_threads(context, 4);
    omp_set_num_threads(16);
    omp_set_max_active_levels(hosts[_i].levels);
    omp_set_dynamic(hosts[_i].dynamic);
    bool right = true;
#pragma omp parallel num_threads(hosts[_i].team) reduction(&& : right)
    right = fits_rightly(*context);
    ck_assert(right);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, routine_comes_from_openblas, 0, (int)MC_COUNT(routines));
    tcase_add_test(tests, gsl_multiplies_through_it);
    tcase_add_loop_test(tests, blas_has_one_thread_in_a_loop_and_its_own_after, 0, 2);
    tcase_add_test(tests, a_context_a_loop_and_a_scope_leave_openmp_as_they_found_it);
    tcase_add_loop_test(tests, blas_counts_on_no_thread_that_the_host_withholds, 0, 5);
}
