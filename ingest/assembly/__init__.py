"""Turns a pool of spans and log records into runs."""

from ingest.assembly.pool import assemble, records_of, run_ids

__all__ = ["assemble", "records_of", "run_ids"]
