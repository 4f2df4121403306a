//! Whole files of every kind, as tidy or as odd as their writers leave them.

use fastrand::Rng;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A valid file of up to about `entries` entries, whose values `f32` has room for.
pub fn file(rng: &mut Rng, entries: u64) -> Vec<u8> {
    let is_array = rng.u8(..4) == 0;
    let field =
        pick(rng, &["real", "complex", "integer", if is_array { "real" } else { "pattern" }]);
    let skew = if field == "pattern" { "general" } else { "skew-symmetric" };
    let symmetry = pick(rng, &["general", "general", "symmetric", "hermitian", skew]);
    let is_vector = symmetry == "general" && rng.u8(..6) == 0;
    let side = |rng: &mut Rng| match is_array {
        true => rng.u64(1..=entries.isqrt().max(1)),
        false => 2 + rng.u64(..) % 10u64.pow(rng.u32(1..10)),
    };
    let rows = side(rng);
    let cols = match symmetry {
        _ if is_vector => 1,
        "general" => side(rng),
        _ => rows,
    };
    let count = match (is_array, symmetry) {
        (false, _) => rng.u64(..=entries),
        (true, "general") => rows * cols,
        (true, "skew-symmetric") => rows * (rows - 1) / 2,
        (true, _) => rows * (rows + 1) / 2,
    };

    let object = if is_vector { "vector" } else { "matrix" };
    let layout = if is_array { "array" } else { "coordinate" };
    let sizes = [Some(rows), (!is_vector).then_some(cols), (!is_array).then_some(count)];
    let mut lines = vec![
        ["%%MatrixMarket", object, layout, field, symmetry].map(String::from).to_vec(),
        vec!["% a comment".into()],
        sizes.iter().flatten().map(u64::to_string).collect(),
    ];
    let quirk_rate = [0, 0, 2, 200][rng.usize(..4)];
    let above = [0, 0, 1000, 500, 1][rng.usize(..5)];
    for _ in 0..count {
        let (mut row, mut col) = (rng.u64(1..=rows), rng.u64(1..=cols));
        if symmetry == "skew-symmetric" && row == col {
            row = col % rows + 1;
        }
        if symmetry != "general" && (row < col) != (rng.u32(..1000) < above) {
            (row, col) = (col, row);
        }
        let indices =
            [row, col].into_iter().take(if is_array { 0 } else { 2 - usize::from(is_vector) });
        let mut line: Vec<_> = indices.map(|index| natural(rng, index, quirk_rate)).collect();
        let numbers = usize::from(field != "pattern") + usize::from(field == "complex");
        line.extend((0..numbers).map(|_| value(rng, field, quirk_rate)));
        lines.push(line);
    }
    lay_out(rng, &lines, quirk_rate)
}

/// Whether to depart from the usual form, which happens `quirk_rate` times in a thousand.
fn is_quirky(rng: &mut Rng, quirk_rate: u32) -> bool {
    rng.u32(..1000) < quirk_rate
}

fn natural(rng: &mut Rng, natural: u64, quirk_rate: u32) -> String {
    match is_quirky(rng, quirk_rate).then(|| rng.u8(..4)) {
        None => natural.to_string(),
        Some(0) => format!("+{natural}"),
        Some(1) => format!("{natural:00$}", rng.usize(..20)),
        Some(2) => format!("{natural}.0"),
        Some(_) => format!("{:.12e}", natural as f64),
    }
}

fn value(rng: &mut Rng, field: &str, quirk_rate: u32) -> String {
    let real = (rng.f64() - 0.5) * 10f64.powi(rng.i32(-30..30));
    match rng.u8(..4) {
        _ if is_quirky(rng, quirk_rate) => pick(
            rng,
            &["inf", "-Infinity", "+.5", "12.", "1.5D+02", "1.5-120", "-0", "1e-400", "7e+000"],
        )
        .into(),
        0 if field == "integer" && quirk_rate > 0 => (rng.i64(..) >> rng.u32(..64)).to_string(),
        _ if field == "integer" => rng.u32(..2000).to_string(),
        0 => format!("{real:e}"),
        1 => format!("{real:.*E}", rng.usize(..20)),
        2 => (rng.f64() * 20.0 - 10.0).to_string(),
        _ => rng.i8(..).to_string(),
    }
}

fn lay_out(rng: &mut Rng, lines: &[Vec<String>], quirk_rate: u32) -> Vec<u8> {
    let gap = pick(rng, &[" ", " ", " ", "\t", "   "]);
    let end = pick(rng, &["\n", "\n", "\n", "\n", "\r\n", "\r\n", " \n", "\r"]);
    let mut text = String::from(pick(rng, &["", "", "", "\u{FEFF}", "\n"]));
    for line in lines {
        text += &line.join(gap);
        if is_quirky(rng, quirk_rate) {
            text += pick(rng, &[" % 1 2 3", "\n% 4 5", "\n", "\r\n\r", " \t\x0C", "\n  \n"]);
        }
        text += end;
    }
    if rng.u8(..4) == 0 {
        text.truncate(text.len() - end.len());
    }
    text += pick(rng, &["", "", "", "\x1A", "\0\0\0", "\n\n"]);
    text.into_bytes()
}

/// Cuts `text` short, or changes, adds or removes a byte or a line. It may still be valid.
pub fn damage(rng: &mut Rng, text: &mut Vec<u8>) {
    const BYTES: &[u8] = b"0019 \t\n\r%.-+eEd,x/:\0\x01\x1A\x80\xB1\xFF";
    if text.is_empty() {
        return;
    }
    let (at, byte) = (rng.usize(..text.len()), BYTES[rng.usize(..BYTES.len())]);
    match rng.u8(..8) {
        0 => text.truncate(at),
        1 => drop(text.remove(at)),
        2 => {
            let line = text[at..].split_inclusive(|&byte| byte == b'\n').nth(1).unwrap_or_default();
            text.extend(line.to_vec());
        }
        3..=5 => text.insert(at, byte),
        _ => text[at] = byte,
    }
}
