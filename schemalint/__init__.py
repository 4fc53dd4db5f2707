"""Lint and transform LLM tool schemas for what each model really reads."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from schemalint.errors import (
    ConflictingTargets,
    InvalidArguments,
    InvalidInput,
    InvalidOutput,
    InvalidSchema,
    InvalidTarget,
    LimitExceeded,
    SchemalintError,
    UnknownModel,
)
from schemalint.findings import Finding
from schemalint.version import __version__ as __version__

if TYPE_CHECKING:
    from schemalint.apis.calls import Call
    from schemalint.engine.transformed import Transformed, transform
    from schemalint.live.wrapping import wrap
    from schemalint.requests.check import check, preview
    from schemalint.requests.prepare import prepare
    from schemalint.requests.prepared import Prepared, Skipped
    from schemalint.targets.catalog import Catalog
    from schemalint.verifying import Verification, verify

__all__ = [
    "Call",
    "Catalog",
    "ConflictingTargets",
    "Finding",
    "InvalidArguments",
    "InvalidInput",
    "InvalidOutput",
    "InvalidSchema",
    "InvalidTarget",
    "LimitExceeded",
    "Prepared",
    "SchemalintError",
    "Skipped",
    "Transformed",
    "UnknownModel",
    "Verification",
    "check",
    "prepare",
    "preview",
    "transform",
    "verify",
    "wrap",
]

_HOMES = {
    "engine.transformed": ("Transformed", "transform"),
    "targets.catalog": ("Catalog",),
    "apis.calls": ("Call",),
    "requests.check": ("check", "preview"),
    "requests.prepare": ("prepare",),
    "requests.prepared": ("Prepared", "Skipped"),
    "live.wrapping": ("wrap",),
    "verifying": ("Verification", "verify"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Each command of the CLI, and each caller, loads only the part that it uses."""
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"schemalint.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'schemalint' has no attribute {name!r}")
