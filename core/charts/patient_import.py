"""What was made of one patient in a FHIR bundle, as HTML tables. assets/patient.css styles them."""

from collections.abc import Sequence
from html import escape

from ..cohorts.fhir import PatientRecord

MOST_IGNORED = 200


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], shown: bool) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    table = f'<table class="rq-table"><tr>{head}</tr>{body}</table>' if rows else ""
    return f"<details{' open' * shown}><summary>{title}</summary>{table}</details>"


def _when(date: str) -> str:
    return date.replace("T", " ")


def import_tables(record: PatientRecord) -> str:
    taken = [(value.field.label, value.shown, _when(value.date)) for value in record.taken]
    ignored = [
        (one.label, one.shown + (f" and {one.count - 1:,} more" if one.count > 1 else ""), _when(one.date), one.reason)
        for one in record.ignored[:MOST_IGNORED]
    ]
    cut = f" (the first {MOST_IGNORED} kinds are listed)" if len(record.ignored) > MOST_IGNORED else ""
    count = sum(one.count for one in record.ignored)
    return _table(f"Taken: {len(taken)}", ("Field", "Value", "Date"), taken, shown=True) + _table(
        f"Ignored: {count:,}{cut}", ("Entry", "Value", "Date", "Why"), ignored, shown=False
    )
