//! What may be wrapped around a matrix: compression, an archive, an encoding.

mod candidates;
mod compression;
mod folder;
#[cfg_attr(
    not(any(feature = "tar", feature = "zip")),
    expect(dead_code, reason = "only archives have members")
)]
mod member;
#[cfg(feature = "tar")]
mod search;
#[cfg(feature = "tar")]
mod tar;
#[cfg(feature = "zip")]
mod zip;

use std::{fmt, io};

pub use candidates::Candidates;
pub(crate) use compression::encode;
pub(crate) use folder::matrix_in;
#[cfg(feature = "zip")]
pub(crate) use zip::{Zip, ZipWriter};

use crate::io::source::input::Input;
use crate::{Container, FileError, Settings};

/// A file that unpacks to itself must not be followed for ever.
const MOST_LAYERS: usize = 8;
/// The bytes by which a layer or a format is recognised.
pub(crate) const START: usize = 4096;

impl Container {
    fn recognise(start: &[u8]) -> Option<Self> {
        match start {
            #[cfg(feature = "tar")]
            _ if tar::is_header(start) => Some(Self::Tar),
            #[cfg(not(feature = "tar"))]
            _ if matches!(start.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => {
                Some(Self::Tar)
            }
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            // The second is a frame to be skipped, with which parallel compressors start.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A member, the end of an empty archive, or the mark of one that might have been split.
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
                Some(Self::Zip)
            }
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some(Self::Utf16),
            _ => None,
        }
    }

    /// The error for a fault at `offset` in this layer's own bytes.
    fn damaged(self, offset: u64, what: &dyn fmt::Display) -> io::Error {
        let text = format!("the {self} data is damaged near its byte {offset}: {what}");
        io::Error::new(io::ErrorKind::InvalidData, text)
    }

    fn cut_short(self, offset: u64) -> io::Error {
        let text = format!("the {self} data is cut short at its byte {offset}");
        io::Error::new(io::ErrorKind::UnexpectedEof, text)
    }

    fn unsupported(self, verb: &str) -> io::Error {
        io::Error::new(io::ErrorKind::Unsupported, format!("this build cannot {verb} {self}"))
    }
}

/// The layers that were taken off an input, from the outside in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wrapping {
    pub(crate) layers: Vec<Container>,
    /// The path in the archive, and after it that in each archive inside.
    pub(crate) member: Option<String>,
}

/// What is inside all the layers.
pub(crate) struct Content<'a, 'w> {
    pub(crate) input: Input<'a>,
    pub(crate) wrapping: Wrapping,
    /// The first bytes of `input`.
    pub(crate) start: Vec<u8>,
    /// The member that was asked for, unless an archive had it.
    pub(crate) wanted: Option<&'w str>,
}

/// Takes off every layer, but for the zip archive that a `.npz` is.
pub(crate) fn unwrap<'a, 'w>(
    mut input: Input<'a>,
    mut wanted: Option<&'w str>,
    settings: &Settings,
) -> Result<Content<'a, 'w>, FileError> {
    #[cfg(feature = "tar")]
    let (again, mut outermost) = (input.as_file().cloned(), search::MemberSearch::new(wanted));
    let mut wrapping = Wrapping::default();
    loop {
        let start = input.peek(START)?;
        let is_followed = |_: &Container| wrapping.layers.len() < MOST_LAYERS;
        let Some(layer) = Container::recognise(&start).filter(is_followed) else {
            return Ok(Content { input, wrapping, start, wanted });
        };
        let (path, inside): (Option<String>, _) = match layer {
            #[cfg(feature = "tar")]
            Container::Tar if wrapping.member.is_some() || input.as_file().is_some() => {
                let file = input.into_file(settings)?;
                let (path, data) =
                    search::MemberSearch::new(wanted).find_in_file(&file, settings)?;
                (Some(path), data)
            }
            #[cfg(feature = "tar")]
            Container::Tar => match (outermost.find(input, again.is_some(), settings)?, &again) {
                (Some((path, data)), _) => (Some(path), data),
                (None, again) => {
                    wrapping = Wrapping::default();
                    input = again
                        .clone()
                        .map_or_else(|| Input::Stream(Box::new(io::empty())), Input::File);
                    continue;
                }
            },
            #[cfg(feature = "zip")]
            Container::Zip => {
                let file = input.into_file(settings)?;
                let zip = Zip::open(file.clone())?;
                if wanted.is_none() && zip.is_npz() {
                    return Ok(Content { input: Input::File(file), wrapping, start, wanted });
                }
                let member = zip.choose(wanted)?;
                (Some(member.path.clone()), Input::Stream(zip.stream(member, settings)?))
            }
            _ => {
                let stream = input.into_stream(settings);
                (None, Input::Stream(compression::decode(layer, stream, settings)?))
            }
        };
        input = inside;
        wrapping.layers.push(layer);
        if let Some(path) = path {
            wanted = wanted.and_then(|wanted| member::still_wanted(&path, wanted));
            wrapping.member =
                Some(wrapping.member.map_or(path.clone(), |outer| outer + "/" + &path));
        }
    }
}
