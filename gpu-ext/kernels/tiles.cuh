// A matrix cut into tiles of at most TILE entries, one for each block. A tile holds whole rows, or
// one piece of a longer row. `analysis/tiles.rs` writes what is read here.

constexpr u32 ITEMS = TILE / THREADS;
constexpr u32 MOST_ROWS = TILE / 2;
// A narrow column is the number of one of its tile's windows, and a place within it.
constexpr u32 WINDOW_BITS = 11;

struct Tiling {
  In<u64> tiles;
  // Where each row ends within its tile.
  In<u16> row_ends;
  // TILE columns for each narrow tile, with the ITEMS of each thread side by side.
  In<u16> narrow;
  // The first column of each window, 32 for each narrow tile.
  In<Index> windows;
  In<Index> wide;

  DEVICE u64 count() const { return tiles.len / 4; }
};

struct Tile {
  u64 first_entry;
  // For a piece of a row, which has no `rows`, its number among all pieces.
  u64 first_row;
  // Its number among the narrow tiles, or where its wide columns start.
  u64 columns;
  u32 entries, rows, windows;
  // The logarithm of the number of lanes that sum one row.
  u32 group_bits;

  DEVICE Tile(const Tiling &tiling, u64 index) {
    struct alignas(16) Pair {
      u64 first, second;
    };
    Pair low = tiling.tiles.once<Pair>(4 * index), high = tiling.tiles.once<Pair>(4 * index + 2);
    first_entry = low.first, first_row = low.second, columns = high.first;
    entries = (u16)high.second, rows = (u16)(high.second >> 16);
    windows = (u16)(high.second >> 32), group_bits = (u16)(high.second >> 48);
  }

  // Where a thread's item stands in the tile. Neighbouring threads have neighbouring entries.
  static DEVICE u32 place(u32 item) { return item * THREADS + threadIdx.x; }
  DEVICE bool has(u32 item) const { return place(item) < entries; }
};

// A thread's share of a tile. The loops are unrolled so that all its loads are in flight at once.
struct Items {
  Value values[ITEMS];
  Index cols[ITEMS];

  // Also copies where rows start and end to `bounds`, which a barrier must then publish.
  DEVICE Items(const Tiling &tiling, const Tile &tile, const Values &a, u16 *bounds) {
    struct alignas(2 * ITEMS) Codes {
      u16 of[ITEMS];
    } codes = {};
    Index window = 0;
    if (tile.windows) {
      codes = tiling.narrow.once<Codes>(tile.columns * TILE + threadIdx.x * ITEMS);
      if (lane_index() < tile.windows) window = tiling.windows[tile.columns * 32 + lane_index()];
    } else {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        cols[i] = tile.has(i) ? tiling.wide.once(tile.columns + Tile::place(i)) : 0;
    }
    u16 ends[MOST_ROWS / THREADS];
#pragma unroll
    for (u32 i = 0; i < MOST_ROWS / THREADS; i++)
      ends[i] = Tile::place(i) < tile.rows ? tiling.row_ends.once(tile.first_row + Tile::place(i)) : 0;
    load_values(tile, a);

    if (tile.windows) {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        cols[i] = shuffle(window, codes.of[i] >> WINDOW_BITS) + codes.of[i] % (1 << WINDOW_BITS);
    }
    if (threadIdx.x == 0) bounds[0] = 0;
#pragma unroll
    for (u32 i = 0; i < MOST_ROWS / THREADS; i++)
      if (Tile::place(i) < tile.rows) bounds[Tile::place(i) + 1] = ends[i];
  }

  DEVICE void load_values(const Tile &tile, const Values &a) {
    if (a.sources.len) {
      Offset sources[ITEMS];
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        sources[i] = tile.has(i) ? a.sources.once(tile.first_entry + Tile::place(i)) : Values::UNIT;
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++) values[i] = a.finished(a.from_source(sources[i]));
    } else {
#pragma unroll
      for (u32 i = 0; i < ITEMS; i++)
        values[i] = tile.has(i) ? a.finished(a.array.once(tile.first_entry + Tile::place(i))) : zero();
    }
  }
};

// The products of a tile. A gap after every 16 keeps rows of even length off one bank.
struct Products {
  Value spread[TILE + TILE / 16];

  DEVICE Value &operator[](u32 place) { return spread[place + place / 16]; }
};

// Sums each row's products, and calls `finish(row within the tile, sum)` in one thread.
template <class Finish>
DEVICE void sum_rows(const Tile &tile, const u16 *bounds, Products &products, Finish finish) {
  u32 group = 1 << tile.group_bits, member = threadIdx.x % group;
  u32 warps_first = (threadIdx.x - lane_index()) >> tile.group_bits;
  for (u32 first = warps_first; first < tile.rows; first += THREADS >> tile.group_bits) {
    u32 row = first + (lane_index() >> tile.group_bits);
    bool live = row < tile.rows;
    u32 from = live ? bounds[row] : 0, to = live ? bounds[row + 1] : 0;
    // A row far longer than its neighbours would hold up its group, so the warp takes it.
    bool lopsided = to - from > 32 * group && group < WARP;
    Value sum = zero();
    if (!lopsided)
      for (u32 place = from + member; place < to; place += group) sum += products[place];
    sum = group_sum(sum, group);
    for (u64 owners = votes_of(lopsided && member == 0); owners; owners &= owners - 1) {
      u32 owner = first_lane(owners), end = shuffle(to, owner);
      Value share = zero();
      for (u32 place = shuffle(from, owner) + lane_index(); place < end; place += WARP)
        share += products[place];
      share = shuffle(group_sum(share, WARP), 0);
      if (lane_index() == owner) sum = share;
    }
    if (live && member == 0) finish(row, sum);
  }
}

// Sums a piece's products as far as one sum for each warp, in its first lane.
DEVICE Value sum_piece(const Tile &tile, const Value (&products)[ITEMS]) {
  Value sum = zero();
#pragma unroll
  for (u32 i = 0; i < ITEMS; i++)
    if (tile.has(i)) sum += products[i];
  return group_sum(sum, WARP);
}

// The second pass: a warp joins the partial sums of one long row, in one of `width` columns.
// `long_rows` holds each such row, its first piece and the piece after its last.
KERNEL join_pieces(In<u64> long_rows, In<Value> partials, u64 width, Scalar alpha, Scalar beta,
                   DenseOut c) {
  u64 index = warp_index() / width, col = warp_index() % width;
  if (index >= long_rows.len / 3) return;
  u64 from = long_rows[3 * index + 1] * WARPS, to = long_rows[3 * index + 2] * WARPS;
  Value sum = zero();
#pragma unroll 4
  for (u64 part = from + lane_index(); part < to; part += WARP) sum += partials[part * width + col];
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) blend(alpha, sum, beta, c(long_rows[3 * index], col));
}
