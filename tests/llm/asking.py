from pydantic import BaseModel


class Count(BaseModel):
    n: int


async def ask(model, key="k", question="How many?", role="prove", **options):
    return (await model.ask(key, "count", Count, role=role, question=question, **options)).n


def billed(server):
    """What Anthropic's published rates for claude-opus-4-6 make of the server's bills."""
    rates = {
        "input_tokens": 5,
        "cache_creation_input_tokens": 6.25,
        "cache_read_input_tokens": 0.5,
        "output_tokens": 25,
    }
    return sum(bill.get(kind, 0) * rate for bill in server.bills for kind, rate in rates.items()) / 1e6
