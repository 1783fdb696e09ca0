"""What a call costs, and the most that it can cost."""

from datetime import UTC, datetime
from decimal import Decimal

from genai_prices import Usage as Tokens
from genai_prices import calc_price
from genai_prices.types import ModelPrice

from agentic_research.llm.providers import catalog
from agentic_research.llm.wire import Usage
from agentic_research.models.errors import Unavailable
from agentic_research.models.request import Settings

REGIONAL_PREMIUM = 1.1
CACHE_WRITE_PREMIUM = Decimal("1.25")


class Price:
    """The rates of one model: those that the user stated, or else those that genai-prices lists."""

    def __init__(self, settings: Settings, model: str) -> None:
        self._premium = 1.0
        if model in settings.prices:
            given, made = (Decimal(str(rate)) for rate in settings.prices[model])
            self._rates = ModelPrice(
                input_mtok=given, output_mtok=made, cache_write_mtok=given * CACHE_WRITE_PREMIUM
            )
            return
        try:
            listed = calc_price(Tokens(), model, **catalog.price_list(settings.provider))  # type: ignore[call-overload]
            self._rates = listed.model.get_prices(datetime.now(UTC))
            if self._rates.input_mtok is None or self._rates.output_mtok is None:
                raise LookupError(model)
        except LookupError:
            raise Unavailable(
                f"The price of {model} on {settings.provider} is not known, so the budget cannot be kept. "
                f"Check the name, or state dollars per million input and output tokens: "
                f"--price {model}=IN,OUT (0,0 for a model that you run yourself)."
            ) from None
        self._premium = REGIONAL_PREMIUM

    @property
    def per_million(self) -> tuple[float, float]:
        """The rates for input and for output, at a short prompt."""
        given, made = Usage(input_tokens=1, output_tokens=0), Usage(input_tokens=0, output_tokens=1)
        return round(self.cost(given) * 1e6, 6), round(self.cost(made) * 1e6, 6)

    def cost(self, usage: Usage) -> float:
        tokens = Tokens(**usage.model_dump(exclude={"regional"}))
        return float(self._rates.calc_price(tokens)["total_price"]) * (self._premium if usage.regional else 1)

    def worst(self, input_tokens: int, output_tokens: int) -> float:
        """Price these counts at the dearest rate: in their tier, regional, written to the cache or not."""
        return max(
            self.cost(
                Usage(
                    input_tokens=input_tokens,
                    output_tokens=output_tokens,
                    cache_write_tokens=written,
                    regional=True,
                )
            )
            for written in (0, input_tokens)
        )
