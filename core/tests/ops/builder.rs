//! Assembly by random insertion, and the one-call conversions.

use std::collections::BTreeMap;

use sparsely_core::descriptor::{Order, StorageMode};
use sparsely_core::*;

#[test]
fn a_builder_follows_a_map_and_freezes_into_every_format() {
    let (mut rng, mut builder, mut map) =
        (fastrand::Rng::with_seed(1), Builder::new((9, 7)), BTreeMap::new());
    for _ in 0..500 {
        let (row, col, value) = (rng.usize(..9), rng.usize(..7), rng.i32(1..9));
        match rng.u8(..3) {
            0 => assert_eq!(builder.remove(row, col), map.remove(&(row, col))),
            1 => {
                builder.set(row, col, value).unwrap();
                map.insert((row, col), value);
            }
            _ => {
                builder.add(row, col, value).unwrap();
                *map.entry((row, col)).or_default() += value;
            }
        }
        assert_eq!(
            (builder.len(), builder.get(row, col)),
            (map.len(), map.get(&(row, col)).copied())
        );
    }

    let conversion = Conversion::new().storage_mode(StorageMode::Unsorted);
    let coo: CooVec<i32, u16> = builder.freeze(conversion).unwrap();
    assert!(coo.entries().map(|at| ((at.row, at.col), at.value)).eq(map));
    let dense = conversion.to_dense_vec(&coo, Order::Row).unwrap();
    let hyb: HybVec<i32> = builder.freeze(conversion).unwrap();
    assert_eq!(conversion.to_dense_vec(&hyb, Order::Row).as_ref(), Ok(&dense));
    for &format in SparseFormat::ALL {
        let any: SparseVec<i32> = conversion.convert_to(format, &coo).unwrap();
        assert_eq!(any.pattern().format(), format);
        assert_eq!(conversion.to_dense_vec(&any, Order::Row).as_ref(), Ok(&dense));
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut builder = Builder::new((2, 2));
    builder.set(1, 0, 200_u8).unwrap();
    assert_eq!(builder.add(1, 0, 100), Err(Error::ValueOverflow { row: 1, col: 0 }));
    assert_eq!(builder.add(2, 0, 1), Err(Error::BadIndex { array: Array::Rows, position: 1 }));
    assert_eq!(builder.set(0, 2, 1), Err(Error::BadIndex { array: Array::Cols, position: 1 }));
    assert_eq!(Vec::from_iter(builder.entries()), [Entry { row: 1, col: 0, value: 200 }]);
}

#[test]
fn no_conversion_needs_the_room_of_a_dense_matrix() {
    let (size, conversion) = (200_000, Conversion::new().max_memory(8 << 20));
    let mut coo = CooVec::<f32>::empty((size, size));
    for (row, col) in [(size - 1, 0), (0, size - 1), (77, 77)] {
        coo.push(row, col, 1.0).unwrap();
    }
    for &format in SparseFormat::ALL {
        let there: SparseVec<f32> = conversion.convert_to(format, &coo).unwrap();
        let back: CooVec<f32> = conversion.drop_zeros(true).convert(&there).unwrap();
        assert_eq!(back.pattern().cols(), [size as u32 - 1, 77, 0]);
    }
    let refusal = conversion.to_dense_vec(&coo, Order::Row).unwrap_err();
    assert!(matches!(refusal, Error::Budget { .. } | Error::IndexOverflow));
}
