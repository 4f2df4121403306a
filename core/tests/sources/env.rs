use std::collections::HashMap;

use sparsely_core::env::{Class, Environment, Variable, as_boolean};

#[test]
fn the_table_has_tritons_variables_and_ours_in_order() {
    let count = |ours, class| {
        let chosen =
            |v: &&Variable| v.name().starts_with("SPARSELY_") == ours && v.class() == class;
        Variable::ALL.iter().filter(chosen).count()
    };
    assert_eq!([count(false, Class::Invalidating), count(false, Class::Neutral)], [33, 2]);
    assert_eq!([count(true, Class::Invalidating), count(true, Class::Neutral)], [0, 4]);
    assert!(Variable::ALL.is_sorted_by(|a, b| a.name() < b.name()));
}

#[test]
fn an_unknown_name_gives_the_nearest() {
    for &variable in Variable::ALL {
        let name = variable.name();
        assert_eq!(name.parse(), Ok(variable));
        assert_eq!(Variable::near_miss(name.as_bytes()), None);
        for typo in [name.to_lowercase(), name[1..].into(), format!("{name}S")] {
            assert_eq!(typo.parse::<Variable>().unwrap_err().nearest(), variable);
            assert_eq!(Variable::near_miss(typo.as_bytes()), Some(variable));
        }
    }
    assert_eq!(Variable::near_miss(b"SPARSELY_NUM_THREADS"), Some(Variable::SparselyThreads));
    assert_eq!(Variable::near_miss(b"TRITON_CACHE_DIR"), None);
}

#[test]
fn booleans_follow_triton() {
    let spellings = [
        (Some(true), &["1", "on", "ON", "true", "TrUe"][..]),
        (Some(false), &["0", "off", "Off", "FALSE"]),
        (None, &["", "yes", "2", " 1", "true ", "01"]),
    ];
    for (meaning, values) in spellings {
        for value in values {
            let env = [("NVPTX_ENABLE_DUMP", value)];
            assert_eq!(as_boolean(value.as_bytes()), meaning, "{value:?}");
            assert_eq!(env.three_way(Variable::NvptxEnableDump), meaning);
            assert_eq!(env.boolean(Variable::NvptxEnableDump), meaning == Some(true));
        }
    }
}

#[test]
fn unusable_values_say_what_would_do() {
    let fault = |variable: Variable, value: &[u8]| {
        [(variable.name(), value)].checked(variable).unwrap_err().to_string()
    };
    assert!(fault(Variable::SparselyThreads, b"0").ends_with("a whole number above zero"));
    assert!(fault(Variable::SparselyBackend, b"gpu").ends_with("must be one of cpu, cuda, hip"));
    assert_eq!(fault(Variable::MlirEnableDump, b"\xFF"), "MLIR_ENABLE_DUMP must be UTF-8");
    assert!(fault(Variable::TritonOverrideArch, b"hopper").contains("sm_90"));
    for arch in ["sm90", "sm_90a", "gfx90a:xnack-"] {
        assert_eq!(Variable::TritonOverrideArch.check(arch.as_bytes()), Ok(()));
    }
    assert_eq!([("SPARSELY_SIMD", "")].checked(Variable::SparselySimd), Ok(None));
}

#[test]
fn the_key_holds_invalidating_values_in_one_spelling() {
    let env = [
        ("USE_IR_LOC", &b"a=b; \xFF%"[..]),
        ("DISABLE_MMA_V3", b"Off"),
        ("DISABLE_MMA_V5", b""),
        ("AMDGCN_ENABLE_DUMP", b"1"),
        ("TRITON_REPRODUCER_PATH", b"x"),
        ("SPARSELY_THREADS", b"2"),
    ];
    assert_eq!(
        env.cache_key().to_string(),
        "AMDGCN_ENABLE_DUMP=true;DISABLE_MMA_V3=false;USE_IR_LOC=a%3Db%3B%20%FF%25;"
    );
}

#[test]
fn different_settings_never_share_a_key() {
    let pieces = ["", "a", ";", "%3B", "USE_IR_LOC=", "="];
    let values = || pieces.iter().flat_map(|a| pieces.map(|b| format!("{a}{b}")));
    let mut seen = HashMap::new();
    for (a, b) in values().flat_map(|a| values().map(move |b| (a.clone(), b))) {
        let env = [("MLIR_DUMP_PATH", a), ("USE_IR_LOC", b)];
        assert_eq!(seen.entry(env.cache_key().to_string()).or_insert(env.clone()), &env);
    }
}
