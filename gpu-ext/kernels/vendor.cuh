// All that differs between CUDA and HIP. The host defines REAL, COMPLEX, OFFSET, INDEX, WARP and
// THREADS. Every lane of a warp must reach each shuffle and ballot.

typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void
#define DEVICE __device__ __forceinline__

#ifdef __HIPCC_RTC__

template <class T> DEVICE T shuffle(T value, u32 lane) { return __shfl(value, (int)lane, WARP); }
DEVICE u64 votes_of(bool vote) { return __ballot(vote); }
DEVICE void sync_warp() {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
  __builtin_amdgcn_wave_barrier();
}
DEVICE void back_off() { __builtin_amdgcn_s_sleep(1); }
DEVICE void trap() { __builtin_trap(); }

template <class T> DEVICE T load_often(const T *from) { return *from; }
template <class T> DEVICE T load_once(const T *from) { return *from; }
template <class T> DEVICE T load_shared_by_blocks(const T *from) {
  return __hip_atomic_load(from, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> DEVICE void store_shared_by_blocks(T *to, T value) {
  __hip_atomic_store(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

#else

template <class T> DEVICE T shuffle(T value, u32 lane) { return __shfl_sync(~0u, value, lane); }
DEVICE u64 votes_of(bool vote) { return __ballot_sync(~0u, vote); }
DEVICE void sync_warp() { __syncwarp(); }
DEVICE void back_off() {
#if __CUDA_ARCH__ >= 700
  __nanosleep(20);
#endif
}
DEVICE void trap() { __trap(); }

// The loads with cache hints exist for built-in types only.
template <int BYTES> struct Bits;
template <> struct Bits<2> { typedef u16 Type; };
template <> struct Bits<4> { typedef u32 Type; };
template <> struct Bits<8> { typedef u64 Type; };
template <> struct Bits<16> { typedef uint4 Type; };

template <class T> DEVICE T from_bits(typename Bits<sizeof(T)>::Type bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}
template <class T> DEVICE T load_often(const T *from) {
  return from_bits<T>(__ldg((const typename Bits<sizeof(T)>::Type *)from));
}
// First to be evicted, so that the matrix does not push the vector out of the caches.
template <class T> DEVICE T load_once(const T *from) {
  return from_bits<T>(__ldcs((const typename Bits<sizeof(T)>::Type *)from));
}
template <class T> DEVICE T load_shared_by_blocks(const T *from) {
  return *(const volatile T *)from;
}
template <class T> DEVICE void store_shared_by_blocks(T *to, T value) { *(volatile T *)to = value; }

#endif
