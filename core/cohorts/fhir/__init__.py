"""Patients from a FHIR R4 Bundle."""

from .bundle import read_bundle
from .records import Bundle, Ignored, PatientRecord, Taken

__all__ = ["Bundle", "Ignored", "PatientRecord", "Taken", "read_bundle"]
