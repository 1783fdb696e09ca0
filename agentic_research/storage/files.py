"""Writing a file so that nobody ever sees half of it."""

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Create or replace a file, keeping its permissions and any symbolic link to it."""
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if path.exists():
                # There is something to lose, so the new content must be on the disk first.
                file.flush()
                os.fsync(file.fileno())
                shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
