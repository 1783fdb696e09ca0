"""Freeze statements into claims, and lay a claim out with a proof as one source file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

from agentic_research.models.errors import BadInput, NotSource, Unavailable
from agentic_research.models.proof import Claim, Proof
from agentic_research.provers.lean import mathlib
from agentic_research.provers.lean.session import Session
from agentic_research.provers.lean.text import MODIFIERS, Header, Text, clean, without_comments
from agentic_research.provers.lean.worker import Failure

THEOREMS = ("theorem", "lemma", "example")

_DECLARATION = re.compile(
    rf"(?m)^[ \t]*+(?:{MODIFIERS}|.*\bin[ \t]++{MODIFIERS})"
    r"(?:(theorem|lemma)\s+(?:«[^«»]*»|[^\s«])+(?:\s+[^\W\d]\d?){0,6}\s*[({\[⦃:]|(example)\s*[({\[⦃:]"
    r"|(?:def|abbrev|inductive|structure)\s+\S+[^\n]*(?:[:|]|where|$)"
    r"|import\s+[A-Z][\w.]*\s*$)"
)
_TYPED_FORMULA = re.compile(r"\s*+¬?\s*+[∀∃][^,]*:\s*\(?(?:Nat|Int|Rat|Bool|Prop|List|Array|Fin|Type)\b")


@dataclass(frozen=True)
class Frozen:
    """What `Claim.frozen` holds for Lean."""

    terms: str
    """The statement and its definitions, for the judge."""
    lead: str
    """Any `open … in` before the theorem."""
    settings: str
    """The project's options."""
    imports: str
    """A digest of the imported modules, which give the terms their meaning."""
    universes: str
    """The universe parameters that the theorem declares, as written."""


@lru_cache(maxsize=64)
def thaw(frozen: str) -> Frozen:
    return Frozen(**json.loads(frozen))


def theorem_name(claim: Claim) -> str:
    """The full name of the theorem that settles a claim."""
    return re.sub(r"(»?)$", r"_false\1", claim.name, count=1) if claim.negated else claim.name


def heading(claim: Claim) -> str:
    """The theorem to be proved, up to its `:=`."""
    if not claim.negated:
        return claim.statement
    name = theorem_name(claim)
    rooted = "_root_." if re.search(r"\bnamespace\b", claim.context) else ""
    frozen = thaw(claim.frozen)
    return f"{frozen.lead}theorem {rooted}{name}{frozen.universes} : ¬ ({claim.proposition})"


async def opening(session: Session, claim: Claim, *later: str) -> Text:
    """All that precedes a claim's lemmas, with the prelude that the claim and the `later` texts use."""
    session.vouch_for(claim.context)
    return await session.opening(claim.context, claim.statement, *later, settings=thaw(claim.frozen).settings)


def with_proof(before: Text, claim: Claim, proof: Proof, *, trusted: bool = False) -> Text:
    """The claim's opening, then the lemmas, the theorem and its proof."""
    lemmas = clean(proof.lemmas).strip("\n")
    text = before.then(f"{lemmas}\n\n" if lemmas else "", trusted=trusted).then(heading(claim), trusted=True)
    return text.then(f"{joint(proof)}{clean(proof.body)}\n", trusted=trusted)


def joint(proof: Proof) -> str:
    """What goes between the statement and the body; a proof by cases has no `:=`."""
    return "\n  " if proof.body.startswith("|") or re.match(r"where\b", proof.body) else " := "


async def layout(session: Session, claim: Claim, proof: Proof) -> Text:
    """The whole file for a proof, exactly as its certificate would hold it."""
    return with_proof(await opening(session, claim, proof.lemmas, proof.body), claim, proof)


async def stated(session: Session, claim: Claim) -> Text:
    """A text in which `theorem_name(claim)` is declared, with `sorry` for its proof."""
    return with_proof(await opening(session, claim), claim, Proof(body="sorry"), trusted=True)


async def elaborate(session: Session, source: str, *, trusted: bool) -> Claim:
    """Freeze the last theorem of a source, whether or not it has a proof."""
    source = _as_theorem(clean(source), session.has_mathlib)
    if session.has_mathlib and not Header.of(source).text:
        try:
            return await _elaborate(session, f"import Mathlib\n\n{source}", trusted=trusted)
        except BadInput as with_mathlib:  # Its own definitions may clash with Mathlib's.
            try:
                return await _elaborate(session, source, trusted=trusted)
            except BadInput:
                raise with_mathlib from None
    try:
        return await _elaborate(session, source, trusted=trusted)
    except BadInput as error:
        if session.has_mathlib or not mathlib.is_missed(source):
            raise
        raise (Unavailable if trusted else BadInput)(f"{error}\n\n{mathlib.ADVICE}") from None


