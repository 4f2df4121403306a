//! Matrix Market and FROSTT text, both ways.

use sparsely_core::mtx::{self, Banner, Header};
use sparsely_core::{FixedVec, Number, Symmetry, Value, tns};

use crate::{Sink, any, drain, keep};

pub fn all<T: Value>() {
    keep!(mtx::Parser::<T, 64>::new(any()));
    let parser: &mut mtx::Parser<T, 64> = any();
    parser.feed(any()).for_each(|event| keep!(event));
    parser.finish().for_each(|event| keep!(event));
    keep!(parser.place(), parser.header(), parser.feed(any()).rest());
    drain(mtx::parse::<T>(any(), any()));

    keep!(mtx::Writer::new(any(), any::<Sink>()));
    let mut writer: mtx::Writer<Sink> = any();
    keep!(writer.comment(any()), writer.entry::<T>(any()), writer.finish());
    keep!(any::<mtx::Field>().widened_for::<T>(any()), any::<Symmetry>().mirror::<T>(any()));

    keep!(tns::Parser::<T, FixedVec<u64, 8>, 64>::new(any()));
    let parser: &mut tns::Parser<T, FixedVec<u64, 8>, 64> = any();
    keep!(parser.feed(any()), parser.finish(), parser.form(), parser.field());
    keep!(parser.shape(), parser.coordinates());

    keep!(tns::Writer::new(any(), any(), any(), any(), any::<Sink>()));
    let mut writer: tns::Writer<'_, Sink> = any();
    keep!(writer.entry::<T>(any(), any()), writer.finish());
}

pub fn untyped() {
    keep!(any::<&str>().parse::<Banner>());
    keep!(Header::coordinate(any(), any(), any(), any()), Header::array(any(), any(), any()));
    drain(any::<Header>().positions());
    let error: &mtx::Error = any();
    keep!(error.cause(), error.place(), error.excerpt(), error.remedy());
    keep!(any::<Number>().to_i128(), any::<Number>().to_f64());
}

/// A sink that panics on a short line, which only a path through the writer reaches.
pub fn planted() {
    let sink = |line: &[u8]| if line[1] == 0 { Err(()) } else { Ok(()) };
    keep!(mtx::Writer::new(any(), sink).map(|mut writer| writer.comment(any())));
}
