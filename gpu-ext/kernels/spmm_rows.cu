// A group of 2^group_bits lanes owns a row of A.

struct Row {
  u64 index, from, to;
  bool live;

  DEVICE Row(In<Offset> offsets, u64 row) : index(row), live(row < offsets.len - 1) {
    from = live ? offsets[row] : 0, to = live ? offsets[row + 1] : 0;
  }
};

// The group loads a chunk of the row once and passes it round. Each lane sums one column of C.
KERNEL spmm_shared_row(In<Offset> offsets, In<Index> cols, Values a, u64 group_bits, DenseIn b,
                       u64 width, Scalar alpha, Scalar beta, DenseOut c) {
  u32 group = 1 << group_bits, member = threadIdx.x % group, leader = lane_index() - member;
  u64 bands = (width + group - 1) / group, task = thread_index() >> group_bits;
  const Row row(offsets, task / bands);
  u64 col = task % bands * group + member;
  Value sum = zero();
  for (u64 chunk = row.from; any_lane(chunk < row.to); chunk += group) {
    bool loads = chunk + member < row.to;
    Value own_value = loads ? a[chunk + member] : zero();
    Index own_inner = loads ? cols[chunk + member] : 0;
    for (u32 k = 0; k < group; k++) {
      Value value = shuffle(own_value, leader + k);
      Index inner = shuffle(own_inner, leader + k);
      if (chunk + k < row.to && col < width) sum += value * b(inner, col);
    }
  }
  if (row.live && col < width) blend(alpha, sum, beta, c(row.index, col));
}

// The lanes stride through the row, each with sums for a few columns, and then reduce.
KERNEL spmm_split_row(In<Offset> offsets, In<Index> cols, Values a, u64 group_bits, DenseIn b,
                      u64 width, Scalar alpha, Scalar beta, DenseOut c) {
  u32 group = 1 << group_bits, member = threadIdx.x % group;
  u64 bands = (width + SPLIT_COLUMNS - 1) / SPLIT_COLUMNS, task = thread_index() >> group_bits;
  const Row row(offsets, task / bands);
  u64 first = task % bands * SPLIT_COLUMNS;
  Value sums[SPLIT_COLUMNS] = {};
  for (u64 entry = row.from + member; entry < row.to; entry += group) {
    Value value = a[entry];
    Index inner = cols[entry];
#pragma unroll
    for (u32 k = 0; k < SPLIT_COLUMNS; k++)
      if (first + k < width) sums[k] += value * b(inner, first + k);
  }
#pragma unroll
  for (u32 k = 0; k < SPLIT_COLUMNS; k++) {
    Value sum = group_sum(sums[k], group);
    if (row.live && member == 0 && first + k < width) blend(alpha, sum, beta, c(row.index, first + k));
  }
}
