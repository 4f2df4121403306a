use std::pin::pin;
use std::task::{Context, Poll, Waker};

use embedded_io::{ErrorKind, ErrorType};
use sparsely_core::descriptor::IndexBase;
use sparsely_core::io_0_7::{ReadError, Reader, write, write_async};
use sparsely_core::mtx::{Cause, Header, Mismatch, ParseOptions, Parser, WriteError};
use sparsely_core::{Complex, Coo, CooFixed, CooPattern, Number, Symmetry};

const SYMMETRIC: &str = "%%MatrixMarket matrix coordinate real symmetric\n\
    3 3 3\n1 1 0.1\n3 1 -2.5e-7\n3 2 0\n";
const STORED: ParseOptions = ParseOptions::new().expand(false);
const EXPANDED: ParseOptions = ParseOptions::new();

/// Moves at most `step` bytes at once, and fails where it would wait for ever.
#[derive(Default)]
pub struct Uart {
    pub bytes: Vec<u8>,
    step: usize,
    flushed: usize,
}

impl Uart {
    pub fn new(text: &str, step: usize) -> Self {
        Self { bytes: text.into(), step, flushed: 0 }
    }
}

impl ErrorType for Uart {
    type Error = ErrorKind;
}

impl embedded_io::Read for Uart {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let len = self.step.min(buffer.len()).min(self.bytes.len());
        buffer[..len].copy_from_slice(self.bytes.drain(..len).as_slice());
        if len == 0 { Err(ErrorKind::TimedOut) } else { Ok(len) }
    }
}

impl embedded_io::Write for Uart {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.bytes.extend(bytes.iter().take(self.step));
        Ok(self.step.min(bytes.len()))
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.flushed = self.bytes.len();
        Ok(())
    }
}

impl embedded_io_async::Read for Uart {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        pause().await;
        embedded_io::Read::read(self, buffer)
    }
}

impl embedded_io_async::Write for Uart {
    async fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        pause().await;
        embedded_io::Write::write(self, bytes)
    }

    async fn flush(&mut self) -> Result<(), ErrorKind> {
        embedded_io::Write::flush(self)
    }
}

