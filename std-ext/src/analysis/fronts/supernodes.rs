//! Which columns of a factor are eliminated together.

use super::tree::{NONE, Tree};
use crate::Error;
use crate::runtime::allocator::Allocator;

/// The columns that have joined one, and the rows that they share, themselves included.
#[derive(Clone, Copy)]
struct Shape {
    width: u32,
    height: u32,
}

/// The last column of the supernode of each column.
pub(super) fn tops(tree: &Tree, allocator: &mut Allocator) -> Result<Vec<u32>, Error> {
    let len = tree.parents.len();
    let shapes = tree.counts.iter().map(|&height| Shape { width: 1, height });
    let mut shapes: Vec<Shape> = allocator.collect(len, shapes)?;
    let mut tops: Vec<u32> = allocator.collect(len, 0..len as u32)?;
    // Columns that match exactly go first, so that no small neighbour comes between them.
    for is_worth in [is_exact, saves_time] {
        for (col, &parent) in tree.parents.iter().enumerate() {
            if parent == NONE || tops[col] as usize != col {
                continue;
            }
            let (child, top) = (shapes[col], tops[parent as usize]);
            let shape = &mut shapes[top as usize];
            if is_worth(child, *shape) {
                *shape =
                    Shape { width: shape.width + child.width, height: shape.height + child.width };
                tops[col] = top;
            }
        }
        for col in (0..len).rev() {
            tops[col] = tops[tops[col] as usize];
        }
    }
    Ok(tops)
}

fn is_exact(child: Shape, parent: Shape) -> bool {
    child.height - child.width == parent.height
}

/// Joining stores zeros and computes with them, but spares a front and the passing of its update.
/// The weights are times, in units of one flop of a dense product.
fn saves_time(child: Shape, parent: Shape) -> bool {
    let [width, height, joined] =
        [child.width, child.height, child.width + parent.height].map(f64::from);
    let (zeros, update) = (width * (joined - height), (height - width).powi(2) / 2.0);
    zeros * (60.0 + joined + height) < 30.0 * update + 6000.0
}
