//! Numbers whose rounding is hard to get right.

use fastrand::Rng;

const EDGES: &[&str] = &[
    "0",
    "-0",
    "-0.0e-999",
    "0e999999999999999999999",
    "1e-999999999999999999999",
    "1e999999999999999999999",
    "2.2250738585072011e-308",
    "2.2250738585072014e-308",
    "2.4703282292062327e-324",
    "2.4703282292062328e-324",
    "1.7976931348623157e308",
    "1.797693134862315807e308",
    "1.797693134862315808e308",
    "3.4028235677973366e38",
    "3.4028235677973367e38",
    "7.006492321624085e-46",
    "7.006492321624086e-46",
    "1.1754942e-38",
    "9007199254740993",
    "16777217",
    "16777217.000000001",
    "999999999999999999999999",
    "1e23",
    "8.5e22",
];

/// About `10 * rounds` numbers that `str::parse` takes: edges of the formats, values halfway
/// between two floats and next to those, and random digit strings both short and long.
pub fn hard_numbers(seed: u64, rounds: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let mut numbers: Vec<_> = EDGES.iter().map(ToString::to_string).collect();
    for round in 0..rounds {
        let double = f64::from_bits(rng.u64(..f64::MAX.to_bits()));
        let single = f32::from_bits(rng.u32(..f32::MAX.to_bits()));
        let between_singles = f64::from(single).midpoint(single.next_up().into());
        // A tie between doubles that is short enough for a fast path.
        let (is_quirky, shift) = (rng.u128(1 << 53..1 << 54) | 1, rng.u32(..10));
        numbers.extend([
            format!("{double:e}"),
            format!("-{double:.*E}", rng.usize(..22)),
            format!("{:.*}", rng.usize(..24), rng.f64() * 1e3 - 5e2),
            format!("{single:e}"),
            format!("{between_singles:.*e}", rng.usize(14..24)),
            format!("{}e-{shift}", is_quirky * 5u128.pow(shift) + rng.u128(..3) - 1),
            (is_quirky << rng.u32(..26)).to_string(),
            digit_string(&mut rng, 28),
        ]);
        if round % 8 == 0 {
            let subnormal = f64::from_bits(rng.u64(..1 << 53));
            for (low, high) in [double, subnormal].map(|low| (low, low.next_up())) {
                numbers.extend(around_halfway(low, high));
            }
            numbers.extend(around_halfway(single.into(), single.next_up().into()));
            numbers.push(digit_string(&mut rng, 1000));
        }
    }
    numbers
}

fn digit_string(rng: &mut Rng, longest: usize) -> String {
    let mut text: String = (0..rng.usize(1..longest)).map(|_| rng.digit(10)).collect();
    text.insert(rng.usize(..=text.len()), '.');
    let sign = ["", "-", "+"][rng.usize(..3)];
    format!("{sign}{text}e{:+01$}", rng.i32(-400..330), rng.usize(..6))
}

/// The exact mean of two neighbours, and the decimals just above and just below it.
fn around_halfway(low: f64, high: f64) -> [String; 3] {
    const PLACES: usize = 1080;
    let digits = |value: f64| {
        let text = format!("{value:01400.PLACES$}");
        text.into_bytes().into_iter().filter(u8::is_ascii_digit).map(|digit| digit - b'0').rev()
    };
    // Five times the sum has the digits of the mean, one place to the left.
    let mut carry = 0;
    let mut mean: Vec<u8> = (digits(low).zip(digits(high)))
        .map(|(a, b)| {
            let sum = 5 * (a + b) + carry;
            carry = sum / 10;
            b'0' + sum % 10
        })
        .collect();
    mean.reverse();
    let mean = String::from_utf8_lossy(&mean);
    let significant = mean.trim_matches('0');
    let exponent = (mean.len() - mean.trim_end_matches('0').len()) as i32 - PLACES as i32 - 1;
    let (most, last) = significant.split_at(significant.len() - 1);
    let lower = char::from(last.as_bytes()[0] - 1);
    [
        format!("{significant}e{exponent}"),
        format!("{significant}.{:0>150}e{exponent}", 1),
        format!("{most}{lower}.{:9>150}e{exponent}", 9),
    ]
}
