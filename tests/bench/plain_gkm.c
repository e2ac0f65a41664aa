/* plain_gkm LENGTH INFORMATIVE TRAINING [NEW SUPPORT]
 *
 * The baseline of the gapped k-mer kernel, on both strands and normalised: windows packed at two
 * bits a base, compared by exclusive or and popcount, on one thread. It writes npy: the training
 * matrix from one triangle, or the new sequences against the training items that SUPPORT numbers
 * from 1, with 0 for the others. A FASTA record has its sequence on one line. */
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SEQUENCES = 2000, LONGEST = 500, MOST_LENGTH = 16 };

typedef struct {
    size_t count; /* on each strand */
    uint32_t forward[LONGEST], reverse[LONGEST];
    double norm;
} windows;

static size_t length;
static uint64_t weights[MOST_LENGTH + 1]; /* by the number of mismatches */

/* Two reverse strands share as much as the forward ones, so this is half the kernel. */
#ifdef __x86_64__
__attribute__((target("popcnt")))
#endif
static double
kernel(const windows *x, const windows *z)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < x->count; i++)
        for (size_t j = 0; j < z->count; j++) {
            const uint32_t a = x->forward[i] ^ z->forward[j], b = x->forward[i] ^ z->reverse[j];
            sum += weights[__builtin_popcount((a | a >> 1) & 0x55555555)] +
                   weights[__builtin_popcount((b | b >> 1) & 0x55555555)];
        }
    return (double)sum;
}

static void pack(windows *packed, const char *line)
{
    static const char bases[] = "ACGT";
    uint32_t forward = 0, reverse = 0;
    for (size_t run = 0; *line != '\0'; line++) {
        const char *base = strchr(bases, toupper((unsigned char)*line));
        const uint32_t code = base != NULL ? (uint32_t)(base - bases) : 0;
        run = base != NULL ? run + 1 : 0;
        forward = (forward << 2 | code) & UINT32_MAX >> (32 - 2 * length);
        reverse = reverse >> 2 | (3 - code) << (2 * length - 2);
        if (run >= length) {
            packed->forward[packed->count] = forward;
            packed->reverse[packed->count++] = reverse;
        }
    }
    packed->norm = sqrt(fmax(kernel(packed, packed), 1));
}

static FILE *open_file(const char *path)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static size_t read_fasta(const char *path, windows *sequences)
{
    FILE *file = open_file(path);
    size_t count = 0;
    for (char line[LONGEST]; count < MOST_SEQUENCES && fgets(line, sizeof line, file) != NULL;)
        if (line[0] != '>')
            pack(&sequences[count++], line);
    fclose(file);
    return count;
}

static void set_weights(size_t informative)
{
    weights[length - informative] = 1;
    for (size_t matches = informative + 1; matches <= length; matches++)
        weights[length - matches] =
            weights[length - matches + 1] * matches / (matches - informative);
}

static double cosine(const windows *x, const windows *z)
{
    return kernel(x, z) / (x->norm * z->norm);
}

int main(int argc, char **argv)
{
    static windows training[MOST_SEQUENCES], new[MOST_SEQUENCES];
    static double matrix[MOST_SEQUENCES][MOST_SEQUENCES];
    if (argc != 4 && argc != 6)
        return EXIT_FAILURE;
    length = strtoul(argv[1], NULL, 10);
    const size_t informative = strtoul(argv[2], NULL, 10);
    if (informative == 0 || informative > length || length > MOST_LENGTH)
        return EXIT_FAILURE;
    set_weights(informative);
    const size_t columns = read_fasta(argv[3], training);
    const size_t rows = argc == 6 ? read_fasta(argv[4], new) : columns;
    if (argc == 6) {
        FILE *support = open_file(argv[5]);
        for (char line[LONGEST]; fgets(line, sizeof line, support) != NULL;) {
            const size_t j = strtoul(line, NULL, 10) - 1;
            for (size_t i = 0; j < columns && i < rows; i++)
                matrix[i][j] = cosine(&new[i], &training[j]);
        }
        fclose(support);
    }
    for (size_t i = 0; argc == 4 && i < rows; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i][j] = matrix[j][i] = cosine(&training[i], &training[j]);

    char header[118];
    snprintf(header, sizeof header, "{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu)}",
             rows, columns);
    printf("\x93NUMPY\1%c%c%c%-117s\n", 0, (int)sizeof header, 0, header);
    for (size_t i = 0; i < rows; i++)
        fwrite(matrix[i], sizeof(double), columns, stdout);
    return EXIT_SUCCESS;
}
