"""Reading FHIR bundles, against just parsing their JSON."""

import io
import json

from benchmarks.timing import DATA, Comparison, side_by_side
from core.clinical.bedside import BEDSIDE_FIELDS
from core.cohorts.fhir import read_bundle


def compared(what: str, content: bytes) -> Comparison:
    ours, parsing = side_by_side(lambda: read_bundle(io.BytesIO(content), BEDSIDE_FIELDS), lambda: json.loads(content))
    detail = f"{len(content) / 1e6:.1f} MB in {ours * 1000:.0f} ms"
    return Comparison(f"FHIR, {what}: time ÷ parsing the JSON", ours / parsing, detail=detail)


def run() -> list[Comparison]:
    one = json.dumps(json.loads((DATA / "fhir" / "synthea-1.json").read_bytes()))
    patient = json.loads(one)["entry"][0]["resource"]["id"]
    ward = [entry for bed in range(100) for entry in json.loads(one.replace(patient, f"bed-{bed}"))["entry"]]
    return [
        compared("one patient", one.encode()),
        compared("100 patients", json.dumps({"resourceType": "Bundle", "entry": ward}).encode()),
    ]
