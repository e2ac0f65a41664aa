/* Replays the fuzzers' seeds, which include every input that ever found a fault. */
#include "fuzz/targets.h"
#include "unit/support.h"

#include <glob.h>
#include <stdio.h>

enum { CHOICES = 24, MOST_BYTES = 4096 };

START_TEST(seeds_keep_the_promises)
{
    const fuzz_target *target = fuzz_target_at((size_t)_i);
    char pattern[64];
    snprintf(pattern, sizeof pattern, "tests/fuzz/seeds/%s/*", target->name);
    glob_t seeds;
    ck_assert_msg(glob(pattern, 0, NULL, &seeds) == 0, "run this from the top folder");
    size_t accepted = 0;
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        MC_AUTO_SOURCE mc_source *file = mc_source_open(seeds.gl_pathv[i], context);
        mc_span input;
        assert_made(file);
        assert_ok(mc_source_peek(file, MOST_BYTES, &input, context));
        accepted += fuzz_run(target, input, input.size);
        for (size_t choice = 0; choice < CHOICES; choice++)
            accepted += fuzz_run(target, input, choice);
    }
    globfree(&seeds);
    ck_assert_uint_gt(accepted, 0);
    ck_assert(!fuzz_run(target, (mc_span){"\xff(", 2}, 0));
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (fuzz_target_at((size_t)count) != NULL)
        count++;
    tcase_add_loop_test(tests, seeds_keep_the_promises, 0, count);
}
