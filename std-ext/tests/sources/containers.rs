use std::io::Write;

use sparsely_std::{Container, CsrVec, FileFormat, ReadOptions, Reader, WriteOptions};

use crate::{Scratch, bytes, load, random, stream};

fn compress(container: Container, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder: Box<dyn Write> = match container {
        Container::Gzip => Box::new(flate2::write::GzEncoder::new(&mut file, Default::default())),
        Container::Bzip2 => Box::new(bzip2::write::BzEncoder::new(&mut file, Default::default())),
        _ => {
            let mut encoder = zstd::Encoder::new(&mut file, 1).unwrap();
            encoder.include_checksum(true).unwrap();
            Box::new(encoder.auto_finish())
        }
    };
    encoder.write_all(data).unwrap();
    drop(encoder);
    file
}

/// An archive from an independent writer, in GNU's format.
fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(path, data) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(data.len() as u64);
        header.set_entry_type(if path.ends_with('/') {
            tar::EntryType::Directory
        } else {
            tar::EntryType::Regular
        });
        builder.append_data(&mut header, path, data).unwrap();
    }
    builder.into_inner().unwrap()
}

fn sample(count: u64) -> (CsrVec<f64>, Vec<u8>) {
    let a = random((300, 300), count);
    (a.clone(), bytes(&a, WriteOptions::new()))
}

const COMPRESSIONS: [Container; 3] = [Container::Gzip, Container::Zstd, Container::Bzip2];

#[test]
fn several_members_and_several_layers() {
    let (a, text) = sample(9000);
    for container in COMPRESSIONS {
        let members: Vec<u8> =
            text.chunks(70_001).flat_map(|piece| compress(container, piece)).collect();
        assert_eq!(load(&members, ReadOptions::new()), Ok(a.clone()), "{container}");
    }
    let inner =
        bytes(&a, WriteOptions::new().format(FileFormat::Rocalution).compression(Container::Gzip));
    let nested =
        compress(Container::Zstd, &archive(&[("README", b"x"), ("deep/a.csr.gz", &inner)]));
    assert_eq!(load(&nested, ReadOptions::new()), Ok(a));
    let reader = stream(&nested, ReadOptions::new()).unwrap();
    assert_eq!(reader.containers(), [Container::Zstd, Container::Tar, Container::Gzip]);
    assert_eq!(reader.member(), Some("deep/a.csr.gz"));
}

#[test]
fn the_member_is_the_one_named_after_its_folder_or_the_only_matrix() {
    let ((a, a_text), (b, b_text)) = (sample(3), sample(4));
    let long = format!("{}/b.mtx", "long".repeat(40));
    let suite = archive(&[
        ("X/", b""),
        ("X/X_b.mtx", &b_text),
        ("X/._X.mtx", b"?"),
        ("X/X.mtx", &a_text),
        (&long, &b_text),
    ]);
    let member = |file: &[u8], name| load::<CsrVec<f64>>(file, ReadOptions::new().member(name));
    assert_eq!(load(&suite, ReadOptions::new()), Ok(a.clone()));
    for name in ["X/X_b.mtx", "X_b.mtx", "b.mtx", &long] {
        assert_eq!(member(&suite, name), Ok(b.clone()), "{name}");
    }
    assert!(member(&suite, "c.mtx").unwrap_err().contains("X/X_b.mtx, X/._X.mtx, X/X.mtx"));
    assert!(member(&a_text, "a.mtx").unwrap_err().contains("no members"));

    let cells =
        archive(&[("hg19/genes.tsv", b"a\tb\n"), ("hg19/matrix.mtx", &a_text), ("notes", b"")]);
    assert_eq!(load(&cells, ReadOptions::new()), Ok(a));
    for [first, second] in [["a.mtx", "b.mtx"], ["A/A.mtx", "B/B.mtx"]] {
        let error = load::<CsrVec<f64>>(
            &archive(&[(first, &a_text), (second, &b_text)]),
            ReadOptions::new(),
        );
        assert!(error.unwrap_err().ends_with(&format!("among: {first}, {second}")));
    }
}

