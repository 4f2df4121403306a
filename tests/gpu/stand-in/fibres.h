// Runs a grid on one CPU thread: a fibre for each GPU thread, and block after block.
//
// A warp runs as far as it can before the next one starts, and each launch draws the order of
// blocks, warps and lanes. So a missing barrier shows, and so does a result that depends on order.
#pragma once
#include <ucontext.h>

#include <cstdint>
#include <cstdlib>
#include <random>

#include "machine.h"

// Present when AddressSanitizer is loaded, which must be told of each change of stack.
extern "C" __attribute__((weak)) void __sanitizer_start_switch_fiber(void **, const void *, size_t);
extern "C" __attribute__((weak)) void __sanitizer_finish_switch_fiber(void *, const void **, size_t *);

namespace fibres {

constexpr size_t STACK = 128 << 10;

#ifdef __x86_64__
// `swapcontext` makes a system call each time, and is over ten times slower than this.
struct Registers {
  void **stack;
};
extern "C" void stand_in_switch(Registers *save, const Registers *load);
asm(R"(.pushsection .text
stand_in_switch:
  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov (%rsi), %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx
  ret
.popsection)");
inline void prepare(Registers &registers, char *stack, void (*start)()) {
  registers.stack = (void **)(stack + STACK) - 8;
  registers.stack[6] = (void *)start;
}
#else
typedef ucontext_t Registers;
inline void stand_in_switch(Registers *save, const Registers *load) { swapcontext(save, load); }
inline void prepare(Registers &registers, char *stack, void (*start)()) {
  getcontext(&registers);
  registers.uc_stack.ss_sp = stack, registers.uc_stack.ss_size = STACK;
  makecontext(&registers, start, 0);
}
#endif

enum State { READY, EXCHANGING, VOTING, AT_BARRIER, PAUSED, DONE };

struct Fibre {
  Registers registers;
  char *stack;
  State state;
  uint64_t offered, received;
  unsigned partner;
};

inline Machine machine;
inline unsigned block_size;
// Why the launch ended early, if it did.
inline const char *failure;

inline Fibre threads[1024];
inline Registers scheduler;
inline const void *scheduler_stack;
inline size_t scheduler_stack_size;
inline void (*body)(void *);
inline void *body_context;

inline Fibre &park(State state) {
  Fibre &self = threads[machine.thread.x];
  self.state = state;
  void *saved = nullptr;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&saved, scheduler_stack, scheduler_stack_size);
  stand_in_switch(&self.registers, &scheduler);
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(saved, &scheduler_stack, &scheduler_stack_size);
  return self;
}

inline void serve() {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(nullptr, &scheduler_stack, &scheduler_stack_size);
  for (;; park(DONE)) body(body_context);
}

inline void resume(unsigned thread) {
  Fibre &fibre = threads[thread];
  if (!fibre.stack) prepare(fibre.registers, fibre.stack = (char *)aligned_alloc(64, STACK), serve);
  machine.thread = {thread, 0, 0};
  void *saved = nullptr;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, fibre.stack, STACK);
  stand_in_switch(&scheduler, &fibre.registers);
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
}

inline unsigned count(unsigned first, unsigned len, State state) {
  unsigned found = 0;
  for (unsigned thread = first; thread < first + len; thread++) found += threads[thread].state == state;
  return found;
}

inline void release(unsigned first, unsigned len, State state) {
  for (unsigned thread = first; thread < first + len; thread++)
    if (threads[thread].state == state) threads[thread].state = READY;
}

inline void run_warp(unsigned first, bool backwards) {
  unsigned width = machine.warp;
  for (Fibre *lanes = threads + first; !failure;) {
    for (unsigned step = 0; step < width && !failure; step++) {
      unsigned lane = backwards ? width - 1 - step : step;
      if (lanes[lane].state == READY) resume(first + lane);
    }
    unsigned exchanging = count(first, width, EXCHANGING), voting = count(first, width, VOTING);
    if (failure || exchanging + voting == 0 || count(first, width, PAUSED)) return;
    if (exchanging != width && voting != width) failure = "only some lanes reach a shuffle or a vote";
    uint64_t votes = 0;
    for (unsigned lane = 0; lane < width; lane++) votes |= (lanes[lane].offered & 1) << lane;
    for (unsigned lane = 0; lane < width; lane++) {
      lanes[lane].received = voting ? votes : lanes[lanes[lane].partner % width].offered;
      lanes[lane].state = READY;
    }
  }
}

inline void run_block(bool warps_backwards, bool lanes_backwards) {
  release(0, block_size, DONE);
  // No other block runs meanwhile, so a wait that this one's warps cannot end is one for ever.
  for (unsigned idle_rounds = 0; !failure;) {
    for (unsigned first = 0; first < block_size; first += machine.warp)
      run_warp(warps_backwards ? block_size - machine.warp - first : first, lanes_backwards);
    if (failure || count(0, block_size, DONE) == block_size) return;
    if (count(0, block_size, PAUSED)) {
      if (++idle_rounds > 10000) failure = "a thread waits for one that has not started";
      release(0, block_size, PAUSED);
    } else {
      if (count(0, block_size, DONE)) failure = "only some threads reach a barrier";
      release(0, block_size, AT_BARRIER);
    }
  }
}

inline void run_grid(void (*kernel)(void *), void *context, void (*before_block)()) {
  static std::minstd_rand random;
  unsigned orders = random() >> 8;
  body = kernel, body_context = context;
  uint64_t blocks = (uint64_t)machine.grid.x * machine.grid.y;
  for (uint64_t step = 0; step < blocks && !failure; step++) {
    uint64_t block = orders & 1 ? blocks - 1 - step : step;
    machine.block = {unsigned(block % machine.grid.x), unsigned(block / machine.grid.x), 0};
    before_block();
    run_block(orders & 2, orders & 4);
  }
  // Fibres that stopped half way are given up, with their stacks.
  if (failure)
    for (Fibre &fibre : threads) fibre = {};
}

// Runs one launch, and gives why it failed, or null.
inline const char *launch(Launcher *launcher, void **parameters, Coordinates grid, unsigned block,
                          unsigned warp, decltype(Machine::resolve) resolve) {
  machine.grid = grid, machine.warp = warp, machine.resolve = resolve, machine.run = run_grid;
  machine.exchange = [](unsigned long long value, unsigned lane) -> unsigned long long {
    Fibre &self = threads[machine.thread.x];
    self.offered = value, self.partner = lane;
    return park(EXCHANGING).received;
  };
  machine.ballot = [](bool vote) -> unsigned long long {
    threads[machine.thread.x].offered = vote;
    return park(VOTING).received;
  };
  machine.barrier = [] { park(AT_BARRIER); };
  machine.pause = [] { park(PAUSED); };
  machine.fault = [](const char *why) { failure = why, park(DONE); };
  block_size = block, failure = nullptr;
  const char *refusal = launcher(&machine, parameters);
  return refusal ? refusal : failure;
}

}  // namespace fibres
