//! Opens an input, once or a second time.

use std::path::Path;

use super::recognise::Opener;
use super::{Body, ReadOptions, Reader, Selection, text};
use crate::io::container::{Content, Wrapping, unwrap};
use crate::io::source::input::Input;
use crate::{FileError, Settings};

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
        let Content { input, wrapping, start, wanted } = unwrap(input, options.member, settings)?;
        let name = wrapping.member.as_deref().map(Path::new).or(path);
        let options = ReadOptions { record: options.record.or(wanted), ..options };
        let (body, right_hand_side) = Opener { input, start, name, options, settings }.open()?;
        let path = path.map(Path::to_path_buf);
        Ok(Self { wrapping, right_hand_side, origin, path, ..Self::of(body, options, settings)? })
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
            right_hand_side: None,
            origin: None,
            options: options.without_names(),
            settings: settings.clone(),
            path: None,
        })
    }

    /// A way to read the same source with other options, unless it is a stream.
    pub(super) fn reopener(&self, options: ReadOptions<'static>) -> Option<Reopen> {
        let (settings, header) = (self.settings.without_warnings(), self.header);
        let options = options.recount(self.options.recount);
        if let Body::Listed(listed) = &self.body {
            let body = Body::Listed(listed.clone());
            return Some(Box::new(move || Reader::of(body, options, &settings)));
        }
        let (origin, member) = (self.origin.clone()?, self.wrapping.member.clone());
        Some(Box::new(move || {
            let Content { input, start, .. } =
                unwrap(Input::File(origin), member.as_deref(), &settings)?;
            let (preamble, _) =
                text::open(input, &start, &options.keep_comments(false), &settings)?;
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
