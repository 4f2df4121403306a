// Interleaved banded systems, a thread for each, by the same steps as on the CPU.
//
// An equation holds the coefficients of one row, from the first column that is not yet eliminated,
// and last its right-hand side. Only the HALF + 1 equations that a column reaches are in registers.

enum Method { PLAIN = 0, PIVOTING = 1, ROTATING = 2 };

constexpr Real EPSILON = sizeof(Real) == 4 ? 0x1p-23 : 0x1p-52;

DEVICE Real size_of(Value a) { return fabs(real_part(a)) + fabs(imaginary_part(a)); }
DEVICE Real length_of(Value a) {
  return COMPLEX ? hypot(real_part(a), imaginary_part(a)) : real_part(a);
}
DEVICE Value over_real(Value a, Real divisor) {
  return from_parts(real_part(a) / divisor, imaginary_part(a) / divisor);
}

template <u32 HALF> struct Equation {
  static constexpr u32 WIDTH = 2 * HALF + 2, RIGHT = WIDTH - 1;
  Value at[WIDTH];

  DEVICE void subtract(const Equation &pivot) {
    Value factor = at[0] / pivot.at[0];
    for (u32 col = 0; col < WIDTH; col++) at[col] -= factor * pivot.at[col];
  }

  // A Givens rotation. What is left of a cancellation is rounding alone, and counts as zero.
  DEVICE void rotate_with(Equation &pivot) {
    Real length = hypot(length_of(pivot.at[0]), length_of(at[0]));
    Value cosine = over_real(pivot.at[0], length), sine = over_real(at[0], length);
    for (u32 col = 0; col < WIDTH; col++) {
      Value kept = cosine * at[col], taken = sine * pivot.at[col];
      pivot.at[col] = conjugated(cosine) * pivot.at[col] + conjugated(sine) * at[col];
      at[col] = kept - taken;
      if (col < RIGHT && size_of(at[col]) < 8 * EPSILON * size_of(kept)) at[col] = zero();
    }
  }

  DEVICE void eliminate(Equation &pivot, u64 method) {
    if (method == PIVOTING && size_of(pivot.at[0]) < size_of(at[0])) {
      Equation larger = *this;
      *this = pivot, pivot = larger;
    }
    if (!(at[0] == zero())) method == ROTATING ? rotate_with(pivot) : subtract(pivot);
    for (u32 col = 1; col < RIGHT; col++) at[col - 1] = at[col];
    at[RIGHT - 1] = zero();
  }
};

// `singular` gets the least `system * rows + row` with a zero pivot. Such a system keeps its `x`.
template <u32 HALF>
DEVICE void solve(u64 method, u64 rows, u64 count, u64 stride, const In<Value> *diagonals,
                  Out<Value> x, Out<Value> scratch, Out<u64> singular) {
  constexpr u32 WIDTH = Equation<HALF>::WIDTH, RIGHT = WIDTH - 1;
  u64 system = thread_index();
  if (system >= count) return;
  // The first rows start at column zero, so they skip some diagonals.
  auto load = [&](u64 row, u32 skipped) {
    Equation<HALF> equation = {};
    if (row >= rows) return equation;
    for (u32 k = skipped; k < RIGHT; k++)
      if (row + k < rows + HALF) equation.at[k - skipped] = diagonals[k].once(row * stride + system);
    equation.at[RIGHT] = x[row * stride + system];
    return equation;
  };
  auto stored = [&](u64 row, u32 col) -> Value & { return scratch[(row * WIDTH + col) * count + system]; };

  Equation<HALF> window[HALF + 1];
#pragma unroll
  for (u32 row = 0; row < HALF; row++) window[row] = load(row, HALF - row);
  for (u64 row = 0; row < rows; row++) {
    window[HALF] = load(row + HALF, 0);
#pragma unroll
    for (u32 below = 1; below <= HALF; below++) window[below].eliminate(window[0], method);
    if (window[0].at[0] == zero()) {
      atomicMin(&singular[0], system * rows + row);
      return;
    }
    for (u32 col = 0; col < WIDTH; col++) stored(row, col) = window[0].at[col];
    for (u32 below = 1; below <= HALF; below++) window[below - 1] = window[below];
  }

  Value solved[RIGHT] = {};
  for (u64 row = rows; row--;) {
    Value rest = stored(row, RIGHT);
    for (u32 col = RIGHT - 1; col > 0; col--) solved[col] = solved[col - 1];
    for (u32 col = 1; col < RIGHT; col++)
      if (row + col < rows) rest -= stored(row, col) * solved[col];
    x[row * stride + system] = solved[0] = rest / stored(row, 0);
  }
}

template <u32 COUNT> struct Diagonals {
  In<Value> of[COUNT];
};

KERNEL tridiagonal(u64 method, u64 rows, u64 count, u64 stride, Diagonals<3> diagonals, Out<Value> x,
                   Out<Value> scratch, Out<u64> singular) {
  solve<1>(method, rows, count, stride, diagonals.of, x, scratch, singular);
}

KERNEL pentadiagonal(u64 method, u64 rows, u64 count, u64 stride, Diagonals<5> diagonals,
                     Out<Value> x, Out<Value> scratch, Out<u64> singular) {
  solve<2>(method, rows, count, stride, diagonals.of, x, scratch, singular);
}
