//! What the snippet of the page on fuzzing takes from outside.

/// The real crate would compile libFuzzer.
pub mod libfuzzer_sys {
    macro_rules! fuzz_target {
        (|$input:ident: $type:ty| $body:block) => {
            fn target(bytes: &mut arbitrary::Unstructured<'_>) -> arbitrary::Result<String> {
                let $input: $type = bytes.arbitrary()?;
                $body
                Ok(format!("{:?}", $input))
            }
        };
    }

    pub(crate) use fuzz_target;
}

pub mod my_solver {
    pub fn cholesky(_: &sparsely_std::CsrVec<f64>) -> Option<()> {
        None
    }
}
