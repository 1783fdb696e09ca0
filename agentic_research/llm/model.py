"""The one way to ask a model something: a template in, a validated object out."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from agentic_research.llm.breaker import Breaker
from agentic_research.llm.meter import Cap, Meter
from agentic_research.llm.providers import catalog
from agentic_research.llm.secrets import redacted
from agentic_research.llm.wire import Failure, Prompt, Provider, Reply
from agentic_research.models.errors import BudgetExhausted, Halted, ResearchError, Unavailable
from agentic_research.models.request import Role, Settings
from agentic_research.models.spend import Spend
from agentic_research.storage.journal import Journal

if TYPE_CHECKING:
    from jinja2 import Environment

Answer = TypeVar("Answer", bound=BaseModel)

# Providers give these two causes no code of their own, only words.
_TOO_LONG = re.compile(r"too long|context (size|length|window)", re.IGNORECASE)
_NO_SCHEMAS = re.compile(r"schema|grammar|output_config|response_format|structured.output", re.IGNORECASE)


class Unreadable(ResearchError):
    """The model gave no usable answer. That is never a pass."""


class Model:
    """The models of one run. Nothing is imported or connected until an answer has to be bought."""

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        *,
        shared: Cap | None = None,
        consent: Callable[[str], Awaitable[bool]] | None = None,
        on_spend: Callable[[Spend], None] = lambda _: None,
    ) -> None:
        """`shared` is a budget over many runs; `consent` is asked once, before the first paid call."""
        assert settings.model is not None
        self._settings = settings
        self._default = settings.model
        self._meter = Meter(journal, settings.budget_usd, shared)
        self._breaker = Breaker()
        self._consent = consent
        self._on_spend = on_spend
        self._connecting = asyncio.Lock()
        self._provider: Provider | None = None
        self._refusal: ResearchError | None = None
        self._schemaless: set[str] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._provider:
            await self._provider.close()

    @property
    def spend(self) -> Spend:
        return self._meter.spend

    def warnings(self, *, timed_out: bool) -> list[str]:
        """Say what the provider did that the user should know of."""
        said = []
        if self._meter.margin:
            said.append(
                f"The provider billed ${self._meter.margin:.4f} for one call, which is more than its request "
                "can cost, so the budget may have been passed. Later calls reserved that much extra."
            )
        if timed_out and self._breaker.trouble:
            said.append(f"The last request to the model failed: {self._breaker.trouble}")
        return said

    def allowance(self, name: str, usd: float) -> AbstractContextManager[None]:
        """Cap the calls made in a scope, replayed ones included. Past it they raise `BudgetExhausted`."""
        return self._meter.allowance(name, usd)

    async def ask(
        self,
        key: str,
        template: str,
        answer: type[Answer],
        /,
        *,
        role: Role,
        thinking: bool = False,
        max_tokens: int = 8000,
        **fields: object,
    ) -> Answer:
        """Ask once under the logical step `key`, and once more if the answer does not validate."""
        form = answer.model_json_schema()
        instructions = _render("_answer", "form", schema=json.dumps(form, ensure_ascii=False))
        prompt = Prompt(
            model=self._settings.roles.get(role, self._default),
            system=f"{_render(template, 'system', **fields)}\n\n{instructions}",
            turns=(redacted(_render(template, "user", **fields)),),
            form=form,
            thinking=thinking,
            max_tokens=max_tokens,
        )
        text = await self._text(key, prompt)
        try:
            return _read(text, answer)
        except Unreadable as fault:
            turns = (*prompt.turns, text.strip() or "{}", _render("_answer", "repair", fault=fault))
        repair = prompt.model_copy(update={"turns": turns, "thinking": False})
        return _read(await self._text(f"{key}#repair", repair), answer)

    async def _text(self, key: str, prompt: Prompt) -> str:
        reply = self._meter.replay(key) or await self._buy(key, prompt)
        self._on_spend(self.spend)
        if reply.stop == "too_long":
            raise Unreadable(reply.text)
        if reply.stop == "refused":
            raise Unreadable("The model declined to answer.")
        if reply.stop == "truncated":
            raise Unreadable("The model's answer was cut off at its length limit.")
        return reply.text

    async def _buy(self, key: str, prompt: Prompt) -> Reply:
        provider = await self._connect()
        from agentic_research.llm.prices import Price

        price = Price(self._settings, prompt.model)
        if prompt.model in self._schemaless:
            prompt = prompt.model_copy(update={"form": None})
        try:
            return await self._breaker.call(lambda: self._meter.pay(key, prompt, price, provider.send))
        except Failure as failure:
            if failure.status == 413 or _TOO_LONG.search(str(failure)):
                # Were it to succeed on resuming, the steps after it would be replayed for another answer.
                reason = f"The prompt is too long for {prompt.model}: {failure}"
                return self._meter.keep(key, prompt.model, Reply(text=reason, stop="too_long", usage=None))
            if prompt.form and _NO_SCHEMAS.search(str(failure)):
                self._schemaless.add(prompt.model)
                return await self._buy(key, prompt)
            self._refusal = catalog.refused(self._settings.provider, failure)
            raise self._refusal from failure

    async def _connect(self) -> Provider:
        async with self._connecting:
            if consent := self._consent:
                names = ", ".join(dict.fromkeys([self._default, *self._settings.roles.values()]))
                if not await consent(f"Go on with {names}, for at most ${self.spend.left_usd:.2f}?"):
                    self._refusal = BudgetExhausted("You chose not to pay for a model.")
                self._consent = None
            if self._refusal:
                raise self._refusal
            if self._provider is None:
                # An SDK takes a second or more to import, and the provers should work on meanwhile.
                try:
                    self._provider = await asyncio.to_thread(catalog.connect, self._settings.provider)
                except Unavailable as error:
                    raise Halted(str(error)) from error
            return self._provider


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("agentic_research.llm", "prompts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _render(name: str, block: str, /, **fields: object) -> str:
    template = _templates().get_template(f"{name}.j2")
    return "".join(template.blocks[block](template.new_context(fields))).strip()


def _read(text: str, answer: type[Answer]) -> Answer:
    """Validate the last JSON object of a reply, which may stand among words or in a code fence."""
    decoder = json.JSONDecoder(strict=False)
    found: Any = None
    fault, end = "It holds no JSON object.", 0
    for opening in re.finditer(r'\{\s*("|\}\s*\Z)', text):
        if opening.start() < end:
            continue
        try:
            found, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            # An object nested in a broken one is not the answer, and neither is a draft before it.
            found, fault = None, f"It is not valid JSON: {error}."
            break
    if found is None:
        raise Unreadable(f"The model's answer cannot be read. {fault}")
    try:
        return answer.model_validate_json(json.dumps(found))
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:10]
        )
        raise Unreadable(f"The model's answer does not fit its schema. {faults}") from error
