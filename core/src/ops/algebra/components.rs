//! The connected components of the graph whose edges are the stored positions.

use crate::{Array, Error, Index, SparsePattern};

/// Writes the component of each row to `labels`, and gives the number of components.
///
/// Every stored position joins its row and its column, even if its value is zero or its mirror image
/// is not stored. Components are numbered from zero, in the order of their first rows.
///
/// # Errors
/// The pattern is not square, or `labels` has another length than its rows, or too narrow a type.
pub fn connected_components<N: Index>(
    pattern: &impl SparsePattern,
    labels: &mut [N],
) -> Result<usize, Error> {
    let (rows, cols) = pattern.shape();
    if rows != cols {
        return Err(Error::NotSquare);
    }
    Array::Y.check_length(rows, labels.len())?;
    N::from_usize(rows.saturating_sub(1)).ok_or(Error::IndexOverflow)?;

    // A forest in which each parent comes before its children, so a root is its tree's first row.
    let parents = labels;
    parents.iter_mut().enumerate().for_each(|(node, parent)| *parent = N::truncate(node));
    pattern.positions().for_each(|at| {
        if parents.get(at.row) != parents.get(at.col) {
            let [a, b] = [at.row, at.col].map(|node| root(parents, node));
            if let Some(parent) = parents.get_mut(a.max(b)) {
                *parent = N::truncate(a.min(b));
            }
        }
    });

    // By the time a node is reached, its parent has its label.
    let (labels, mut count) = (parents, 0);
    for node in 0..rows {
        let parent = labels.get(node).map(|parent| parent.to_usize()).filter(|&at| at != node);
        let inherited = parent.and_then(|parent| labels.get(parent).copied());
        if let Some(label) = labels.get_mut(node) {
            *label = inherited.unwrap_or(N::truncate(count));
        }
        count += usize::from(inherited.is_none());
    }
    Ok(count)
}

/// The root of `node`'s tree. Each node on the way is given its grandparent, which halves the path.
#[inline]
fn root<N: Index>(parents: &mut [N], mut node: usize) -> usize {
    while let Some(&parent) = parents.get(node)
        && parent.to_usize() != node
        && let Some(&grandparent) = parents.get(parent.to_usize())
        && let Some(place) = parents.get_mut(node)
    {
        (*place, node) = (grandparent, grandparent.to_usize());
    }
    node
}
