"""The words of names, English and formulas, reduced to the forms that lemma names use."""

import re
import tomllib
from functools import cache, lru_cache
from importlib import resources
from typing import Any

_WORD = re.compile(r"[A-Z]+[a-z]*|[a-z]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|al|e|(?<![su])s)$")


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    short = _ENDING.sub("", word.lower())
    return re.sub(r"(?<=\w\w)([mnpt])\1$", r"\1", short)


def words(text: str) -> list[str]:
    """The stems of a text's words; `List.foldlRev_append` has four."""
    return [_stem(word) for word in _WORD.findall(text)]


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))


@cache
def _meanings() -> dict[tuple[str, ...], list[str]]:
    """The words of names that each English phrase may stand for."""
    meanings: dict[tuple[str, ...], list[str]] = {}
    for word, phrases in _vocabulary()["phrases"].items():
        for phrase in phrases.split(","):
            meanings.setdefault(tuple(words(phrase)), []).append(_stem(word))
    return meanings


def concepts(query: str) -> list[tuple[str, ...]]:
    """What a query speaks of, each as the words of which any one will do."""
    symbols, empty = _vocabulary()["symbols"], set(words(_vocabulary()["empty"]))
    query = re.sub(r"(?<=[a-z]{2})-(?=[a-z]{2})|:=|=>|->", " ", query)
    signs = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    left = words(re.sub(signs, lambda sign: f" {symbols[sign[0]]} ", query))
    found = []
    while left:
        length = next((n for n in range(5, 1, -1) if tuple(left[:n]) in _meanings()), 1)
        phrase, left = tuple(left[:length]), left[length:]
        literal = phrase if len(phrase) == 1 and len(phrase[0]) > 1 and phrase[0] not in empty else ()
        found.append((*literal, *_meanings().get(phrase, ())))
    return [concept for concept in dict.fromkeys(found) if concept]


def spellings(word: str) -> tuple[str, ...]:
    """A word of an invented name, and those that the library may use in its place."""
    return (word, *_meanings().get((word,), ()))
