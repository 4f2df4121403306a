/* MLIR's symbols, called as generated code calls them. Each case runs in a child process, since a
 * fault ends it. It runs in an empty folder. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sparsely_mlir.h>

#include "check.h"

typedef struct {
    void *base, *data;
    int64_t offset, size, stride;
} memref;

#define MEMREF(array) (&(memref){NULL, array, 0, sizeof array / sizeof *array, 1})

void *_mlir_ciface_createCheckedSparseTensorReader(const char *, memref *, uint32_t);
void _mlir_ciface_getSparseTensorReaderDimSizes(memref *, void *);
uint64_t getSparseTensorReaderNSE(void *);
bool _mlir_ciface_getSparseTensorReaderReadToBuffers8I8(void *, memref *, memref *, memref *, memref *);
void delSparseTensorReader(void *);
void *_mlir_ciface_newSparseTensor(memref *, memref *, memref *, memref *, memref *, uint32_t, uint32_t,
                                   uint32_t, uint32_t, void *);

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"
#define INTEGER BANNER "coordinate integer general\n"
#define SMALL GENERAL "2 3 2\n2 3 1.5\n1 1 -4\n"

static uint64_t m, n, nnz, i, j;
static double value;

static void open_file(void) { openMatrixC("a", &m, &n, &nnz); }
static void open_twice(void) { open_file(), openMatrixC("b", &m, &n, &nnz); }
static void open_missing(void) { openMatrixC("line\nbreak", &m, &n, &nnz); }
static void open_null(void) { openMatrixC(NULL, &m, &n, &nnz); }
static void open_into_null(void) { openMatrixC("a", &m, NULL, &nnz); }
static void read_item(void) { readMatrixItemC(&i, &j, &value); }
static void close_twice(void) { open_file(), closeMatrix(), closeMatrix(); }
static void name_unset_tensor(void) { getTensorFilename(7); }
static void new_without_runtime(void) { _mlir_ciface_newSparseTensor(0, 0, 0, 0, 0, 0, 0, 1, 0, 0); }
static void open_with_bad_setting(void) { setenv("SPARSELY_THREADS", "many", 1), open_file(); }

static void list_items(void) {
    open_file();
    printf("%d x %d:", (int)m, (int)n);
    for (uint64_t item = 0; item < nnz; item++)
        read_item(), printf(" (%d %d %g)", (int)i, (int)j, value);
}

static void list_twice(void) { list_items(), closeMatrix(), list_items(), closeMatrix(); }
static void read_too_many(void) { list_items(), read_item(); }

static void use_offsets(void) {
    uint64_t words[6] = {0};
    double values[2] = {0};
    openMatrix("a", NULL, words, 1, NULL, words, 2, NULL, words + 4, -1);
    readMatrixItem(NULL, words, 4, NULL, words, 5, NULL, values, 1);
    CHECK_ARRAY(words, uint64_t, 0, 2, 3, 2, 1, 2);
    CHECK_ARRAY(values, double, 0, 1.5);
}

static void name_files(void) {
    setenv("MATRIX12", "m", 1), setenv("TENSOR3", "t", 1), unsetenv("MATRIX1");
    CHECK(getMatrix(12) == getenv("MATRIX12") && getMatrix(1) == NULL);
    CHECK(getTensorFilename(3) == getenv("TENSOR3"));
}

enum { THREADS = 4, SHARE = 25000 };

static void *sum_a_share(void *sum) {
    for (int item = 0; item < SHARE; item++) {
        uint64_t row, col;
        double number;
        readMatrixItemC(&row, &col, &number);
        *(double *)sum += number * (row + 1 == number);
    }
    return NULL;
}

static void share_between_threads(void) {
    FILE *file = fopen("a", "w");
    fprintf(file, "%s%d 1 %d\n", GENERAL, THREADS * SHARE, THREADS * SHARE);
    for (int row = 1; row <= THREADS * SHARE; row++)
        fprintf(file, "%d 1 %d\n", row, row);
    fclose(file);
    open_file();
    pthread_t threads[THREADS];
    double sums[THREADS] = {0}, sum = 0;
    for (int thread = 0; thread < THREADS; thread++)
        pthread_create(&threads[thread], NULL, sum_a_share, &sums[thread]);
    for (int thread = 0; thread < THREADS; thread++)
        pthread_join(threads[thread], NULL), sum += sums[thread];
    closeMatrix();
    printf("%.0f", sum);
}

/* Reads a ?x3 tensor of i8 by columns, with 8-bit coordinates and a strided buffer of values. */
static void list_tensor(void) {
    uint64_t shape[] = {0, 3}, by_columns[] = {1, 0};
    uint8_t coordinates[4];
    int8_t values[4] = {0};
    memref sizes;
    static void *reader;
    reader = _mlir_ciface_createCheckedSparseTensorReader("a", MEMREF(shape), 8);
    _mlir_ciface_getSparseTensorReaderDimSizes(&sizes, reader);
    bool sorted = _mlir_ciface_getSparseTensorReaderReadToBuffers8I8(
        reader, MEMREF(by_columns), MEMREF(by_columns), MEMREF(coordinates),
        &(memref){NULL, values, 1, 2, 2});
    CHECK(sizes.size == 2 && getSparseTensorReaderNSE(reader) == 2 && !values[0] && !values[2]);
    printf("%d rows, %s: (%d %d %d) (%d %d %d)", (int)*(uint64_t *)sizes.data,
           sorted ? "sorted" : "unsorted", coordinates[0], coordinates[1], values[1], coordinates[2],
           coordinates[3], values[3]);
    delSparseTensorReader(reader);
}

