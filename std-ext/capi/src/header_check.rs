//! Checks the headers against the source, by having a C compiler compare them with what Rust sees:
//! the type of each function and field, each offset and size, and each constant.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::process::{Command, Stdio};

use sparsely_capi_common::error::{self, Report, Status};
use sparsely_capi_common::header::{self, Header};
use sparsely_capi_common::iteration::{Iteration, REASONS};
use sparsely_capi_common::matrix::{Coo, Csr};
use sparsely_capi_common::memory::Opaque;
use sparsely_capi_common::{krylov, ldlt, ops, parser, preconditioner, types, version};
use sparsely_std::Symmetry;
use sparsely_std::descriptor::{
    DataType, DiagType, FillMode, IndexType, MatrixType, Operation, Order,
};
use sparsely_std::mtx::{self, Field};
use sparsely_std::solvers::{Method, PreconditionerKind, Reason};

use crate::compute::matrix::{Csc, Matrix};
use crate::compute::solver_options::{self, METHODS, PRECONDITIONERS, number_in};
use crate::compute::{new_matrix, operator, plan, settings, solver};
use crate::hosted::{self, dense::Dense, descriptor, fill, load, open, write};
use crate::mlir::{matrix, tensor};

/// A type that C can spell.
trait C {
    fn spelling() -> String;
}

macro_rules! spellings {
    ($(<$($T:ident),*> $type:ty => $spelling:expr;)+) => {$(
        impl<$($T: C),*> C for $type {
            fn spelling() -> String {
                $spelling.into()
            }
        }
    )+};
}

spellings! {
    <> () => "void";
    <> c_void => "void";
    <> c_char => "char";
    <> u8 => "uint8_t";
    <> f32 => "float";
    <> f64 => "double";
    <> i32 => "int32_t";
    <> u32 => "uint32_t";
    <> i64 => "int64_t";
    <> u64 => "uint64_t";
    <> isize => "ptrdiff_t";
    <> usize => "size_t";
    <> Status => "sparsely_status";
    <> Report => "sparsely_error";
    <> Header => "sparsely_header";
    <> Coo => "sparsely_coo";
    <> Csr => "sparsely_csr";
    <> Dense => "sparsely_dense";
    <> Csc => "sparsely_csc";
    <> Matrix<'_> => "sparsely_matrix";
    <> settings::Settings => "sparsely_settings";
    <> solver::Solver => "sparsely_solver";
    <> solver_options::Options => "sparsely_solver_options";
    <> operator::Operator => "sparsely_operator";
    <> plan::Plan => "sparsely_plan";
    <> parser::Parser => "sparsely_parser";
    <> Iteration => "sparsely_iteration";
    <> preconditioner::Preconditioner => "sparsely_preconditioner";
    <> ldlt::Ldlt => "sparsely_ldlt";
    <> ldlt::Regularisation => "sparsely_regularisation";
    <> open::Reader => "sparsely_reader";
    <> open::Options => "sparsely_read_options";
    <> write::Options => "sparsely_write_options";
    <> version::Reserved => "__typeof__(uint64_t[4])";
    <> Opaque<error::Detail, 27> => "__typeof__(uint64_t[27])";
    <T> *const T => format!("{} const *", T::spelling());
    <T> *mut T => format!("{} *", T::spelling());
    <T> &T => <*const T>::spelling();
    <T> &mut T => <*mut T>::spelling();
    <T> Option<T> => T::spelling();
}

macro_rules! function_spellings {
    ($($first:ident $(, $A:ident)*)?) => {
        spellings! {
            <R $(, $first $(, $A)*)?> unsafe extern "C" fn($($first $(, $A)*)?) -> R => {
                let arguments: &[String] = &[$($first::spelling() $(, $A::spelling())*)?];
                let arguments = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
                format!("__typeof__({} (*)({arguments}))", R::spelling())
            };
        }
        $(function_spellings!($($A),*);)?
    };
}

function_spellings!(A0, A1, A2, A3, A4, A5, A6, A7, A8, A9);

fn holds(condition: String) -> String {
    format!("_Static_assert({condition}, \"{condition}\");\n")
}

/// That `expression` has the type that `_rust` gives.
fn has_type<S, T: C>(expression: &str, _rust: impl Fn(S) -> T) -> String {
    holds(format!("__builtin_types_compatible_p(__typeof__({expression}), {})", T::spelling()))
}

macro_rules! functions {
    ($($module:ident::$name:ident($($argument:tt),*);)+) => {[$(
        has_type(concat!("&", stringify!($name)), |()| {
            $module::$name as unsafe extern "C" fn($($argument),*) -> _
        })
    ),+]};
}