#[test]
fn links_are_followed_or_refused_but_never_passed_over() {
    use tar::EntryType::{Link, Symlink};

    let ((a, a_text), (_, b_text)) = (sample(3), sample(4));
    let linked = |files: &[(&str, &[u8])], links: &[(tar::EntryType, &str, &str)]| {
        let mut start = archive(files);
        start.truncate(start.len() - 1024);
        let mut builder = tar::Builder::new(start);
        for &(kind, path, target) in links {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(0);
            builder.append_link(&mut header, path, target).unwrap();
        }
        builder.into_inner().unwrap()
    };
    let opened = |file: &[u8], options| {
        let loaded =
            Scratch::new("a.tar", file).open(options).and_then(Reader::load::<CsrVec<f64>>);
        loaded.map_err(|error| error.kind().to_string())
    };
    let files = [("X/X_b.mtx", &b_text[..]), ("store/7", &a_text)];
    for links in [
        &[(Link, "X/X.mtx", "store/7")][..],
        &[(Symlink, "X/X.mtx", "../store/./7")],
        &[(Symlink, "X/X.mtx", "next"), (Link, "X/next", "store/7")],
    ] {
        let file = linked(&files, links);
        assert_eq!(opened(&file, ReadOptions::new()), Ok(a.clone()));
        assert_eq!(opened(&file, ReadOptions::new().lean(true)), Ok(a.clone()));
        let error = stream(&file, ReadOptions::new()).unwrap_err().to_string();
        assert!(error.starts_with("X/X.mtx is a link"), "{error}");
        assert_eq!(load(&file, ReadOptions::new().member("store/7")), Ok(a.clone()));
    }
    for (target, fault) in [("../7", "which is not in the archive"), ("X.mtx", "too many links")] {
        let error = opened(&linked(&files, &[(Symlink, "X/X.mtx", target)]), ReadOptions::new());
        assert!(error.unwrap_err().ends_with(fault));
    }
    for alias in ["X/X.mtx", "X/latest.mtx"] {
        let file = linked(&[("X/a.mtx", &a_text)], &[(Symlink, alias, "a.mtx")]);
        assert_eq!(load(&file, ReadOptions::new()), Ok(a.clone()));
    }
}

#[test]
fn a_member_that_was_added_again_replaces_the_first() {
    let ((_, old), (a, new)) = (sample(3), sample(4));
    // Too large to be put aside in passing.
    let large = |text: &[u8]| [text, &b"\n".repeat(1 << 10), b"%", &vec![b'x'; 4 << 20]].concat();
    for (old, new, is_large) in
        [(old.clone(), new.clone(), false), (large(&old), large(&new), true)]
    {
        for path in ["a.mtx", "X/X.mtx"] {
            let tar = archive(&[(path, &old), ("notes", b""), (path, &new)]);
            let opened = |file| Scratch::new("a", file).open(ReadOptions::new())?.load();
            assert_eq!(opened(tar.clone()).ok(), Some(a.clone()), "{path}");
            match load::<CsrVec<f64>>(&compress(Container::Zstd, &tar), ReadOptions::new()) {
                Err(error) => assert!(is_large && error.starts_with("X/X.mtx was added again")),
                Ok(matrix) => assert_eq!(matrix, a, "{path}"),
            }
        }
    }
}

