"""The agent's side of Receipts: record a run, observe the world, and ask for the receipt.

Only the names below and those of `probes` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .extraction import ExtractionError, extract
    from .gate import Receipt
    from .recorder import Receipts
    from .steps import ModelCall, Run, ToolCall

__all__ = ["ExtractionError", "ModelCall", "Receipt", "Receipts", "Run", "ToolCall", "extract"]

_MODULES = {
    "ExtractionError": "extraction",
    "ModelCall": "steps",
    "Receipt": "gate",
    "Receipts": "recorder",
    "Run": "steps",
    "ToolCall": "steps",
    "extract": "extraction",
}


def __getattr__(name: str) -> Any:
    # The server imports this package for its run ids and probes, and should not load an exporter for that.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