static const struct {
    void (*run)(void);
    const char *file;
    const char *output; /* all of standard output */
    const char *fault;  /* the start of the one line on standard error, if there is one */
} CASES[] = {
    /* Upstream's nine. */
    {open_twice, SMALL, "", "Other file still open a vs. b\n"},
    {open_missing, "", "", "Cannot find line?break: No such file"},
    {open_file, "%%MatrixMarket matrix coordinate\n", "", "Corrupt header in a:1:"},
    {open_file, BANNER "coordinate complex general\n1 1 0\n", "",
     "Cannot find a general sparse matrix with type real in a: its values are complex"},
    {open_file, GENERAL "% only a comment\n", "", "Cannot find data in a:3:1: "},
    {open_file, GENERAL "2 2\n", "", "Cannot find size in a:2:"},
    {list_items, GENERAL "2 2 2\n1 1 5\n2 2 x\n", "2 x 2: (0 0 5)",
     "Cannot find next data item in a:4:5: `x` is not a number\n"},
    {read_item, "", "", "Cannot read item from unopened matrix\n"},
    {closeMatrix, "", "", "Cannot close unopened matrix\n"},

    {open_file, "", "", "Corrupt header in a:1:1: no banner: the file is empty"},
    {open_file, "hello\n", "", "Corrupt header in a:1:1: "},
    {open_file, "one two three four five\n", "", "Cannot find a general sparse matrix"},
    {open_file, BANNER "coordinate real odd\n1 1 0\n", "", "Cannot find a general sparse matrix"},
    {close_twice, SMALL, "", "Cannot close unopened matrix\n"},
    {open_null, "", "", "Cannot find (null): the path is NULL\n"},
    {open_into_null, SMALL, "", "Cannot store a result through a null pointer\n"},
    {open_with_bad_setting, SMALL, "", "Cannot read a: SPARSELY_THREADS"},
    {list_items, GENERAL "2 2 1\n", "2 x 2:", "Cannot find next data item in a:3:1: the file ends"},
    {list_items, GENERAL "2 2 1\n0 1 5\n", "2 x 2:", "Cannot find next data item in a:3:1: index 0"},
    {list_items, GENERAL "2 2 1\n1 3 5\n", "2 x 2:", "Cannot find next data item in a:3:3: column"},
    {list_items, GENERAL "2 2 1\n1 1 5\n2 2 6\n", "2 x 2:",
     "Cannot find next data item in a:4:1: too many entries"},
    {read_too_many, SMALL, "2 x 3: (1 2 1.5) (0 0 -4)", "Cannot find next data item in a: all 2"},

    {list_twice, SMALL, "2 x 3: (1 2 1.5) (0 0 -4)2 x 3: (1 2 1.5) (0 0 -4)", NULL},
    {list_items, GENERAL "0 0 0\n", "0 x 0:", NULL},
    {list_items, BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n",
     "2 x 2: (1 0 1) (0 1 1) (1 1 1)", NULL},
    {list_items, BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 3\n",
     "2 x 2: (1 0 3) (0 1 -3)", NULL},
    {list_items, BANNER "array real general\n2 2\n1\n0\n3\n4\n", "2 x 2: (0 0 1) (0 1 3) (1 1 4)", NULL},
    {list_items, "2 1\n2 3\n2 3 0.5\n", "2 x 3: (1 2 0.5)", NULL},
    {use_offsets, SMALL, "", NULL},
    {name_files, "", "", NULL},
    {share_between_threads, "", "5000050000", NULL},

    {list_tensor, INTEGER "2 3 2\n2 1 5\n1 3 -128\n", "2 rows, sorted: (0 1 5) (2 0 -128)", NULL},
    {list_tensor, "2 2\n4 3\n1 3 5\n2 1 6\n", "4 rows, unsorted: (2 0 5) (0 1 6)", NULL},
    {list_tensor, INTEGER "2 3 4\n1 3 5\n2 1 6\n1 3 200\n1 3 -198\n", "2 rows, unsorted: (2 0 7) (0 1 6)", NULL},
    {list_tensor, INTEGER "2 3 2\n1 3 9223372036854775807\n1 3 1\n", "",
     "Cannot read a: the sum of the entries at [1, 3] is too large\n"},
    {new_without_runtime, "", "", "Cannot find MLIR's runtime: "},
    {name_unset_tensor, "", "", "Environment variable TENSOR7 is not set\n"},
    {list_tensor, SMALL, "", "Tensor element type 8 not compatible with values in file a: "},
    {list_tensor, INTEGER "2 4 0\n", "", "Dimension size mismatch in a: it is 2x4, not ?x3\n"},
    {list_tensor, INTEGER "2 3 1\n1 1 x\n", "", "Cannot read a:3:5: `x` is not a number\n"},
    {list_tensor, INTEGER "2 3 1\n2 1 128\n", "", "Cannot read a: the value 128 at [2, 1] does not"},
    {list_tensor, INTEGER "300 3 1\n257 1 1\n", "", "Cannot read a: the coordinate 256 does not"},
    {list_tensor, INTEGER "1 3 3\n1 1 1\n1 2 1\n1 3 1\n", "", "Cannot read a: a buffer has 2 elements"},
};

static void slurp(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "r");
    text[fread(text, 1, size - 1, file)] = 0;
    fclose(file);
}

int main(void) {
    int failed = 0;
    for (size_t number = 0; number < sizeof CASES / sizeof *CASES; number++) {
        FILE *file = fopen("a", "w");
        fputs(CASES[number].file, file);
        fclose(file);
        if (fork() == 0) {
            CHECK(freopen("output", "w", stdout) && freopen("fault", "w", stderr));
            CASES[number].run();
            exit(failures ? 2 : 0);
        }
        int status;
        char output[4096], fault[4096];
        wait(&status);
        slurp("output", output, sizeof output), slurp("fault", fault, sizeof fault);

        const char *start = CASES[number].fault;
        bool is_one_line = strchr(fault, '\n') == fault + strlen(fault) - 1;
        bool says_it = start ? is_one_line && !strncmp(fault, start, strlen(start)) : !*fault;
        if (!WIFEXITED(status) || WEXITSTATUS(status) != (start != NULL) || !says_it ||
            strcmp(output, CASES[number].output)) {
            fprintf(stderr, "case %zu: status %#x\noutput: %s\nfault: %s\n", number, status, output, fault);
            failed = 1;
        }
    }
    return failed;
}
