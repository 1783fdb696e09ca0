import asyncio
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from agentic_research.provers.cache import is_made, make_once
from agentic_research.provers.processes import confined, confinement, run_tool

pytestmark = pytest.mark.anyio


async def test_a_confined_program_cannot_reach_our_own_loopback_server(tmp_path):
    if "no network (seccomp)" not in await confinement():
        pytest.skip("this system has no seccomp")
    with socket.create_server(("127.0.0.1", 0)) as server:
        program = f"import socket; socket.create_connection({server.getsockname()})"
        python = str(Path(sys.executable).resolve())
        command = confined([python, "-I", "-S", "-c", program], tmp_path, [Path(sys.base_prefix)])
        assert "PermissionError" in subprocess.run(command, capture_output=True, text=True).stderr


async def test_cancelling_a_tool_ends_its_children_too():
    tool = asyncio.create_task(run_tool("sh", "-c", "sleep 600 & echo $! > part; mv part pid; wait"))
    while not Path("pid").exists():
        await asyncio.sleep(0.01)
    child = psutil.Process(int(Path("pid").read_text()))
    tool.cancel()
    async with asyncio.timeout(10):
        while child.is_running() and child.status() != psutil.STATUS_ZOMBIE:
            await asyncio.sleep(0.01)
    assert tool.cancelled()


async def test_two_first_runs_make_a_folder_once_and_an_interrupted_one_counts_for_nothing(tmp_path):
    folder, made = tmp_path / "lean", []

    async def interrupted(into):
        (into / "half").touch()
        raise asyncio.CancelledError

    async def make(into):
        await asyncio.sleep(0.05)
        made.append(list(into.iterdir()))

    with pytest.raises(asyncio.CancelledError):
        await make_once(folder, interrupted)
    assert not is_made(folder)
    await asyncio.gather(make_once(folder, make), make_once(folder, make))
    assert made == [[]]


async def test_a_program_that_insists_on_tmp_gets_one_of_its_own():
    limits = "".join(await confinement(with_tmp=True))
    if "Landlock" not in limits or "all of /tmp" in limits:
        pytest.skip("this system has no Landlock or no user namespaces")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        scratch, project, other = (Path(folder, name) for name in ("scratch", "project", "other"))
        for each in (scratch, project, other):
            each.mkdir()
            (each / "file").write_text(each.name)
        script = f"cat {folder}/*/file; echo a > {folder}/own; cat {folder}/own; echo b | tee {folder}/*/file"
        command = confined(
            ["/bin/sh", "-c", script], scratch, [project, Path("/bin"), Path("/usr")], with_tmp=True
        )
        assert subprocess.run(command, capture_output=True, text=True).stdout == "projectscratcha\nb\n"
        assert [(each / "file").read_text() for each in (scratch, project, other)] == [
            "b\n",
            "project",
            "other",
        ]
        assert not Path(folder, "own").exists()
