"""Runs a batch's jobs on a Dask cluster. The program holds this text, and starts it with a plan.

Inputs and outputs travel with each job, so no disk is shared. A worker needs only the program:
these functions go to it by value. Each finished job is a line of JSON on stdout.
"""

import importlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

Files = dict[str, bytes]
Outcome = tuple[int, str, Files]


def failure(cause: str) -> Outcome:
    return 3, json.dumps({"error": cause}), {}


def find_program(hint: str, version: str) -> str | None:
    """Remembered in the worker's environment, since functions are sent anew each time."""
    key = f"MUSLIN_PROGRAM_{version}"
    for place in (Path(sys.executable).with_name("muslin"), "muslin", hint):
        if key not in os.environ and (program := shutil.which(place)):
            said = subprocess.run(
                [program, "--version"], capture_output=True, text=True, check=False
            )
            if said.stdout.split() == ["muslin", version]:
                os.environ[key] = program
    return os.environ.get(key)


def work(words: list[str], inputs: Files, hint: str, version: str, mark: str) -> Outcome:
    program = find_program(hint, version)
    if program is None:
        return failure(f"a worker has no muslin {version} on its PATH")
    with tempfile.TemporaryDirectory(prefix="muslin-") as scratch:
        depth = max((Path(name).parts.count("..") for name in inputs), default=0)
        folder, output = Path(scratch, "in", *["up"] * depth), Path(scratch, "out")
        folder.mkdir(parents=True)
        output.mkdir()
        for name, content in inputs.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        command = [program, *(word.replace(mark, str(output)) for word in words)]
        command.insert(command.index("--"), "--threads=1")
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        files = [path for path in output.rglob("*") if path.is_file()]
        return (
            done.returncode,
            done.stdout,
            {str(path.relative_to(output)): path.read_bytes() for path in files},
        )


def keep(index: int, outcome: Outcome, folder: Path) -> None:
    status, printed, files = outcome
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        path = (folder / name).resolve()
        if path.is_relative_to(folder.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    print(json.dumps({"job": index, "status": status, "printed": printed}), flush=True)


def run(plan: dict[str, Any]) -> None:
    dask = importlib.import_module("distributed")
    with dask.Client(plan["scheduler"], timeout=15) as client:
        waiting = enumerate(plan["jobs"])
        running: dict[Any, int] = {}
        finished = dask.as_completed()
        if not client.nthreads():
            print("Waiting for a worker to join the cluster", file=sys.stderr)
        for turn in itertools.count():
            if turn % 16 == 0:  # Only enough jobs to keep the workers busy are in memory at once.
                window = 4 * sum(client.nthreads().values()) + 4
            for index, job in itertools.islice(waiting, max(window - len(running), 0)):
                inputs = {name: Path(plan["folder"], name).read_bytes() for name in job["inputs"]}
                task = partial(
                    work, job["words"], inputs, plan["program"], plan["version"], plan["mark"]
                )
                future = client.submit(task, pure=False)
                running[future] = index
                finished.add(future)
            if not running:
                return
            future = next(finished)
            index = running.pop(future)
            error = future.exception()
            outcome = failure(f"on the cluster: {error}") if error else future.result()
            keep(index, outcome, Path(plan["jobs"][index]["output"]))


if __name__ == "__main__":
    try:
        warnings.filterwarnings("ignore", "Sending large graph")
        run(json.loads(Path(sys.argv[1]).read_bytes()))
    except ImportError:
        advice = f"--scheduler needs Dask: {sys.executable} -m pip install distributed"
        print(json.dumps({"error": advice}))
    except (OSError, ValueError) as error:
        print(json.dumps({"error": f"--scheduler: {error}"}))
    except KeyboardInterrupt:
        sys.exit(1)
