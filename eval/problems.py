"""Score a file of problems through `agentic-research eval`, with no model.

python eval/problems.py FILE.jsonl --mode refute [--timeout 10] [--only ID ...]

A problem is solved if it gets the verdict that the mode seeks and plain `lean` accepts its certificate.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = Path(sys.executable).with_name("agentic-research")
SOUGHT = {
    "prove": {"proved"},
    "refute": {"disproved"},
    "conjecture": {"proved"},
    "research": {"proved", "disproved"},
}


def run(*arguments: str, folder: Path) -> str:
    done = subprocess.run([COMMAND, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return done.stdout


def accepted(lean: str, certificate: str) -> bool:
    done = subprocess.run([lean, certificate], capture_output=True, check=False)
    return done.returncode == 0 and b"sorry" not in done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", type=Path)
    parser.add_argument("--mode", choices=SOUGHT, required=True)
    parser.add_argument("--timeout", default="10", help="seconds for each problem")
    parser.add_argument("--only", nargs="+", metavar="ID")
    options = parser.parse_args()
    lines = filter(str.strip, options.problems.read_text(encoding="utf-8").split("\n"))
    chosen = [line for line in lines if not options.only or json.loads(line)["id"] in options.only]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "problems.jsonl").write_text("\n".join(chosen), encoding="utf-8")
        run("setup", folder=folder)
        lean = json.loads(run("doctor", "--json", folder=folder))["lean"]["path"]
        settings = ("--mode", options.mode, "--timeout", options.timeout, "--jobs", "1", "--no-model")
        answer = run("eval", "--problems", "problems.jsonl", "--json", *settings, folder=folder)
        rows = json.loads(answer)["results"]
        settled = [row for row in rows if row["verdict"] in SOUGHT[options.mode]]
        rejected = [row for row in settled if not accepted(lean, row["certificate"])]
    seconds = [row["seconds"] for row in rows]
    print(f"Solved {len(settled) - len(rejected)} of {len(rows)}.")
    print(f"Seconds: median {statistics.median(seconds):.2f}, total {sum(seconds):.1f}.")
    print("Missed:", *[row["id"] for row in rows if row not in settled] or ["none"])
    if rejected:
        sys.exit(f"Rejected by plain lean: {' '.join(str(row['id']) for row in rejected)}")


if __name__ == "__main__":
    main()
