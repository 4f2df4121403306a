// The value type, and its arithmetic.

typedef REAL Real;

#if COMPLEX

struct alignas(2 * sizeof(Real)) Value {
  Real re, im;
};

DEVICE Value from_parts(Real re, Real im) { return {re, im}; }
DEVICE Real real_part(Value a) { return a.re; }
DEVICE Real imaginary_part(Value a) { return a.im; }

DEVICE Value operator+(Value a, Value b) { return {a.re + b.re, a.im + b.im}; }
DEVICE Value operator-(Value a, Value b) { return {a.re - b.re, a.im - b.im}; }
DEVICE Value operator-(Value a) { return {-a.re, -a.im}; }
DEVICE Value operator*(Value a, Value b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
DEVICE Value scaled(Value a, Real factor) { return {a.re * factor, a.im * factor}; }
// Smith's division, in which no square can overflow.
DEVICE Value smith_quotient(Value a, Value b) {
  if (fabs(b.re) >= fabs(b.im)) {
    Real ratio = b.im / b.re, divisor = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor};
  }
  Real ratio = b.re / b.im, divisor = b.re * ratio + b.im;
  return {(a.re * ratio + a.im) / divisor, (a.im * ratio - a.re) / divisor};
}
// The power of two that moves `a` away from either end of the range, as on the CPU.
DEVICE Real range_factor(Value a) {
  constexpr bool SINGLE = sizeof(Real) == 4;
  constexpr Real LARGE = SINGLE ? 0x1.fffffep126 : 0x1.fffffffffffffp1022;
  constexpr Real SMALL = SINGLE ? 0x1p-102 : 0x1p-969, BOOST = SINGLE ? 0x1p47 : 0x1p105;
  Real size = fabs(a.re) >= fabs(a.im) ? fabs(a.re) : fabs(a.im);
  return size >= LARGE ? (Real)0.5 : size <= SMALL ? BOOST : (Real)1;
}
DEVICE Value operator/(Value a, Value b) {
  Real up = range_factor(a), down = range_factor(b);
  return scaled(smith_quotient(scaled(a, up), scaled(b, down)), down / up);
}
DEVICE void operator+=(Value &a, Value b) { a = a + b; }
DEVICE void operator-=(Value &a, Value b) { a = a - b; }
DEVICE bool operator==(Value a, Value b) { return a.re == b.re && a.im == b.im; }

DEVICE Value shuffle(Value a, u32 lane) { return {shuffle(a.re, lane), shuffle(a.im, lane)}; }
DEVICE void add_atomically(Value &to, Value a) {
  atomicAdd(&to.re, a.re);
  atomicAdd(&to.im, a.im);
}

#else

typedef Real Value;

DEVICE Value from_parts(Real re, Real) { return re; }
DEVICE Real real_part(Value a) { return a; }
DEVICE Real imaginary_part(Value) { return 0; }

DEVICE void add_atomically(Value &to, Value a) { atomicAdd(&to, a); }

#endif

DEVICE Value zero() { return from_parts(0, 0); }
DEVICE Value one() { return from_parts(1, 0); }
DEVICE Value conjugated(Value a) { return from_parts(real_part(a), -imaginary_part(a)); }

// A factor such as alpha. It is padded to two words, whatever the type.
struct alignas(8) Scalar {
  Real parts[16 / sizeof(Real)];

  DEVICE Value value() const { return from_parts(parts[0], parts[1]); }
  // A factor of one changes nothing, though a complex product would turn infinity into NaN.
  DEVICE Value times(Value a) const { return COMPLEX && value() == one() ? a : value() * a; }
};

// to = alpha * product + beta * to, where a zero beta leaves the old value unread.
DEVICE void blend(Scalar alpha, Value product, Scalar beta, Value &to) {
  to = beta.value() == zero() ? alpha.times(product) : alpha.times(product) + beta.times(to);
}
