"""Time the HOL4 cursor beside hol4-mcp, and count the theorems that each passes.

    HOLDIR=... python eval/hol4_cursor.py --peer PATH/bin/hol4-mcp FIRSTScript.sml SECONDScript.sml ...

Each script must be one that Holmake accepts. Both tools work on a copy, and start with no HOL running.
The peer's own start-up is left out of its times, and our heap cache is filled beforehand.
"""

import argparse
import asyncio
import json
import math
import os
import re
import tempfile
import time
from pathlib import Path

from agentic_research.provers.registry import open_prover

UNSOUND = """Theory unsound

Theorem cheated:
  1 = 2
Proof
  cheat
QED

Theorem on_cheated:
  2 = 1
Proof
  ACCEPT_TAC (SYM cheated)
QED

Theorem failed:
  3 = 4
Proof
  simp []
QED

Theorem on_failed:
  4 = 3
Proof
  ACCEPT_TAC (SYM failed)
QED

Theorem sound:
  !n. n + 0 = n
Proof
  simp []
QED
"""


class Ours:
    async def open(self, path):
        self.path, self.prover = path, await open_prover("hol4", None, path.parent, lambda _: False)
        self.cursor = self.prover.cursor("", path)

    async def goals(self, line):
        self.cursor.text = self.path.read_text()
        return await self.cursor.goals(line, 0)

    async def passes(self, name):
        self.cursor.text = self.path.read_text()
        return (await self.cursor.check(name)).passed

    async def close(self):
        await self.prover.close()


class Peer:
    def __init__(self, program):
        self.program = program

    async def open(self, path):
        pipe, self.path = asyncio.subprocess.PIPE, path
        self.server = await asyncio.create_subprocess_exec(
            self.program, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.DEVNULL, limit=2**26,
            env={**os.environ, "FASTMCP_CHECK_FOR_UPDATES": "off"},
        )  # fmt: skip
        client = {"name": "benchmark", "version": "0"}
        await self._ask("initialize", protocolVersion="2025-03-26", capabilities={}, clientInfo=client)
        self.server.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')

    async def _ask(self, method, **params):
        self.server.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
        )
        while "id" not in (reply := json.loads(await self.server.stdout.readline())):
            pass
        return reply["result"]

    async def _tool(self, name, **arguments):
        return (await self._ask("tools/call", name=name, arguments=arguments))["content"][0]["text"]

    async def goals(self, line):
        return await self._tool("hol_state_at", line=line, col=1, file=str(self.path))

    async def passes(self, name):
        return "Status: OK" in await self._tool("hol_check_proof", theorem=name, file=str(self.path))

    async def close(self):
        await self._tool("hol_stop")
        self.server.stdin.close()
        await self.server.wait()


async def timed(work):
    """A time counts only if goals came of it."""
    start = time.monotonic()
    answer = await work
    if isinstance(answer, str) and "=== Goal" not in answer:
        print("  no goals:", answer[:200].replace("\n", " "))
        return math.nan
    return round(time.monotonic() - start, 3)


def proofs(text):
    """Each Theorem block's name, and the lines of its Proof and QED."""
    blocks = re.finditer(
        r"(?ms)^(?:Theorem|Triviality) +([\w']+)(?:\[[^\]]*\])?\s*:.*?^(Proof)\b.*?^QED", text
    )
    return [(b[1], text.count("\n", 0, b.start(2)) + 1, text.count("\n", 0, b.end()) + 1) for b in blocks]


async def measure(tool, script, count):
    text = script.read_text()
    found, lines = proofs(text), text.split("\n")
    _, first, _ = next(each for each in found[len(found) // 2 :] if each[2] - each[1] > 6)
    _, early, _ = next(each for each in found[len(found) // 12 :] if lines[each[1] - 1].strip() == "Proof")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / script.name
        path.write_text(text)
        await tool.open(path)
        row = {"cold": await timed(tool.goals(first + 1))}
        row["next line"] = sorted([await timed(tool.goals(first + n)) for n in range(2, 7)])[2]
        lines[early - 1] = "Proof\n  ALL_TAC >>"
        path.write_text("\n".join(lines))
        row["after an earlier proof is edited"] = await timed(tool.goals(first + 2))
        theorem = max(n for n in range(early) if lines[n].startswith(("Theorem", "Triviality")))
        lines[theorem] = "val inserted = 1;\n" + lines[theorem]
        path.write_text("\n".join(lines))
        row["after an earlier declaration is added"] = await timed(tool.goals(first + 3))
        lines[early - 1] += " ALL_TAC >>"
        path.write_text("\n".join(lines))
        row["visiting an edit and coming back"] = round(
            await timed(tool.goals(early + 2)) + await timed(tool.goals(first + 3)), 3
        )
        if count:
            path.write_text(text)
            start = time.monotonic()
            row["passed"] = f"{sum([await tool.passes(name) for name, _, _ in found])} of {len(found)}"
            row["checking all"] = round(time.monotonic() - start, 1)
        await tool.close()
    return row


async def wrongly_passed(tool):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "unsoundScript.sml"
        path.write_text(UNSOUND)
        await tool.open(path)
        assert await tool.passes("sound")
        passed = [name for name in ("on_cheated", "on_failed") if await tool.passes(name)]
        await tool.close()
    return passed


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="+", type=Path)
    parser.add_argument("--peer", help="the hol4-mcp program")
    parser.add_argument("--times-only", action="store_true")
    given = parser.parse_args()
    tools = {"ours": Ours()} | ({"hol4-mcp": Peer(given.peer)} if given.peer else {})
    for name, tool in tools.items():
        print(name, "wrongly passes:", await wrongly_passed(tool), flush=True)
    for script in given.scripts:
        await measure(Ours(), script, count=False)
        for name, tool in tools.items():
            print(
                script.name, name, json.dumps(await measure(tool, script, not given.times_only)), flush=True
            )


if __name__ == "__main__":
    asyncio.run(main())