macro_rules! structures {
    ($($type:ty { $($field:ident $(as $c_field:ident)?),* })+) => {[$({
        let name = <$type>::spelling();
        let (size, align) = (size_of::<$type>(), align_of::<$type>());
        let checks = [holds(format!("sizeof({name}) == {size} && _Alignof({name}) == {align}")), $({
            let [.., field] = [stringify!($field) $(, stringify!($c_field))?];
            holds(format!("offsetof({name}, {field}) == {}", std::mem::offset_of!($type, $field)))
                + &has_type(&format!("(({name} *)0)->{field}"), |whole: $type| whole.$field)
        }),*];
        checks.concat()
    }),+]};
}

macro_rules! constants {
    ($($name:ident = $value:expr),+ $(,)?) => {[$(
        holds(format!("SPARSELY_{} == {}", stringify!($name), $value as isize))
    ),+]};
}

fn checks() -> String {
    let functions = functions! {
        version::sparsely_version();
        error::sparsely_status_string(_);
        error::sparsely_error_message(_, _, _);
        ops::sparsely_coo_to_csr(_, _, _);
        ops::sparsely_spmv(_, _, _, _, _, _, _);
        ops::sparsely_spsv(_, _, _, _, _, _);
        parser::sparsely_parser_init(_, _, _, _);
        parser::sparsely_parser_feed(_, _, _, _, _, _);
        parser::sparsely_parser_finish(_, _, _);
        parser::sparsely_parser_header(_, _);
        parser::sparsely_parser_receive(_, _, _, _, _, _);
        preconditioner::sparsely_jacobi(_, _, _, _, _, _);
        preconditioner::sparsely_ic0(_, _, _, _, _);
        preconditioner::sparsely_ilu0(_, _, _, _, _);
        krylov::sparsely_krylov_workspace(_, _, _, _);
        krylov::sparsely_cg(_, _, _, _, _, _);
        krylov::sparsely_minres(_, _, _, _, _, _);
        krylov::sparsely_bicgstab(_, _, _, _, _, _);
        krylov::sparsely_gmres(_, _, _, _, _, _);
        krylov::sparsely_lsqr(_, _, _, _, _);
        ldlt::sparsely_ldlt_analyse_workspace(_, _);
        ldlt::sparsely_ldlt_analyse(_, _, _, _, _, _);
        ldlt::sparsely_ldlt_factor_length(_);
        ldlt::sparsely_ldlt_factor(_, _, _, _, _, _);
        ldlt::sparsely_ldlt_solve(_, _, _);
        ldlt::sparsely_ldlt_refine(_, _, _, _, _, _);
        load::sparsely_load_coo(_, _, _, _, _);
        load::sparsely_load_csr(_, _, _, _, _);
        load::sparsely_load_dense(_, _, _, _, _);
        open::sparsely_open(_, _, _, _);
        open::sparsely_open_buffer(_, _, _, _, _);
        open::sparsely_open_callback(_, _, _, _, _);
        open::sparsely_close(_);
        open::sparsely_reader_header(_, _, _);
        open::sparsely_reader_comments(_, _);
        fill::sparsely_read_coo(_, _, _);
        fill::sparsely_read_csr(_, _, _);
        fill::sparsely_read_dense(_, _, _);
        write::sparsely_write_coo(_, _, _, _);
        write::sparsely_write_csr(_, _, _, _);
        write::sparsely_write_dense(_, _, _, _);
        settings::sparsely_settings_create(_, _, _, _);
        settings::sparsely_settings_free(_);
        plan::sparsely_plan_spmv(_, _, _, _, _, _);
        plan::sparsely_plan_spmm(_, _, _, _, _, _);
        plan::sparsely_plan_triangular(_, _, _, _, _, _);
        plan::sparsely_plan_set_values(_, _, _);
        plan::sparsely_plan_multiply(_, _, _, _, _, _);
        plan::sparsely_plan_solve(_, _, _, _, _);
        plan::sparsely_plan_free(_);
        new_matrix::sparsely_to_csr(_, _, _, _, _);
        new_matrix::sparsely_to_csc(_, _, _, _, _);
        new_matrix::sparsely_to_coo(_, _, _, _, _);
        new_matrix::sparsely_to_dense(_, _, _, _, _);
        new_matrix::sparsely_spgemm(_, _, _, _, _);
        solver::sparsely_solve(_, _, _, _, _, _, _);
        solver::sparsely_solver_analyse(_, _, _, _, _);
        solver::sparsely_solver_factor(_, _, _);
        solver::sparsely_solver_solve(_, _, _, _, _);
        solver::sparsely_solver_choice(_, _, _);
        solver::sparsely_solver_free(_);
        operator::sparsely_solve_operator(_, _, _, _, _, _, _);
        descriptor::sparsely_descriptor_string(_, _);
        descriptor::sparsely_descriptor_value(_, _, _, _);
        matrix::openMatrixC(_, _, _, _);
        matrix::openMatrix(_, _, _, _, _, _, _, _, _, _);
        matrix::readMatrixItemC(_, _, _);
        matrix::readMatrixItem(_, _, _, _, _, _, _, _, _);
        matrix::closeMatrix();
        matrix::getMatrix(_);
        tensor::getTensorFilename(_);
    };
    let structures = structures! {
        Report { status, remedy, line, column, needed, row, detail as opaque }
        Header { layout, field, symmetry, is_vector, rows, cols, entries, capacity, reserved }
        Coo {
            value_type, index_type, base, rows, cols, nnz, capacity, row_indices, col_indices,
            values, reserved
        }
        Csr {
            value_type, offset_type, index_type, base, matrix_type, fill_mode, diag_type, trusted,
            rows, cols, nnz, capacity, offset_capacity, offsets, col_indices, values, reserved
        }
        Dense { value_type, order, rows, cols, leading, capacity, values, reserved }
        Csc {
            value_type, offset_type, index_type, base, matrix_type, fill_mode, diag_type, rows, cols,
            nnz, offsets, row_indices, values, reserved
        }
        solver_options::Options { method, preconditioner, op, flags, restart, expected_solves, reserved }
        operator::Operator { value_type, rows, cols, apply, apply_adjoint, precondition, context, reserved }
        Matrix<'_> { csr, csc, coo, dense, reserved }
        parser::Parser {}
        preconditioner::Preconditioner {}
        Iteration {
            rtol, atol, max_iterations, restart, work, work_length, reason, iterations, residual,
            reserved
        }
        ldlt::Ldlt {
            value_type, index_type, fill_mode, rows, nnz, a_entries, l_entries, analysis_capacity,
            factor_capacity, analysis, factor, negative_pivots, replaced_pivots, reserved
        }
        ldlt::Regularisation { is_negative, shift, threshold, replacement, scale, reserved }
        open::Options { flags, threads, max_memory, banner, member, warn, context, reserved }
        write::Options { field, symmetry, threads, comments, write, context, reserved }
    };
    let of = |header: Result<_, mtx::Cause>| Header::new(&header.unwrap(), true);
    let field = |field| of(mtx::Header::coordinate(field, Symmetry::General, (1, 1), 1));
    let symmetry = |symmetry| of(mtx::Header::array(Field::Complex, symmetry, (1, 1)));
    let reason = |reason| 1 + REASONS.iter().position(|&known| known == reason).unwrap();
    let (method, kind) = (|of| number_in(&METHODS, of), |of| number_in(&PRECONDITIONERS, of));
    let constants = constants! {
        VERSION = version::VERSION,
        OK = Status::Ok, INVALID_ARGUMENT = Status::InvalidArgument,
        UNSUPPORTED = Status::Unsupported, BAD_FILE = Status::BadFile,
        BAD_MATRIX = Status::BadMatrix, CAPACITY = Status::Capacity, OVERFLOW = Status::Overflow,
        ZERO_PIVOT = Status::ZeroPivot, IO = Status::Io, OUT_OF_MEMORY = Status::OutOfMemory,
        INTERNAL = Status::Internal, NOT_CONVERGED = Status::NotConverged,
        NEED_MORE = Status::NeedMore,
        CG = krylov::CG, MINRES = krylov::MINRES, BICGSTAB = krylov::BICGSTAB,
        GMRES = krylov::GMRES, LSQR = krylov::LSQR,
        CONVERGED = reason(Reason::Converged), LEAST_SQUARES = reason(Reason::LeastSquares),
        ITERATION_LIMIT = reason(Reason::IterationLimit), STAGNATED = reason(Reason::Stagnated),
        BREAKDOWN = reason(Reason::Breakdown), NOT_FINITE = reason(Reason::NotFinite),
        INDEFINITE_MATRIX = reason(Reason::IndefiniteMatrix),
        INDEFINITE_PRECONDITIONER = reason(Reason::IndefinitePreconditioner),
        F32 = types::F32, F64 = types::F64, C32 = types::C32, C64 = types::C64,
        INT64 = hosted::INT64,
        F32 = DataType::F32, F64 = DataType::F64,
        C32 = DataType::ComplexF32, C64 = DataType::ComplexF64,
        INDEX_U16 = types::INDEX_U16, INDEX_I32 = types::INDEX_I32, INDEX_I64 = types::INDEX_I64,
        INDEX_U16 = IndexType::U16, INDEX_I32 = IndexType::I32, INDEX_I64 = IndexType::I64,
        NO_TRANSPOSE = Operation::None, TRANSPOSE = Operation::Transpose,
        CONJUGATE_TRANSPOSE = Operation::ConjugateTranspose,
        MATRIX_GENERAL = MatrixType::General, MATRIX_SYMMETRIC = MatrixType::Symmetric,
        MATRIX_HERMITIAN = MatrixType::Hermitian, MATRIX_TRIANGULAR = MatrixType::Triangular,
        FILL_LOWER = FillMode::Lower, FILL_UPPER = FillMode::Upper,
        DIAG_NON_UNIT = DiagType::NonUnit, DIAG_UNIT = DiagType::Unit,
        ROW_MAJOR = Order::Row, COLUMN_MAJOR = Order::Column,
        COORDINATE = field(Field::Real).layout, ARRAY = symmetry(Symmetry::General).layout,
        PATTERN = field(Field::Pattern).field, INTEGER = field(Field::Integer).field,
        REAL = field(Field::Real).field, COMPLEX = field(Field::Complex).field,
        GENERAL = symmetry(Symmetry::General).symmetry,
        SYMMETRIC = symmetry(Symmetry::Symmetric).symmetry,
        SKEW_SYMMETRIC = symmetry(Symmetry::SkewSymmetric).symmetry,
        HERMITIAN = symmetry(Symmetry::Hermitian).symmetry,
        READ_STORED_ONLY = header::STORED_ONLY, READ_ZERO_BASED = header::ZERO_BASED,
        READ_IGNORE_EXTRA_COLUMNS = header::IGNORE_EXTRA_COLUMNS,
        READ_AS_GENERAL = header::AS_GENERAL, READ_TRUST_SYMMETRY = header::TRUST_SYMMETRY,
        READ_NO_DUPLICATES = open::NO_DUPLICATES, READ_KEEP_COMMENTS = open::KEEP_COMMENTS,
        PLAN_BORROW_VALUES = plan::BORROW_VALUES, SOLVE_FROM_GUESS = solver_options::FROM_GUESS,
        METHOD_AUTO = method(Method::Auto), CG = method(Method::Cg), MINRES = method(Method::Minres),
        BICGSTAB = method(Method::Bicgstab), GMRES = method(Method::Gmres), LSQR = method(Method::Lsqr),
        LDLT = method(Method::Ldlt), CHOLESKY = method(Method::Cholesky), LU = method(Method::Lu),
        SUBSTITUTION = method(Method::Substitution),
        PRECONDITION_AUTO = kind(PreconditionerKind::Auto), PRECONDITION_NONE = kind(PreconditionerKind::None),
        PRECONDITION_JACOBI = kind(PreconditionerKind::Jacobi), PRECONDITION_IC0 = kind(PreconditionerKind::Ic0),
        PRECONDITION_ILU0 = kind(PreconditionerKind::Ilu0), PRECONDITION_AMG = kind(PreconditionerKind::Amg),
    };
    [functions.concat(), structures.concat(), constants.concat()].concat()
}

