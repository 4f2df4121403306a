//! Any sequence of C calls that keeps the headers' contract stays inside its arrays, never reports
//! a bug, and gives matrices that the kernels and the writer accept.
//!
//! The first line of the input is a script, in which `0` stands for zero. The rest is the file.

#![no_main]

#[path = "c_calls/compute.rs"]
mod compute;
#[path = "c_calls/paths.rs"]
mod paths;
#[path = "c_calls/solvers.rs"]
mod solvers;

use std::ffi::c_void;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use sparsely_capi::hosted::{dense::Dense, fill, open, write};
use sparsely_capi_common::error::{Report, Status, sparsely_error_message};
use sparsely_capi_common::matrix::{Coo, Csr};
use sparsely_capi_common::{ops, parser};

/// The number and the size of each type, and one that is none.
const VALUES: [(i32, usize); 6] = [(152, 8), (151, 4), (154, 8), (155, 16), (200, 8), (7, 2)];
const INDICES: [(i32, usize); 4] = [(2, 4), (3, 8), (1, 2), (0, 2)];
const LONGEST_VECTOR: usize = 1 << 10;

struct Script<'a>(std::slice::Iter<'a, u8>);

impl Script<'_> {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next().map_or(0, |byte| usize::from(byte.wrapping_sub(b'0')) % limit)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Memory of exactly the size that a call is told of, so that a sanitizer sees one byte too many.
#[derive(Default)]
struct Heap(Vec<Vec<u16>>);

impl Heap {
    fn array(&mut self, len: usize, size: usize) -> *mut c_void {
        self.0.push(vec![0x3F80; len * size / 2]);
        self.0.last_mut().unwrap().as_mut_ptr().cast()
    }
}

/// What a C program would hold.
struct Caller<'a> {
    script: Script<'a>,
    file: &'a [u8],
    /// What the callback, and what the parser, have yet to get.
    unread: *mut &'a [u8],
    unfed: &'a [u8],
    heap: Heap,
    value_size: usize,
    coo: Coo,
    csr: Csr,
    dense: Dense,
    /// Whether the library filled `csr`, and nothing has touched it since.
    csr_is_sound: bool,
    reader: *mut open::Reader,
    parser: parser::Parser,
    objects: compute::Objects,
}

unsafe extern "C" fn give(unread: *mut c_void, buffer: *mut c_void, size: usize) -> isize {
    let (mut unread, buffer) = unsafe {
        (&mut *unread.cast::<&[u8]>(), std::slice::from_raw_parts_mut(buffer.cast(), size.min(7)))
    };
    std::io::Read::read(&mut unread, buffer).unwrap() as isize
}

unsafe extern "C" fn take(text: *mut c_void, data: *const c_void, size: usize) -> i32 {
    unsafe {
        (*text.cast::<Vec<u8>>()).extend(std::slice::from_raw_parts(data.cast::<u8>(), size))
    };
    0
}

