/* bench FILE...: times a loop over readMatrixItemC against one over fscanf, which is what the
 * original runtime did. The files are `coordinate real general`.
 * bench --write FORMAT: prints such a file, with values in that printf format. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <sparsely_mlir.h>

enum { RUNS = 3, SIZE = 500000, ENTRIES = 4000000 };

/* Depends on every bit of every item, and on their order. */
static uint64_t absorb(uint64_t hash, uint64_t i, uint64_t j, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash * 1000003 + i * 31 + j * 131071 + bits;
}

static uint64_t with_sparsely(const char *path) {
    uint64_t m, n, nnz, i, j, hash = 0;
    double value;
    openMatrixC(path, &m, &n, &nnz);
    while (nnz--) {
        readMatrixItemC(&i, &j, &value);
        hash = absorb(hash, i, j, value);
    }
    closeMatrix();
    return hash;
}

static uint64_t with_fscanf(const char *path) {
    uint64_t nnz = 0, i, j, hash = 0;
    double value;
    char line[1025];
    FILE *file = fopen(path, "r");
    while (fgets(line, sizeof line, file))
        if (*line != '%' && sscanf(line, "%*s %*s %" SCNu64, &nnz) == 1)
            break;
    while (nnz-- && fscanf(file, "%" SCNu64 " %" SCNu64 " %lg\n", &i, &j, &value) == 3)
        hash = absorb(hash, i - 1, j - 1, value);
    fclose(file);
    return hash;
}

static uint64_t timed(uint64_t (*read)(const char *), const char *path, double *best) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    uint64_t hash = read(path);
    clock_gettime(CLOCK_MONOTONIC, &end);
    double ms = (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6;
    *best = *best == 0 || ms < *best ? ms : *best;
    return hash;
}

static void write_matrix(const char *format) {
    printf("%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", SIZE, SIZE, ENTRIES);
    for (int entry = 0; entry < ENTRIES; entry++) {
        printf("%d %d ", entry / (ENTRIES / SIZE) + 1, rand() % SIZE + 1);
        printf(format, 200.0 * rand() / RAND_MAX - 100);
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--write") == 0)
        return write_matrix(argv[2]), 0;
    for (char **path = argv + 1; *path; path++) {
        double ours = 0, theirs = 0;
        for (int run = 0; run < RUNS; run++) {
            uint64_t hash = timed(with_sparsely, *path, &ours);
            if (hash != timed(with_fscanf, *path, &theirs))
                return fprintf(stderr, "%s: the two loops read different items\n", *path), 1;
        }
        printf("%s: readMatrixItemC %.0f ms, fscanf %.0f ms, %.1fx\n", *path, ours, theirs, theirs / ours);
    }
    return 0;
}
