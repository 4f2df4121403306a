// What an iterative solver does to its vectors between two products.

// y = alpha x + beta y, where a zero beta leaves the old values unread.
KERNEL axpby(Scalar alpha, In<Value> x, Scalar beta, Out<Value> y) {
  u64 index = thread_index();
  if (index < y.len) blend(alpha, x[index], beta, y[index]);
}

// The same with each element of x multiplied by its own factor.
KERNEL diagonal_product(Scalar alpha, In<Value> factors, In<Value> x, Scalar beta, Out<Value> y) {
  u64 index = thread_index();
  if (index < y.len) blend(alpha, factors[index] * x[index], beta, y[index]);
}

// Each of the first `warps` warps writes its partial sum of conj(x) y.
KERNEL dot_partials(In<Value> x, In<Value> y, u64 warps, Out<Value> partials) {
  if (warp_index() >= warps) return;
  Value sum = zero();
  for (u64 index = thread_index(); index < x.len; index += warps * WARP)
    sum += conjugated(x[index]) * y[index];
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) partials[warp_index()] = sum;
}

// The same for |scale x|^2, with a real scale that is applied before the squaring.
KERNEL square_partials(Scalar scale, In<Value> x, u64 warps, Out<Value> partials) {
  if (warp_index() >= warps) return;
  Real factor = real_part(scale.value());
  Value sum = zero();
  for (u64 index = thread_index(); index < x.len; index += warps * WARP) {
    Real re = factor * real_part(x[index]), im = factor * imaginary_part(x[index]);
    sum += from_parts(re * re + im * im, 0);
  }
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) partials[warp_index()] = sum;
}

// One warp adds up the partial sums.
KERNEL join_partials(In<Value> partials, u64 warps, Out<Value> total) {
  if (warp_index() > 0) return;
  Value sum = zero();
  for (u64 index = lane_index(); index < warps; index += WARP) sum += partials[index];
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) total[0] = sum;
}
