//! `sparsely spy`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use sparsely_std::{FileError, Settings, write_file};

use crate::compute::filled;
use crate::failure::Failure;
use crate::input::{Context, ReadFlags, is_stdio};
use crate::output::check_derived;

const TERMINAL_DOTS: u32 = 128;
const PICTURE_PIXELS: u32 = 1024;

/// Draws where a matrix has entries, in the terminal or as a picture
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sparsely spy matrix.mtx\n  sparsely spy L2D:8x8 -o pattern.png"
)]
pub struct Spy {
    /// The file
    file: PathBuf,
    /// Write a PNG, whose pixels are darker where entries are denser
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// The most dots or pixels along the longer side [default: 128 dots, or 1024 pixels]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=8192))]
    size: Option<u32>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Spy {
    pub fn run(self) -> Result<(), Failure> {
        if let Some(output) = &self.output {
            check_derived(output, &["png"], &self.file)?;
        }
        let context = Context::new(&self.read)?;
        let file = context.open(&self.file, self.read.options())?;
        let size =
            self.size.unwrap_or(self.output.as_ref().map_or(TERMINAL_DOTS, |_| PICTURE_PIXELS));
        let mut grid = Grid::new(file.header().shape(), size, &context.settings)?;
        file.for_each_position(&mut |rows, cols| {
            rows.iter().zip(cols).for_each(|(&row, &col)| grid.add(row, col));
            Ok(())
        })?;
        match &self.output {
            None => Ok(grid.print(&mut io::stdout().lock())?),
            Some(path) if is_stdio(path) => Ok(grid.write_png(&mut io::stdout().lock(), size)?),
            Some(path) => write_file(path, |output| grid.write_png(output, size))
                .map_err(|error| FileError::from(error).in_file(path).into()),
        }
    }
}

/// How many entries each cell holds.
struct Grid {
    shape: (u64, u64),
    /// The rows and the columns of the matrix that make one cell.
    cell: (u64, u64),
    height: usize,
    width: usize,
    /// They stop at the largest `u32`.
    counts: Vec<u32>,
    entries: u64,
}

impl Grid {
    /// Cells are square, unless that would make the short side of a long matrix too thin to see.
    fn new(shape: (u64, u64), size: u32, settings: &Settings) -> Result<Self, Failure> {
        let square = shape.0.max(shape.1).div_ceil(size.into());
        let side = |len: u64| square.min(len.div_ceil(size.div_ceil(8).into())).max(1);
        let cell = (side(shape.0), side(shape.1));
        let [height, width] =
            [shape.0.div_ceil(cell.0), shape.1.div_ceil(cell.1)].map(|cells| cells.max(1) as usize);
        let counts = filled(height * width, 0, settings)?;
        Ok(Self { shape, cell, height, width, counts, entries: 0 })
    }

    fn add(&mut self, row: u64, col: u64) {
        let at = (row / self.cell.0) as usize * self.width + (col / self.cell.1) as usize;
        self.counts[at] = self.counts[at].saturating_add(1);
        self.entries += 1;
    }

    fn count(&self, down: usize, across: usize) -> u32 {
        if down < self.height && across < self.width {
            self.counts[down * self.width + across]
        } else {
            0
        }
    }

    /// Braille has a character for every pattern of four by two dots.
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        const DOTS: [(usize, usize); 8] =
            [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 0), (3, 1)];
        let character = |top: usize, left: usize| {
            let is_set = |&(down, across)| self.count(top + down, left + across) > 0;
            let bits = DOTS
                .iter()
                .rfold(0, |bits, dot: &(usize, usize)| bits << 1 | u32::from(is_set(dot)));
            char::from_u32(0x2800 + bits).filter(|_| bits > 0).unwrap_or(' ')
        };
        let rule = "─".repeat(self.width.div_ceil(2));
        writeln!(out, "┌{rule}┐")?;
        for top in (0..self.height).step_by(4) {
            let line: String =
                (0..self.width).step_by(2).map(|left| character(top, left)).collect();
            writeln!(out, "│{line}│")?;
        }
        let ((rows, cols), (down, across)) = (self.shape, self.cell);
        let entries = self.entries;
        writeln!(out, "└{rule}┘\n{rows} x {cols}, {entries} entries; a dot is {down} x {across}")
    }

    /// Grey follows the logarithm of the count, and even one entry is clearly darker than none.
    fn write_png(&self, output: &mut dyn Write, size: u32) -> io::Result<()> {
        let fullest = self.counts.iter().copied().max().unwrap_or(0);
        let grey = |count: u32| match count {
            0 => u8::MAX,
            _ if count == fullest => 0,
            _ => (176.0 * (1.0 - f64::from(count).log(fullest.into()))) as u8,
        };
        let zoom = (size as usize / self.height.max(self.width)).max(1);
        let (height, width) = (self.height * zoom, self.width * zoom);

        let mut encoder = png::Encoder::new(output, width as u32, height as u32);
        encoder.set_color(png::ColorType::Grayscale);
        let written = encoder.write_header().and_then(|mut writer| {
            let (mut rows, mut row) = (writer.stream_writer()?, vec![0; width]);
            for counts in self.counts.chunks(self.width) {
                row.chunks_mut(zoom).zip(counts).for_each(|(cell, &count)| cell.fill(grey(count)));
                (0..zoom).try_for_each(|_| rows.write_all(&row))?;
            }
            rows.finish()?;
            writer.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error,
            other => io::Error::other(other),
        })
    }
}
