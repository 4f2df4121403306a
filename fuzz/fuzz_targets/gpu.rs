//! The GPU's plan analysis and cache entries. Kernels index by an analysis without checks, so each
//! is decoded here as its kernel would decode it, and must give back the matrix.

#![no_main]

use libfuzzer_sys::fuzz_target;
use sparsely_gpu::host::descriptor::{DiagType, FillMode, IndexBase, MatrixType, Operation};
use sparsely_gpu::host::internal::{Allocator, Operator, Source};
use sparsely_gpu::host::{CooPattern, Settings, SparsePattern};
use sparsely_gpu::internal::{Entry, Key, Levels, Rows, THREADS, TILE, Tiles, rows_of};

fuzz_target!(|data: &[u8]| {
    check_entry(data);
    let Some((&[rows, cols, choices], runs)) = data.split_first_chunk() else { return };
    let operator = Operator {
        operation: Operation::ALL[usize::from(choices) % 3],
        matrix_type: MatrixType::ALL[usize::from(choices >> 2) % 4],
        fill_mode: FillMode::ALL[usize::from(choices >> 4) % 2],
        diag_type: DiagType::ALL[usize::from(choices >> 5) % 2],
    };
    let (warp, narrowing) = (32 << (choices >> 6 & 1), choices >> 7 == 0);
    let height = 1 + 5 * usize::from(rows);
    let shape = (height, if cols == 0 { height } else { 512 * usize::from(cols) });
    if operator.check(shape).is_err() {
        return;
    }

    // Four bytes are a run of entries, so that a short input can fill several tiles.
    let entries = runs.as_chunks().0.iter().take(32).flat_map(|&run: &[u8; 4]| {
        let [row, col, len, step] = run.map(usize::from);
        let position = move |k| (row * 5 + k * (step % 2), col * 509 + k * (step / 2) * 67);
        (0..len * len / 32).map(position).map(|(row, col)| (row % shape.0, col % shape.1))
    });
    let (rows, cols): (Vec<_>, Vec<_>) = entries.map(|(row, col)| (row as u32, col as u32)).unzip();
    let pattern = CooPattern::new(shape, IndexBase::Zero, rows, cols).unwrap();
    let settings = &Settings::new().threads(1);

    let mut rows = rows_of(&pattern.as_any(), operator, settings).unwrap();
    let unit = (0..height).filter(|_| operator.has_unit_diagonal());
    let mut expected: Vec<_> = unit.map(|i| (i, i, None)).collect();
    operator.for_each_term(&pattern, |term| expected.push((term.row, term.col, Some(term.slot))));
    expected.sort_by_key(|entry| entry.0);
    assert_eq!(listed(&rows), expected);
    check_tiles(&rows, &Tiles::new(&rows, warp, narrowing, settings).unwrap(), warp);
    expected.sort_by_key(|entry| (entry.0, entry.1));
    rows.sort_rows(&mut Allocator::new(settings)).unwrap();
    assert_eq!(listed(&rows), expected);

    if shape.0 == shape.1 {
        let forward = operator.fill_mode == FillMode::Lower;
        let triangle = Operator {
            operation: Operation::None,
            matrix_type: MatrixType::Triangular,
            ..operator
        };
        let strict =
            Rows::off_diagonal(&pattern.as_any(), triangle, &mut Allocator::new(settings)).unwrap();
        check_levels(&strict, &Levels::new(&strict, forward, warp, settings).unwrap(), warp);
    }
});

/// The row, the column and the slot of each entry.
fn listed(rows: &Rows) -> Vec<(usize, usize, Option<usize>)> {
    let slot = |entry| Some(rows.source(entry)).filter(|&s| s != u64::UNIT).map(|s| s as usize / 2);
    let of_row =
        |row| rows.span(row).map(move |entry| (row, rows.cols[entry] as usize, slot(entry)));
    (0..rows.shape.0).flat_map(of_row).collect()
}

fn check_tiles(rows: &Rows, tiles: &Tiles<'_>, warp: usize) {
    let (mut cols, mut ends, mut pieces) = (Vec::new(), vec![0], 0);
    let mut long_rows = tiles.long_rows.as_chunks::<3>().0.iter().peekable();
    for tile in tiles.tiles.as_chunks::<4>().0 {
        let [first_entry, first_row, columns, sizes] = tile.map(|word| word as usize);
        let [entries, height, windows, bits] = [0, 16, 32, 48].map(|shift| sizes >> shift & 0xffff);
        assert!(first_entry == cols.len() && entries <= TILE && height <= TILE / 2);
        assert!(windows <= 32 && 1 << bits <= warp);
        cols.extend((0..entries).map(|place| {
            if windows == 0 {
                return tiles.wide[columns + place];
            }
            let slot = place % THREADS * (TILE / THREADS) + place / THREADS;
            let code = usize::from(tiles.narrow[columns * TILE + slot]);
            tiles.windows[columns * 32..][..windows][code >> 11] + code as u64 % 2048
        }));
        if height > 0 {
            assert_eq!(first_row, ends.len() - 1);
            let own = &tiles.row_ends[first_row..][..height];
            ends.extend(own.iter().map(|&end| first_entry + usize::from(end)));
            continue;
        }
        let [row, from, to] = long_rows.peek().unwrap().map(|word| word as usize);
        assert!(row == ends.len() - 1 && first_row == pieces && (from..to).contains(&pieces));
        pieces += 1;
        if pieces == to {
            ends.push(cols.len());
            long_rows.next();
        }
    }
    assert!(long_rows.next().is_none() && pieces == tiles.pieces);
    assert!(
        cols == rows.cols && ends.iter().map(|&end| end as u64).eq(rows.offsets.iter().copied())
    );
}

/// Every row is solved once, after those that it needs, and never by the same warp as they.
fn check_levels(strict: &Rows, levels: &Levels, warp: usize) {
    let (mut solved, mut place) = (vec![false; strict.shape.0], 0);
    for &task in &levels.tasks {
        let (count, bits) = (task as usize >> 8 & 0xff, task & 0xff);
        assert!(task as usize >> 16 == place && count << bits <= warp);
        for place in place..place + count {
            let (ours, theirs) =
                (levels.entries.span(place), strict.span(levels.order[place] as usize));
            assert_eq!(levels.entries.cols[ours.clone()], strict.cols[theirs.clone()]);
            assert!(
                ours.map(|entry| levels.entries.source(entry))
                    .eq(theirs.clone().map(|entry| strict.source(entry)))
            );
            assert!(strict.cols[theirs].iter().all(|&col| solved[col as usize]));
        }
        levels.order[place..][..count].iter().for_each(|&row| solved[row as usize] = true);
        place += count;
    }
    assert!(place == solved.len() && !solved.contains(&false));
}

/// An entry reads back as it was written, and no other bytes pass for one.
fn check_entry(data: &[u8]) {
    let (key, entry) =
        (Key::of(["fuzz"]), Entry { compiler: "NVRTC 13.0".into(), code: data.into() });
    assert!(Entry::decode(data, key).is_none_or(|found| found.encode(key) == data));
    let mut bytes = entry.encode(key);
    assert_eq!(Entry::decode(&bytes, key), Some(entry));
    if let &[at, change @ 1..=255, ..] = data {
        let at = usize::from(at) % bytes.len();
        assert_eq!(Entry::decode(&bytes[..at], key), None);
        bytes[at] ^= change;
        assert_eq!(Entry::decode(&bytes, key), None);
    }
}
