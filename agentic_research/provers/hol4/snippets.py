"""The pieces of source in snippets.sml."""

import re
import textwrap
from functools import cache
from pathlib import Path


@cache
def _pieces() -> dict[str, str]:
    parts = re.split(
        r"(?m)^\(\* (\w+) \*\)$", Path(__file__).with_name("snippets.sml").read_text(encoding="utf-8")
    )
    return dict(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))


def snippet(piece: str, /, **holes: str) -> str:
    # A list whose first hole is empty must not start with a comma.
    return re.sub(
        r"\{(\w+)\}(, )?", lambda hole: holes[hole[1]] and holes[hole[1]] + (hole[2] or ""), _pieces()[piece]
    )


def theorem(statement: str, body: str = "cheat") -> str:
    return snippet("theorem", statement=statement, body=textwrap.indent(body.strip(), "  "))


def stating(name: str, term: str) -> str:
    return f"Theorem {name}:\n{textwrap.indent(term.strip(), '  ')}"


def header(text: str) -> str:
    """The header for a script that has none, with the theories whose types or constants the text names."""
    real, integer = (re.search(rf"(?::|->)\s*{kind}\b", text) for kind in ("real", "int"))
    theories = ["integer"] * bool(integer or real) + ["real", "intreal"] * bool(real)
    theories += ["gcd"] * bool(re.search(r"\b(gcd|lcm)\b", text)) + ["divides"] * ("divides" in text)
    libraries = ["intLib"] * bool(integer or real) + ["realLib"] * bool(real)
    written = snippet("header", theories=" ".join(theories), libraries=" ".join(libraries))
    return re.sub(r" +$", "", written, flags=re.MULTILINE) + "\n\n"
