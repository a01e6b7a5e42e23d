#!/usr/bin/env python3
# An input validator, which `judge export` wrote from the input spec at the end of this
# file. It reads stdin, and exits with 42 if that is valid and 43 if not. With
# --group NAME, that group's constraints apply too.
#
# A real is held as a whole number: its value times a power of ten.
from __future__ import annotations

import re
import sys
from typing import Any, Callable, Iterable, Sequence

data = ""
at = 0  # the next character of data
in_line = False  # a value of the current line has been read
Block = Callable[[], None]


class Invalid(Exception):
    def __init__(self, reason: str, where: int | None = None) -> None:
        super().__init__(reason)
        self.where = at if where is None else where


class NoValues(Invalid):
    """The min or max of no values."""


class Name:
    def __init__(self, name: str, depth: int, keep: bool) -> None:
        self.name, self.keep = name, keep
        self.value: Any = None
        self.values: list[Any] = []
        self.starts = [0] * (depth + 1)  # of the current round of each repeat, in values
        self.changes = 0

    def set(self, value: Any) -> None:
        self.value = value
        self.changes += 1
        if self.keep:
            self.values.append(value)

    def since(self, depth: int) -> list[Any]:
        return self.values[self.starts[depth] :]


# Arithmetic


def fit(n: int) -> int:
    if not -(2**127) <= n < 2**127:
        raise Invalid("an expression is too large")
    return n


def div(a: int, b: int) -> int:
    if b == 0:
        raise Invalid("an expression divides by zero")
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def mod(a: int, b: int) -> int:
    return a - div(a, b) * b


def power(a: int, n: int) -> int:
    if n < 0:
        raise Invalid("an expression has a power below zero")
    return fit(a ** min(n, 128 + n % 2))


def count(n: int) -> int:
    if n < 0:
        raise Invalid(f"a count is {n}")
    return n


def paired(*lists: list[Any]) -> list[Any]:
    if len({len(values) for values in lists}) > 1:
        raise Invalid("names that are used together must have equally many values")
    return list(zip(*lists))


totals: dict[int, tuple[list[int], int]] = {}


def total(key: int, names: list[Name], combine: Callable[[list[int]], int], values: Callable[[], list[int]]) -> int:
    """Return a sum, min, max or len, computing it again only if one of names changed."""
    changes = [name.changes for name in names]
    if key not in totals or totals[key][0] != changes:
        try:
            found = values()
        except NoValues as error:
            raise Invalid(str(error)) from None
        if not found and combine in (min, max):
            raise NoValues("a min or max has no values")
        totals[key] = changes, fit(combine(found))
    return totals[key][1]


# Items

NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,40}))(?:\.([0-9]+))?(?![^ \r\n])")
WORD = re.compile(r"[^ \n]*")


def unexpected(wanted: str) -> Invalid:
    found = repr(data[at : at + 20]) if at < len(data) else "the end of the input"
    return Invalid(f"expected {wanted}, but found {found}")


def next_is(text: str) -> bool:
    return data.startswith(text, at) and data[at + len(text) : at + len(text) + 1] in " \r\n"


def space(wanted: str) -> None:
    global at, in_line
    if not in_line:
        in_line = True
    elif data.startswith(" ", at):
        at += 1
    else:
        raise unexpected(f"a space and {wanted}")


def end_line() -> None:
    global at, in_line
    if not data.startswith("\n", at):
        raise unexpected("the end of the line")
    at, in_line = at + 1, False


def literal(text: str) -> None:
    global at
    space(repr(text))
    if not next_is(text):
        raise unexpected(repr(text))
    at += len(text)


def number(name: Name, decimals: int, low: int, high: int, bounds: str) -> None:
    global at
    space(name.name)
    match = NUMBER.match(data, at)
    if not match or len(match[2] or "") > decimals:
        raise unexpected(f"{name.name} in {bounds}")
    value = int(match[1] + (match[2] or "").ljust(decimals, "0"))
    if not low <= value <= high or high - low >= 2**64 or value == 0 and data[at] == "-":
        raise Invalid(f"{name.name} is {match[0]}, but must be in {bounds}")
    at = match.end()
    name.set(value)


def times(pattern: str, least: int, most: int | None) -> str:
    least, limit = max(least, 0), len(data) + 1
    if most is not None and most < least:
        return "(?!)"
    return f"{pattern}{{{min(least, limit)},{'' if most is None else min(most, limit)}}}"


def text(name: Name, pattern: str, written: str, spaces: bool, last: bool, later_words: int | None) -> None:
    """Read a text. If it may have spaces and more follows on its line, an item's last value
    takes the most that leaves later_words, and any other value takes the fewest."""
    global at
    space(name.name)
    end = data.find("\n", at) if spaces else WORD.match(data, at).end()  # type: ignore[union-attr]
    rest = data[at:end] if end >= 0 else data[at:]
    if rest.endswith("\r") and not data.startswith(" ", at + len(rest)):
        rest = rest[:-1]
    ends = [len(rest)]
    if spaces and (not last or later_words is not None):
        ends = [gap.start() for gap in re.finditer("[ \r]", rest)] + ends
        if last:
            room = len(rest.rsplit(" ", later_words or 0)[0]) if rest.count(" ") >= (later_words or 0) else 0
            ends = [end for end in reversed(ends) if end <= room] + [end for end in ends if end > room]
    for end in ends:
        if re.fullmatch(pattern, rest[:end]):
            at += end
            name.set(rest[:end])
            return
    raise Invalid(f"{name.name} is {rest[:40]!r}, but must match /{written}/")


