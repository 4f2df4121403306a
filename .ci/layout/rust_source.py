"""Finds which module of a Rust crate names an item of which other.

It reads tokens and `use` declarations, and follows re-exports to the module that defines a name.
Comments, strings and `#[cfg(test)]` items are left out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

Segments = tuple[str, ...]

TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/
    | [bc]?r(?P<hashes>\#*)".*?"(?P=hashes) | [bc]?"(?:\\.|[^"\\])*" | b?'(?:\\.[^']*|[^'\\])'
    | (?P<code> '?\w+ | :: | \.\. | \S )""",
    re.VERBOSE | re.DOTALL,
)
DEFINERS = {"const", "enum", "fn", "static", "struct", "trait", "type", "union"}
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    line: int


class Mention(NamedTuple):
    path: Segments
    line: int


class Import(NamedTuple):
    """The module `source` names an item of the module `target`."""

    source: Segments
    target: Segments
    place: str


@dataclass
class Module:
    file: Path
    defined: set[str] = field(default_factory=set)
    in_macro_calls: set[str] = field(default_factory=set)
    imported: dict[str, Segments] = field(default_factory=dict)
    globs: list[Segments] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


def tokenise(source: str) -> list[Token]:
    tokens, line, counted = [], 1, 0
    for match in TOKEN.finditer(source):
        if match["code"]:
            line += source.count("\n", counted, match.start())
            counted = match.start()
            tokens.append(Token(match["code"], line))
    return tokens


def text_at(tokens: list[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def after_group(tokens: list[Token], at: int) -> int:
    """The position after the token at `at`, or after the brackets that it opens."""
    closer = CLOSERS.get(tokens[at].text)
    at += 1
    if closer is None:
        return at
    while tokens[at].text != closer:
        at = after_group(tokens, at)
    return at + 1


def after_item(tokens: list[Token], at: int) -> int:
    while at < len(tokens) and tokens[at].text not in (";", "{", "}"):
        at = after_group(tokens, at)
    return after_group(tokens, at) if text_at(tokens, at) in (";", "{") else at


def use_tree(tokens: list[Token], prefix: Segments = ()) -> Iterator[tuple[str, Segments]]:
    """Each name that a `use` brings in, or `*`, with its path."""
    path, at = prefix, 0
    while at < len(tokens):
        text, after = tokens[at].text, after_group(tokens, at)
        if text == "{":
            yield from use_tree(tokens[at + 1 : after - 1], path)
        elif text == "*":
            yield "*", path
        elif text == ",":
            path = prefix
        elif text not in ("::", "$", "pub"):
            path += () if text == "self" and path else (text,)
            if text_at(tokens, after) == "as":
                yield tokens[after + 1].text, path
                after += 2
            elif text_at(tokens, after) != "::":
                yield path[-1], path
        at = after


class Crate:
    def __init__(self, root: Path) -> None:
        """`root` is the crate's `lib.rs` or `main.rs`."""
        self.folder = root.parent
        self.modules: dict[Segments, Module] = {}
        self._read((), root, tokenise(root.read_text()))

    def imports(self) -> Iterator[Import]:
        for name, module in self.modules.items():
            for path, line in module.mentions:
                target = self._resolve(name, path, frozenset())
                if target is not None and target != name:
                    yield Import(name, target, f"{module.file}:{line}")

    def _read(self, name: Segments, file: Path, tokens: list[Token]) -> None:
        module = self.modules[name] = Module(file)
        at = depth = 0
        while at < len(tokens):
            (text, line), before, following = tokens[at], text_at(tokens, at - 1), text_at(tokens, at + 1)
            after = at + 1
            if text == "#" and "".join(token.text for token in tokens[at : at + 7]) == "#[cfg(test)]":
                after = after_item(tokens, at)
            elif text == "pub" and following == "(":
                after = after_group(tokens, at + 1)
            elif text == "mod" and depth == 0:
                after = after_item(tokens, at)
                self._read_child((*name, following), file, tokens[at + 2 : after])
            elif text == "use" and following != "<":
                after = next(end for end in range(at, len(tokens)) if tokens[end].text == ";")
                for alias, path in use_tree(tokens[at + 1 : after]):
                    module.mentions.append(Mention(path, line))
                    if alias == "*":
                        module.globs.append(path)
                    else:
                        module.imported[alias] = path
            elif text in "([{":
                if depth == 0 and before == "!":
                    module.in_macro_calls.update(token.text for token in tokens[at : after_group(tokens, at)])
                depth += 1
            elif text in ")]}":
                depth -= 1
            elif text in DEFINERS:
                if depth == 0:
                    module.defined.add(following)
            elif text == "macro_rules":
                module.defined.add(text_at(tokens, at + 2))
            elif text.isidentifier() and before not in (".", "::", "fn"):
                path = (text,)
                while text_at(tokens, after) == "::" and text_at(tokens, after + 1).isidentifier():
                    path, after = (*path, tokens[after + 1].text), after + 2
                # Any other single word is a variable or a field.
                if len(path) > 1 or text[0].isupper() or following in ("(", "!"):
                    module.mentions.append(Mention(path, line))
            at = after

    def _read_child(self, name: Segments, parent: Path, body: list[Token]) -> None:
        if body[0].text == "{":
            self._read(name, parent, body[1:-1])
            return
        stem = self.folder.joinpath(*name)
        file = stem / "mod.rs" if (stem / "mod.rs").exists() else stem.with_suffix(".rs")
        self._read(name, file, tokenise(file.read_text()))

    def _resolve(self, scope: Segments, path: Segments, seen: frozenset[tuple[Segments, str]]) -> Segments | None:
        """The module that defines what `path` names in `scope`, or None if another crate does."""
        if not path:
            return scope
        module, head, rest = self.modules[scope], path[0], path[1:]
        if head in ("crate", "super", "self"):
            return self._resolve({"crate": (), "super": scope[:-1], "self": scope}[head], rest, seen)
        if rest and (*scope, head) in self.modules:
            return self._resolve((*scope, head), rest, seen)
        if head in module.defined:
            return scope
        if (scope, head) in seen:
            return (*scope, head) if (*scope, head) in self.modules else None
        seen |= {(scope, head)}
        if head in module.imported:
            return self._resolve(scope, module.imported[head] + rest, seen)
        if (*scope, head) in self.modules:
            return (*scope, head)
        for glob in module.globs:
            origin = self._resolve(scope, glob, seen)
            if origin is not None and (found := self._resolve(origin, path, seen)) is not None:
                return found
        return scope if head in module.in_macro_calls and scope else None
