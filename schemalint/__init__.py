"""Lint and transform LLM tool schemas for what each model really reads."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from schemalint.errors import (
    ConflictingTargets,
    InvalidArguments,
    InvalidInput,
    InvalidSchema,
    InvalidTarget,
    LimitExceeded,
    SchemalintError,
    UnknownModel,
)
from schemalint.findings import Finding

if TYPE_CHECKING:
    from schemalint.apis.calls import Call
    from schemalint.engine.transformed import Transformed, transform
    from schemalint.requests.check import check, preview
    from schemalint.requests.prepare import Prepared, Skipped, prepare
    from schemalint.targets.catalog import Catalog
    from schemalint.verifying import Verification, verify

__version__ = "0.1.0"
__all__ = [
    "Call",
    "Catalog",
    "ConflictingTargets",
    "Finding",
    "InvalidArguments",
    "InvalidInput",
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
]

_HOMES = {
    "engine.transformed": ("Transformed", "transform"),
    "targets.catalog": ("Catalog",),
    "apis.calls": ("Call",),
    "requests.check": ("check", "preview"),
    "requests.prepare": ("Prepared", "Skipped", "prepare"),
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
