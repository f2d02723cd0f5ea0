"""CSV and its relatives, as columns of text."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from ..clinical.headers import ROW_PROBLEM, name_key
from ..errors import InputError
from .layout import ROWS_SEARCHED, column_names, find_header
from .limits import check_shape

SEPARATORS = ",;\t|"
_SHIFTED = "The row has a different number of cells ({}) than the header ({}), so none was read"
_HEAD_BYTES = 1 << 18
_BLOCK_BYTES = 1 << 22  # also the longest row


def read_delimited(data: bytes, name: str, expected: frozenset[str], names: Sequence[str] | None) -> pa.Table:
    data = _with_quotes_closed(_as_utf8(data, name))
    lines = data[:_HEAD_BYTES].splitlines(keepends=True)
    found = []
    for separator in SEPARATORS:
        reader = csv.reader((line.decode(errors="replace") for line in lines), delimiter=separator)
        rows = [(row, reader.line_num) for row in islice(reader, ROWS_SEARCHED)]
        if header := find_header([row for row, _ in rows], expected):
            found.append(((header.known, header.width), separator, *rows[header.row]))
    if not found:
        raise InputError(f"{name} is empty.")
    _, separator, cells, header_lines = max(found, key=lambda candidate: candidate[0])
    if names is not None and len(names) != len(cells):
        raise InputError(f"{name} has {len(cells)} columns, but {len(names)} names were given.")
    if names is not None and list(names) != cells:
        cells, header_lines = list(names), 0
    check_shape(name, (data.count(b"\n") or data.count(b"\r")) - header_lines, len(cells))
    body = pa.py_buffer(data)[sum(map(len, lines[:header_lines])) :]
    table = _parse(body, separator, column_names(name, cells, expected), quoted=b'"' in data)
    return _with_overflow_marked(table) if separator == "," else table


def _as_utf8(data: bytes, name: str) -> bytes:
    if not data.isascii():
        text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False)
        data = str(text.best() or "\0").encode()
    if b"\0" in data:
        raise InputError(f"{name} is not a CSV, Excel or Parquet table; save it as CSV UTF-8.")
    return data


def _with_quotes_closed(data: bytes) -> bytes:
    """A quote that is never closed would swallow the rows below it, so it becomes an ordinary character."""
    if b'"' not in data or data.count(b'"') % 2 == 0:
        return data
    return re.sub(
        rb"[^\r\n]+", lambda line: line[0].replace(b'"', "″".encode()) if line[0].count(b'"') % 2 else line[0], data
    )


def _parse(body: pa.Buffer, separator: str, names: list[str], quoted: bool) -> pa.Table:
    keys = [str(index) for index in range(len(names))]
    ragged: list[tuple[int, str]] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged.append((row.number - 1, row.text))
        return "skip"

    def read(carefully: bool) -> pa.Table:
        return arrow_csv.read_csv(
            pa.BufferReader(body if body.size else b"\n"),
            # Rows are numbered only when one thread reads them.
            arrow_csv.ReadOptions(column_names=keys, use_threads=not carefully, block_size=_BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, invalid_row_handler=set_aside if carefully else None
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False),
        )

    try:
        return read(carefully=False).rename_columns(names)
    except pa.ArrowInvalid:
        return _with_ragged_rows(read(carefully=True).rename_columns(names), ragged, separator)


def _with_ragged_rows(table: pa.Table, ragged: list[tuple[int, str]], separator: str) -> pa.Table:
    """Put back the rows of another width. Their cells may have shifted, so each keeps only its `id` and the reason."""
    names, width = table.column_names, table.num_columns
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    kept = [index for index, name in enumerate(names) if name_key(name) == "id"]
    rows = [next(csv.reader(io.StringIO(text, newline=""), delimiter=separator), []) for _, text in ragged]
    # Spare separators at the end are harmless, unless a decimal comma may have pushed an empty cell out.
    padded = separator != "," or (not table.num_rows and len(rows) > 1 and len(set(map(len, rows))) == 1)
    problems = []
    for row in rows:
        whole = len(row) >= named and not "".join(row[named:]).strip() and (padded or len(row) < width)
        if whole or not "".join(row).strip():
            problems.append("")
        else:
            problems.append(_SHIFTED.format(len(row), width))
            row[:] = [cell if index in kept else "" for index, cell in enumerate(row[:width])]
    columns = [
        pa.array([row[index] if index < len(row) else "" for row in rows], pa.string()) for index in range(width)
    ]
    positions = np.array([position for position, _ in ragged], dtype=int)
    others = np.delete(np.arange(table.num_rows + len(rows)), positions)
    merged = pa.concat_tables([table, pa.table(columns, names=names)])
    if any(problems):
        merged = merged.append_column(ROW_PROBLEM, pa.array([""] * table.num_rows + problems, pa.string()))
    return merged.take(np.argsort(np.concatenate([others, positions])))


def _with_overflow_marked(table: pa.Table) -> pa.Table:
    """Under a header that ends in a comma, a decimal comma pushes a number into the nameless column."""
    names = [name for name in table.column_names if name != ROW_PROBLEM]
    named = max((index + 1 for index, name in enumerate(names) if name), default=len(names))
    if named == len(names):
        return table
    shifted = pc.match_substring_regex(table[named], r"^\s*[-<>]?[0-9.]+\s*$")
    if not pc.any(shifted).as_py():
        return table
    columns = [
        column if name_key(name) == "id" else pc.if_else(shifted, "", column)
        for name, column in zip(names, table.columns, strict=False)
    ]
    earlier = table[ROW_PROBLEM] if ROW_PROBLEM in table.column_names else ""
    problems = pc.if_else(shifted, _SHIFTED.format(named + 1, named), earlier)
    return pa.table([*columns, problems], names=[*names, ROW_PROBLEM])
