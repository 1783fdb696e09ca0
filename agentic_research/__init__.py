"""From a rough mathematical idea to conjectures and kernel-checked proofs or disproofs."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentic_research.api import *  # noqa: F403
else:

    def __getattr__(name):
        """Load the public interface on first use, so that `--help` does not pay for it."""
        # `from agentic_research import cli` asks here first, before it imports the subpackage.
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            return getattr(import_module(f"{__name__}.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sys.modules[__name__].__all__
