#include "board.h"

#include <stdint.h>

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, EXIT_DONE = 0x20026, EXIT_ERROR = 0x20023 };

extern char stack_top[], data_image[], data_start[], data_end[], bss_end[];
int main(void);

__asm__(".pushsection .rodata\n.global file_start, file_end\n"
        "file_start: .incbin \"data/plate.mtx\"\nfile_end:\n.popsection");

static void semihost(uintptr_t call, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = call, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) { semihost(SYS_WRITE0, (uintptr_t)text); }

void print_bytes(const void *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = bytes; size--; byte++)
        print((char[]){digits[*byte >> 4], digits[*byte & 15], 0});
    print("\n");
}

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* CPACR: the FPU starts switched off */
    __asm__ volatile("dsb\nisb");
#endif
    for (char *to = data_start; to < bss_end; to++)
        *to = to < data_end ? data_image[to - data_start] : 0;
    semihost(SYS_EXIT, main() ? EXIT_ERROR : EXIT_DONE);
}

static void fault(void) { semihost(SYS_EXIT, EXIT_ERROR); }

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
