"""A run as a document to send."""

from pathlib import Path
from typing import Literal

from agentic_research.api.inputs import Source
from agentic_research.models.errors import BadInput
from agentic_research.models.result import Result
from agentic_research.storage.files import write_atomically
from agentic_research.storage.runs import default_store, session, stored_request, stored_result

Format = Literal["html", "markdown", "latex"]
SUFFIXES: dict[Format, str] = {"html": ".html", "markdown": ".md", "latex": ".tex"}
MARK = b"agentic-research report"
"""Near the top of every report."""


def render_report(run: Result | str, format: Format = "html") -> str:
    """Give the report on a result, or on the stored run with this id."""
    from agentic_research.report.formats import render

    if format not in SUFFIXES:
        raise BadInput(f"There is no format {format!r}. The formats are: {', '.join(SUFFIXES)}.")
    if isinstance(run, Result):
        return render(run, format)
    store = default_store()
    result, request = stored_result(store, run), stored_request(store, run)
    if result is None:
        if session(store, run).status == "running":
            raise BadInput(f"Run {run} is still going. Wait for it, or stop it with Ctrl-C, and ask again.")
        raise BadInput(
            f"Run {run} was killed before it stored a result. `agentic-research resume {run}` finishes it "
            "without buying any recorded answer again, and then it has a report."
        )
    folders = [request.path and Path(request.path).parent, request.settings.project]
    result = result.model_copy(update={"idea": request.text})
    return render(result, format, [Path(folder) for folder in folders if folder])


def write_report(run: Result | str, output: Source | None = None, format: Format | None = None) -> Path:
    """Write the report, by default to report-SESSION_ID.html here, and give its path."""
    format = format_of(output, format)
    text = render_report(run, format)
    name = f"report-{run.session_id if isinstance(run, Result) else run}{SUFFIXES[format]}"
    path = Path(output or ".").expanduser().absolute()
    try:
        path = path / name if path.is_dir() else path
        if path.exists() and not (path.is_file() and _replaceable(path)):
            raise BadInput(f"{path} exists and is not a report. Remove it, or choose another name.")
        write_atomically(path, text.encode())
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error
    return path


def format_of(output: Source | None, chosen: Format | None) -> Format:
    """Give the chosen format, or else the one that the file's name implies."""
    suffix = Path(output or "").suffix.lower()
    if chosen is None and suffix == ".pdf":
        raise BadInput("For a PDF, print the HTML report from a browser, or compile the LaTeX one.")
    return chosen or next((format for format, own in SUFFIXES.items() if own == suffix), "html")


def _replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(300)
    return not start or MARK in start
