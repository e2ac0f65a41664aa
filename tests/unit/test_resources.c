/* Memory limits, read from mock trees of control groups and from mock environments. */
#include "base/resources.h"
#include "unit/support.h"

#include <ftw.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define V1 "/memory.limit_in_bytes"
#define V1_NONE "9223372036854771712\n"
#define JOB "/slurm/uid_7/job_42"

static const struct {
    const char *membership;
    struct {
        const char *path, *text;
    } files[4];
    size_t limit;
} layouts[] = {
    /* Slurm on version 1, with an unused version 2 beside it. */
    {"9:cpu,cpuacct:/other\n4:memory:" JOB "/step_0/task_0\n0::/\n",
     {{"memory" V1, V1_NONE},
      {"memory" JOB V1, "1073741824\n"},
      {"memory" JOB "/step_0/task_0" V1, V1_NONE},
      {"memory/other" V1, "4096\n"}},
     1 << 30},
    /* A shared hierarchy, a colon in a name, and a sibling whose name begins the same. */
    {"3:cpuset,memory,pids:/a:b/job_42",
     {{"memory/a:b" V1, "9000\n"},
      {"memory/a:b/job_42" V1, "7000\n"},
      {"memory/a:b/job_4" V1, "5000\n"}},
     7000},
    /* Containers whose own group is mounted as the root. */
    {"4:memory:/docker/abc\n", {{"memory" V1, "6000\n"}}, 6000},
    {"0::/\n", {{"memory.max", "6000\n"}, {"memory.high", "max\n"}}, 6000},
    /* Version 2, with either setting on the group or on an ancestor. */
    {"0::/a/b\n", {{"a/b/memory.max", "9000\n"}, {"a/b/memory.high", "8000\n"}}, 8000},
    {"0::/a/b/c\n", {{"a/memory.high", "5000\n"}, {"a/b/c/memory.max", "9000\n"}}, 5000},
    {"0::/a/b/c\n", {{"a/b/memory.max", "3000\n"}, {"a/b/c/memory.high", "9000\n"}}, 3000},
    /* No limit. */
    {"0::/a\n", {{"a/memory.max", "max\n"}, {"a/memory.high", "max\n"}}, SIZE_MAX},
    {"junk\n1:name=memory:/a\n\n", {{"memory/a" V1, "4096\n"}}, SIZE_MAX},
};

static void write_file(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + strlen(root), '/'); slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    ck_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

START_TEST(the_least_limit_of_a_group_and_its_ancestors_counts)
{
    char root[] = P_tmpdir "/mercer-cgroup-XXXXXX", membership[PATH_MAX];
    ck_assert_ptr_nonnull(mkdtemp(root));
    write_file(root, "membership", layouts[_i].membership);
    for (size_t i = 0; i < MC_COUNT(layouts[_i].files) && layouts[_i].files[i].path != NULL; i++)
        write_file(root, layouts[_i].files[i].path, layouts[_i].files[i].text);
    snprintf(membership, sizeof membership, "%s/membership", root);
    const size_t limit = mc_cgroup_memory_limit(membership, root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_uint_eq(limit, layouts[_i].limit);
}
END_TEST

START_TEST(stack_sizes_are_read_as_openmp_reads_them)
{
    static struct {
        char setting[32];
        size_t bytes;
    } cases[] = {{"OMP_STACKSIZE=20", 20 << 10}, {"OMP_STACKSIZE= 3 m ", 3 << 20},
                 {"OMP_STACKSIZE=5000B", 5000},  {"GOMP_STACKSIZE=1G", 1 << 30},
                 {"OMP_STACKSIZE=big", 0},       {"OMP_STACKSIZE_DEV=1G", 0}};
    for (size_t i = 0; i < MC_COUNT(cases); i++)
        ck_assert_uint_eq(mc_openmp_stack_size((char *[]){cases[i].setting, NULL}), cases[i].bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_least_limit_of_a_group_and_its_ancestors_counts, 0,
                        (int)MC_COUNT(layouts));
    tcase_add_test(tests, stack_sizes_are_read_as_openmp_reads_them);
}
