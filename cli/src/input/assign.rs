//! Which of several operands a flag that names none is for.
//!
//! Each operand is tried with and without such flags: first its header, and only if that leaves
//! more than one file in question, all of it.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use sparsely_std::mtx::Header;
use sparsely_std::{FileError, ReadOptions, Reader, Settings};

use super::context::Context;
use super::flag::{Flag, SourceKind};
use super::flags::ReadFlags;
use super::operand::Operand;
use super::source::{check_one_stdin, display_name, is_stdio, open_reader};
use crate::failure::Failure;
use crate::terminal::Printable;

/// A set of the flags that name no operand and may change what a file means, a bit for each.
type Set = u32;

/// Opens each operand, given by its name and path, with the flags that are for it.
pub fn open_operands<'a>(
    flags: &ReadFlags,
    operands: &[(&'static str, &'a Path)],
) -> Result<(Context, Vec<Operand<'a>>), Failure> {
    check_one_stdin(operands.iter().map(|&(_, path)| path))?;
    let context = Context::for_operands(flags, &Vec::from_iter(operands.iter().map(|of| of.0)))?;
    let is_unnamed = |flag: &&Flag| flag.operand.is_none() && flag.reinterprets();
    let mut assignment = Assignment {
        flags,
        unnamed: flags.flags().filter(is_unnamed).collect(),
        sources: operands.iter().map(|&(name, path)| Source { name, path, copy: None }).collect(),
        quiet: context.settings.clone().report_to(|_| ()),
    };
    let sets = assignment.choose()?;

    let (mut opened, mut applied) = (Vec::new(), Vec::new());
    for (source, set) in assignment.sources.iter().zip(sets) {
        let chosen = assignment.flags_of(source, set);
        let settings = context.settings_for(source.path);
        // Advice needs the name only where it could be taken for another operand's.
        let role = (operands.len() > 1).then_some(source.name);
        let reader = source.open(flags.options_with(chosen.iter().copied()), &settings);
        let operand = Operand::new(reader, display_name(source.path), role)?;
        applied.push((chosen, SourceKind::of(&operand.reader)));
        opened.push(operand);
    }
    for flag in flags.flags() {
        let has_flag = |chosen: &[&Flag]| chosen.iter().any(|&other| std::ptr::eq(other, flag));
        flag.check_effect(applied.iter().filter(|of| has_flag(&of.0)).map(|of| of.1))?;
    }
    Ok((context, opened))
}

struct Source<'a> {
    name: &'static str,
    path: &'a Path,
    /// What a pipe held, if it has to be read more than once.
    copy: Option<File>,
}

impl Source<'_> {
    fn is_pipe(&self) -> bool {
        is_stdio(self.path)
            || self.path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    fn is_same_file(&self, other: &Self) -> bool {
        let [this, that] = [self, other].map(|source| source.path.canonicalize().ok());
        self.path == other.path || (this.is_some() && this == that)
    }

    fn keep_copy(&mut self) -> io::Result<()> {
        let copy = self.copy.insert(tempfile::tempfile()?);
        match is_stdio(self.path) {
            true => io::copy(&mut io::stdin(), copy).map(drop),
            false => io::copy(&mut File::open(self.path)?, copy).map(drop),
        }
    }

    fn open(
        &self,
        options: ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Reader<'static>, FileError> {
        // Every operand but the matrix may be a vector.
        let options = options.plain_vector(self.name != "A");
        let Some(mut copy) = self.copy.as_ref() else {
            return open_reader(self.path, options, settings);
        };
        copy.rewind()?;
        Reader::new(copy.try_clone()?, options, settings)
    }
}

/// All that flags can change about the matrix that a file gives.
#[derive(PartialEq)]
struct Meaning {
    header: Header,
    member: Option<String>,
    record: Option<String>,
    /// The flags that move its entries.
    moves: Vec<String>,
}

struct Assignment<'f, 'a> {
    flags: &'f ReadFlags,
    unnamed: Vec<&'f Flag>,
    sources: Vec<Source<'a>>,
    quiet: Settings,
}

