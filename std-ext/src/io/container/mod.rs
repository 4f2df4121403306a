//! What may be wrapped around a matrix: compression, an archive, an encoding.

mod candidates;
mod compression;
#[cfg(feature = "tar")]
mod member;
#[cfg(feature = "tar")]
mod tar;

use std::{fmt, io};

pub use candidates::Candidates;
pub(crate) use compression::encode;

use crate::io::source::input::Input;
use crate::{Container, Settings};

/// A file that unpacks to itself must not be followed for ever.
const MOST_LAYERS: usize = 8;
const TAR_BLOCK: usize = 512;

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
    pub(crate) member: Option<String>,
}

/// Takes off every layer, and gives the first bytes of what is inside as well.
#[cfg_attr(not(feature = "tar"), expect(unused_variables, reason = "only tar has members"))]
pub(crate) fn unwrap<'a>(
    mut input: Input<'a>,
    member: Option<&str>,
    settings: &Settings,
) -> io::Result<(Input<'a>, Wrapping, Vec<u8>)> {
    #[cfg(feature = "tar")]
    let (again, mut choice) = (input.as_file().cloned(), member::MemberSearch::new(member));
    let mut wrapping = Wrapping::default();
    loop {
        let start = input.peek(TAR_BLOCK)?;
        let is_followed = |&layer: &Container| {
            wrapping.layers.len() < MOST_LAYERS
                && (layer != Container::Tar || wrapping.member.is_none())
        };
        let Some(layer) = Container::recognise(&start).filter(is_followed) else {
            return Ok((input, wrapping, start));
        };
        wrapping.layers.push(layer);
        let stream = input.into_stream(settings);
        input = match layer {
            #[cfg(feature = "tar")]
            Container::Tar => match choice.find(stream, again.is_some(), settings)? {
                Some((path, data)) => {
                    wrapping.member = Some(path);
                    data
                }
                None => {
                    wrapping = Wrapping::default();
                    again.clone().map_or_else(|| Input::Stream(Box::new(io::empty())), Input::File)
                }
            },
            _ => Input::Stream(compression::decode(layer, stream, settings)?),
        };
    }
}
