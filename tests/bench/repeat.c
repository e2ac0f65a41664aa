/* repeat N COMMAND [ARGUMENT...] runs a command N times, and leaves the mean time of a run in the
 * file "seconds". A shell's loop would add its fork to each run, and hide a slow start. */
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool succeeds(char *const *command)
{
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    const long runs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1) {
        fputs("usage: repeat N COMMAND [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    const double start = now();
    for (long run = 0; run < runs; run++)
        if (!succeeds(argv + 2)) {
            fprintf(stderr, "repeat: %s failed\n", argv[2]);
            return EXIT_FAILURE;
        }
    const double mean = (now() - start) / (double)runs;
    FILE *file = fopen("seconds", "w");
    if (file == NULL) {
        perror("repeat: seconds");
        return EXIT_FAILURE;
    }
    fprintf(file, "%g %g\n", mean, mean);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