impl<'f> Assignment<'f, '_> {
    /// The unnamed flags of each source.
    fn choose(&mut self) -> Result<Vec<Set>, Failure> {
        let all: Set = (1 << self.unnamed.len()) - 1;
        if all == 0 || self.sources.iter().all(|source| source.is_same_file(&self.sources[0])) {
            return Ok(vec![all; self.sources.len()]);
        }
        let mut readings = self.readings_by_header(all)?;
        if self.files_that_take(all, &readings) > 1 {
            for (source, sets) in self.sources.iter().zip(&mut readings) {
                if sets.len() > 1 {
                    // If it reads in no way, its fault is reported under the flags.
                    let most = sets[sets.len() - 1];
                    sets.retain(|&set| self.open(source, set).and_then(Reader::check).is_ok());
                    sets.extend(sets.is_empty().then_some(most));
                }
            }
        }

        // A flag that can be for one file alone is for that one.
        let bits = (0..self.unnamed.len()).map(|bit| 1 << bit);
        let settled: Set = bits.filter(|&bit| self.files_that_take(bit, &readings) == 1).sum();
        for sets in &mut readings {
            let most = sets.iter().map(|set| (set & settled).count_ones()).max();
            sets.retain(|set| Some((set & settled).count_ones()) == most);
        }
        if let Some(ambiguous) = readings.iter().position(|sets| sets.len() > 1) {
            return Err(self.ambiguity(ambiguous, &readings));
        }
        let mut sets: Vec<Set> = readings.iter().map(|sets| sets[0]).collect();
        // A flag that suits none goes to the first, which then says why.
        sets[0] |= all & !sets.iter().fold(0, |taken, set| taken | set);
        Ok(sets)
    }

    /// For each source, at least one set, and one for each meaning that its header can have.
    fn readings_by_header(&mut self, all: Set) -> Result<Vec<Vec<Set>>, Failure> {
        let of_file = |source: &Source<'_>| (!source.is_pipe()).then(|| self.meanings(source, all));
        let files: Vec<_> = self.sources.iter().map(of_file).collect();
        let in_question = files.iter().filter(|sets| sets.as_ref().is_none_or(|sets| sets != &[0]));
        let is_alone = in_question.count() == 1;
        let of_pipe = |(number, sets): (usize, Option<_>)| match sets {
            Some(sets) => Ok(sets),
            None if is_alone => Ok(vec![all]),
            None => {
                let source = &mut self.sources[number];
                let name = display_name(source.path);
                source.keep_copy().map_err(|error| FileError::from(error).in_file(name))?;
                Ok(self.meanings(&self.sources[number], all))
            }
        };
        files.into_iter().enumerate().map(of_pipe).collect()
    }

    /// The smallest set for each meaning, or else `all`.
    fn meanings(&self, source: &Source<'_>, all: Set) -> Vec<Set> {
        let mut sets: Vec<Set> = (0..=all).collect();
        sets.sort_by_key(|set| set.count_ones());
        let mut seen = Vec::new();
        sets.retain(|&set| {
            let Ok(reader) = self.open(source, set) else { return false };
            let kind = SourceKind::of(&reader);
            let moving =
                self.flags_of(source, set).into_iter().filter(|flag| flag.moves_entries(kind));
            let meaning = Meaning {
                header: reader.header(),
                member: reader.member().map(String::from),
                record: reader.record().map(|(name, _)| name.into()),
                moves: Vec::from_iter(moving.map(ToString::to_string)),
            };
            let is_new = !seen.contains(&meaning);
            seen.push(meaning);
            is_new
        });
        sets.extend(sets.is_empty().then_some(all));
        sets
    }

    /// The number of different files with a reading that uses any of `flags`.
    fn files_that_take(&self, flags: Set, readings: &[Vec<Set>]) -> usize {
        let mut files: Vec<&Source<'_>> = Vec::new();
        for (source, sets) in self.sources.iter().zip(readings) {
            let is_new = !files.iter().any(|file| file.is_same_file(source));
            files.extend((is_new && sets.iter().any(|set| set & flags != 0)).then_some(source));
        }
        files.len()
    }

    /// The flags that name `source`, and those that name none, unless the former overrule them.
    fn flags_of(&self, source: &Source<'_>, set: Set) -> Vec<&'f Flag> {
        let named = self.flags.flags().filter(|flag| flag.operand == Some(source.name));
        let harmless =
            self.flags.flags().filter(|flag| flag.operand.is_none() && !flag.reinterprets());
        let unnamed = harmless.chain(self.members(set));
        let is_kept = |flag: &&Flag| !named.clone().any(|other| other.excludes(flag));
        named.clone().chain(unnamed.filter(is_kept)).collect()
    }

    fn members(&self, set: Set) -> impl Iterator<Item = &'f Flag> {
        (0..).zip(&self.unnamed).filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, &flag)| flag)
    }

    fn open(&self, source: &Source<'_>, set: Set) -> Result<Reader<'static>, FileError> {
        source.open(self.flags.options_with(self.flags_of(source, set)), &self.quiet)
    }

    /// Shows the flags for each reading of the `ambiguous` source.
    fn ambiguity(&self, ambiguous: usize, readings: &[Vec<Set>]) -> Failure {
        let spell = |choice: Set| {
            let sets = readings.iter().map(|sets| sets[sets.len() - 1]).enumerate();
            let named = sets.flat_map(|(number, set)| {
                let set = if number == ambiguous { choice } else { set };
                self.members(set)
                    .map(move |flag| flag.naming(self.sources[number].name).to_string())
            });
            named.collect::<Vec<_>>().join(" ")
        };
        let Source { name, path, .. } = self.sources[ambiguous];
        let spellings: Vec<_> = readings[ambiguous].iter().map(|&set| spell(set)).collect();
        let unnamed: Vec<_> = self.unnamed.iter().map(ToString::to_string).collect();
        Failure::Usage(format!(
            "{name} ({}) reads both with and without {}, as different matrices\nhelp: write {}",
            Printable::path(display_name(path)),
            unnamed.join(" "),
            spellings.join("\n  or: "),
        ))
    }
}
