"""Time Truescore and its peers side by side: compare.py [--data FOLDER] [--runs N] [WORKLOAD ...].

Needs polars and NumPy, and `cargo build --release`. R, with data.table, mirt and TAM, is timed too if Rscript is on the PATH.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Workload:
    script: str
    # Simulations draw other random numbers than the peer does.
    tolerance: float = 1e-9
    # `Python` runs peer.py. `R`, and the packages that fit the same model, run peer.R.
    peers: tuple[str, ...] = ("Python",)
    # Its name in those files, if it isn't the same.
    peers_job: str | None = None


THREE = "a = q1..q10, b = q11..q20, c = q21..q30"
FIVE = f"{THREE}, d = q31..q40, e = q41..q50"

FAY = 'design weight=w, replicates=columns("rw*"), method="fay"'

WORKLOADS = {
    "class": Workload("load class.csv; r(math, english)", peers=("Python", "R")),
    "correlate": Workload("load register.csv; r(math, english)", peers=("Python", "R")),
    "groups": Workload("load register.csv; mean((r(math, english) by school).value)"),
    "families": Workload("load families.csv; mean((mean(x) by family).value)"),
    # The peer is lavaan.
    "polychoric": Workload("load survey.csv; polychoric(q1..q25).q1[2]", tolerance=1e-6, peers=("R",)),
    "cfa": Workload(f"load traits.csv; cfa([{FIVE}]).chi2", tolerance=1e-6, peers=("R",)),
    "cfa-ordered": Workload(f"load traits.csv; cfa([{FIVE}], ordered=true).chi2", tolerance=1e-6, peers=("R",)),
    "cfa-fiml": Workload(f"load traits-gaps.csv; cfa([{THREE}], fiml=true).chi2", tolerance=1e-5, peers=("R",)),
    "invariance": Workload(
        f"load traits.csv; invariance([{FIVE}], group=country).steps.chi2[3]", tolerance=1e-6, peers=("R",)
    ),
    "spearman": Workload("load register.csv; spearman(math, english)"),
    "roc": Workload("load register.csv; roc(test, actual)"),
    "logistic": Workload(
        'load register.csv; logistic(actual == "yes", on=[math, english, science, history]).coefficients.estimate[2]',
        tolerance=1e-7,
        peers=("Python", "R"),
    ),
    # The peer sums in single precision.
    "items": Workload("load exam.csv; alpha(q1..q60)", tolerance=1e-5),
    "bootstrap": Workload("load survey.csv; se bootstrap(alpha(q1..q25), times=10000)", tolerance=0.05),
    "simulate": Workload("sd(repeat(1000000, mean(normal(50, mean=100, sd=15))))", tolerance=0.01),
    # Both sides count the values, since a mean of 25 million with its interval would take longer than the reshaping.
    "long": Workload("load panel.csv; n(long(data, id=id, columns=q1..q25).value)"),
    "stack": Workload('load spring.csv as spring; load autumn.csv as autumn; mean(stack(spring, autumn, label="wave").math)'),
    "join": Workload("load roll.csv as roll; load retest.csv as retest; mean(join(roll, retest, on=id).retest)"),
    "join-many": Workload(
        "load roll.csv as roll; load schools.csv as schools; mean(join(roll, schools, on=school, many=true).size)"
    ),
    "row-sd": Workload("load panel.csv; mean(row_sd(q1..q25))"),
    "row-min": Workload("load panel.csv; mean(row_min(q1..q25))"),
    "row-max": Workload("load panel.csv; mean(row_max(q1..q25))"),
    "n-missing": Workload("load panel.csv; mean(n_missing(q1..q25))"),
    "longest-run": Workload("load panel.csv; mean(longest_run(q1..q25))"),
    "mahalanobis": Workload("load panel.csv; max(mahalanobis(q1..q25))"),
    "irt": Workload(
        'load calibration.csv; irt(q1..q40, model="2pl").log_likelihood', tolerance=1e-8, peers=("mirt", "TAM")
    ),
    "irt-printed": Workload(
        'load calibration.csv; let fit = irt(q1..q40, model="2pl"); fit; fit.log_likelihood',
        tolerance=1e-8,
        peers=("TAM",),
        peers_job="irt",
    ),
    "rasch": Workload(
        'load calibration.csv; irt(q1..q40, model="rasch").log_likelihood', tolerance=1e-8, peers=("mirt", "TAM")
    ),
    "guessing": Workload(
        'load guessing.csv; irt(q1..q40, model="3pl").log_likelihood', tolerance=1e-6, peers=("mirt",)
    ),
    "scoring": Workload("load bank.csv as bank; load exam.csv; sd(score(q1..q60, bank=bank).theta)", tolerance=1e-4),
    "replicates": Workload(
        f'load international.csv; {FAY}; mean((mean(plausible(columns("pv*"))) by country).se)', tolerance=1e-8
    ),
    # The peer is survey.
    "design-r": Workload(f"load national.csv; {FAY}; r(pv1, ses).se", tolerance=1e-7, peers=("R",)),
    "design-regress": Workload(f"load national.csv; {FAY}; regress(pv1, on=ses).slope.se", tolerance=1e-7, peers=("R",)),
    "design-alpha": Workload(f"load national.csv; {FAY}; alpha(pv1..pv10).se", tolerance=1e-6, peers=("R",)),
    "graded": Workload(
        'load survey.csv; irt(q1..q25, model="graded").log_likelihood', tolerance=1e-8, peers=("mirt",)
    ),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    # What the peer reports for itself, without its start-up.
    after_imports: float | None


def run_once(command: list[str], folder: Path) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        messages = errors.read()
        if status != 0:
            sys.exit(f"{' '.join(command)} failed:\n{messages}")
        own = re.search(r"([\d.]+) s after imports", messages)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Run(seconds, megabytes, output.read(), float(own[1]) if own else None)


def median_run(runs: list[Run]) -> Run:
    seconds = statistics.median_low(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == seconds)


def peer_command(who: str, name: str) -> list[str]:
    if who == "Python":
        return [sys.executable, str(HERE / "peer.py"), name]
    return ["Rscript", str(HERE / "peer.R"), name if who == "R" else f"{name}_{who.lower()}"]


def compare(name: str, binary: Path, folder: Path, runs: int) -> str:
    workload = WORKLOADS[name]
    present = [who for who in workload.peers if who == "Python" or shutil.which("Rscript")]
    if not present:
        return f"| {name} | needs R | | | | | |"
    commands = {"ours": [str(binary), "-e", workload.script]} | {
        who: peer_command(who, workload.peers_job or name) for who in present
    }
    answer = json.loads(run_once([*commands["ours"], "--format", "json"], folder).output.splitlines()[-1])["value"]
    # Taking turns spreads any drift in the machine's speed over all of them.
    turns = [{who: run_once(command, folder) for who, command in commands.items()} for _ in range(runs)]
    peers = {who: median_run([turn[who] for turn in turns]) for who in commands}
    ours = peers.pop("ours")
    for who, peer in peers.items():
        is_better = workload.script.endswith(".log_likelihood") and answer > float(peer.output)
        if not is_better and not math.isclose(float(peer.output), answer, rel_tol=workload.tolerance):
            sys.exit(f"{name}: Truescore gives {answer}, but {who} gives {peer.output}")
    who, peer = min(peers.items(), key=lambda named: named[1].seconds)
    warm = f"{peer.after_imports:.3f} s" if peer.after_imports else ""
    cells = [name, f"{ours.seconds:.3f} s", f"{who} {peer.seconds:.3f} s", f"{peer.seconds / ours.seconds:.1f}x", warm]
    return f"| {' | '.join(cells)} | {ours.megabytes:.0f} MB | {peer.megabytes:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "target" / "bench-data")
    parser.add_argument("--binary", type=Path, default=HERE.parents[1] / "target" / "release" / "truescore")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not (arguments.data / "traits-gaps.csv").exists():
        subprocess.run([sys.executable, str(HERE / "make_data.py"), str(arguments.data)], check=True)
    print("| workload | Truescore | fastest peer | ratio | peer without start-up | our memory | peer's memory |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name in arguments.workloads:
        print(compare(name, arguments.binary.resolve(), arguments.data, arguments.runs), flush=True)


if __name__ == "__main__":
    main()
