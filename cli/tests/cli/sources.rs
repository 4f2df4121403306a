//! Formats, generators, pictures and the environment.

use serde_json::{Value, json};

use crate::{Folder, Outcome, file};

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn every_command_takes_every_source() {
    let folder = Folder::with(&[]);
    let text = folder.output("generate L2D --dimx 3 --dimy 2", "");
    let mut sources = vec!["L2D:3x2".to_owned()];
    for ending in ["mtx.zst", "csr", "bin.gz", "tns.bz2"] {
        folder.output(&format!("convert - a.{ending}"), &text);
        sources.push(format!("a.{ending}"));
    }
    for kind in ["csc", "coo", "ell", "hyb", "dense", "dia", "mcsr", "gebsr --block 2x3"] {
        let name = format!("{}.bin", &kind[..3]);
        let indices = if kind == "dense" { "--order row" } else { "--wide --record-base 1" };
        folder.output(&format!("convert - {name} {indices} --format {kind}"), &text);
        sources.push(name);
    }
    let commands = [
        "convert @ - --expand",
        "spmv @",
        "spmv @ --stream",
        "spy @",
        "solve @ L2D:2x3 --uplo L --lean",
    ];
    for command in commands {
        let expected = folder.output(&command.replace('@', "-"), &text);
        for source in &sources {
            assert_eq!(
                folder.output(&command.replace('@', source), ""),
                expected,
                "{command} {source}"
            );
        }
    }
    folder.output(&format!("check {}", sources.join(" ")), "");
    let info = json_of(&folder.output("info a.bin.gz --json", ""));
    assert_eq!((&info["containers"], &info["expanded"]), (&json!(["gzip"]), &json!(28)));
    assert_eq!(info["record"], json!({ "name": "A", "kind": "csr", "values": "f64" }));
}

#[test]
fn convert_keeps_a_range_and_transposes_it() {
    let text = file("coordinate integer skew-symmetric", "3 3 2\n2 1 5\n3 2 7\n");
    let part = Folder::with(&[]).output("convert - - --rows 1: --cols :2 --transpose", text);
    assert_eq!(part, file("coordinate integer general", "2 2 2\n1 1 5\n2 2 7\n"));
}

#[test]
fn tensors_are_described_and_converted_but_not_multiplied() {
    let folder = Folder::with(&[("a.tns", "# note\n1 2 3 0.5\n2 1 1 4\n")]);
    assert_eq!(json_of(&folder.output("info a.tns --json", ""))["shape"], json!([2, 2, 3]));
    assert_eq!(folder.output("convert a.tns -", ""), "# note\n3 2\n2 2 3\n1 2 3 0.5\n2 1 1 4\n");
    for command in ["spmv a.tns", "convert a.tns a.mtx"] {
        let Outcome { status, stderr, .. } = folder.run(command, "");
        assert_eq!(
            (status, stderr.as_str()),
            (Some(1), "a.tns: a tensor of rank 3 is not a matrix\n")
        );
    }
    let vector = folder.run("check -", "1 5\n3 7\n");
    assert_eq!(
        (vector.status, folder.run("check - --plain-tns", "1 5\n3 7\n").status),
        (Some(1), Some(0))
    );
}

#[test]
fn a_cut_binary_file_gives_its_byte_and_leaves_no_output() {
    let folder = Folder::with(&[]);
    folder.output("generate rand -m 9 -n 9 -o a.csr", "");
    let whole = std::fs::read(folder.0.path().join("a.csr")).unwrap();
    let Outcome { status, stderr, .. } = folder.run("convert - b.mtx", &whole[..100]);
    assert_eq!(status, Some(1));
    assert_eq!(
        stderr,
        "<stdin>: byte 84: the file is cut short: 80 bytes are needed, and 16 are left\n"
    );
    assert!(!folder.0.path().join("b.mtx").exists());
}

#[test]
fn generate_follows_its_seed_and_needs_its_grid() {
    let folder = Folder::with(&[]);
    let random = |seed| folder.output(&format!("generate rand -m 20 -n 10 --seed {seed}"), "");
    assert!(random(1) == random(1) && random(1) != random(2) && random(1).contains("\n20 10 50\n"));
    assert_eq!(
        folder.output("generate zero -m 2 -n 3 -r c", ""),
        file("coordinate complex general", "2 3 0\n")
    );
    assert_eq!(folder.run("generate L3D --dimx 2 --dimy 2", "").status, Some(2));
}

#[test]
fn info_needs_no_memory_for_empty_rows() {
    let text = file("coordinate pattern general", "1000000000000 9 3\n5 1\n5 2\n999999999999 1\n");
    let info = json_of(&Folder::with(&[]).output("info - --json --max-memory 1M", text));
    assert_eq!(
        (&info["row_length"]["max"], &info["row_length"]["empty"]),
        (&json!(2), &json!(999_999_999_998u64))
    );
}

#[test]
fn spy_draws_dots_and_pixels() {
    let text = file("coordinate pattern general", "4 4 3\n1 1\n4 2\n2 4\n");
    let folder = Folder::with(&[("a.mtx", &text)]);
    assert_eq!(
        folder.output("spy a.mtx", ""),
        "┌──┐\n│⢁⠐│\n└──┘\n4 x 4, 3 entries; a dot is 1 x 1\n"
    );

    folder.output("spy a.mtx -o a.png --size 8", "");
    let picture = std::fs::read(folder.0.path().join("a.png")).unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(picture)).read_info().unwrap();
    let mut pixels = [0; 64];
    decoder.next_frame(&mut pixels).unwrap();
    let black: Vec<_> = (0..64).filter(|&at| pixels[at] == 0).collect();
    assert_eq!(black, [0, 1, 8, 9, 22, 23, 30, 31, 50, 51, 58, 59]);
}

#[test]
fn env_shows_values_flags_mistakes_and_succeeds() {
    let run = |arguments| {
        let mut command = Folder::with(&[]).command(arguments);
        let set = [("USE_IR_LOC", "ON"), ("SPARSELY_THREADS", "many"), ("SPARSELY_THREAD", "2")];
        command.current_dir(".").env_clear().envs(set);
        let outcome = Outcome::of(command, b"");
        assert_eq!(outcome.status, Some(0));
        outcome.stdout
    };
    let report = json_of(&run("env --json"));
    assert_eq!(report["cache_key"], "USE_IR_LOC=true;");
    assert_eq!(report["variables"].as_array().unwrap().len(), 39);
    let warnings = [
        "SPARSELY_THREADS must be a whole number above zero",
        "SPARSELY_THREAD is not recognised; the nearest is SPARSELY_THREADS",
    ];
    assert_eq!(report["warnings"], json!(warnings));
    let table = run("env");
    let line = table.lines().find(|line| line.starts_with("USE_IR_LOC")).unwrap();
    assert!(
        line.ends_with("invalidating  ON     Only enters the cache key.")
            && table.contains(warnings[1])
    );
}

#[test]
fn the_manual_lists_every_variable_with_its_effect() {
    let manual = include_str!("../../../docs/environment.md");
    for variable in sparsely_std::env::Variable::ALL {
        let line = manual.lines().find(|line| line.contains(&format!("`{variable}`")));
        assert!(
            line.is_some_and(|line| line.contains(variable.effect().unwrap_or_default())),
            "{variable}"
        );
    }
}
