/* Bands that take half their entries from earlier ones, against the whole matrix. */
#include "support.h"

#include "gram/mirror.h"
#include "mercer/vector.h"

/* As many bands as there are threads may be under way at once, so they are filled last first. */
START_TEST(mirrored_bands_have_the_bits_of_the_matrix)
{
    const size_t size = 1 + gsl_rng_uniform_int(generator, 200) + (size_t)_i;
    const size_t height = 1 + (size_t)_i % 13, bands = mc_parts(size, height);
    context->threads = 1 + (size_t)_i % 4;
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(size, 2, -1, 1);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_vector_kernel(rows, &(mc_vector_options){0}, context);
    MC_AUTO_MATRIX gsl_matrix *whole = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *written = mc_matrix_zeros(size, size, context);
    MC_AUTO_MIRROR mc_mirror mirror = {0};
    const double bytes = (double)(size * size) * (_i % 5);
    assert_ok(mc_mirror_init(&mirror, kernel, sizeof(double), height, bytes, context));
    ck_assert_double_le((double)(mirror.starts[mirror.farthest + 1] * height * height * 8), bytes);
    for (size_t first = 0; first < bands; first += context->threads)
        for (size_t band = mc_min(first + context->threads, bands); band-- > first;) {
            gsl_matrix part =
                mc_part(written, band * height, 0, mc_min(height, size - band * height), size);
            assert_ok(mc_mirror_fill(&mirror, band * height, &part, context));
        }
    assert_close(written, whole, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, mirrored_bands_have_the_bits_of_the_matrix, 0, 40);
}
