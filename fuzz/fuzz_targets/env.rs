//! Any names and values: look-ups agree with each other, and the cache key decodes to the values.
//!
//! Each line is `NAME=VALUE`. A name of one byte stands for the variable of that number.

#![no_main]

use sparsely_std::Settings;
use sparsely_std::env::{Class, Environment, Variable, as_boolean};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let env: Vec<_> = data.split(|&byte| byte == b'\n').map(pair).collect();
    for &(name, _) in &env {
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
    let _ = Settings::from_env(env).map_err(|error| error.to_string());
});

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
