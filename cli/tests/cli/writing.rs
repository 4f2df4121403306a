//! Outputs: their names, their flags, and the files that they replace.

use std::fs;

use crate::{Folder, Outcome, file};

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.0.path().join(name)).unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let all = fs::read_dir(&folder.0).unwrap();
    let mut names = Vec::from_iter(all.map(|at| at.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[track_caller]
fn refused(folder: &Folder, arguments: &str, expected: i32, message: &str) {
    let Outcome { status, stderr, .. } = folder.run(arguments, "");
    assert!(
        status == Some(expected) && stderr.contains(message),
        "{arguments}: {status:?} {stderr}"
    );
}

#[test]
fn an_ending_that_would_lie_is_refused() {
    let folder = Folder::with(&[]);
    for arguments in [
        "convert springs.mtx a.rua",
        "convert springs.mtx a.TSV.gz",
        "convert springs.mtx a.h5ad",
        "convert springs.mtx a.mtx.xz",
        "convert springs.mtx a.tar.gz --to mtx",
        "generate zero -o a.mat",
        "spmv springs.mtx -o y.xlsx",
        "multiply springs.mtx springs.mtx -o a.png",
        "spy springs.mtx -o a.svg",
        "spy springs.mtx -o a.png.gz",
        "spy springs.mtx -o a.mtx",
        "embed springs.mtx -o a.bin",
        "embed springs.mtx -o a.py",
        "embed springs.mtx -o a.h --language rust",
    ] {
        refused(&folder, arguments, 2, "cannot be written as .");
    }
    assert_eq!(names(&folder), ["springs.mtx"]);

    folder.output("convert springs.mtx a.csv --to mtx", "");
    assert!(read(&folder, "a.csv").starts_with(b"%%MatrixMarket"));
    folder.output("embed springs.mtx -o a.hpp", "");
    assert!(read(&folder, "a.hpp").ends_with(b"#endif\n"));
}

#[cfg(unix)]
#[test]
fn a_picture_or_source_never_replaces_its_matrix() {
    let text = file("array real general", "1 1\n2\n");
    let folder = Folder::with(&[("a", &text)]);
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink("a", path("soft.png")).unwrap();
    fs::hard_link(path("a"), path("hard.rs")).unwrap();
    for arguments in ["spy a -o ./a", "spy a -o soft.png", "embed a -o a", "embed a -o hard.rs"] {
        refused(&folder, arguments, 2, "is the input");
    }
    let redirected =
        folder.command("spy - -o a").stdin(fs::File::open(path("a")).unwrap()).output();
    assert_eq!(redirected.unwrap().status.code(), Some(2));
    assert_eq!(read(&folder, "a"), text.as_bytes());
}

#[test]
fn a_flag_that_would_do_nothing_is_bad_usage() {
    let folder = Folder::with(&[("x.mtx", &file("array real general", "2 1\n1\n2\n"))]);
    for (arguments, flag) in [
        ("convert springs.mtx a.bin --format csr --order row", "--order"),
        ("convert springs.mtx a.bin --order col", "--order"),
        ("convert springs.mtx a.bin --format dense --block 2x2", "--block"),
        ("convert springs.mtx a.bin --format dense --wide", "--wide"),
        ("convert springs.mtx a.bin --format dense --record-base 1", "--record-base"),
        ("convert x.mtx a.bin --wide", "--wide"),
        ("convert springs.mtx a.csr --format csr --record-base 1", "--record-base"),
        ("convert springs.mtx a.csr --name B", "--name"),
        ("convert springs.mtx a.tns --wide", "--wide"),
        ("generate rand --dimx 3", "--dimx"),
        ("generate zero --dimy 3", "--dimy"),
        ("generate zero --seed 3", "--seed"),
        ("generate zero --kind default", "--kind"),
        ("generate zero --entries 0", "--entries"),
        ("generate L2D --dimx 2 --dimy 2 --dimz 2", "--dimz"),
        ("generate L2D --dimx 2 --dimy 2 -m 4", "-m"),
        ("generate L2D --dimx 2 --dimy 2 -n 4", "-n"),
        ("generate L2D --dimx 2 --dimy 2 --integers", "--integers"),
        ("generate L2D --dimx 2 --dimy 2 --full-rank", "--full-rank"),
        ("generate rand -m 2 -n 3 --entries 7", "--entries must be from 0 to 6"),
        ("generate rand -m 2 -n 3 --entries 1 --full-rank", "--entries must be from 2 to 6"),
    ] {
        refused(&folder, arguments, 2, flag);
    }
}

#[test]
fn records_of_huge_shapes_end() {
    let row = |cols: u64| file("coordinate real general", &format!("1 {cols} 1\n1 {cols} 5\n"));
    let (beyond, widest) = (row(1 << 63), row((1 << 63) - 1));
    let empty = file("coordinate real general", "0 4611686018427387904 0\n");
    let folder = Folder::with(&[("beyond", &beyond), ("widest", &widest), ("empty", &empty)]);
    for kind in ["csr", "csc", "coo", "ell", "hyb", "dense", "dia", "mcsr", "gebsr --block 1x2"] {
        refused(&folder, &format!("convert beyond a.bin --format {kind}"), 1, "");
    }
    let one_block = "convert widest a.bin --format gebsr --block 1x9223372036854775807";
    refused(&folder, one_block, 1, "--format csr");
    for (name, kind, text) in [("widest", "dia", &widest), ("empty", "dense", &empty)] {
        folder.output(&format!("convert {name} a.bin --format {kind}"), "");
        assert_eq!(&folder.output("convert a.bin - --expand", ""), text);
    }
}

#[test]
fn the_advice_for_a_record_of_unknown_order_reads_it() {
    let text = file("array real general", "2 2\n1\n2\n3\n4\n");
    let folder = Folder::with(&[("a.mtx", &text)]);
    folder.output("convert a.mtx a.bin", "");
    // As from rocALUTION: stray bytes follow the name, and the label says rows.
    let mut bytes = read(&folder, "a.bin");
    (bytes[100], bytes[536]) = (7, 0);
    fs::write(folder.0.path().join("a.bin"), bytes).unwrap();
    refused(&folder, "convert a.bin -", 1, "--record-order col");
    assert_eq!(folder.output("convert a.bin - --record-order col", ""), text);
    assert!(folder.output("convert a.bin - --record-order row", "").ends_with("1\n3\n2\n4\n"));
}

#[test]
fn pictures_and_sources_keep_to_the_budget() {
    let folder = Folder::with(&[]);
    refused(&folder, "spy zero:8000x8000 --size 8000 -o a.png --max-memory 32M", 1, "budget");
    refused(&folder, "embed L2D:300x300 -o a.rs --max-memory 20M", 1, "budget");
    assert_eq!(names(&folder), ["springs.mtx"]);
    folder.output("spy springs.mtx --size 4000 -o a.png --max-memory 12M", "");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interruption_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    for signal in [libc::SIGINT, libc::SIGTERM] {
        let folder = Folder::with(&[("a.mtx.gz", "old")]);
        let mut command = folder.command("generate L2D --dimx 3000 --dimy 3000 -o a.mtx.gz");
        // SAFETY: `signal` may be called after a fork. A background job ignores SIGINT otherwise.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.spawn().unwrap();
        while names(&folder).len() == 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        // SAFETY: the call takes no pointers.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(names(&folder), ["a.mtx.gz", "springs.mtx"]);
        assert_eq!(read(&folder, "a.mtx.gz"), b"old");
    }
}
