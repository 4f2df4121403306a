/* Checks that name their line and go on, so that one run shows every failure. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <string.h>

#include <sparsely_core.h>

static int failures;
static sparsely_error error;

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_OK(call) check_status(call, SPARSELY_OK, "", __FILE__, __LINE__)
/* The call has `&error` for its last argument, and the message starts with `start`. */
#define CHECK_FAILS(call, status, start) check_status(call, status, start, __FILE__, __LINE__)
/* `array` starts with these elements of `type`, bit for bit. */
#define CHECK_ARRAY(array, type, ...)                                                             \
    do {                                                                                          \
        const type expected[] = {__VA_ARGS__};                                                    \
        check(memcmp(array, expected, sizeof expected) == 0, #array, __FILE__, __LINE__);         \
    } while (0)

static inline void check(int holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: wrong: %s\n", file, line, what);
        failures++;
    }
}

static inline void check_status(sparsely_status found, sparsely_status expected, const char *start,
                                const char *file, int line) {
    char message[256] = "";
    if (found != SPARSELY_OK) {
        sparsely_error_message(&error, message, sizeof message);
        check(error.status == found, "the status in the error", file, line);
    }
    if (found != expected || strncmp(message, start, strlen(start)) != 0) {
        fprintf(stderr, "%s:%d: expected %s: %s, but got %s: %s\n", file, line,
                sparsely_status_string(expected), start, sparsely_status_string(found), message);
        failures++;
    }
}

#endif
