"""Runs clang-tidy on each source that has not already passed as it is, in any checkout."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = [ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"]

# One instruction set of each vector kernel, and a bound on the analyser's search, to save minutes.
FLAGS = ["-DHWY_COMPILE_ONLY_STATIC", "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]

PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "muslin-tidy")
VERSION = subprocess.check_output(["clang-tidy", "--version"])


def stamp_for(entry: dict[str, str]) -> Path:
    """Named by the tool, the flags, and each of the project's files that the compiler read."""
    words = shlex.split(entry["command"])
    query = ["ninja", "-C", entry["directory"], "-t", "deps", words[words.index("-o") + 1]]
    lines = subprocess.check_output(query, text=True).splitlines()
    read = {
        Path(entry["directory"], line.strip()).resolve() for line in lines if line.startswith(" ")
    }
    digest = hashlib.sha256(VERSION + str(words + FLAGS).replace(str(ROOT), "").encode())
    for path in sorted({*read, *SETTINGS, Path(entry["file"])}):
        if path.is_relative_to(ROOT):
            digest.update(path.read_bytes().replace(bytes(ROOT), b""))
    return PASSED / digest.hexdigest()


def source_for(file: Path) -> Path:
    """The analyser looks into the sources that a unity file includes only if it has this name."""
    if file.parent.name != "Unity":
        return file
    sources = re.findall(r'#include "(.*)"', file.read_text())
    unified = file.with_name("UnifiedSource.cpp")
    unified.write_text(
        "".join(f'#include "{own}"  // NOLINT(bugprone-suspicious-include)\n' for own in sources)
    )
    if Path(sources[0]).is_relative_to(ROOT / "tests"):
        shutil.copy(ROOT / "tests/.clang-tidy", file.parent)
    return unified


def passes(entry: dict[str, str]) -> bool:
    stamp = stamp_for(entry)
    if stamp.exists():
        return True
    words = shlex.split(entry["command"])
    command = ["clang-tidy", "--quiet", str(source_for(Path(entry["file"])))]
    command += ["--", *words[1 : words.index("-o")], *FLAGS]
    result = subprocess.run(
        command, cwd=entry["directory"], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, entries)).count(False)
    print(f"clang-tidy: {len(entries) - failures} of {len(entries)} sources pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
