/* What a board support package would provide, over QEMU's semihosting. */

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>

/* The text that stands in for what a UART would deliver. */
extern const char file_start[], file_end[];

void print(const char *text);

/* Prints a line of two hexadecimal digits for each byte. */
void print_bytes(const void *bytes, size_t size);

#endif
