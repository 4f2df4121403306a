//! The calls that take a path, and those that only report.

use std::ffi::{CStr, CString, c_void};
use std::io::Write;
use std::mem::zeroed;
use std::ptr::null_mut;

use sparsely_capi::hosted::{dense::Dense, descriptor, load, open};
use sparsely_capi_common::error::{Report, Status, sparsely_status_string};
use sparsely_capi_common::matrix::{Coo, Csr};
use sparsely_capi_common::{parser, version};

use crate::Caller;

unsafe extern "C" {
    fn free(start: *mut c_void);
}

impl Caller<'_> {
    pub unsafe fn load(&mut self, error: &mut Report) -> Status {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(self.file).unwrap();
        // A file that was only just written would make the reader wait.
        file.as_file().set_modified(std::time::UNIX_EPOCH).unwrap();
        let path = CString::new(file.path().as_os_str().as_encoded_bytes()).unwrap();
        let options = open::Options { threads: 1, max_memory: 1 << 20, ..Default::default() };
        let (path, options) = (path.as_ptr(), Some(&options));
        let Csr { value_type, offset_type, index_type, base, .. } = self.csr;
        unsafe {
            let mut coo = Coo { value_type, index_type, base, ..zeroed() };
            let mut csr = Csr { value_type, offset_type, index_type, base, ..zeroed() };
            let (mut dense, header) = (Dense { value_type, ..zeroed() }, &mut zeroed());
            let status = match self.script.below(4) {
                0 => load::sparsely_load_coo(path, options, Some(&mut coo), header, error),
                1 => load::sparsely_load_csr(path, options, Some(&mut csr), header, error),
                2 => load::sparsely_load_dense(path, options, Some(&mut dense), header, error),
                _ => {
                    open::sparsely_close(self.reader);
                    open::sparsely_open(path, options, Some(&mut self.reader), error)
                }
            };
            let of_coo = [coo.row_indices, coo.col_indices, coo.values];
            let others = [csr.offsets, csr.col_indices, csr.values, dense.values];
            of_coo.into_iter().chain(others).for_each(|array| free(array));
            status
        }
    }

    pub unsafe fn ask(&mut self, error: &mut Report) -> Status {
        let (number, mut size) = (self.script.below(256) as i32, 0);
        let name = self.script.one_of(&[c"rocsparse_operation", c"rocsparse_format", c""]).as_ptr();
        unsafe {
            assert!(version::sparsely_version() > 0);
            assert!(!CStr::from_ptr(sparsely_status_string(number - 1)).is_empty());
            let (string, mut again) = (descriptor::sparsely_descriptor_string(name, number), 0);
            let found =
                descriptor::sparsely_descriptor_value(name, string, Some(&mut again), null_mut());
            assert!(found != Status::Ok || again == number);

            parser::sparsely_parser_header(Some(&self.parser), &mut zeroed());
            let comments = open::sparsely_reader_comments(self.reader.as_ref(), Some(&mut size));
            assert!(comments.is_null() || *comments.add(size) == 0);
            open::sparsely_reader_header(self.reader.as_ref(), Some(&mut zeroed()), error)
        }
    }
}
