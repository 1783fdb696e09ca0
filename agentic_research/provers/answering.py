"""Turn a prover's silence into an error that users can read."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from agentic_research.models.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Answering:
    """Decorates work with no way to say "unknown": if the prover gives no answer, it is not usable."""

    prover: str
    failure: type[Exception]

    def __call__(self, work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        @wraps(work)
        async def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
            try:
                return await work(*args, **kwargs)
            except self.failure as failure:
                raise Unavailable(f"{self.prover} gave no answer: {failure}") from None

        return guarded
