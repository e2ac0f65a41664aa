/* Runs on every SIMD path. */
#include "kernel/stored/symmetry.h"
#include "unit/support.h"

#include <math.h>

static const size_t sizes[] = {2, 63, 64, 65, 128, 200, 256};

static gsl_matrix *random_symmetric(size_t size)
{
    gsl_matrix *matrix = random_matrix(size, size, -1, 1);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++)
            mc_row(matrix, j)[i] = mc_row(matrix, i)[j];
    return matrix;
}

START_TEST(a_block_is_measured_as_defined)
{
    enum { SIDE = MC_MIRRORED_BLOCK, TOP = 2 * SIDE, SIZE = 3 * SIDE + 5 };
    for (size_t trial = 0; trial < 40; trial++) {
        MC_AUTO_MATRIX gsl_matrix *matrix = random_matrix(SIZE, SIZE, -1, 1);
        const size_t left = trial % 2 * SIDE;
        double largest = 0, gap = 0;
        for (size_t i = TOP; i < TOP + SIDE; i++)
            for (size_t j = left; j < left + SIDE; j++) {
                largest = fmax(largest, fabs(mc_row(matrix, i)[j]));
                gap = fmax(gap, fabs(mc_row(matrix, i)[j] - mc_row(matrix, j)[i]));
            }
        const mc_mirrored found[] = {mc_compare_mirrored(matrix, TOP, left),
                                     mc_compare_mirrored_portable(matrix, TOP, left)};
        for (size_t path = 0; path < MC_COUNT(found); path++) {
            ck_assert_double_eq(found[path].largest, largest);
            ck_assert_double_eq(found[path].gap, gap);
        }
    }
}
END_TEST

START_TEST(the_widest_gap_is_found_wherever_it_lies)
{
    const size_t size = sizes[_i];
    MC_AUTO_MATRIX gsl_matrix *matrix = random_symmetric(size);
    mc_symmetry found = {0};
    assert_ok(mc_find_symmetry(matrix, &found, context));
    ck_assert(found.symmetric && found.exact);
    /* Each gap is wider than all before it, even if it falls on one of them. */
    for (size_t trial = 1; trial <= 100; trial++) {
        const size_t i = gsl_rng_uniform_int(generator, size);
        const size_t j = (i + 1 + gsl_rng_uniform_int(generator, size - 1)) % size;
        mc_row(matrix, i)[j] = mc_row(matrix, j)[i] + 1e-3 * (double)trial;
        assert_ok(mc_find_symmetry(matrix, &found, context));
        ck_assert(!found.symmetric);
        ck_assert_uint_eq(found.row, mc_min(i, j));
        ck_assert_uint_eq(found.column, mc_max(i, j));
    }
}
END_TEST

START_TEST(a_gap_is_judged_by_the_largest_entry)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = random_symmetric(200);
    mc_row(matrix, 1)[0] += 1e-3;
    mc_row(matrix, 130)[70] = mc_row(matrix, 70)[130] = -1e4;
    mc_symmetry found = {0};
    assert_ok(mc_find_symmetry(matrix, &found, context));
    ck_assert(found.symmetric && !found.exact);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_block_is_measured_as_defined);
    tcase_add_loop_test(tests, the_widest_gap_is_found_wherever_it_lies, 0, MC_COUNT(sizes));
    tcase_add_test(tests, a_gap_is_judged_by_the_largest_entry);
}
