//! Zip archives, whose members are listed at their end.

use std::io::{self, BufReader, Read, Write};

use rawzip::{
    CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipArchiveWriter, ZipLocator,
};

use super::member::NameMatch;
use super::{Candidates, Container, compression};
use crate::io::foreign;
use crate::io::source::input::{Input, Stream};
use crate::io::source::plain_file::PlainFile;
use crate::{FileError, FileErrorKind, Settings};

impl rawzip::ReaderAt for PlainFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.slice(offset..self.len()).read(buffer)
    }
}

pub(crate) struct Zip {
    archive: ZipArchive<PlainFile>,
    members: Vec<Member>,
}

/// A file in an archive.
pub(crate) struct Member {
    pub(super) path: String,
    place: ZipArchiveEntryWayfinder,
    offset: u64,
    method: CompressionMethod,
    checksum: u32,
    is_encrypted: bool,
}

impl Zip {
    pub(crate) fn open(file: PlainFile) -> io::Result<Self> {
        let (len, mut buffer) = (file.len(), vec![0; rawzip::RECOMMENDED_BUFFER_SIZE]);
        let archive = ZipLocator::new().locate_in_reader(file, &mut buffer, len);
        let archive = archive.map_err(|_| Container::Zip.cut_short(len))?;
        let damaged =
            |what: &dyn std::fmt::Display| Container::Zip.damaged(archive.directory_offset(), what);
        let (mut entries, mut members, mut count) =
            (archive.entries(&mut buffer), Vec::new(), 0u64);
        while let Some(entry) = entries.next_entry().map_err(|error| damaged(&error))? {
            count += 1;
            let path = String::from_utf8_lossy(entry.file_path().as_ref()).replace('\\', "/");
            members.extend((!entry.is_dir()).then(|| Member {
                path: path.trim_start_matches("./").into(),
                place: entry.wayfinder(),
                offset: entry.local_header_offset(),
                checksum: entry.crc32(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
            }));
        }
        if count < archive.entries_hint() {
            return Err(damaged(&"the list of members is incomplete"));
        }
        Ok(Self { archive, members })
    }

    /// The last member at `path`, which replaces any before it.
    pub(crate) fn find(&self, path: &str) -> Option<&Member> {
        self.members.iter().rfind(|member| member.path == path)
    }

    /// The member that suits best what is `wanted`.
    pub(super) fn choose(&self, wanted: Option<&str>) -> Result<&Member, FileError> {
        let (mut all, mut best, mut is_tied) = (Candidates::default(), None::<(_, &Member)>, false);
        for member in &self.members {
            if let Some(error) = foreign::by_member(&member.path).filter(|_| wanted.is_none()) {
                return Err(error);
            }
            all.push(&member.path);
            match (NameMatch::of(&member.path, wanted), best) {
                (NameMatch::No, _) => {}
                (fit, Some((most, other))) if fit <= most && other.path != member.path => {
                    is_tied |= fit == most;
                }
                (fit, _) => {
                    is_tied &= best.is_some_and(|(most, _)| fit == most);
                    best = Some((fit, member));
                }
            }
        }
        Ok(best.filter(|_| !is_tied).ok_or(FileErrorKind::Member(all))?.1)
    }

    /// Whether this is one sparse matrix, as scipy saves it.
    pub(super) fn is_npz(&self) -> bool {
        self.find("data.npy").and(self.find("shape.npy")).is_some()
    }

    /// The data of a member. It ends only once its checksum is known to be right.
    pub(super) fn stream(
        &self,
        member: &Member,
        settings: &Settings,
    ) -> io::Result<Stream<'static>> {
        let Member { path, offset, method, .. } = member;
        let refuse = |why| {
            io::Error::new(
                io::ErrorKind::Unsupported,
                format!("{path} {why}; unpack it with unzip"),
            )
        };
        let entry = self.archive.get_entry(member.place);
        let entry = entry.map_err(|error| Container::Zip.damaged(*offset, &error))?;
        let (start, end) = entry.compressed_data_range();
        let packed = Input::File(self.archive.get_ref().slice(start..end)).into_stream(settings);
        let data = match *method {
            _ if member.is_encrypted => return Err(refuse("is encrypted".into())),
            CompressionMethod::STORE => packed,
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(
                BufReader::with_capacity(128 << 10, packed),
            )),
            CompressionMethod::BZIP2 => compression::decode(Container::Bzip2, packed, settings)?,
            CompressionMethod::ZSTD => compression::decode(Container::Zstd, packed, settings)?,
            CompressionMethod::XZ => compression::decode(Container::Xz, packed, settings)?,
            other => return Err(refuse(format!("is compressed by the method {other}"))),
        };
        let data = flate2::CrcReader::new(data.take(member.place.uncompressed_size_hint()));
        Ok(Box::new(Verified { data, checksum: member.checksum, offset: *offset }))
    }

    /// The verified data of a member, to be read in any order.
    pub(crate) fn file(&self, member: &Member, settings: &Settings) -> io::Result<PlainFile> {
        let mut data = self.stream(member, settings)?;
        match self.archive.get_entry(member.place) {
            Ok(entry) if member.method == CompressionMethod::STORE => {
                io::copy(&mut BufReader::with_capacity(128 << 10, data), &mut io::sink())?;
                let (start, end) = entry.compressed_data_range();
                Ok(self.archive.get_ref().slice(start..end))
            }
            _ => PlainFile::spool_within(&mut data, settings),
        }
    }
}

/// The data of the member at `offset`. flate2 sums it many times faster than rawzip would.
struct Verified {
    data: flate2::CrcReader<io::Take<Stream<'static>>>,
    checksum: u32,
    offset: u64,
}

impl Read for Verified {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |what: &dyn std::fmt::Display| Container::Zip.damaged(self.offset, what);
        let len = self.data.read(buffer);
        let len =
            len.map_err(
                |error| if error.raw_os_error().is_some() { error } else { damaged(&error) },
            )?;
        let is_whole =
            || self.data.get_ref().limit() == 0 && self.data.crc().sum() == self.checksum;
        if len == 0 && !buffer.is_empty() && !is_whole() {
            return Err(damaged(&"the size or the checksum of a member is wrong"));
        }
        Ok(len)
    }
}

/// Writes an archive in one pass, with the same bytes each time.
pub(crate) struct ZipWriter<'a>(ZipArchiveWriter<&'a mut dyn Write>);

impl<'a> ZipWriter<'a> {
    pub(crate) fn new(output: &'a mut dyn Write) -> Self {
        Self(ZipArchiveWriter::new(output))
    }

    /// Has `write` fill a new member.
    pub(crate) fn add(
        &mut self,
        path: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let member = self.0.new_file(path).compression_method(CompressionMethod::DEFLATE);
        let (mut member, config) = member.start().map_err(as_io)?;
        // Level 1 has only fixed codes, which make floats longer than they were.
        let level = flate2::Compression::new(2);
        let mut data = config.wrap(flate2::write::DeflateEncoder::new(&mut member, level));
        write(&mut data)?;
        let (encoder, sizes) = data.finish().map_err(as_io)?;
        encoder.finish()?;
        Ok(member.finish(sizes).map(drop).map_err(as_io)?)
    }

    pub(crate) fn finish(self) -> Result<(), FileError> {
        Ok(self.0.finish().map(drop).map_err(as_io)?)
    }
}

/// Keeps the kind of an error of the output, such as a closed pipe.
fn as_io(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(error) => error,
        other => io::Error::other(other.to_string()),
    }
}