#[test]
fn archives_nest() {
    let ((a, a_text), (b, b_text)) = (sample(3), sample(4));
    let inner = compress(Container::Gzip, &archive(&[("X/X.mtx", &a_text), ("X/b.mtx", &b_text)]));
    let outer = archive(&[("README.md", b""), ("inner.tgz", &inner)]);
    for options in [ReadOptions::new(), ReadOptions::new().lean(true)] {
        assert_eq!(load(&outer, options), Ok(a.clone()));
        assert_eq!(load(&outer, options.member("b.mtx")), Ok(b.clone()));
        assert_eq!(load(&outer, options.member("inner.tgz/X/b.mtx")), Ok(b.clone()));
    }
    assert_eq!(stream(&outer, ReadOptions::new()).unwrap().member(), Some("inner.tgz/X/X.mtx"));
}

#[test]
fn zeros_may_follow_the_last_member_and_nothing_else() {
    let (a, text) = sample(3);
    for container in COMPRESSIONS {
        let mut file = compress(container, &archive(&[("a.mtx", &text)]));
        file.resize(10_240, 0);
        assert_eq!(load(&file, ReadOptions::new()), Ok(a.clone()), "{container}");
        file.push(1);
        assert!(load::<CsrVec<f64>>(&file, ReadOptions::new()).unwrap_err().contains("damaged"));
    }
}

#[test]
fn pax_names_and_sizes_overrule_the_header() {
    let (a, text) = sample(3);
    let (mut builder, size) = (tar::Builder::new(Vec::new()), text.len().to_string());
    builder
        .append_pax_extensions([("path", "Ü/Ü.mtx".as_bytes()), ("size", size.as_bytes())])
        .unwrap();
    let mut header = tar::Header::new_ustar();
    header.set_size(0);
    builder.append_data(&mut header, "short", &text[..]).unwrap();
    assert_eq!(load(&builder.into_inner().unwrap(), ReadOptions::new().member("Ü/Ü.mtx")), Ok(a));
}

#[test]
fn a_cut_at_any_byte_is_a_located_error() {
    let (_, text) = sample(30);
    let tar = archive(&[("X/X.mtx", &text), ("X/notes", b"notes")]);
    let compressed =
        COMPRESSIONS.into_iter().flat_map(|kind| [compress(kind, &text), compress(kind, &tar)]);
    for file in compressed.chain([tar.clone()]) {
        for len in 0..file.len() {
            let error = stream(&file[..len], ReadOptions::new())
                .and_then(Reader::load::<CsrVec<f64>>)
                .unwrap_err();
            assert!(
                error.place().is_some() || error.to_string().contains(" byte "),
                "{len}: {error}"
            );
        }
    }
}

#[test]
fn damage_never_changes_the_matrix() {
    let (a, text) = sample(30);
    for container in COMPRESSIONS {
        let mut file = compress(container, &archive(&[("X/X.mtx", &text)]));
        for at in 0..file.len() {
            file[at] ^= 0x10;
            let read = stream(&file, ReadOptions::new()).and_then(Reader::load::<CsrVec<f64>>);
            assert!(read.is_err() || read.unwrap() == a, "{container}, byte {at}");
            file[at] ^= 0x10;
        }
    }
    let mut tar = archive(&[("X/X.mtx", &text), ("X/notes", b"")]);
    let second = 512 + text.len().next_multiple_of(512);
    tar[second + 130] ^= 1;
    let error = load::<CsrVec<f64>>(&tar, ReadOptions::new()).unwrap_err();
    assert!(error.starts_with(&format!("the tar data is damaged near its byte {second}: ")));
}

#[test]
fn a_large_zstd_window_has_to_fit_the_budget() {
    let (a, text) = sample(10);
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(&text).unwrap();
    let mut file = encoder.finish().unwrap();
    // The frame's window descriptor, for 2^28 bytes.
    file[5] = (28 - 10) << 3;
    let within = |budget| {
        let settings = sparsely_std::Settings::new().max_memory(budget);
        Reader::new(&file[..], ReadOptions::new(), &settings)?.load::<CsrVec<f64>>()
    };
    assert_eq!(within(1 << 28).unwrap(), a);
    assert!(within(1 << 27).unwrap_err().to_string().contains("too much memory"));
}
