//! Compression and archives: a stream and a file that can be read twice give the same entries,
//! or both an error. Only the file can follow every link.

#![no_main]

use std::io::Read;

use sparsely_std::{Complex, CooVec, ReadOptions, Reader, Settings};

const BLOCK: usize = 512;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = with_tar_checksums(data);
    // A few bytes of zstd or bzip2 can hold gigabytes, which would only cost time.
    let is_bomb = |decoder: &mut dyn Read| {
        std::io::copy(&mut decoder.take(1 << 20), &mut std::io::sink())
            .is_ok_and(|len| len == 1 << 20)
    };
    if zstd::Decoder::new(&file[..]).is_ok_and(|mut decoder| is_bomb(&mut decoder))
        || is_bomb(&mut bzip2::read::MultiBzDecoder::new(&file[..]))
    {
        return;
    }
    let settings = Settings::new().threads(1).max_memory(1 << 24);
    // Asking for a lean load makes a file of the stream.
    let [streamed, spooled] = [false, true].map(|lean| {
        let reader = Reader::new(&file[..], ReadOptions::new().lean(lean), &settings);
        let loaded = reader.and_then(Reader::load::<CooVec<Complex<f64>, u64>>);
        loaded.map(|matrix| format!("{matrix:?}")).map_err(|error| error.to_string())
    });
    if streamed.as_ref().is_err_and(|error| error.contains("cannot be followed in a stream")) {
        return;
    }
    assert_eq!(streamed.ok(), spooled.ok());
});

/// Mends each tar header's checksum, which mutation alone would never get past.
fn with_tar_checksums(data: &[u8]) -> Vec<u8> {
    let mut file = data.to_vec();
    for block in
        file.as_chunks_mut::<BLOCK>().0.iter_mut().filter(|block| &block[257..262] == b"ustar")
    {
        block[148..156].fill(b' ');
        let sum: u32 = block.iter().copied().map(u32::from).sum();
        block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    file
}
