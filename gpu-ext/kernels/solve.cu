// Triangular solves in one launch, without barriers between levels. An unknown that is not yet found
// holds UNKNOWN, and the rows that need it wait for that to change. So the value is its own flag,
// and no fence is needed. `analysis/levels.rs` writes what is read here.

template <class> struct Raw;
template <> struct Raw<float> { typedef u32 Word; };
template <> struct Raw<double> { typedef u64 Word; };
typedef Raw<Real>::Word Word;

union Part {
  Word word;
  Real real;
};

// A NaN. A result with these very bits is written as another NaN.
constexpr Word UNKNOWN = ~(Word)0;
// The words of `state`, which starts as all ones.
enum { ZERO_PIVOT, TICKET };

DEVICE Real await_part(const Word *from) {
  Part part;
  while ((part.word = load_shared_by_blocks(from)) == UNKNOWN) back_off();
  return part.real;
}

DEVICE Value await(const Value &unknown) {
  const Word *parts = (const Word *)&unknown;
  return from_parts(await_part(parts), COMPLEX ? await_part(parts + 1) : 0);
}

DEVICE void publish_part(Word *to, Real real) {
  Part part;
  part.real = real;
  store_shared_by_blocks(to, part.word == UNKNOWN ? UNKNOWN / 2 : part.word);
}

DEVICE void publish(Value &unknown, Value value) {
  publish_part((Word *)&unknown, real_part(value));
  if (COMPLEX) publish_part((Word *)&unknown + 1, imaginary_part(value));
}

// Sums what each row stores on the diagonal, and notes the first row where that is zero.
KERNEL find_pivots(In<Offset> offsets, Values diagonal, Out<Value> pivots, Out<u64> state) {
  u64 row = thread_index();
  if (row >= pivots.len) return;
  Value sum = zero();
  for (u64 entry = offsets[row]; entry < offsets[row + 1]; entry++) sum += diagonal[entry];
  pivots[row] = sum;
  if (sum == zero()) atomicMin(&state[ZERO_PIVOT], row);
}

KERNEL forget(u64 rows, u64 cols, In<u64> state, DenseOut c) {
  u64 index = thread_index();
  if (index >= rows * cols || state[ZERO_PIVOT] != ~0ull) return;
  Word *parts = (Word *)&c.nth(index, rows, cols);
  parts[0] = parts[COMPLEX] = UNKNOWN;
}

// A task is a warp's share of one level: its first place in `order`, its rows and its group bits.
// Without `pivots`, the diagonal is one.
KERNEL substitute(In<u64> tasks, In<Index> order, In<Offset> offsets, In<Index> cols, Values a,
                  In<Value> pivots, Scalar alpha, DenseIn b, u64 width, DenseOut c, Out<u64> state) {
  // Blocks take work in the order in which they start, so none waits for one that cannot run.
  __shared__ u64 ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(&state[TICKET], 1ull) + 1;
  bool regular = state[ZERO_PIVOT] == ~0ull;
  __syncthreads();
  u64 warp = ticket * WARPS + threadIdx.x / WARP, col = warp % width;
  if (!regular || warp / width >= tasks.len) return;

  u64 task = tasks[warp / width];
  u32 group_bits = task & 0xff, group = 1 << group_bits, member = threadIdx.x % group;
  u64 place = (task >> 16) + (lane_index() >> group_bits);
  bool live = (lane_index() >> group_bits) < (task >> 8 & 0xff), leads = live && member == 0;
  u64 from = live ? offsets[place] : 0, to = live ? offsets[place + 1] : 0;
  // All that does not wait on other rows is loaded first.
  Index row = leads ? order[place] : 0;
  Value known = leads ? alpha.times(b(row, col)) : zero();
  Value pivot = leads && pivots.len ? pivots[row] : one();

  Value sum = zero();
  for (u64 entry = from + member; entry < to; entry += 2 * group) {
    bool pair = entry + group < to;
    Value first = a[entry], second = pair ? a[entry + group] : zero();
    Index first_col = cols.once(entry), second_col = pair ? cols.once(entry + group) : 0;
    sum += first * await(c(first_col, col));
    if (pair) sum += second * await(c(second_col, col));
  }
  sum = group_sum(sum, group);
  if (leads) publish(c(row, col), pivots.len ? (known - sum) / pivot : known - sum);
}
