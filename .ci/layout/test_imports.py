"""Plants each kind of fault in a small crate, and requires that the check reports it."""

import tempfile
import unittest
from pathlib import Path

from imports import faults

LIBRARY = {
    "lib.rs": """mod error; mod high; mod low;
        pub use error::Error; pub use high::*; pub use low::a::A; pub use other_crate::*;
        pub mod internal { pub use crate::high::top::helper as shared; }""",
    "error.rs": "pub struct Error(crate::Top);",
    "low/mod.rs": "pub mod a; pub mod b; pub mod c;",
    "low/a.rs": "use crate::{Error, Foreign}; pub struct A;",
    "low/b.rs": "use crate::A; pub struct B;",
    "low/c.rs": "use super::b::B; pub struct C;",
    "high/mod.rs": "pub mod top; pub use top::*;",
    "high/top.rs": "use crate::low::c::C; pub struct Top; pub fn helper() {} aliases! { Generated }",
}
PROGRAM = {
    "main.rs": "mod commands; mod low;",
    "low/mod.rs": "pub struct Flags;",
    "commands/mod.rs": "mod info; mod spy;",
    "commands/info.rs": "use crate::low::Flags; pub fn run() {}",
    "commands/spy.rs": "pub fn run() {}",
}


def faults_with(files: dict[str, str], name: str, addition: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for file, text in {**files, name: files.get(name, "") + "\n" + addition}.items():
            Path(folder, file).parent.mkdir(exist_ok=True)
            Path(folder, file).write_text(text)
        return "\n".join(faults(Path(folder, next(iter(files))), ["low", "high", "commands"]))


class Check(unittest.TestCase):
    def test_comments_strings_and_tests_are_no_imports(self) -> None:
        code = """/// See [`crate::Top`].
            const TEXT: (char, &str) = ('"', "crate::Top");
            #[cfg(test)] mod tests { use crate::Top; }"""
        self.assertEqual(faults_with(LIBRARY, "low/a.rs", code), "")
        self.assertEqual(faults_with(PROGRAM, "commands/spy.rs", "// internal"), "")

    def test_an_import_from_a_later_folder_is_refused(self) -> None:
        for code in [
            "use crate::high::top::Top;",
            "use crate::{Error, high::{self as upper}};",
            "use crate::Top;",
            "use crate::Generated;",
            "use crate::internal::shared;",
            "use super::super::Top;",
            "use crate::*; fn f(_: Top) {}",
            "fn f<'a>(_: &'a crate::Top) {}",
            "macro_rules! m { () => { $crate::helper() }; }",
        ]:
            with self.subTest(code):
                self.assertIn("a.rs:2: low imports high", faults_with(LIBRARY, "low/a.rs", code))

    def test_a_circle_is_refused(self) -> None:
        self.assertIn("low::a imports b, which leads back", faults_with(LIBRARY, "low/a.rs", "use super::b::B;"))
        self.assertIn("low::a imports c, which leads back", faults_with(LIBRARY, "low/a.rs", "use super::c::C;"))

    def test_a_loose_file_or_an_unknown_folder_is_refused(self) -> None:
        self.assertIn("util.rs: a crate's root", faults_with(LIBRARY, "util.rs", ""))
        self.assertIn("util: this folder has no place", faults_with(LIBRARY, "util/mod.rs", ""))

    def test_commands_use_neither_each_other_nor_internal(self) -> None:
        self.assertIn("imports the command info", faults_with(PROGRAM, "commands/spy.rs", "use super::info::run;"))
        self.assertIn("`internal`", faults_with(PROGRAM, "low/mod.rs", "use sparsely_std::{internal::cast, load};"))


if __name__ == "__main__":
    unittest.main()
