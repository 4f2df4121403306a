// Where a thread stands, and how lanes work together. The grid may be larger than the work.

constexpr u32 WARPS = THREADS / WARP;

DEVICE u64 block_index() { return (u64)blockIdx.y * gridDim.x + blockIdx.x; }
DEVICE u64 thread_index() { return block_index() * THREADS + threadIdx.x; }
DEVICE u64 warp_index() { return thread_index() / WARP; }
DEVICE u32 lane_index() { return threadIdx.x % WARP; }

template <class T> DEVICE T least(T a, T b) { return a < b ? a : b; }
DEVICE bool any_lane(bool vote) { return votes_of(vote) != 0; }
DEVICE u32 first_lane(u64 votes) { return __ffsll(votes) - 1; }
// How many of the votes come from lanes before this one.
DEVICE u32 rank_among(u64 votes) { return __popcll(votes & ((1ull << lane_index()) - 1)); }

// The sum over each aligned group of `lanes` lanes, a power of two, in the group's first lane.
DEVICE Value group_sum(Value value, u32 lanes) {
#ifdef PLAIN_REDUCTIONS
  Value sum = value;
  for (u32 other = 1; other < lanes; other++) sum += shuffle(value, lane_index() ^ other);
  return sum;
#else
  for (u32 step = lanes / 2; step; step /= 2) value += shuffle(value, lane_index() ^ step);
  return value;
#endif
}
