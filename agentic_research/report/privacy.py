"""Takes the paths of this machine out of a result that is going to be sent."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from agentic_research.models.result import Result


def without_paths(result: Result, folders: Iterable[Path] = ()) -> Result:
    """Cut each absolute path down to its last name. Those under `folders` may have spaces."""
    stores = (each.certificate.split("/.agentic_research/")[0] for each in result.results if each.certificate)
    own = [*map(str, folders), *stores, str(Path.cwd())]
    # Mathematics has slashes too, so a path must start in a folder that is known or that exists.
    tops = [f"/{name}" for name in os.listdir("/") if len(name) > 2]  # noqa: PTH208
    roots = sorted({*own, str(Path.home()), *tops} - {"/"}, key=len, reverse=True)
    known = "|".join(re.escape(root) + ("(?=/)" if root in tops else r"(?![\w-])") for root in roots)
    path = re.compile(rf"(?<![\w)\]}}])(?:{known})(?P<rest>(?:/[^\s/'\"`:,;)]+)*)")

    def cleaned(value: Any) -> Any:
        if isinstance(value, str):
            return path.sub(lambda found: found["rest"].rpartition("/")[2] or "…", value)
        if isinstance(value, dict):
            return {key: cleaned(each) for key, each in value.items()}
        return [cleaned(each) for each in value] if isinstance(value, list | tuple) else value

    return Result.model_validate(cleaned(result.model_dump()))