fn pause() -> impl Future<Output = ()> {
    let mut polls = [Poll::Pending].into_iter();
    std::future::poll_fn(move |_| polls.next().unwrap_or(Poll::Ready(())))
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

type Loaded = Result<Vec<(usize, usize, f32)>, ReadError<std::convert::Infallible>>;

/// Loads both ways, once into storage that is in use.
fn load<const N: usize>(text: &str, options: ParseOptions, buffer: usize) -> Loaded {
    let buffer = &mut vec![0; buffer];
    let mut coo = CooFixed::<f32, u16, N>::empty((9, 9));
    let mut again = coo.clone();
    let _ = coo.push(8, 8, 1.0);
    let outcome = Reader::new(text.as_bytes(), buffer, options).load(&mut coo);
    let reader = Reader::new(text.as_bytes(), buffer, options);
    assert_eq!(block_on(reader.load_async(&mut again)), outcome);
    outcome?;
    assert_eq!(again, coo);
    Ok(coo.entries().map(|at| (at.row, at.col, at.value)).collect())
}

#[test]
fn any_buffer_gives_the_same_entries() {
    let expected = [(0, 0, 0.1), (2, 0, -2.5e-7), (0, 2, -2.5e-7), (2, 1, 0.0), (1, 2, 0.0)];
    for buffer in 0..SYMMETRIC.len() + 2 {
        assert_eq!(load::<5>(SYMMETRIC, EXPANDED, buffer).unwrap(), expected);
        assert_eq!(load::<5>(SYMMETRIC.trim_end(), EXPANDED, buffer).unwrap(), expected);
    }
}

#[test]
fn a_full_storage_gives_the_exact_need() {
    assert_eq!(load::<2>(SYMMETRIC, STORED, 7), Err(ReadError::Capacity { needed: 3 }));
    assert_eq!(load::<0>(SYMMETRIC, EXPANDED, 7), Err(ReadError::Capacity { needed: 5 }));
    let array = "%%MatrixMarket matrix array real general\n2 2\n1\n0\n0\n4\n";
    assert_eq!(load::<1>(array, STORED, 7), Err(ReadError::Capacity { needed: 2 }));
    assert_eq!(load::<2>(array, STORED, 7).unwrap(), [(0, 0, 1.0), (1, 1, 4.0)]);
}

#[test]
fn a_short_file_is_short_whatever_it_claims() {
    let text = "%%MatrixMarket matrix coordinate real general\n2 2 5000000000\n1 1 1\n2 2 1\n";
    let Err(ReadError::Parse(error)) = load::<1>(text, STORED, 7) else { panic!() };
    assert_eq!(error.cause(), Cause::TooFewEntries { declared: 5_000_000_000, found: 2 });
}

#[test]
fn the_shape_must_fit_the_index_type() {
    let file = |cols: u64| {
        format!("%%MatrixMarket matrix coordinate real general\n1 {cols} 1\n1 {cols} 1")
    };
    assert_eq!(load::<1>(&file(65_536), STORED, 7).unwrap(), [(0, 65_535, 1.0)]);
    for cols in [65_537, (1 << 32) + 1] {
        let too_wide = ReadError::IndexOverflow { shape: (1, cols) };
        assert_eq!(load::<1>(&file(cols), STORED, 7), Err(too_wide));
    }
}

#[test]
fn a_source_without_an_end_is_read_up_to_the_last_entry() {
    let empty = "%%MatrixMarket matrix coordinate real general\n4 4 0\r\n";
    let lane = "%%MatrixMarket matrix array real general\n9 1\n1 2 3 4 5 0 0 0 0\n";
    let mut coo = CooFixed::<f32, u16, 5>::empty((0, 0));
    for (step, buffer) in (1..70).flat_map(|step| (0..70).map(move |buffer| (step, buffer))) {
        let mut uart = Uart::new(&[SYMMETRIC, empty, lane, SYMMETRIC].concat(), step);
        for entries in [5, 0, 5, 5] {
            let buffer = &mut vec![0; buffer];
            let reader = Reader::new(&mut uart, buffer, EXPANDED).until_last_entry(true);
            block_on(reader.load_async(&mut coo)).unwrap();
            assert_eq!(coo.values().len(), entries);
        }
    }
    let outcome = Reader::new(Uart::new(SYMMETRIC, 3), &mut [0; 8], EXPANDED).load(&mut coo);
    assert_eq!(outcome, Err(ReadError::Source(ErrorKind::TimedOut)));
}

#[test]
fn the_room_for_a_number_can_be_chosen() {
    let text = SYMMETRIC.replace("0.1", &format!("0.1{:070}", 0));
    let Err(ReadError::Parse(error)) = load::<3>(&text, STORED, 7) else { panic!() };
    assert_eq!(error.cause(), Cause::TooLong { limit: 64 });
    let (buffer, mut coo) = (&mut [0; 7], CooFixed::<f32, u16, 3>::empty((0, 0)));
    Reader::new(text.as_bytes(), buffer, STORED).longest_number::<80>().load(&mut coo).unwrap();
    assert_eq!(coo.values()[0], 0.1);
}

#[test]
fn a_file_is_written_back_in_steps_of_any_size() {
    let mut coo = CooFixed::<f32, u16, 3>::empty((0, 0));
    let header = Reader::new(SYMMETRIC.as_bytes(), &mut [], STORED).load(&mut coo).unwrap();
    for step in [1, 2, 7, 1000] {
        let mut uart = Uart::new("", step);
        write(&mut uart, &coo, header.symmetry()).unwrap();
        block_on(write_async(&mut uart, &coo, header.symmetry())).unwrap();
        assert_eq!(str::from_utf8(&uart.bytes[..uart.flushed]).unwrap(), SYMMETRIC.repeat(2));
    }
    assert_eq!(write(Uart::default(), &coo, Symmetry::General), Err(WriteError::Stalled));
    assert!(matches!(write(&mut [0; 9][..], &coo, Symmetry::General), Err(WriteError::Sink(_))));
    let refused = Err(WriteError::Mismatch { entry: 0, mismatch: Mismatch::Symmetry });
    assert_eq!(write(Uart::new("", 9), &coo, Symmetry::SkewSymmetric), refused);
    // Written with its symmetry, a whole matrix would read back with each pair doubled.
    let (mut whole, mut uart) = (CooFixed::<f32, u16, 5>::EMPTY, Uart::new("", 9));
    Reader::new(SYMMETRIC.as_bytes(), &mut [0; 8], EXPANDED).load(&mut whole).unwrap();
    assert_eq!(write(&mut uart, &whole, Symmetry::Symmetric), refused);
    assert!(uart.bytes.is_empty());
}

#[test]
fn the_header_that_is_written_suits_the_matrix() {
    let written = |uart: Uart| -> Header {
        let mut parser = Parser::<Complex<f64>>::new(STORED);
        assert!(parser.feed(&uart.bytes).all(|event| event.is_ok()));
        parser.header().unwrap()
    };
    let pattern = CooPattern::new((usize::MAX, usize::MAX), IndexBase::Zero, [1u64], [0]).unwrap();
    let (mut longest, mut widened) = (Uart::new("", 9), Uart::new("", 9));
    let complex = Coo::new(pattern, [Complex::new(1.0, 2.0)]).unwrap();
    write(&mut longest, &complex, Symmetry::SkewSymmetric).unwrap();
    assert_eq!(written(longest).shape(), (usize::MAX as u64, usize::MAX as u64));
    let fraction = Coo::new(pattern, [Number::from(0.5)]).unwrap();
    write(&mut widened, &fraction, Symmetry::General).unwrap();
    assert_eq!(written(widened).field().as_str(), "real");
}
