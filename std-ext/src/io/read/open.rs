//! Finds out what an input holds, once or a second time.

use std::path::Path;

use super::binary::BinaryFile;
use super::tensor::{self, TensorFile};
use super::{Body, Listed, ReadOptions, Reader, Selection};
use crate::io::container::{Wrapping, unwrap};
use crate::io::mtx::Preamble;
use crate::io::source::input::Input;
use crate::mtx::Rounding;
use crate::{FileError, FileErrorKind, FileFormat, Settings};

/// Opens a source once more.
pub(super) type Reopen = Box<dyn FnOnce() -> Result<Reader<'static>, FileError>>;

impl<'a> Reader<'a> {
    pub(super) fn start(
        mut input: Input<'a>,
        path: Option<&Path>,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        if options.lean {
            input = Input::File(input.into_file(settings)?);
        }
        let origin = input.as_file().cloned();
        let (mut input, wrapping, start) = unwrap(input, options.member, settings)?;
        let record = options.record.or(options.member.filter(|_| wrapping.member.is_none()));
        let name = wrapping.member.as_deref().map(Path::new).or(path);

        // rocALUTION's first line could be a tensor's comment, but its version has zero bytes.
        let is_rocalution = start.starts_with(b"#rocALUTION")
            && (start.contains(&0) || !is_tensor(&mut input, &start, name, &options, settings)?);
        let body = if is_rocalution || start.starts_with(b"ROCSPARSEIO") {
            let file = BinaryFile::open(
                input.into_file(settings)?,
                record,
                options.record_order,
                settings,
            )?;
            Body::Listed(Listed::Binary(Box::new(file)))
        } else if record.is_some() {
            return Err(FileErrorKind::Unsuitable("the file has no members or records").into());
        } else if is_tensor(&mut input, &start, name, &options, settings)? {
            let file = TensorFile::scan(input.into_file(settings)?, &options, settings)?;
            Body::Listed(Listed::Tensor(file))
        } else {
            let preamble = Preamble::read(input, options.parse, options.collector(b'%'), settings)?;
            Body::Text(Box::new(preamble))
        };
        if let Body::Listed(listed @ Listed::Binary(_)) = &body
            && options.parse.get_rounding() == Rounding::KeepNonzero
        {
            listed.refuse_f32_underflow(settings)?;
        }
        let path = path.map(Path::to_path_buf);
        Ok(Self { wrapping, origin, path, ..Self::of(body, options, settings)? })
    }

    pub(super) fn of(
        body: Body<'a>,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let header = match &body {
            Body::Text(preamble) => preamble.header,
            Body::Listed(listed) => listed.header()?,
        };
        Ok(Self {
            body,
            header,
            selection: Selection::new(header.shape(), &options)?,
            wrapping: Wrapping::default(),
            origin: None,
            options: options.without_names(),
            settings: settings.clone(),
            path: None,
        })
    }

    /// A way to read the same source with other options, unless it is a stream.
    pub(super) fn reopener(&self, options: ReadOptions<'static>) -> Option<Reopen> {
        let (settings, header) = (self.settings.without_warnings(), self.header);
        if let Body::Listed(listed) = &self.body {
            let body = Body::Listed(listed.clone());
            return Some(Box::new(move || Reader::of(body, options, &settings)));
        }
        let (origin, member) = (self.origin.clone()?, self.wrapping.member.clone());
        Some(Box::new(move || {
            let (input, ..) = unwrap(Input::File(origin), member.as_deref(), &settings)?;
            let preamble = Preamble::read(input, options.parse, None, &settings)?;
            if preamble.header != header {
                return Err(changed());
            }
            Reader::of(Body::Text(Box::new(preamble)), options, &settings)
        }))
    }
}

pub(super) fn changed() -> FileError {
    crate::io::source::file_stamp::changed().into()
}

/// A plain tensor looks like Matrix Market without a banner, which must be refused, so it needs
/// a name or an option.
fn is_tensor(
    input: &mut Input<'_>,
    start: &[u8],
    name: Option<&Path>,
    options: &ReadOptions<'_>,
    settings: &Settings,
) -> Result<bool, FileError> {
    let text = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start).trim_ascii_start();
    if options.plain_tensor || options.has_banner || text.starts_with(b"%") {
        return Ok(options.plain_tensor);
    }
    let is_named = name.and_then(FileFormat::of_name) == Some(FileFormat::Tensor);
    Ok(is_named || tensor::looks_extended(input, settings)?)
}
