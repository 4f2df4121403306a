// What an iterative solver does to its vectors between two products.

// y = alpha x + beta y, where a zero beta leaves the old values unread.
KERNEL axpby(Scalar alpha, In<Value> x, Scalar beta, Out<Value> y) {
  u64 index = thread_index();
  if (index < y.len) blend(alpha, x[index], beta, y[index]);
}

// Each of the first `warps` warps sums its share of conj(x) y.
KERNEL dot_shares(In<Value> x, In<Value> y, u64 warps, Out<Value> shares) {
  if (warp_index() >= warps) return;
  Value sum = zero();
  for (u64 index = thread_index(); index < x.len; index += warps * WARP)
    sum += conjugated(x[index]) * y[index];
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) shares[warp_index()] = sum;
}

// One warp adds up the shares.
KERNEL join_shares(In<Value> shares, u64 warps, Out<Value> total) {
  if (warp_index() > 0) return;
  Value sum = zero();
  for (u64 index = lane_index(); index < warps; index += WARP) sum += shares[index];
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) total[0] = sum;
}
