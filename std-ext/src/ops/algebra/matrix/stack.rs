//! Building a matrix from diagonals, or from other matrices.

use super::evaluate;
use crate::{Error, Index, SparseMatrix, Value, algebra};

impl<T: Value> SparseMatrix<T> {
    /// The matrix with these (offset, values) as its diagonals, and 32-bit indices.
    ///
    /// An offset counts columns right of the main diagonal. A diagonal has one value for each of
    /// its elements, or a single one for all of them; any other length is an error.
    ///
    /// ```
    /// let stencil = [(-1, &[-1.0][..]), (0, &[2.0]), (1, &[-1.0])];
    /// let a = sparsely_std::SparseMatrix::from_diagonals((100, 100), &stencil)?;
    /// assert_eq!((a.nnz(), a.get(7, 8)), (298, Some(-1.0)));
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    #[doc(alias = "diags")]
    pub fn from_diagonals(
        shape: (usize, usize),
        diagonals: &[(isize, &[T])],
    ) -> Result<Self, Error> {
        let mut diagonals = diagonals.to_vec();
        diagonals.sort_by_key(|&(offset, _)| offset);
        evaluate(&algebra::from_diagonals(shape, &diagonals)?)
    }
}

/// These fail if the result passes the memory budget or the index types. [`Error::BadBlock`] names
/// a block of the wrong shape, counted row by row.
impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The blocks one below another.
    pub fn vstack(blocks: &[&Self]) -> Result<Self, Error> {
        Self::from_grid((blocks.len(), 1), (0..).zip(blocks).map(|(at, &block)| (at, at, 0, block)))
    }

    /// The blocks side by side.
    pub fn hstack(blocks: &[&Self]) -> Result<Self, Error> {
        Self::from_grid((1, blocks.len()), (0..).zip(blocks).map(|(at, &block)| (at, 0, at, block)))
    }

    /// The blocks along the diagonal.
    #[doc(alias = "block_diag")]
    pub fn block_diagonal(blocks: &[&Self]) -> Result<Self, Error> {
        let cells = (0..).zip(blocks).map(|(at, &block)| (at, at, at, block));
        Self::from_grid((blocks.len(), blocks.len()), cells)
    }

    /// The block matrix with these rows of blocks, in which `None` is a block of zeros.
    ///
    /// ```
    /// use sparsely_std::SparseMatrix;
    ///
    /// let (k, b) = (SparseMatrix::identity(2)?, SparseMatrix::from_triplets((1, 2), [(0, 1, 5.0)])?);
    /// let bt = b.t().to_matrix()?;
    /// let saddle = SparseMatrix::from_blocks(&[[Some(&k), Some(&bt)], [Some(&b), None]])?;
    /// assert_eq!((saddle.shape(), saddle.values()), ((3, 3), &[1.0, 1.0, 5.0, 5.0][..]));
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    #[doc(alias = "bmat", alias = "block_array")]
    pub fn from_blocks<'a>(rows: &[impl AsRef<[Option<&'a Self>]>]) -> Result<Self, Error> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(uneven) = rows.iter().position(|row| row.as_ref().len() != width) {
            return Err(Error::BadBlock { position: uneven * width });
        }
        let blocks = rows.iter().flat_map(AsRef::as_ref).enumerate();
        let cells = blocks.filter_map(|(at, &block)| Some((at, at / width, at % width, block?)));
        Self::from_grid((rows.len(), width), cells)
    }

    /// `cells` gives each block after its number, its row in the grid and its column.
    fn from_grid<'a>(
        grid: (usize, usize),
        cells: impl Iterator<Item = (usize, usize, usize, &'a Self)> + Clone,
    ) -> Result<Self, Error> {
        let (mut heights, mut widths) = (vec![None; grid.0], vec![None; grid.1]);
        for (position, row, col, block) in cells.clone() {
            let (height, width) = block.shape();
            if (*heights[row].get_or_insert(height), *widths[col].get_or_insert(width))
                != (height, width)
            {
                return Err(Error::BadBlock { position });
            }
        }
        let (tops, lefts) = (starts(&heights)?, starts(&widths)?);
        let placed = Vec::from_iter(
            cells.map(|(_, row, col, block)| ((tops[row], lefts[col]), block.into())),
        );
        evaluate(&algebra::blocks((tops[grid.0], lefts[grid.1]), &placed)?)
    }
}

/// Where each of `sizes` starts, and where the last one ends.
fn starts(sizes: &[Option<usize>]) -> Result<Vec<usize>, Error> {
    let mut starts = vec![0_usize];
    for (at, size) in sizes.iter().enumerate() {
        starts.push(starts[at].checked_add(size.unwrap_or(0)).ok_or(Error::IndexOverflow)?);
    }
    Ok(starts)
}
