"""Runs quakepipe's filters, and reads what they write."""

import csv
import io
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample-data"


def run(command: str) -> bytes:
    shell = ["bash", "-o", "pipefail", "-c", command]
    done = subprocess.run(shell, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stderr.decode()}")
    return done.stdout


def rows(command: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(command).decode())))


def motions(command: str) -> list[tuple[float, list[NDArray[np.float64]]]]:
    """The step and the components of each series of a binary stream."""
    stream, found = io.BytesIO(run(command)), []
    while "_version" not in (array := np.load(stream)).dtype.names:
        names = [name for name in array.dtype.names if name.startswith("accel_")]
        found.append((float(array["_step"][0]), [array[name][0].copy() for name in names]))
    return found


def seconds(command: str, runs: int = 3) -> float:
    """The best wall time of a whole pipeline, start-up included."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        run(f"{{ {command}; }} >/dev/null")
        times.append(time.perf_counter() - start)
    return min(times)
