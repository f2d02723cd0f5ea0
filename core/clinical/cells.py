"""What a column's cells say, before any field is known. Each distinct cell is read once."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

BLANKS = frozenset(
    ("", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "\\n")
) | {"missing", "unknown", "not measured", "not done"}
_NUMBER = re.compile(
    r"(?P<bound>[<>]=?|[≤≥])?\s*(?P<sign>[-+]?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '’][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?|[0-9][0-9.,]*|[.,][0-9]+)"
    r"(?P<power>[eE][-+]?[0-9]+)?\s*(?P<unit>[^-0-9.,\s].*|10\D.*)?"
)
# Such as 1,400 or 1.400, where the mark may stand before decimals or between thousands.
_TWO_READINGS = r"-?[1-9][0-9]{0,2}[.,][0-9]{3}"
_FEW = 64  # up to so many distinct cells, Python is quicker than Arrow's set-up
_LONGEST_NUMBER = 80
_LARGEST = 1e30  # no measurement is larger, and arithmetic on one that is would overflow


class Number(NamedTuple):
    value: float
    mark: str = ""  # the decimal mark, if there is one
    as_thousands: float | None = None  # the other reading of `1,400`
    bound: str = ""  # as in `<0.01`
    unit: str = ""


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers. Row `r` holds distinct cell `codes[r]`."""

    codes: np.ndarray
    values: np.ndarray  # (distinct,) NaN where blank or unreadable
    unusual: dict[int, tuple[str, Number | None]]  # cells that are more than a plain number; None is unreadable
    marks: frozenset[str]  # the decimal marks that some cell proves


def is_blank(text: str) -> bool:
    return text.strip().lower() in BLANKS


def cell_text(cell: object) -> str:
    if isinstance(cell, float | np.floating):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def distinct_cells(column: pd.Series) -> tuple[np.ndarray, list[str] | pa.Array]:
    """Each row's code, and the text that each code stands for. An empty cell is ""."""
    if len(column) == 1:
        return np.zeros(1, dtype=np.intp), [cell_text(column.array[0])]
    if isinstance(column.dtype, pd.StringDtype) or column.dtype == pd.ArrowDtype(pa.string()):
        cells = pa.array(column.array)
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
        encoded = cells.dictionary_encode(null_encoding="encode")
        return encoded.indices.to_numpy(), encoded.dictionary.fill_null("")
    if column.dtype == object:  # its cells may be of any type, hashable or not
        column = pd.Series([cell if type(cell) is str else cell_text(cell) for cell in column], dtype=object)
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    return codes, [cell_text(cell) for cell in cells]


def distinct_texts(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, texts = distinct_cells(column)
    return codes, texts if isinstance(texts, list) else texts.to_pylist()


def column_text(column: pd.Series) -> np.ndarray:
    codes, texts = distinct_texts(column)
    return np.array(texts, dtype=object)[codes]


def parse_number(text: str) -> Number | None:
    """One cell as a number, or None if it is not one."""
    if not text.isascii():  # other spaces and wide digits become plain ones, but 10⁹ must not become 109
        text = "".join(
            sign if unicodedata.category(sign) == "No" else unicodedata.normalize("NFKC", sign)
            for sign in text[: _LONGEST_NUMBER + 1]
        )
    if len(text) > _LONGEST_NUMBER or not (parts := _NUMBER.fullmatch(text.strip(" '\t\r\n").replace("−", "-"))):
        return None
    digits, as_thousands = re.sub("[ '’]", "", parts["digits"]), None
    marks = re.findall("[.,]", digits)
    mark = marks[-1] if marks else ""
    if len(marks) > 1:
        if not re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", digits):
            return None
        digits, mark = digits.replace(marks[0], ""), "." if marks[0] == "," else ","
    elif re.fullmatch(_TWO_READINGS, parts["digits"]) and not parts["power"]:
        as_thousands = float(parts["sign"] + digits.replace(mark, ""))
    value = float(parts["sign"] + digits.replace(",", ".") + (parts["power"] or ""))
    bound, unit = parts["bound"] or "", parts["unit"] or ""
    if unit == "+" and not bound:  # an age of 90+
        bound, unit = "≥", ""
    return Number(value, mark, as_thousands, bound, unit) if abs(value) < _LARGEST else None


def read_numbers(column: pd.Series) -> Numbers:
    if column.dtype.kind in "iuf":
        return _typed_numbers(column)
    codes, texts = distinct_cells(column)
    values, marks = np.full(len(texts), np.nan), set()
    if len(texts) > _FEW:
        cells = pc.ascii_trim_whitespace(pa.array(texts, pa.string()) if isinstance(texts, list) else texts)
        plain = pc.and_not(
            pc.match_substring_regex(cells, r"^-?[0-9]{1,20}([.,][0-9]{1,30})?$"),
            pc.match_substring_regex(cells, f"^{_TWO_READINGS}$"),
        )
        numbers, is_plain = cells.filter(plain), plain.to_numpy(zero_copy_only=False)
        marks = {mark for mark in ".," if pc.any(pc.match_substring(numbers, mark)).as_py()}
        values[is_plain] = pc.replace_substring(numbers, ",", ".").cast(pa.float64()).to_numpy()
        rest = zip(np.flatnonzero(~is_plain).tolist(), cells.filter(pc.invert(plain)).to_pylist(), strict=True)
    else:
        rest = zip(range(len(texts)), texts if isinstance(texts, list) else texts.to_pylist(), strict=True)
    unusual: dict[int, tuple[str, Number | None]] = {}
    for code, text in rest:
        if is_blank(text):
            continue
        number = parse_number(text)
        if number is None or number.as_thousands is not None or number.bound or number.unit:
            unusual[code] = (text.strip(), number)
        if number is not None:
            values[code] = number.value
            if number.mark and number.as_thousands is None:
                marks.add(number.mark)
    return Numbers(codes, values, unusual, frozenset(marks))


def _typed_numbers(column: pd.Series) -> Numbers:
    codes, cells = pd.factorize(column.to_numpy(dtype=float, na_value=np.nan), use_na_sentinel=False)
    if column.dtype.kind == "f" and column.dtype.itemsize == 4:  # 0.014 must not become 0.0140000004
        cells = pa.array(cells.astype(np.float32)).cast(pa.string()).cast(pa.float64()).to_numpy()
    endless = np.abs(cells) >= _LARGEST
    unusual: dict[int, tuple[str, Number | None]] = {
        int(code): (str(cells[code]), None) for code in endless.nonzero()[0]
    }
    return Numbers(codes, np.where(endless, np.nan, cells), unusual, frozenset())
