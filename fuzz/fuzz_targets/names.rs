//! Any names and values. As descriptors and banners, they parse exactly if they are known, and
//! print as they parse. As an environment, look-ups agree with each other, and the cache key
//! decodes to the values.
//!
//! Each line is `NAME=VALUE`. A name of one byte stands for the variable of that number.

#![no_main]

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use sparsely_capi::hosted::descriptor::{sparsely_descriptor_string, sparsely_descriptor_value};
use sparsely_capi_common::error::Status;
use sparsely_std::descriptor::*;
use sparsely_std::env::{Class, Environment, Variable, as_boolean};
use sparsely_std::mtx::{Banner, ParseOptions, parse};
use sparsely_std::{Complex, Settings, SparseFormat};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let env: Vec<_> = data.split(|&byte| byte == b'\n').map(pair).collect();
    for &(name, value) in &env {
        if let Ok(value) = str::from_utf8(value) {
            check_descriptors(value);
            check_banner(value);
        }
        check_from_c(name, value);
        let is_known = Variable::ALL.iter().any(|known| known.name().as_bytes() == name);
        assert!(!is_known || Variable::near_miss(name).is_none());
        if let Ok(name) = str::from_utf8(name) {
            let nearest = name.parse::<Variable>().err().map(|unknown| unknown.nearest());
            assert_eq!(nearest.is_none(), is_known);
            assert!(
                Variable::near_miss(name.as_bytes()).is_none_or(|meant| Some(meant) == nearest)
            );
        }
    }

    let (env, mut expected) = (env.as_slice(), Vec::new());
    for &variable in Variable::ALL {
        let value = env.bytes(variable);
        assert_eq!(env.boolean(variable), as_boolean(value) == Some(true));
        assert_eq!(env.string(variable).ok(), str::from_utf8(value).ok());
        assert!(env.checked(variable).is_err() || variable.check(value).is_ok());
        if variable.class() == Class::Invalidating && !value.is_empty() {
            let spelt = as_boolean(value).map_or(value.to_vec(), |truth| truth.to_string().into());
            expected.push((variable, spelt));
        }
    }
    assert_eq!(decode(&env.cache_key().to_string()), expected);
    let ours = [Variable::SparselyThreads, Variable::SparselySimd];
    let is_usable = ours.iter().all(|&variable| env.checked(variable).is_ok());
    assert!(is_usable || Settings::from_env(env).is_err_and(|error| !error.to_string().is_empty()));
    if let Ok(settings) = Settings::from_env(env) {
        let level = env.checked(Variable::SparselySimd).unwrap();
        assert!(level.is_none_or(|level| level == settings.get_simd().to_string()));
    }
});

fn check_descriptors(string: &str) {
    let number = string.parse().unwrap_or(-1);
    let mut catalogue = CATALOGUE.iter();
    macro_rules! check {
        ($($descriptor:ty),+) => {$(
            let values = catalogue.next().unwrap().values();
            let entry = |value: $descriptor| (value.number(), value.as_str());
            let (parsed, numbered) = (string.parse().ok(), <$descriptor>::try_from(number).ok());
            assert_eq!(parsed.map(entry), values.iter().copied().find(|known| known.1 == string));
            assert_eq!(numbered.map(entry), values.iter().copied().find(|known| known.0 == number));
            assert!(parsed.is_none_or(|value| value.to_string() == string));
        )+};
    }
    check! {
        MatrixInitKind, MatrixInit, IndexType, DataType, IndexBase, Operation, MatrixType, DiagType,
        FillMode, StorageMode, Action, HybPartition, AnalysisPolicy, SolvePolicy, Direction, Order,
        Format, SddmmAlgorithm, SpmvAlgorithm, SpsvAlgorithm, SpsmAlgorithm, SpmmAlgorithm,
        SpgemmAlgorithm, SparseToDenseAlgorithm, DenseToSparseAlgorithm, GtsvInterleavedAlgorithm,
        GpsvInterleavedAlgorithm
    }
    assert_eq!(catalogue.next(), None);

    let format = string.parse::<SparseFormat>().ok();
    assert_eq!(format.and_then(SparseFormat::descriptor), string.parse().ok());
    assert!(format.is_none_or(|format| format.to_string() == string));
    assert_eq!(filename_to_string(string).to_string(), string.replace(['/', '\\'], "_"));
}

/// A banner that is given as an option means what it means at the start of a file.
fn check_banner(string: &str) {
    let Ok(banner) = string.parse::<Banner>() else { return };
    assert_eq!(banner.to_string().parse(), Ok(banner));
    for sizes in ["0", "0 0", "0 0 0"] {
        let (file, options) = (format!("{banner}\n{sizes}"), ParseOptions::new());
        let read = |options| {
            let last = parse::<Complex<f32>>(file.as_bytes(), options).last();
            last.map(|event| event.map_err(|error| error.cause()))
        };
        assert_eq!(read(options), read(options.banner(banner)));
    }
}

fn check_from_c(name: &[u8], string: &[u8]) {
    let (Ok(c_name), Ok(c_string)) = (CString::new(name), CString::new(string)) else { return };
    let named = CATALOGUE.iter().filter(|descriptor| descriptor.name().as_bytes() == name);
    let known = named.flat_map(Descriptor::values).find(|known| known.1.as_bytes() == string);
    let mut value = -1;
    // SAFETY: the strings end in a NUL, and so does the static one that comes back.
    let (status, again) = unsafe {
        let (name, string) = (c_name.as_ptr(), c_string.as_ptr());
        let status = sparsely_descriptor_value(name, string, Some(&mut value), null_mut());
        (status, CStr::from_ptr(sparsely_descriptor_string(name, value)))
    };
    match known {
        Some(&(number, _)) => assert_eq!((status, value, again), (Status::Ok, number, &*c_string)),
        None => assert_eq!((status, value, again), (Status::InvalidArgument, -1, c"invalid")),
    }
}

fn pair(line: &[u8]) -> (&[u8], &[u8]) {
    let mut halves = line.splitn(2, |&byte| byte == b'=');
    let name = match halves.next().unwrap_or_default() {
        &[number] => Variable::ALL[usize::from(number) % Variable::ALL.len()].name().as_bytes(),
        name => name,
    };
    (name, halves.next().unwrap_or_default())
}

fn decode(key: &str) -> Vec<(Variable, Vec<u8>)> {
    let setting = |text: &str| {
        let (name, value) = text.split_once('=').unwrap();
        let mut pieces = value.split('%');
        let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
        for piece in pieces {
            bytes.push(u8::from_str_radix(&piece[..2], 16).unwrap());
            bytes.extend(piece[2..].bytes());
        }
        (name.parse().unwrap(), bytes)
    };
    key.split_terminator(';').map(setting).collect()
}