def _as_theorem(source: str, has_lemma: bool) -> str:
    """Spell the ways in which people give a statement as core Lean wants them."""
    code = without_comments(source)
    if _TYPED_FORMULA.match(code):
        return f"theorem claim : {source.strip()}"
    declarations = list(_DECLARATION.finditer(code))
    if not declarations:
        raise NotSource(
            "This is not a Lean statement, which looks like `theorem name (n : Nat) : n + 0 = n`."
        )
    lemmas = {found.start(1) for found in declarations if found[1] == "lemma" and not has_lemma}
    return re.sub("lemma", lambda word: "theorem" if word.start() in lemmas else word[0], source)


async def read(session: Session, source: str, *, trusted: bool) -> tuple[str, Text, dict[str, Any]]:
    """Outline a source, giving its last theorem a `sorry` if it has no proof. Gives the source so changed."""
    code = without_comments(source).rstrip()
    if re.search(r"(:=|\bby)$", code):
        spellings = [f"{source[: len(code)]} sorry"]
    else:
        closers = re.search(r"([^\S\n]*+\n\s*+(?:end\b|#)[^\n]*+)*$", code[-2000:])
        end = len(code) - len(closers[0] if closers else "")
        spellings = [source, f"{source[:end]} := sorry{source[end:]}"]
        if ":=" not in code[max(code.rfind(word) for word in THEOREMS) :]:
            spellings.reverse()
    readings = []
    for spelling in spellings:
        text = await session.opening(spelling, trusted=trusted)
        readings.append((spelling, text, outline := await session.ask("outline", text)))
        if all(note["tag"] != "syntax" for note in outline["notes"]):
            return readings[-1]
    return readings[0]


@contextmanager
def _elaborating() -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise BadInput(f"Lean could not elaborate the statement: {failure}") from None


async def _elaborate(session: Session, source: str, *, trusted: bool) -> Claim:
    try:
        session.judges.warm(imports := await session.refresh(source, build=trusted))
    except Unavailable as error:
        raise error if trusted else BadInput(str(error)) from None
    with _elaborating():
        source, text, outline = await read(session, source, trusted=trusted)
    theorems = [entry for entry in outline["entries"] if entry["kind"] in THEOREMS]
    if not theorems:
        raise BadInput(text.complaint(outline["notes"]) or "This Lean source has no theorem to work on.")
    return await freeze(session, source, text, theorems[-1], outline["notes"], imports.setup.settings)


async def freeze(
    session: Session, source: str, text: Text, entry: dict[str, Any], notes: list[Any], settings: str
) -> Claim:
    """Make the claim for one `entry` in the outline of `text`, which is `source` with our additions."""
    ends = text.offset(entry["value"] or entry["stop"])
    before = [
        n for n in notes if text.offset(n["start"]) < ends or n["tag"] == "refused" or not entry["value"]
    ]
    # A failed proof is reported from the start of its theorem, and does not concern the statement.
    proof_failed = [n for n in before if n["tag"] == "goals" and n["stop"] == entry["stop"]]
    if complaint := text.complaint([note for note in before if note not in proof_failed]):
        raise BadInput(f"The statement does not elaborate:\n\n{complaint}")
    if entry["kind"] not in THEOREMS or not (entry["colon"] and entry["value"]):
        raise BadInput(f"`{entry['name']}` is not a theorem with a stated type.")
    parts = ("start", "declaration", "binders", "colon", "value")
    start, declaration, binders, colon, value = (text.original_offset(entry[part]) for part in parts)
    end = len(without_comments(source)[:value].rstrip()) if "--" in source[colon:value] else value
    # The theorem starts a line, because Lean wants its tactics to the right of it.
    context = re.sub(r"(?<=[^\n])\Z", "\n", source[:start].rstrip(" "))
    statement, name = source[start:end].rstrip(), entry["name"]
    if entry["kind"] == "example":
        statement = (
            f"{source[start:declaration]}theorem {name.rpartition('.')[2]} {source[binders:end].rstrip()}"
        )
    if entry["kind"] == "example" or source[value:].strip() != ":= sorry":
        text = await session.opening(context, statement, settings=settings)
        text = text.then(f"{statement} := sorry\n", trusted=True)
    imports = await session.imports(context)
    with _elaborating():
        encoded = await session.ask("encode", text, theorems=[name], modules=imports.modules, proofs=False)
    if (complaint := text.complaint(encoded["notes"])) or encoded["placeholder"] or not encoded["found"]:
        raise BadInput(f"The statement does not elaborate:\n\n{complaint or 'It has a `sorry` in it.'}")
    bound, conclusion = source[binders:colon].strip(), source[colon + 1 : end].strip()
    proposition = f"∀ {bound}, {conclusion}" if bound else conclusion
    if encoded["variables"] or "autoImplicit" in context + settings or "--" in bound:
        with _elaborating():
            proposition = await session.ask("proposition", text, theorem=name)
    session.vouch_for(context)
    universes = re.search(r"\.\{[^}]*\}\s*\Z|\Z", source[declaration:binders])
    assert universes
    frozen = Frozen(
        encoded["terms"], source[start:declaration], settings, imports.contents, universes[0].strip()
    )
    return Claim(
        name=name,
        context=context,
        statement=statement,
        proposition=proposition,
        frozen=json.dumps(asdict(frozen)),
    )
