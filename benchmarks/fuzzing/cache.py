"""A folder of things that are made once, each named by a hash of all that it is made from."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Callable, Iterable

from toolchain import built, progress

SOURCE = Path(__file__).resolve().parents[2]


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:12]


def digest_files(paths: Iterable[Path]) -> str:
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


def files_below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def source_commit() -> str:
    if shutil.which("git") is None:
        return ""
    return subprocess.run(["git", "--no-optional-locks", "rev-parse", "--short", "HEAD"],
                          cwd=SOURCE, capture_output=True, text=True).stdout.strip()


class Cache:
    """One benchmark holds it at a time, so that none builds or runs beside another's trials."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        self.lock = os.open(self.root / "lock", os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress(f"waiting for the other benchmark that uses {self.root}")
            fcntl.flock(self.lock, fcntl.LOCK_EX)

    def entry(self, name: str, make: Callable[[Path], object]) -> Path:
        """`make` fills an empty folder, unless an earlier call got to the end."""
        folder = self.root / name
        mark = folder.with_name(f"{folder.name}.done")
        if not (mark.exists() and folder.exists()):
            mark.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            make(folder)
            mark.touch()
        return folder

    def snapshot(self, build: Path) -> Path:
        """A copy of AdaRare's programs, which is a build tree itself and is named by their hash."""
        with tempfile.TemporaryDirectory(dir=self.root) as name:
            draft = Path(name)
            for part in ("bin", "lib/adarare", "share/adarare"):
                shutil.copytree(built(build, part), draft / part, symlinks=True)

            def keep(folder: Path) -> None:
                (draft / "commit").write_text(source_commit())
                for part in draft.iterdir():
                    part.rename(folder / part.name)

            return self.entry(f"adarare/{digest_files(files_below(draft))}", keep)