const HEADERS: [&str; 3] = [
    include_str!("../../../core/capi/include/sparsely_core.h"),
    include_str!("../include/sparsely.h"),
    include_str!("../include/sparsely_mlir.h"),
];

/// The errors of the C compiler for the headers followed by `checks`.
fn compiler_errors(checks: &str) -> String {
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-fsyntax-only", "-xc", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut cc = cc.spawn().unwrap();
    let source = HEADERS.concat().replace("#include \"sparsely_core.h\"", "") + checks;
    cc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    String::from_utf8(cc.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn the_headers_agree_with_the_source() {
    assert_eq!(compiler_errors(&checks()), "");
}

#[test]
fn a_disagreement_is_noticed() {
    let wrong = checks().replacen("sparsely_csr const *", "sparsely_csr *", 1);
    assert!(compiler_errors(&wrong).contains("sparsely_spmv"));
}

#[test]
fn nothing_in_the_headers_goes_unchecked() {
    let (checks, headers) = (checks(), HEADERS.concat());
    let names = headers.split_inclusive(['(', '=']).filter_map(|piece| {
        let (before, mark) = piece.split_at(piece.len() - 1);
        let name = before.trim_end().rsplit([' ', '*']).next()?;
        match mark {
            "=" if name.starts_with("SPARSELY_") => Some(format!("({name} ==")),
            // Comments speak of op(A).
            "(" if before.ends_with(char::is_alphabetic) && name != "op" => {
                Some(format!("(&{name})"))
            }
            _ => None,
        }
    });
    assert!(names.clone().count() > 70);
    assert_eq!(names.filter(|name| !checks.contains(name)).collect::<Vec<_>>(), [""; 0]);
}
