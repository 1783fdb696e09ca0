"""Keep credentials out of prompts."""

import os
import re

HIDDEN = "[redacted]"

_NAMES = r"(?:api_?key|access_?key|secret(?:_?key)?|token|passw(?:or)?d)"
_VARIABLE = re.compile(rf"(?i)(?:_key|{_NAMES})(?:_|$)")
_SECRET = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"
    r"|(?<![A-Za-z0-9])(?:sk-[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{30,}|github_pat_\w{30,}"
    r"|AIza[\w-]{35}|xox[abprs]-[\w-]{10,}|hf_[A-Za-z0-9]{30,}|(?<![_-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)"
)
# A value without quotes must have a digit and a letter, since `token = nextToken` is ordinary source.
_LABELLED = re.compile(
    rf"""(?i)({_NAMES}\\?["']?(?: : \w+)? *(?::=|[:=]) *\\?["'])[^\s"'\\]{{6,}}"""
    rf"|((?:{_NAMES}(?::| *=)|bearer ) *)(?=[\w/+=-]{{0,64}}\d)(?=[\w/+=-]{{0,64}}[a-z])[\w/+=.-]{{8,}}"
    r"|(://[^\s/:@]+:)[^\s/@]+(?=@)"
)


def redacted(text: str) -> str:
    """Hide this process's own credentials, keys of well-known shapes, and values labelled as secret."""
    for name, value in os.environ.items():
        if len(value) >= 12 and _VARIABLE.search(name):
            text = text.replace(value, HIDDEN)
    return _LABELLED.sub(rf"\1\2\3{HIDDEN}", _SECRET.sub(HIDDEN, text))
