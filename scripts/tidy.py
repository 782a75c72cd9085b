"""Runs clang-tidy on each source that has been recompiled since it last passed."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = [ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"]

# One instruction set of each vector kernel, and a bound on the analyser's search, to save minutes.
FLAGS = ["-DHWY_COMPILE_ONLY_STATIC", "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]


def passes(entry: dict[str, str]) -> bool:
    words = shlex.split(entry["command"])
    compiled = Path(entry["directory"], words[words.index("-o") + 1])
    stamp = compiled.with_suffix(".tidy")
    changed = max(path.stat().st_mtime for path in [compiled, *SETTINGS])
    if stamp.exists() and stamp.stat().st_mtime >= changed:
        return True
    command = ["clang-tidy", "--quiet", "-p", sys.argv[1], entry["file"]]
    command += [f"--extra-arg={flag}" for flag in FLAGS]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    entries = json.loads(Path(sys.argv[1], "compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, entries)).count(False)
    print(f"clang-tidy: {len(entries) - failures} of {len(entries)} sources pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
