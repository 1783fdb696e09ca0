"""Measure `eval --scheduler` on a loopback cluster, with no model. From the repository's root:

    python -m eval.scaling speed [PROBLEMS]     two single-core workers against one (Linux, 2 cores or more)
    python -m eval.scaling memory [PROBLEMS]    the caller's memory as the rows come in

The problems are made up here: each differs from the others, and costs about the same.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.eval.loopback import Loopback


def searched(n: int) -> str:
    return (
        f"def total : List Nat → Nat\n  | [] => 0\n  | x :: xs => x + {n} + total xs\n\n"
        "theorem t (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys"
    )


def immediate(n: int) -> str:
    return f"theorem t : {n} = {n}"


def start(cluster: Loopback, folder: Path, statements: list[str]) -> subprocess.Popen[bytes]:
    lines = (json.dumps({"id": n, "statement": each}) for n, each in enumerate(statements))
    (folder / "problems.jsonl").write_text("\n".join(lines))
    (folder / "rows.jsonl").write_text("")
    command = [sys.executable, "-m", "agentic_research", "eval", "--no-model", "--timeout", "20"]
    command += ["--problems", "problems.jsonl", "--output", "rows.jsonl", "--scheduler", cluster.address]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def seconds(process: subprocess.Popen[bytes], count: int) -> float:
    """Give the time that the summary reports, which leaves out starting the command."""
    summary = process.communicate()[0].decode()
    assert f"{count} solved" in summary, summary
    return float(summary.split()[3])


def speed(cluster: Loopback, folder: Path, count: int = 80) -> None:
    times = []
    for turn, core in enumerate(sorted(os.sched_getaffinity(0))[:2]):
        cluster.add_worker(before=("taskset", "--cpu-list", str(core)))
        cluster.wait_for_workers()
        fresh = [searched(1000 + turn * (count + 6) + n) for n in range(count + 6)]
        seconds(start(cluster, folder, fresh[:6]), 6)  # Warms the provers.
        times.append(seconds(start(cluster, folder, fresh[6:]), count))
        print(f"Workers: {turn + 1}. {count} problems in {times[-1]:.1f} s.")
    print(f"Speed-up: {times[0] / times[1]:.2f}x. The scheduler and the caller had no core set aside.")


def memory(cluster: Loopback, folder: Path, count: int = 10_000) -> None:
    cluster.add_worker()
    cluster.add_worker()
    process = start(cluster, folder, [immediate(n) for n in range(count)])
    caller, done, mark = psutil.Process(process.pid), 0, count // 10
    with (folder / "rows.jsonl").open("rb") as rows:
        while process.poll() is None:
            done += rows.read().count(b"\n")
            if done >= min(mark, count * 0.99) and mark <= count:
                size, busy = caller.memory_info().rss / 1e6, sum(caller.cpu_times()[:2])
                age = time.time() - caller.create_time()
                print(f"{done:6} rows: {size:.1f} MB, {busy:.1f} s of CPU in {age:.0f} s", flush=True)
                mark += count // 10
            time.sleep(0.1)
    print(f"{count} problems in {seconds(process, count):.0f} s.")


if __name__ == "__main__":
    if sys.argv[1:2] not in (["speed"], ["memory"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name, Loopback() as loopback:
        {"speed": speed, "memory": memory}[sys.argv[1]](loopback, Path(name), *map(int, sys.argv[2:]))
