"""The user's cache: installed provers, and whatever is built once for them."""

import asyncio
import fcntl
import os
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

import platformdirs

from agentic_research.models.errors import Unavailable


def cache_folder() -> Path:
    stated = os.environ.get("AGENTIC_RESEARCH_CACHE")
    return Path(stated).absolute() if stated else platformdirs.user_cache_path("agentic-research")


def is_made(folder: Path) -> bool:
    return (folder / ".complete").exists()


async def make_once(folder: Path, make: Callable[[Path], Awaitable[None]]) -> Path:
    """Fill `folder` unless that is done. Other processes wait, and an interrupted try counts for nothing."""
    if is_made(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f"{folder.name}.lock").open("w") as lock:
            while not _take(lock.fileno()):
                await asyncio.sleep(0.1)
            if not is_made(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(exist_ok=True)
                await make(folder)
                (folder / ".complete").touch()
    except OSError as error:
        raise Unavailable(
            f"Cannot write {folder}: {error}. Make room, or name another folder in AGENTIC_RESEARCH_CACHE."
        ) from error
    return folder


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
