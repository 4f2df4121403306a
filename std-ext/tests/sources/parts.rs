use sparsely_std::mtx::Cause;
use sparsely_std::{CooVec, Entry, FileError, PartTally, ReadOptions, WriteOptions};

use crate::{Scratch, bytes, random};

fn read(file: &Scratch, count: u64) -> Result<(Vec<Entry<f64>>, PartTally), FileError> {
    let (mut entries, mut tally) = (Vec::new(), PartTally::default());
    for number in 0..count {
        let part = file.open(ReadOptions::new())?.part::<f64, u32>(number, count)?;
        entries.extend(part.entries.entries());
        tally = tally.and(part.tally);
    }
    Ok((entries, tally))
}

const SYMMETRIC: &str = "%%MatrixMarket matrix coordinate real symmetric\n% c\n9 9 4\n";

#[test]
fn the_parts_are_the_file_wherever_they_are_cut() {
    let small = format!("{SYMMETRIC}2 1 1.5\n\n% 3 3 3\n5 5 -2\n9 1 1e3 % c\n7 2 4");
    let endings =
        [small.clone(), small.replace('\n', "\r"), small.replace('\n', "\r\n") + "\r\n\x1A\0\0"];
    let large = bytes(&random::<f64>((900, 900), 30_000), WriteOptions::new());
    let cases = endings.map(|text| (text.into_bytes(), 1..60)).into_iter().chain([(large, 2..4)]);
    for (text, counts) in cases {
        let file = Scratch::new("a.mtx", text);
        let whole: CooVec<f64> = sparsely_std::load(&file.path).unwrap();
        for count in counts {
            let (entries, tally) = read(&file, count).unwrap();
            assert!(whole.entries().eq(entries), "{count} parts");
            assert_eq!(tally.check(&file.open(ReadOptions::new()).unwrap().header()), Ok(()));
        }
    }
}

#[test]
fn the_tally_shows_what_no_part_can_see() {
    let verdict = |data| {
        let file = Scratch::new("a.mtx", format!("{SYMMETRIC}{data}"));
        read(&file, 3).unwrap().1.check(&file.open(ReadOptions::new()).unwrap().header())
    };
    assert_eq!(
        verdict("2 1 1\n3 1 1\n4 1 1\n"),
        Err(Cause::TooFewEntries { declared: 4, found: 3 })
    );
    assert_eq!(
        verdict("2 1 1\n3 1 1\n4 1 1\n5 1 1\n6 1 1\n"),
        Err(Cause::TooManyEntries { declared: 4, found: 5 })
    );
    assert_eq!(verdict("2 1 1\n3 1 1\n4 1 1\n1 2 1\n"), Err(Cause::SecondSide));
}

#[test]
fn a_fault_has_its_true_line_and_stays_in_its_part() {
    let file = Scratch::new("a.mtx", format!("{SYMMETRIC}2 1 1\n3 1 1\n4 1 1\n5 x 1\n"));
    let part = |number| file.open(ReadOptions::new()).unwrap().part::<f64, u32>(number, 2);
    assert_eq!(part(0).unwrap().tally, PartTally { stored: 2, below: true, above: false });
    assert_eq!(part(1).unwrap_err().place().unwrap().to_string(), "7:3");
    assert!(part(2).is_err());
}
