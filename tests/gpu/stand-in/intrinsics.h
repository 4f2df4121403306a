// Stands before a kernel's unchanged source, and offers one vendor's intrinsics at a time. It
// includes no system header, so that a kernel compiles in a fraction of a second.
#pragma once
#include "machine.h"

// In .data, because all of .bss is taken for shared memory.
static Machine *machine __attribute__((section(".data")));

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static
#define threadIdx (machine->thread)
#define blockIdx (machine->block)
#define gridDim (machine->grid)

inline float fabs(float a) { return __builtin_fabsf(a); }
inline double fabs(double a) { return __builtin_fabs(a); }
inline float hypot(float a, float b) { return __builtin_hypotf(a, b); }
inline double hypot(double a, double b) { return __builtin_hypot(a, b); }
inline float sqrt(float a) { return __builtin_sqrtf(a); }
inline double sqrt(double a) { return __builtin_sqrt(a); }
inline int __ffsll(unsigned long long bits) { return __builtin_ffsll(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline void __syncthreads() { machine->barrier(); }

// Threads give way to each other only when they park, so every operation is atomic.
template <class T> T replace(T *at, T next) {
  T old = *at;
  *at = next;
  return old;
}
template <class T> T atomicAdd(T *at, T value) { return replace<T>(at, *at + value); }
template <class T> T atomicAnd(T *at, T value) { return replace<T>(at, *at & value); }
template <class T> T atomicOr(T *at, T value) { return replace<T>(at, *at | value); }
template <class T> T atomicMin(T *at, T value) { return replace<T>(at, value < *at ? value : *at); }

template <class T> T exchange(T value, unsigned lane) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = machine->exchange(bits, lane);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

#ifdef __HIPCC_RTC__

template <class T> T __shfl(T value, int lane, int width) {
  if ((unsigned)width != machine->warp) machine->fault("a shuffle for another warp width");
  return exchange(value, lane);
}
inline unsigned long long __ballot(bool vote) { return machine->ballot(vote); }
#define __builtin_amdgcn_fence(order, scope)
#define __builtin_amdgcn_wave_barrier() machine->ballot(true)
#define __builtin_amdgcn_s_sleep(time) machine->pause()
#define __builtin_trap() machine->fault("a trap")
#define __hip_atomic_load(from, order, scope) __atomic_load_n(from, order)
#define __hip_atomic_store(to, value, order, scope) __atomic_store_n(to, value, order)

#else

#define __CUDA_ARCH__ 900
#define memcpy __builtin_memcpy
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};
template <class T> T __ldg(const T *from) { return *from; }
template <class T> T __ldcs(const T *from) { return *from; }
template <class T> T __shfl_sync(unsigned, T value, int lane) { return exchange(value, lane); }
inline unsigned __ballot_sync(unsigned, bool vote) { return machine->ballot(vote); }
inline void __syncwarp() { machine->ballot(true); }
inline void __nanosleep(unsigned) { machine->pause(); }
inline void __trap() { machine->fault("a trap"); }

#endif