impl Caller<'_> {
    fn allocate(&mut self) {
        let Self { script, heap, coo, csr, dense, .. } = self;
        let (value, offset, index) =
            (script.one_of(&VALUES), script.one_of(&INDICES), script.one_of(&INDICES));
        let (base, len, offsets) = (script.below(3) as i32, script.below(64), script.below(64));
        (coo.value_type, coo.index_type, coo.base) = (value.0, index.0, base);
        (coo.nnz, coo.capacity, coo.values) = (0, len, heap.array(len, value.1));
        (coo.row_indices, coo.col_indices) = (heap.array(len, index.1), heap.array(len, index.1));
        (csr.value_type, csr.offset_type, csr.index_type) = (value.0, offset.0, index.0);
        (csr.base, csr.rows, csr.nnz, csr.capacity) = (base, 0, 0, len);
        (csr.offset_capacity, csr.offsets) = (offsets + 1, heap.array(offsets + 1, offset.1));
        (csr.col_indices, csr.values) = (heap.array(len, index.1), heap.array(len, value.1));
        (dense.value_type, dense.order, dense.leading) = (value.0, base, script.below(8));
        (dense.rows, dense.cols, dense.capacity) = (0, 0, len);
        dense.values = heap.array(len, value.1);
        (self.value_size, self.csr_is_sound) = (value.1, false);
    }

    /// Makes a matrix wrong in a way that the library must notice, or at least survive.
    unsafe fn tamper(&mut self) {
        let Self { script, coo, csr, .. } = self;
        match script.below(8) {
            0 => csr.nnz = script.below(csr.capacity + 1),
            1 => (csr.rows, csr.cols) = (script.below(csr.offset_capacity), script.below(64)),
            2 => coo.nnz = script.below(coo.capacity + 1),
            3 => (coo.rows, coo.cols) = (script.below(64), script.below(64)),
            4 => (csr.matrix_type, csr.trusted) = (script.below(5) as i32, script.below(2) as i32),
            5 => (csr.fill_mode, csr.diag_type) = (script.below(3) as i32, script.below(3) as i32),
            6 => coo.col_indices = script.one_of(&[null_mut(), coo.row_indices]),
            _ => {
                let (array, len) = script.one_of(&[
                    (csr.offsets, csr.offset_capacity),
                    (csr.col_indices, csr.capacity),
                    (coo.row_indices, coo.capacity),
                ]);
                if len > 0 {
                    unsafe {
                        *array.cast::<u8>().add(script.below(2 * len)) = script.below(256) as u8
                    };
                }
            }
        }
        self.csr_is_sound = false;
    }

    unsafe fn open(&mut self, by_callback: bool, error: &mut Report) -> Status {
        let flags = self.script.below(32) as u32 | (self.script.below(4) as u32) << 16;
        let options =
            open::Options { flags, threads: 1, max_memory: 1 << 20, ..Default::default() };
        let Self { file, unread, .. } = *self;
        unsafe {
            open::sparsely_close(self.reader);
            *unread = file;
            let (options, reader) = (Some(&options), Some(&mut self.reader));
            match by_callback {
                true => {
                    open::sparsely_open_callback(Some(give), unread.cast(), options, reader, error)
                }
                false => open::sparsely_open_buffer(
                    file.as_ptr().cast(),
                    file.len(),
                    options,
                    reader,
                    error,
                ),
            }
        }
    }

    unsafe fn compute(&mut self, solve: bool, error: &mut Report) -> Status {
        let (op, a) = (self.script.one_of(&[111, 112, 113, 0]), self.csr);
        if a.cols > LONGEST_VECTOR {
            return Status::Ok;
        }
        let lengths = match op {
            _ if solve => [a.rows, a.rows, 1],
            111 => [a.cols, a.rows, 1],
            _ => [a.rows, a.cols, 1],
        };
        let mut heap = Heap::default();
        let [x, y, scalar] = lengths.map(|len| heap.array(len, self.value_size));
        let status = match solve {
            true => unsafe { ops::sparsely_spsv(op, scalar, Some(&a), x, y, error) },
            false => unsafe { ops::sparsely_spmv(op, scalar, Some(&a), x, scalar, y, error) },
        };
        assert!(
            status == Status::Ok || heap.0[1].iter().all(|&half| half == 0x3F80),
            "y was written"
        );
        assert!(solve || a.matrix_type != 0 || !self.csr_is_sound || status != Status::BadMatrix);
        status
    }

    /// Whatever is written opens again, with its shape.
    unsafe fn write(&mut self, error: &mut Report) -> Status {
        let (mut text, Self { script, coo, csr, dense, .. }) = (Vec::<u8>::new(), self);
        let options = Some(&write::Options {
            field: script.below(6) as i32,
            symmetry: script.below(5) as i32,
            threads: 1,
            write: Some(take),
            context: (&raw mut text).cast(),
            ..Default::default()
        });
        let (status, rows, cols) = unsafe {
            match script.below(3) {
                0 => (
                    write::sparsely_write_coo(null(), Some(coo), options, error),
                    coo.rows,
                    coo.cols,
                ),
                1 => (
                    write::sparsely_write_csr(null(), Some(csr), options, error),
                    csr.rows,
                    csr.cols,
                ),
                _ => (
                    write::sparsely_write_dense(null(), Some(dense), options, error),
                    dense.rows,
                    dense.cols,
                ),
            }
        };
        if status == Status::Ok {
            let again: sparsely_std::CooVec<sparsely_std::Complex<f64>, u64> =
                sparsely_std::load_from(&text[..]).unwrap();
            assert_eq!(again.shape(), (rows, cols));
        }
        status
    }

    unsafe fn call(&mut self, error: &mut Report) -> Status {
        let call = self.script.below(28);
        let status = unsafe {
            let (reader, coo) = (self.reader.as_mut(), &mut self.coo);
            match call {
                0..=2 => {
                    match call {
                        0 => self.allocate(),
                        1 => self.tamper(),
                        _ => coo.nnz = 0,
                    }
                    Status::Ok
                }
                3 | 4 => self.open(call == 4, error),
                5 => fill::sparsely_read_coo(reader, Some(coo), error),
                6 => fill::sparsely_read_csr(reader, Some(&mut self.csr), error),
                7 => fill::sparsely_read_dense(reader, Some(&mut self.dense), error),
                8 => {
                    self.unfed = self.file;
                    let flags = self.script.below(64) as u32;
                    parser::sparsely_parser_init(&mut self.parser, coo.value_type, flags, error)
                }
                9 | 15 => {
                    let feed = match call {
                        9 => parser::sparsely_parser_feed,
                        _ => parser::sparsely_parser_receive,
                    };
                    let chunk = self.unfed[..self.script.below(256).min(self.unfed.len())].to_vec();
                    let (parser, start, mut used) =
                        (Some(&mut self.parser), chunk.as_ptr().cast(), 0);
                    let status = feed(parser, start, chunk.len(), &mut used, Some(coo), error);
                    let takes_all = if call == 9 { Status::Ok } else { Status::NeedMore };
                    assert!(used == chunk.len() || (used < chunk.len() && status != takes_all));
                    self.unfed = &self.unfed[used..];
                    status
                }
                10 => parser::sparsely_parser_finish(Some(&mut self.parser), Some(coo), error),
                11 => ops::sparsely_coo_to_csr(Some(coo), Some(&mut self.csr), error),
                12 | 13 => self.compute(call == 13, error),
                14 => self.write(error),
                16 => self.krylov(error),
                17 => self.ldlt(error),
                18 => self.load(error),
                19 => self.ask(error),
                _ => self.compute_hosted(error),
            }
        };
        if call == 6 || call == 11 {
            self.csr_is_sound = status == Status::Ok;
        }
        status
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(end) = input.iter().position(|&byte| byte == b'\n') else { return };
    let (script, file) = (Script(input[..end].iter()), &input[end + 1..]);
    let mut unread = file;
    // SAFETY: all zeros are a value of each C type, and every pointer is null or as long as is said.
    unsafe {
        let mut caller = Caller {
            script,
            file,
            unread: &raw mut unread,
            unfed: file,
            heap: Heap::default(),
            value_size: 0,
            coo: zeroed(),
            csr: zeroed(),
            dense: zeroed(),
            csr_is_sound: false,
            reader: null_mut(),
            parser: zeroed(),
            objects: compute::Objects::new(),
        };
        caller.allocate();
        while caller.script.0.len() > 0 {
            let mut error: Report = zeroed();
            let status = caller.call(&mut error);
            let mut message = [1; 40];
            let len = sparsely_error_message(&error, message.as_mut_ptr(), message.len());
            assert!(status == error.status && status != Status::Internal);
            assert!((len == 0) == (status == Status::Ok) && message[len.min(39)] == 0);
            assert!(caller.coo.nnz <= caller.coo.capacity && caller.csr.nnz <= caller.csr.capacity);
        }
        open::sparsely_close(caller.reader);
    }
});
