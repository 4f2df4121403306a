//! rocsparse-bench's command lines.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::Folder;

/// The columns of the one row that `arguments` print, in order.
fn columns(folder: &Folder, arguments: &str) -> Vec<(String, String)> {
    let output = folder.output(&format!("bench {arguments}"), "");
    let cells = |line: &str| -> Vec<String> {
        line.split("  ").filter(|cell| !cell.is_empty()).map(|cell| cell.trim().into()).collect()
    };
    let (names, values) = output.trim_end().split_once('\n').unwrap();
    assert_eq!(cells(names).len(), cells(values).len(), "{output}");
    cells(names).into_iter().zip(cells(values)).collect()
}

fn row(folder: &Folder, arguments: &str) -> HashMap<String, String> {
    columns(folder, arguments).into_iter().collect()
}

#[test]
fn every_function_verifies_and_has_upstreams_columns() {
    let rates = "GFlop/s,GB/s";
    let functions = [
        ("csrmv coomv coomv_aos ellmv", format!("trans,M,N,nnz,alpha,beta,Algorithm,{rates}")),
        ("hybmv", "M,N,nnz,alpha,beta,partition,GFlop/s".into()),
        (
            "csrmm coomm csrmm_batched coomm_batched",
            format!("M,N,K,nnz_A,alpha,beta,Algorithm,{rates}"),
        ),
        ("bellmm bellmm_batched", format!("M,N,K,nnz,alpha,beta,Algorithm,{rates}")),
        ("csrsv coosv", format!("M,nnz_A,alpha,Algorithm,{rates}")),
        ("csrsm coosm", format!("M,nnz_A,nrhs,alpha,Algorithm,{rates}")),
        (
            "csrgemm csrgemm_reuse",
            format!("opA,opB,M,N,K,nnz_A,nnz_B,nnz_C,nnz_D,alpha,beta,{rates},analysis msec"),
        ),
        ("sddmm", format!("format,transA,transB,M,N,K,nnz,alpha,beta,{rates}")),
        (
            "sparse_to_dense_coo sparse_to_dense_csr sparse_to_dense_csc",
            "order,M,N,LD,nnz,GB/s".into(),
        ),
        (
            "dense_to_sparse_coo dense_to_sparse_csr dense_to_sparse_csc",
            "order,M,N,LD,nnz,GB/s".into(),
        ),
        ("csr2csc", "M,N,nnz,action,GB/s".into()),
        ("csr2hyb", "M,N,ELL nnz,COO nnz,GB/s".into()),
        ("gtsv_interleaved_batch gpsv_interleaved_batch", "M,batch_count,batch_stride,GB/s".into()),
    ];
    let variations = [
        "-r s",
        "-r z --indextype d --alpha -2 --beta 0.5 --indexbaseA 1 --order 0 --uplo U --storage 1 --format 2",
        "-r c --indextype m --transposeA C --transposeB T --diag U --action 1 --hybpart 2 --batch_count_B 1",
    ];
    let folder = Folder::with(&[]);
    for (names, expected) in functions {
        for (name, flags) in names.split(' ').flat_map(|name| variations.map(|flags| (name, flags)))
        {
            let flags = if name.contains("gemm") {
                &flags.replace("--transposeA C --transposeB T ", "")
            } else {
                flags
            };
            let batches = "--batch_count_A 3 --batch_count_B 3 --batch_count_C 3 --batch_count 5";
            let found =
                columns(&folder, &format!("-f {name} -m 12 -n 9 -k 7 -i 1 -v 1 {batches} {flags}"));
            let (names, values): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            assert_eq!(names.join(","), format!("{expected},msec,iter,verified,function,import"));
            assert_eq!(values[values.len() - 4..], ["1", "yes", name, "rand"]);
        }
    }
}

#[test]
fn defaults_and_sources_are_upstreams() {
    let folder = Folder::with(&[]);
    let facts = |arguments| {
        let row = row(&folder, arguments);
        ["M", "nnz", "iter", "verified", "import"].map(|name| row[name].clone()).join(" ")
    };
    assert_eq!(facts("-f csrmv -z 5 --row-blockdimA 3 --col-blockdimA 3"), "128 327 10 no rand");
    assert_eq!(facts("--function=csrmv --mtx none.mtx --dimx 3 --dimy 3"), "9 49 10 no L2D");
    assert_eq!(facts("-f csrmv --dimx 3 --dimy 3 --matrix_type 1 -v 1"), "9 29 10 yes L2D");
    folder.output("generate L3D --dimx 2 --dimy 2 --dimz 2 -o cube.csr", "");
    assert_eq!(facts("-f csrmv --dimx 3 --dimy 3 --rocalution cube.csr"), "8 64 10 no cube");

    for arguments in ["-f spmv --rocalution cube.csr", "-f csrmv --dimx 2 --dimy 2 --dimz 2"] {
        let report: Value =
            serde_json::from_str(&folder.output(&format!("bench {arguments} --json"), "")).unwrap();
        assert_eq!(report["checksum"], 19.0 * 10.625);
    }
}

#[test]
fn a_missing_function_is_refused_by_name() {
    for (arguments, name) in [("bench -f bsrmv -m 4", "bsrmv"), ("bench -m 4", "axpyi")] {
        let outcome = Folder::with(&[]).run(arguments, "");
        assert!(
            outcome.status == Some(2) && outcome.stderr.contains(&format!("no function {name}")),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_sweep_runs_every_combination() {
    let folder = Folder::with(&[]);
    let sweep = "bench -f csrmv --alpha 1 -2 --bench-x -m 4 8 12 -i 1 --bench-n 2";
    assert_eq!(folder.output(sweep, ""), "// 6 cases are recorded in a.json\n");
    let record: Value =
        serde_json::from_slice(&std::fs::read(folder.0.path().join("a.json")).unwrap()).unwrap();
    assert_eq!(
        (&record["xargs"], &record["yargs"]),
        (&json!(["4", "8", "12"]), &json!(["-alpha=1", "-alpha=-2"]))
    );
    let fifth = &record["results"][4];
    assert_eq!(fifth["cmdline"], "sparsely bench -f csrmv --alpha -2 -m 8 -i 1");
    assert!(fifth["timing"]["time"][0].as_str().unwrap().parse::<f64>().unwrap() > 0.0);
    assert_eq!(fifth["timing"]["raw_data"].as_str().unwrap().matches("-2.00").count(), 2);

    let printed =
        folder.output(&format!("{sweep} --bench-std --bench-no-rawdata --bench-o b.json"), "");
    assert_eq!(printed.matches("csrmv").count(), 12);
    assert!(!std::fs::read_to_string(folder.0.path().join("b.json")).unwrap().contains("raw_data"));
}
