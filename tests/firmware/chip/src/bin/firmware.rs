//! Runs the demo, meets some bad files, and reports it all through defmt.

#![no_std]
#![no_main]

use defmt::println;
use demo::uart::Uart;
use demo::{Failure, Memory};
use sparsely_core::descriptor::Operation;
use sparsely_core::io_0_7::Reader;
use sparsely_core::mtx::{ParseOptions, Parser};
use sparsely_core::{CooFixed, Index, spmv};

const BAD: &[u8] = b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n2 2 1,5\n";
/// Its sizes, its count and its one position are all beyond 2^32.
const VAST: &[u8] = b"%%MatrixMarket matrix coordinate real general\n\
    5000000000 6000000000 7000000000\n5000000000 4294967298 0.5\n";

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut MEMORY: Memory = Memory::EMPTY;

    let outcome = demo::run(MEMORY, chip::report);
    match &outcome {
        Ok(()) => {}
        Err(Failure::Read(error)) => println!("failed: {}", error),
        Err(Failure::Write(error)) => println!("failed: {}", error),
        Err(Failure::Matrix(error)) => println!("failed: {}", error),
    }
    refuse::<u16>("bad file", BAD);
    refuse::<u16>("large file", demo::TEXT);
    refuse::<u64>("vast file", VAST);
    stream(VAST);
    let operation = Operation::Transpose;
    let refused = spmv(operation, 1.0, &MEMORY.received, &[1.0], 0.0, &mut []);
    println!("short x with {}: {}", operation, refused);

    println!("parser state: {=usize}", size_of::<Parser<f32, 64>>());
    chip::exit(outcome.is_ok())
}

#[inline(never)]
fn refuse<I: Index>(name: &str, text: &[u8]) {
    let (buffer, mut tiny) = (&mut [0; 16], CooFixed::<f32, I, 4>::EMPTY);
    let reader = Reader::new(Uart::new(text), buffer, ParseOptions::new());
    println!("{=str}: {}", name, reader.load(&mut tiny));
}

/// What does not fit in memory can still pass through.
#[inline(never)]
fn stream(text: &[u8]) {
    let mut parser = Parser::<f32, 64>::new(ParseOptions::new());
    parser.feed(text).for_each(|event| println!("streamed: {}", event));
    parser.finish().for_each(|event| println!("streamed: {}", event));
}
