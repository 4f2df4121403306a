// The arrays that kernels take. Each knows its length, for BOUNDS_CHECKED builds.

typedef OFFSET Offset;
typedef INDEX Index;
typedef u64 Flag;

// The index of a slot that holds no entry.
constexpr Index PADDING = ~(Index)0;

DEVICE void check_bounds(u64 index, u64 len) {
#ifdef BOUNDS_CHECKED
  if (index >= len) trap();
#endif
}

// An array that nothing writes while the kernel runs.
template <class T> struct In {
  const T *data;
  u64 len;

  DEVICE T operator[](u64 index) const {
    check_bounds(index, len);
    return load_often(data + index);
  }
  // One element, or an aligned run of them, that will not be needed again.
  template <class Run = T> DEVICE Run once(u64 index) const {
    check_bounds(index + sizeof(Run) / sizeof(T) - 1, len);
    return load_once((const Run *)(data + index));
  }
};

template <class T> struct Out {
  T *data;
  u64 len;

  DEVICE T &operator[](u64 index) const {
    check_bounds(index, len);
    return data[index];
  }
};

// The caller's values, in the order of the plan's entries. Without `sources`, the orders agree.
struct Values {
  In<Value> array;
  // For each entry, its slot times four plus one of the kinds below.
  In<Offset> sources;
  Flag conjugate;

  enum { AS_STORED, CONJUGATE, UNIT };

  DEVICE Value operator[](u64 entry) const {
    return finished(sources.len ? from_source(sources.once(entry)) : array.once(entry));
  }
  DEVICE Value from_source(Offset source) const {
    Value value = source % 4 == UNIT ? one() : array[source / 4];
    return source % 4 == CONJUGATE ? conjugated(value) : value;
  }
  DEVICE Value finished(Value value) const { return conjugate ? conjugated(value) : value; }
};

// Where the elements of a dense matrix, or of its transpose, stand in its array.
struct Strides {
  u64 origin, row, col;

  DEVICE u64 at(u64 i, u64 j) const { return origin + i * row + j * col; }
};

struct DenseIn {
  In<Value> array;
  Strides strides;
  Flag conjugate;

  DEVICE Value operator()(u64 row, u64 col) const {
    Value value = array[strides.at(row, col)];
    return conjugate ? conjugated(value) : value;
  }
};

struct DenseOut {
  Out<Value> array;
  Strides strides;

  DEVICE Value &operator()(u64 row, u64 col) const { return array[strides.at(row, col)]; }
  // The elements of a matrix of this shape, numbered in the order of memory.
  DEVICE Value &nth(u64 index, u64 rows, u64 cols) const {
    return strides.row == 1 ? (*this)(index % rows, index / rows) : (*this)(index / cols, index % cols);
  }
};
