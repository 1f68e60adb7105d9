"""Makes the fuzzers' first inputs, their data and their dictionary, from the tests, the examples and the docs."""

import hashlib
import html
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
PROJECT = FUZZ.parents[1]
LONGEST_SCRIPT = 700
MOST_ROWS = 120
# The first of these keeps its files' own names, as the docs and the uploads need.
DATA_FOLDERS = ["examples", "tests/data", "tests/language/data", "tests/acceptance/data"]
SCENES = ("use ", "design ", "keep ", "drop ", "include ")
UPLOAD_NAMES = [
    "s101",
    "Student A_12_assignsubmission_file/work",
    "studenta_LATE_12_3456_work",
    "Homework_s101_attempt_2026-11-06-10-15-00_work",
]
OPTIONS = [
    ', separator=";", decimal=","',
    ', separator="tab", skip=1',
    ', header=false, missing=[-99, "x"]',
    ', encoding="utf-16le"',
    ', encoding="shift_jis", numbers=["id"]',
    ", sheet=2",
    ", missing=[-1, 9], missing_in=[id], drop_lines=[2, 3]",
    ", text=[id], drop_lines=[]",
    ", widths=[4, 1, 4], header=false",
    ', separator=" "',
]
SYMBOLS = ["???", "..", "==", "!=", "<=", ">=", "<-", "|>", "#> ", "#> ...", "## ", "\r\n", "\ufeff", "“", "”", "−"]
CELLS = ["NA", "sep=", "1e308", "1,234.5", "50%", '""', "\u00a0", "\u0085", "\u2028", "\u0301", "日"]
PROSE = ["`= ", "$", "$$", "\\frac{", "^{", "![](", "| --- |", "[^1]", "#: "]
MARKUP = ["\fpart ", "\vpart ", "<sup>", "<w:del>", "<w:strike/>", "&#x", "\\u-1?", "\\uc9", "\\'e9", "{\\*", "\\super "]


def statements(script: str) -> list[str]:
    """Each statement with its snapshot. Indented lines and closing brackets carry a statement on."""
    code = re.sub(r"(?m)^#(?![>#]).*\n", "", script)
    return [part.strip() for part in re.split(r"\n(?=[^\s#)\]}]|##)", code) if part.strip()]


def without_snapshots(script: str) -> str:
    return re.sub(r"\n\s*#>.*", "", script)


def excerpts(script: str) -> Iterator[str]:
    """Each statement, after the table and the definitions that it uses."""
    earlier: list[str] = []
    for statement in statements(script):
        needed, has_table = [statement], False
        for line in reversed(earlier):
            named = re.match(r"(?:let|fn|task|param) (\w+)|load .* as (\w+)", line)
            if named and re.search(rf"\b{named[1] or named[2]}\b", without_snapshots("\n".join(needed))):
                needed.insert(0, line)
            elif not named and not has_table and line.startswith(("load ", *SCENES)):
                needed.insert(0, line)
                has_table = line.startswith("load ")
        earlier.append(without_snapshots(statement))
        yield "\n".join(needed) + "\n"


def data_name(file: Path) -> str:
    """The targets find a file by its name alone, and several folders have a `scores.csv`."""
    is_example = file.is_relative_to(PROJECT / DATA_FOLDERS[0])
    return file.name if is_example or file.suffix == ".txt" else f"{file.parent.parent.name}-{file.name}"


