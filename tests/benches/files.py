"""Time loading, saving and joining a large table, beside the fastest peer for each: files.py [--runs N] [JOB ...].

Needs `cargo build --release`, and polars, NumPy, pandas, fastexcel, xlsxwriter and pyreadstat.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from compare import HERE, median_run, run_once

ROWS = 1_000_000
# At a million rows an .ods file would pass the limit on unpacked bytes.
ODS_ROWS = 100_000
PEER = """
import sys, time, {imports}
start = time.perf_counter()
print(({table})['math'].mean())
print(f"{{time.perf_counter() - start:.3f}} s after imports", file=sys.stderr)
"""


@dataclass(frozen=True)
class Job:
    """Both sides end by giving the mean of `math`, so that they can be checked."""

    script: str
    # A Python expression for a table, in which `pl` is polars.
    peer: str
    # With those that the peer would import on first use, so that they count as its start-up.
    imports: str = "polars as pl"


JOBS = {
    "load-csv": Job("load pupils.csv; let whole = data", "pl.read_csv('pupils.csv')"),
    "load-sav": Job(
        "load pupils.sav", "pyreadstat.read_sav('pupils.sav', output_format='polars')[0]", "polars, pyreadstat"
    ),
    "load-xlsx": Job("load pupils.xlsx", "pl.read_excel('pupils.xlsx')", "polars as pl, fastexcel"),
    "load-ods": Job("load pupils.ods", "pl.read_ods('pupils.ods')", "polars as pl, fastexcel"),
    "save-csv": Job("load pupils.csv; save data to out.csv", "(t := pl.read_csv('pupils.csv'), t.write_csv('out.csv'))[0]"),
    "save-xlsx": Job(
        "load pupils.csv; save data to out.xlsx",
        "(t := pl.read_csv('pupils.csv'), t.write_excel('out.xlsx'))[0]",
        "polars as pl, xlsxwriter",
    ),
    "join": Job(
        "load pupils.csv as pupils; load retest.csv as retest; use join(pupils, retest, on=id)",
        "pl.read_csv('pupils.csv').join(pl.read_csv('retest.csv'), on='id')",
    ),
}


def write_ods(rows: list[tuple[object, ...]], file: Path) -> None:
    def cell(value: object) -> str:
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        filled = f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"
        return "<table:table-cell/>" if value is None else filled

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(HERE.parent / "files" / "open.ods") as model:
        parts = {name: model.read(name) for name in model.namelist()}
    top = parts["content.xml"].decode().split("<table:table ")[0]
    end = "</table:table></office:spreadsheet></office:body></office:document-content>"
    parts["content.xml"] = f'{top}<table:table table:name="pupils">{body}{end}'.encode()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def write_data(folder: Path) -> None:
    import numpy as np
    import pyreadstat
    from make_data import pupils

    table = pupils(np.random.default_rng(1), ROWS)
    table.write_csv(folder / "pupils.csv")
    table.select("id", retest="test").sample(fraction=1, shuffle=True, seed=1).write_csv(folder / "retest.csv")
    table.write_excel(folder / "pupils.xlsx")
    pyreadstat.write_sav(table, folder / "pupils.sav", row_compress=True)
    write_ods([tuple(table.columns), *table.head(ODS_ROWS).rows()], folder / "pupils.ods")


def compare(name: str, binary: Path, folder: Path, runs: int) -> str:
    job = JOBS[name]
    ours = [str(binary), "-e", f"{job.script}; mean(math).value", "--format", "json"]
    theirs = [sys.executable, "-c", PEER.format(imports=job.imports, table=job.peer)]
    turns = [(run_once(ours, folder), run_once(theirs, folder)) for _ in range(runs)]
    own, peer = (median_run(list(side)) for side in zip(*turns))
    if not math.isclose(json.loads(own.output)["value"], float(peer.output), rel_tol=1e-9):
        sys.exit(f"{name}: Truescore gives {own.output}, but its peer gives {peer.output}")
    warm = statistics.median_low(theirs.after_imports or math.nan for _, theirs in turns)
    times = " | ".join(f"{seconds:.3f} s | {seconds / own.seconds:.1f}x" for seconds in (peer.seconds, warm))
    return f"| {name} | {own.seconds:.3f} s | {times} | {own.megabytes:.0f} MB | {peer.megabytes:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--binary", type=Path, default=HERE.parents[1] / "target" / "release" / "truescore")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # In a process of its own, since a child's peak memory starts from its parent's.
        run_once([sys.executable, "-c", f"import files; files.write_data(files.Path({scratch!r}))"], HERE)
        print("| job | Truescore | peer | ratio | peer without start-up | ratio | our memory | peer's memory |")
        print("| --- " * 8 + "|")
        for name in arguments.jobs:
            print(compare(name, arguments.binary.resolve(), Path(scratch), arguments.runs), flush=True)


if __name__ == "__main__":
    main()