# Blocks


def one_round(body: Block, depth: int, names: list[Name]) -> bool:
    """Read a round, and report whether it read anything."""
    start = at
    for name in names:
        name.starts[depth] = len(name.values)
        name.changes += 1
    body()
    return at > start


def repeat(n: int, body: Block, depth: int, names: list[Name]) -> None:
    while n > 0 and one_round(body, depth, names):
        n -= 1


def repeat_to_eof(body: Block, depth: int, names: list[Name]) -> None:
    while True:
        moved = one_round(body, depth, names)
        if at == len(data):
            return
        if not moved:
            raise unexpected("the end of the input")


def repeat_until(closing: str, body: Block, depth: int, names: list[Name]) -> None:
    while not next_is(closing) or data.startswith(" ", at + len(closing)) or at == len(data):
        if at == len(data) or not one_round(body, depth, names):
            raise unexpected(f"the line {closing!r}")
    literal(closing)
    end_line()


def either(branches: list[tuple[str | None, Block]], names: list[Name]) -> None:
    """Read the first of the branches that match the most. Each comes with its first literal."""
    global at, in_line
    possible = [body for first, body in branches if first is None or next_is(first)]
    if len(possible) == 1:
        return possible[0]()
    start, saved = at, [(name.value, len(name.values), name.starts[:]) for name in names]
    best, longest, furthest = None, -1, unexpected("one of the branches")
    for body in possible:
        try:
            body()
            if at > longest:
                best, longest = body, at
        except Invalid as error:
            furthest = max(error, furthest, key=lambda e: e.where)
        at, in_line = start, False
        for name, (value, size, starts) in zip(names, saved):
            name.value, name.starts[:] = value, starts
            del name.values[size:]
            name.changes += 1
    if best is None:
        raise furthest
    return best()


# Rules


def check(rule: str, holds: bool) -> None:
    if not holds:
        raise Invalid(f"the input breaks the rule: {rule}", max(at - 1, 0))


def holds_for_all(condition: Callable[..., Any], rows: Iterable[Sequence[Any]]) -> bool:
    for row in rows:
        try:
            if not condition(*row):
                return False
        except NoValues:
            pass
    return True


def is_distinct(rows: list[Any]) -> bool:
    return len(set(rows)) == len(rows)


def is_sorted(rows: list[Any], strictly: bool) -> bool:
    return rows == sorted(rows) and (not strictly or is_distinct(rows))


def is_permutation(rows: list[Any], low: int, high: int) -> bool:
    return len(rows) == max(high - low + 1, 0) and is_distinct(rows) and all(low <= v <= high for (v,) in rows)


def is_graph(edges: list[Any], first: int, n: int, simple: bool, connected: bool, acyclic: bool, directed: bool) -> bool:
    if not all(first <= u < first + n and first <= v < first + n and not (u == v and simple) for u, v in edges):
        return False
    if simple and not is_distinct(edges if directed else [(min(edge), max(edge)) for edge in edges]):
        return False
    parent = {v: v for edge in edges for v in edge}

    def find(v: int) -> int:
        while parent[v] != v:
            parent[v] = parent[parent[v]]
            v = parent[v]
        return v

    joins = 0
    for u, v in edges:
        u, v = find(u), find(v)
        parent[u] = v
        joins += u != v
    if connected and n - joins > 1:
        return False
    return not acyclic or (has_no_directed_cycle(edges) if directed else joins == len(edges))


def has_no_directed_cycle(edges: list[Any]) -> bool:
    after: dict[int, list[int]] = {v: [] for edge in edges for v in edge}
    waiting = dict.fromkeys(after, 0)
    for u, v in edges:
        after[u].append(v)
        waiting[v] += 1
    order = [v for v in after if waiting[v] == 0]
    for u in order:
        for v in after[u]:
            waiting[v] -= 1
            if waiting[v] == 0:
                order.append(v)
    return len(order) == len(after)


def validate(read: Block, raw: bytes) -> str | None:
    """Return why an input is not valid, or None."""
    global data, at, in_line
    at, in_line = 0, False
    totals.clear()
    try:
        data = raw.decode()
        read()
        if at < len(data):
            raise unexpected("the end of the input")
    except UnicodeDecodeError:
        return "the input is not UTF-8 text"
    except Invalid as error:
        line = data.count("\n", 0, error.where) + 1
        return f"line {line}: {error}"
    return None


def main(specs: dict[str, Block]) -> None:
    group = dict(zip(sys.argv, sys.argv[1:])).get("--group", "")
    reason = validate(specs.get(group, specs[""]), sys.stdin.buffer.read())
    if reason:
        print(reason, file=sys.stderr)
    sys.exit(43 if reason else 42)
