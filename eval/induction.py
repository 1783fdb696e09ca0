"""Prove the theorems of eval/induction/*.lean with no model, and time the search for each file's laws.

The problems are model-written. From the repository's root:

    python -m eval.induction [SECONDS_PER_PROBLEM]
"""

import asyncio
import sys
import time
from pathlib import Path

from agentic_research.models.proof import Certificate, Claim, Proof
from agentic_research.provers.backend import ProverBackend
from agentic_research.provers.registry import open_prover

LAW_SECONDS = 25


async def is_certified(prover: ProverBackend, claim: Claim, proof: Proof | None) -> bool:
    return proof is not None and isinstance(await prover.certify(claim, proof), Certificate)


async def main(seconds: float) -> None:
    prover = await open_prover("lean", None, Path.cwd(), lambda _: True)
    outcomes = []
    try:
        for path in sorted(Path(__file__).with_suffix("").glob("*.lean")):
            definitions, *theorems = path.read_text(encoding="utf-8").split("\ntheorem ")
            for theorem in theorems:
                claim = await prover.elaborate(f"{definitions}\ntheorem {theorem}", trusted=True)
                start = time.monotonic()
                outcomes.append(
                    await is_certified(prover, claim, (await prover.automate(claim, seconds)).proof)
                )
                print(
                    f"{claim.name:20}{'proved' if outcomes[-1] else 'open'} {time.monotonic() - start:.1f} s"
                )
            start = time.monotonic()
            laws = await prover.laws(definitions, LAW_SECONDS)
            proved = sum([await is_certified(prover, law.claim, law.proof) for law in laws])
            print(f"{path.name}: {len(laws)} laws, {proved} proved, {time.monotonic() - start:.1f} s")
    finally:
        await prover.close()
    print(f"{sum(outcomes)} of {len(outcomes)} proved")


if __name__ == "__main__":
    asyncio.run(main(float(sys.argv[1]) if sys.argv[1:] else 10))
