"""A CSV, Excel or Parquet file as a table of raw cells."""

import csv
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError, PasswordError

from ..clinical.headers import name_key
from ..errors import InputError
from .delimited import read_delimited
from .layout import column_names
from .limits import MAX_BYTES, check_bytes, check_shape
from .workbook import read_workbook

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE = (pa.ArrowException, CalamineError, csv.Error, zipfile.BadZipFile, zlib.error, OSError, EOFError)


def read_table(
    source: Path | BinaryIO, name: str | None = None, expected: Iterable[str] = (), names: Sequence[str] | None = None
) -> pd.DataFrame:
    """Text stays text, empty rows are dropped, and the kind of file is told by its content.

    `name` is what messages call the file. `expected` column names help to find the header under a title, and `names`
    stand in for the header of a CSV file that has none. Warnings about the file are in the table's `attrs`.
    """
    name = name or Path(str(source if isinstance(source, Path | str) else getattr(source, "name", "The file"))).name
    data = _read_bytes(source, name)
    keys = frozenset(map(name_key, expected)) - {""}
    warnings: list[str] = []
    try:
        if data.startswith(b"PAR1"):
            table = _read_parquet(data, name)
        elif data.startswith(_WORKBOOK_STARTS):
            table, warnings = read_workbook(data, name, keys)
        else:
            table = read_delimited(data, name, keys, names)
        frame = _without_empty_parts(table).to_pandas(
            types_mapper={pa.string(): pd.ArrowDtype(pa.string())}.get, ignore_metadata=True, integer_object_nulls=True
        )
    except InputError:
        raise
    except PasswordError:
        raise InputError(f"{name} is protected by a password; save a copy without one.") from None
    except (*_DAMAGE, ValueError, RuntimeError):
        # The library's own message may quote a patient's row.
        raise InputError(f"{name} is damaged, cut short or not a table; save it again.") from None
    if warnings:
        frame.attrs["warnings"] = tuple(warnings)
    return frame


def _read_bytes(source: Path | BinaryIO, name: str) -> bytes:
    try:
        if isinstance(source, Path | str):
            check_bytes(name, Path(source).stat().st_size)
            with Path(source).open("rb") as stream:
                return _read_bytes(stream, name)
        if source.seekable():
            source.seek(0)
        pieces, size = [], 0
        while size <= MAX_BYTES and (piece := source.read(1 << 26)):
            pieces.append(piece)
            size += len(piece)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {(error.strerror or str(error)).lower()}.") from None
    check_bytes(name, size)
    return b"".join(pieces)


def _read_parquet(data: bytes, name: str) -> pa.Table:
    import pyarrow.parquet as pq  # slow to import, and seldom needed

    file = pq.ParquetFile(pa.BufferReader(data))
    about, schema = file.metadata, file.schema_arrow
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    check_shape(name, max(about.num_rows, sum(group.num_rows for group in groups)), about.num_columns)
    if nested := [column.name for column in schema if pa.types.is_nested(column.type)]:
        raise InputError(f'{name} holds lists or records in the column "{nested[0]}"; a cell must be one value.')
    columns = [about.schema.column(index) for index in range(about.num_columns)]
    unpacked = sum(group.column(index).total_uncompressed_size for group in groups for index in range(len(columns)))
    check_bytes(name, max(unpacked, about.num_rows * sum(max(column.length, 0) for column in columns)))
    # Kept as a dictionary, a long text that is repeated in every row is held once.
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    table = pq.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=texts).read()
    table = table.select(
        [index for index, key in enumerate(table.column_names) if not key.startswith("__index_level_")]
    )
    return table.rename_columns(column_names(name, table.column_names, frozenset(map(name_key, table.column_names))))


def _without_empty_parts(table: pa.Table) -> pa.Table:
    """Drop the rows that hold nothing, and the columns that have neither a name nor a value."""
    empty = None
    for column in table.columns:
        empty = _is_empty(column) if empty is None else pc.and_(empty, _is_empty(column))
        if not pc.any(empty).as_py():
            break
    else:
        table = table if empty is None else table.filter(pc.invert(empty))
    names = table.column_names
    kept = [
        index for index, name in enumerate(names) if name or not pc.all(_is_empty(table[index]), min_count=0).as_py()
    ]
    return table.select(kept).rename_columns([names[index] or f"(column {index + 1})" for index in kept])


def _is_empty(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.equal(pc.utf8_trim_whitespace(column), "") if column.type == pa.string() else column.is_null()
