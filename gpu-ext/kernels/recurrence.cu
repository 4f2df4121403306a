// The steps of an iterative method whose coefficients stay on the device, in `registers`. One thread
// computes them, by a program that `solvers/tape.rs` writes.

// The first element of `log` is zero, or the number of the test that has ended the cycle.
DEVICE bool has_ended(In<Value> log) { return !(log[0] == zero()); }

DEVICE Scalar coefficient(In<Value> registers, u64 index) {
  Value value = registers[index];
  return {{real_part(value), imaginary_part(value)}};
}

KERNEL combine(In<Value> log, In<Value> registers, u64 alpha, In<Value> x, u64 beta, Out<Value> y) {
  u64 index = thread_index();
  if (index >= y.len || has_ended(log)) return;
  blend(coefficient(registers, alpha), x[index], coefficient(registers, beta), y[index]);
}

// y += alpha x and v += beta u.
KERNEL add_pair(In<Value> log, In<Value> registers, u64 alpha, In<Value> x, Out<Value> y, u64 beta,
                In<Value> u, Out<Value> v) {
  u64 index = thread_index();
  if (index >= y.len || has_ended(log)) return;
  y[index] += coefficient(registers, alpha).times(x[index]);
  v[index] += coefficient(registers, beta).times(u[index]);
}

// Each warp leaves its part of a sum in one slot of `partials`.
DEVICE void leave(Value sum, u64 slot, Out<Value> partials) {
  sum = group_sum(sum, WARP);
  if (lane_index() == 0) partials[slot * SLOT + warp_index()] = sum;
}

// conj(x) y into `slot`, and conj(u) v into the next if there is a second pair.
KERNEL dots(In<Value> x, In<Value> y, In<Value> u, In<Value> v, u64 warps, u64 slot,
            Out<Value> partials) {
  if (warp_index() >= warps) return;
  Value first = zero(), second = zero();
  for (u64 index = thread_index(); index < x.len; index += warps * WARP) {
    first += conjugated(x[index]) * y[index];
    if (u.len) second += conjugated(u[index]) * v[index];
  }
  leave(first, slot, partials);
  if (u.len) leave(second, slot + 1, partials);
}

// The scale and the limits by which the host keeps a norm from overflow and underflow.
constexpr bool SINGLE = sizeof(Real) == 4;
constexpr Real DOWN = SINGLE ? 0x1p-86 : 0x1p-563, UP = 1 / DOWN;
constexpr Real SMALLEST = SINGLE ? 0x1p-103 : 0x1p-970;
constexpr Real LARGEST = SINGLE ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;

DEVICE Value square(Real scale, Value a) {
  Real re = scale * real_part(a), im = scale * imaginary_part(a);
  return from_parts(COMPLEX ? re * re + im * im : re * re, 0);
}

// The host would choose a scale after a first pass. Here one pass sums with all three.
KERNEL squares(In<Value> x, u64 warps, u64 slot, Out<Value> partials) {
  if (warp_index() >= warps) return;
  Value plain = zero(), down = zero(), up = zero();
  for (u64 index = thread_index(); index < x.len; index += warps * WARP) {
    Value element = x[index];
    plain += square(1, element), down += square(DOWN, element), up += square(UP, element);
  }
  leave(plain, slot, partials), leave(down, slot + 1, partials), leave(up, slot + 2, partials);
}

DEVICE Value joined(In<Value> partials, u64 slot, u64 warps) {
  Value sum = zero();
  for (u64 warp = lane_index(); warp < warps; warp += WARP) sum += partials[slot * SLOT + warp];
  return group_sum(sum, WARP);
}

DEVICE Value joined_norm(In<Value> partials, u64 slot, u64 warps) {
  Real plain = real_part(shuffle(joined(partials, slot, warps), 0));
  u32 choice = !(plain <= LARGEST) ? 1 : plain < SMALLEST ? 2 : 0;
  if (choice == 0) return from_parts(sqrt(plain), 0);
  Real scaled = real_part(joined(partials, slot + choice, warps));
  return from_parts(sqrt(scaled) * (choice == 1 ? UP : DOWN), 0);
}

// In the order of `Operation` in `solvers/tape.rs`.
enum { SUM, NORM, NEGATE, ADD, TIMES, OVER, TIMES_REAL, OVER_REAL, RE, ABS, HYPOT, SQRT, IS_FINITE,
       AT_MOST, EXCEEDS, NOT, SELECT, SEND, END_IF, RESUME };

DEVICE Value evaluate(u32 operation, Value a, Value b, Value c) {
  Real x = real_part(a), y = real_part(b), real = 0;
  switch (operation) {
    case NEGATE: return -a;
    case ADD: return a + b;
    case TIMES: return a * b;
    case OVER: return a / b;
    case OVER_REAL: return from_parts(x / y, imaginary_part(a) / y);
    case SELECT: return x != 0 ? b : c;
    case TIMES_REAL: real = x * y; break;
    case RE: real = x; break;
    case ABS: real = hypot(x, imaginary_part(a)); break;
    case HYPOT: real = hypot(x, y); break;
    case SQRT: real = sqrt(x); break;
    case IS_FINITE: real = fabs(x) <= LARGEST; break;
    case AT_MOST: real = x <= y; break;
    case EXCEEDS: real = x > y; break;
    case NOT: real = x == 0; break;
  }
  return from_parts(real, 0);
}

struct Program {
  u64 of[PROGRAM];
};

union Word {
  u64 bits;
  double constant;
};

// One warp runs `len` instructions, whose results go to the registers from `first` on. A word is a
// constant, unless it is a NaN that starts with 16 ones and holds an operation and three fields.
KERNEL interpret(Program program, u64 len, u64 first, In<Value> partials, Out<Value> registers,
                 Out<Value> log) {
  // An instruction usually needs the one before, and shared memory answers sooner.
  __shared__ Value results[PROGRAM];
  if (warp_index() > 0) return;
  bool ended = lane_index() == 0 && !(log[0] == zero());
  auto operand = [&](u32 index) {
    u32 recent = (index - (u32)first) % REGISTERS;
    return recent < len ? results[recent] : registers[index];
  };
  for (u64 step = 0; step < len; step++) {
    Word word = {program.of[step]};
    bool constant = word.bits >> 48 != 0xffff;
    u32 operation = word.bits >> 39 & 0x1ff;
    u32 a = word.bits & 0x1fff, b = word.bits >> 13 & 0x1fff, c = word.bits >> 26 & 0x1fff;
    Value result = zero();
    if (!constant && operation == SUM) result = joined(partials, a, b);
    if (!constant && operation == NORM) result = joined_norm(partials, a, b);
    if (lane_index() > 0) continue;

    if (constant) {
      result = from_parts((Real)word.constant, 0);
    } else if (operation == SUM || operation == NORM) {
      if (ended) result = from_parts((Real)Word{~0ull}.constant, 0);
    } else if (operation == SEND) {
      log[b] = operand(a);
    } else if (operation == END_IF) {
      if (!ended && real_part(operand(a)) != 0) log[0] = from_parts((Real)b, 0), ended = true;
    } else if (operation == RESUME) {
      log[0] = zero(), ended = false;
    } else {
      result = evaluate(operation, operand(a), operand(b), operand(c));
    }
    registers[(first + step) % REGISTERS] = results[step] = result;
  }
}
