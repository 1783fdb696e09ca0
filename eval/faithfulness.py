"""Report what the free checks alone make of faithful and subtly unfaithful statements.

    python eval/faithfulness.py [--verbose]

The pairs in faithfulness.jsonl are model-written and model-labelled. An unfaithful statement counts as caught
only if it draws a kind of doubt that its faithful twin does not.
"""

import asyncio
import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from agentic_research.provers.registry import open_prover


async def main() -> None:
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    prover = await open_prover("lean", None, Path.cwd(), lambda _: False)
    seconds: list[float] = []

    async def doubts(source: str) -> dict[str, str]:
        claim = await prover.elaborate(source, trusted=False)
        began = time.perf_counter()
        audit = await prover.audit(claim)
        seconds.append(time.perf_counter() - began)
        return {doubt.kind: doubt.message for doubt in audit.doubts}

    total, caught, doubted = Counter[str](), Counter[str](), 0
    try:
        for pair in map(json.loads, lines):
            fair, foul = await doubts(pair["faithful"]), await doubts(pair["unfaithful"])
            total[pair["error"]] += 1
            caught[pair["error"]] += bool(foul.keys() - fair.keys())
            doubted += bool(fair)
            if "--verbose" in sys.argv:
                print(f"{pair['id']} ({pair['error']}; {seconds[-2]:.2f} s, {seconds[-1]:.2f} s)")
                for label, found in (("faithful", fair), ("unfaithful", foul)):
                    print("".join(f"  {label}: {message}\n" for message in found.values()), end="")
    finally:
        await prover.close()
    for error, count in total.items():
        print(f"{error:28}{caught[error]:3} of {count}")
    print(f"Unfaithful statements caught: {caught.total()} of {len(lines)}")
    print(f"Faithful statements doubted: {doubted} of {len(lines)}")
    print(f"One audit: median {statistics.median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
