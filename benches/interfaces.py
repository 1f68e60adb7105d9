"""Time the commands that have no peer: interfaces.py [--runs N] [JOB ...].

Needs `cargo build --release`.
"""

import argparse
import csv
import io
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOMEWORK = ROOT / "examples" / "assignment" / "homework.stat"
STUDENTS = 500
# Right, right by hand, and wrong in three ways, so that every kind of feedback is made.
ANSWERS = [
    ["alpha(anxiety)", "spearman_brown(base, k=2)", "sem(sd=spread, reliability=doubled)", '"b"'],
    ["0.82", "round(2 * base / (1 + base), 2)", "spread * sqrt(1 - doubled)", '"b"'],
    ["alpha(q1..q6)", "spearman_brown(base, k=3)", "sem(sd=spread, reliability=doubled)", '"a"'],
    ["82", "spearman_brown(base, k=2", "sem(sd=spread, reliability=doubled)", '"c"'],
]


@dataclass(frozen=True)
class Bench:
    binary: Path
    runs: int
    scratch: Path

    def run(self, *arguments: str | Path) -> str:
        done = subprocess.run([self.binary, *arguments], cwd=self.scratch, capture_output=True, text=True, check=True)
        return done.stdout

    def seconds(self, *arguments: str | Path) -> float:
        def once() -> float:
            start = time.perf_counter()
            self.run(*arguments)
            return time.perf_counter() - start

        return statistics.median(once() for _ in range(self.runs))


def marking(bench: Bench) -> list[tuple[str, str]]:
    (bench.scratch / "roster.csv").write_text("id\n" + "".join(f"s{n:03}\n" for n in range(STUDENTS)))
    start = time.perf_counter()
    bench.run("handout", HOMEWORK, "-o", "class", "--roster", "roster.csv")
    handouts = time.perf_counter() - start
    for number, copy in enumerate(sorted((bench.scratch / "class").glob("*.stat"))):
        text = copy.read_text()
        for answer in ANSWERS[number % len(ANSWERS)]:
            text = text.replace("???", answer, 1)
        copy.write_text(text)
    grade: list[str | Path] = ["grade", HOMEWORK, "class", "--roster", "roster.csv", "--format", "csv"]
    totals = [float(row["total"]) for row in csv.DictReader(io.StringIO(bench.run(*grade)))]
    if totals != [7, 7, 0.5, 0] * (STUDENTS // len(ANSWERS)):
        raise SystemExit(f"marking: the totals are {totals}")
    return [
        (f"Write {STUDENTS} personal handouts", f"{handouts:.3f} s"),
        (f"Mark {STUDENTS} personal submissions", f"{bench.seconds(*grade):.3f} s"),
    ]


JOBS: dict[str, Callable[[Bench], list[tuple[str, str]]]] = {"marking": marking}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--binary", type=Path, default=ROOT / "target" / "release" / "truescore")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    print("| job | takes |\n| --- | --- |")
    for name in arguments.jobs:
        with tempfile.TemporaryDirectory() as scratch:
            for job, figure in JOBS[name](Bench(arguments.binary.resolve(), arguments.runs, Path(scratch))):
                print(f"| {job} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