def write_data() -> None:
    """Short copies run faster, and reach the cases with too few rows sooner."""
    (FUZZ / "data").mkdir(exist_ok=True)
    for file in (file for folder in DATA_FOLDERS for file in (PROJECT / folder).rglob("*.*")):
        if file.suffix in [".csv", ".txt"]:
            header, *rows = file.read_bytes().splitlines(keepends=True)
            step = max(len(rows) // MOST_ROWS, 1) | 1
            (FUZZ / "data" / data_name(file)).write_bytes(b"".join([header, *rows[::step]]))


def scripts() -> Iterator[str]:
    for path in sorted(path for folder in ["tests", "examples"] for path in (PROJECT / folder).rglob("*.stat")):
        yield re.sub(
            r"(?m)(?<=^load )[\w./-]+",
            lambda file: data_name((path.parent / file[0]).resolve()),
            path.read_text("utf-8"),
        )
    for page in sorted((PROJECT / "docs").rglob("*.md")):
        yield "".join(re.findall(r"(?ms)^```stat\n(.*?)^```", page.read_text("utf-8")))


def documents(work: str, mark: str) -> dict[str, str]:
    """A student's work in each format that is read, by its ending."""

    def lines(start: str, end: str) -> str:
        return "".join(start + html.escape(line) + end for line in work.splitlines())

    word = lines("<w:p><w:r><w:rPr><w:vertAlign w:val='baseline'/></w:rPr><w:t>", "</w:t><w:tab/></w:r></w:p>")
    style = "<style:style style:name='T1'><style:text-properties style:text-position='0%'/></style:style>"
    return {
        ".stat": work,
        ".html": "<html><head><title>Work</title></head>" + lines("<p>", "&nbsp;<br></p>"),
        ".txt": "Name: Student A (s101)\n" + lines("<p>", "</p>"),
        ".rtf": "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Arial;}}\\f0 " + work.replace("\n", "\\par\n") + "}",
        ".docx": f"{mark}part word/document.xml\n<w:body>{word}</w:body>",
        ".odt": f"{mark}part content.xml\n{style}" + lines("<text:p text:style-name='T1'>", "<text:s/></text:p>"),
    }


def uploads() -> Iterator[bytes]:
    """In the form that fuzz_targets/uploads.rs describes."""
    for path in sorted(PROJECT.glob("examples/assignment/submissions/*")):
        work = re.sub(r"(?m)^(##|# Hint|# \d point).*\n", "", path.read_text("utf-8"))
        yield from (f"s101{ending}\n{file}".encode() for ending, file in documents(work, "\f").items())
        for ending, file in documents(work, "\v").items():
            for name in UPLOAD_NAMES:
                yield f"class.zip\n\fpart {name}{ending}\n{file}\fpart s102.stat\nerror = 2,5".encode()
    yield b"class.zip\n" + (PROJECT / "tests/data/handouts-1/filled.zip").read_bytes()


def data_files() -> Iterator[bytes]:
    """In the form that fuzz_targets/loader.rs describes."""
    for path in sorted(PROJECT.glob("tests/files/**/*.*")):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if not re.search("theme|docProps", name)]
                yield b"\n" + b"".join(f"\fpart {name}\n".encode() + archive.read(name) for name in names)
        if path.suffix != ".stat":
            yield from (f"{options}\n".encode() + path.read_bytes() for options in ["", *OPTIONS])


def write_corpus(target: str, inputs: Iterable[bytes]) -> None:
    folder = FUZZ / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for content in inputs:
        (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


def words() -> set[str]:
    reference = "".join(path.read_text("utf-8") for path in PROJECT.glob("docs/reference/*.md"))
    signatures = "\n".join(re.findall(r"(?m)^### .*", reference))
    keywords = re.findall(r'"([a-z]+)"', (PROJECT / "grammar/truescore.ebnf").read_text("utf-8"))
    calls = re.findall(r'\w+[(=]|"\w+"', signatures)
    return {*calls, *(f" {word} " for word in keywords), *SYMBOLS, *CELLS, *OPTIONS, *PROSE, *MARKUP}


def main() -> None:
    write_data()
    tested = [excerpt for script in scripts() for excerpt in excerpts(script)]
    plain = [script for script in map(without_snapshots, tested) if len(script) <= LONGEST_SCRIPT]
    write_corpus("checker", map(str.encode, plain))
    for target in ["lexer", "parser"]:
        write_corpus(target, map(str.encode, plain[::4]))
    short = [script for script in tested if len(script) <= LONGEST_SCRIPT and "load " not in script]
    write_corpus("snapshots", map(str.encode, short[::4]))
    write_corpus("loader", data_files())
    write_corpus("uploads", uploads())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words()))
    (FUZZ / "words.dict").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    main()
