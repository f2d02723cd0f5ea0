"""Patients from a FHIR R4 Bundle."""

from .bundle import read_bundle
from .document import MAX_BYTES
from .records import Bundle, Ignored, PatientRecord, Taken

__all__ = ["MAX_BYTES", "Bundle", "Ignored", "PatientRecord", "Taken", "read_bundle"]
