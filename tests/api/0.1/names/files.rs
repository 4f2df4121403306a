//! With the page on Matrix Market.

use sparsely_std::descriptor::{IndexBase, MatrixInit, Operation};
use sparsely_std::generate::Generator;
use sparsely_std::{CooVec, CsrVec, Entry, MatrixFactory, Number, PartTally, ReadOptions, Reader};
use sparsely_std::{load, mtx, tns};

use crate::Outcome;

fn options(banner: mtx::Banner) -> ReadOptions<'static> {
    let options = ReadOptions::new().rows(0..9).cols(5..).operation(Operation::Transpose);
    let options = options.lean(true).index_base(IndexBase::Zero).ignore_extra_columns(true);
    options.as_general(true).banner(banner).trust_symmetry(true)
}

fn sources() -> Outcome {
    let _: CsrVec<f32, u32, u64> = load("a.mtx")?;
    let _: CooVec<Number> = load("a.mtx")?;
    let _: tns::Tensor<f64> = load("a.tns")?;
    let _: Vec<Entry<f64>> = Generator::laplace_2d(8, 8)?.entries().collect();
    let _: CsrVec<f64> = MatrixFactory::new().load(MatrixInit::Random)?;
    Ok(())
}

fn large_files(open: impl Fn() -> Reader<'static>, x: &[f64], y: &mut [f64]) -> Outcome {
    for batch in open().batches::<f64, u32>()? {
        batch?;
    }
    open().check()?;
    open().spmv(Operation::None, 1.0, x, 0.0, y)?;

    let part = open().part::<f64, u32>(0, 3)?;
    let _: CooVec<f64> = part.entries;
    let PartTally { stored, below, above } = part.tally;
    let _ = PartTally { stored, below, above }.and(part.tally).check(&open().header());
    Ok(())
}

fn without_std(header: mtx::Header, entry: Entry<f64, u64>) -> Outcome {
    let mut parser = mtx::Parser::<f32, 64>::new(mtx::ParseOptions::new().expand(false));
    parser.feed(b"").try_for_each(|event| event.map(drop))?;
    parser.finish().try_for_each(|event| event.map(drop))?;

    let mut writer = mtx::Writer::new(header, |_: &[u8]| std::io::Result::Ok(()))?;
    writer.entry(entry)?;
    Ok(writer.finish()?)
}
