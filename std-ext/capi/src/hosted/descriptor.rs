//! The strings of rocSPARSE's descriptors.

use std::ffi::c_char;

use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::memory::required;
use sparsely_std::descriptor::CATALOGUE;

use super::failure::guard;
use super::text::bytes;

const MOST_VALUES: usize = 8;
const MOST_BYTES: usize = 32;

/// The catalogue's strings, each followed by NULs. One that does not fit stops the build.
static TERMINATED: [[[u8; MOST_BYTES + 1]; MOST_VALUES]; CATALOGUE.len()] = {
    let mut table = [[[0; MOST_BYTES + 1]; MOST_VALUES]; CATALOGUE.len()];
    let mut slot = 0;
    while slot < CATALOGUE.len() * MOST_VALUES {
        let (kind, position) = (slot / MOST_VALUES, slot % MOST_VALUES);
        let values = CATALOGUE[kind].values();
        assert!(values.len() <= MOST_VALUES);
        if position < values.len() {
            let string = values[position].1.as_bytes();
            assert!(string.len() <= MOST_BYTES);
            table[kind][position].split_at_mut(string.len()).0.copy_from_slice(string);
        }
        slot += 1;
    }
    table
};

fn kind_named(name: &[u8]) -> Option<usize> {
    CATALOGUE.iter().position(|descriptor| descriptor.name().as_bytes() == name)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_descriptor_string(
    name: *const c_char,
    value: i32,
) -> *const c_char {
    // SAFETY: the caller vouches for the string.
    let string = unsafe { bytes(name) }.and_then(kind_named).and_then(|kind| {
        let position = CATALOGUE[kind].values().iter().position(|&(number, _)| number == value)?;
        Some(TERMINATED[kind][position].as_ptr().cast())
    });
    string.unwrap_or(c"invalid".as_ptr())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_descriptor_value(
    name: *const c_char,
    string: *const c_char,
    value: Option<&mut i32>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        guard(error, || {
            let (name, string) = required(bytes(name).zip(bytes(string)))?;
            let values = CATALOGUE[kind_named(name).ok_or("no descriptor has this name")?].values();
            let found = values.iter().find(|(_, known)| known.as_bytes() == string);
            *required(value)? = found.ok_or("no value of the descriptor has this string")?.0;
            Ok(())
        })
    }
}
