// A group of 2^group_bits lanes shares the dot product of one stored position.

// The positions are in the order of the values. A slot that holds no entry has PADDING as its row.
KERNEL sddmm(In<Index> rows, In<Index> cols, u64 group_bits, DenseIn a, DenseIn b, u64 depth,
             Scalar alpha, Scalar beta, Out<Value> c) {
  u32 group = 1 << group_bits, member = threadIdx.x % group;
  u64 slot = thread_index() >> group_bits;
  Index row = slot < rows.len ? rows[slot] : PADDING;
  Value sum = zero();
  if (row != PADDING) {
    Index col = cols[slot];
    for (u64 k = member; k < depth; k += group) sum += a(row, k) * b(k, col);
  }
  sum = group_sum(sum, group);
  if (row != PADDING && member == 0) blend(alpha, sum, beta, c[slot]);
}
