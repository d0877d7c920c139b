"""Detectors that run once the claims are settled. Each is one module with `detect(case)`."""

from receipts.evidence.case import Detector

DETECTORS: list[Detector] = []
