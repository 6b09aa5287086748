"""The part of the build that runs under Pyodide, so that what it compiles and parses suits that very Python."""

import json
import py_compile
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import parsed_yaml

from rulewright.compiler.loading import shipped
from rulewright.compiler.loading.deferred import _carved
from rulewright.compiler.loading.text_files import decode
from rulewright.frontends.server import manual
from rulewright.frontends.server.library import Library
from rulewright.frontends.server.openapi import Document
from rulewright.frontends.server.routes import OPERATIONS, Work
from rulewright.frontends.server.service import Service

STANDARD = Path("/lib/python{}.{}".format(*sys.version_info))
PACKAGES = STANDARD / "site-packages"
_LEFT_OUT = """
    annotated_types bin chardet pydantic pydantic_core typing_inspection _yaml
    jsonschema/benchmarks jsonschema/tests jsonschema_specifications/tests referencing/tests
    rulewright/docs rulewright/frontends/cli rulewright/frontends/lsp rulewright/frontends/mcp rulewright/frontends/page
    rulewright/__main__ rulewright/api/encounters/files rulewright/frontends/server/app
    rulewright/frontends/server/guards rulewright/frontends/server/manual rulewright/frontends/server/openapi
    rulewright/frontends/server/responses rulewright/frontends/server/static rulewright/frontends/server/workers
"""
_FOR_WORKBOOKS = "openpyxl et_xmlfile"
_STANDARD_LEFT_OUT = """
    __phello__ _pyrepl _pydatetime _pyio _pydecimal argparse bdb cProfile cmd concurrent/interpreters configparser
    ctypes dbm doctest email ftplib getopt gettext http imaplib mailbox modulefinder multiprocessing optparse pdb
    pickletools plistlib poplib profile pstats pyclbr pydoc smtplib socketserver sqlite3 symtable tabnanny tarfile
    tomllib trace tracemalloc unittest urllib/request urllib/robotparser wave wsgiref xml/dom xml/sax xmlrpc zoneinfo
"""
_ENCODINGS = ("__init__", "aliases", "ascii", "cp437", "idna", "latin_1", "punycode", "raw_unicode", "unicode", "utf_")


def described() -> str:
    """The routes, and their OpenAPI document, as JSON."""
    slow = [each.path for each in OPERATIONS if each.work in (Work.SLOW, Work.LONG)]
    document = Document(Library(()), needs_token=False).of([])
    return json.dumps({"routes": [each.path for each in OPERATIONS], "slow": slow, "document": document})


def write_manual(out: str) -> None:
    for name, file in {"": None, **manual.files()}.items():
        target = Path(out, name.replace(".md", ".html") or "index.html")
        target.parent.mkdir(parents=True, exist_ok=True)
        if file is None or file.suffix == ".md":
            target.write_text(manual.page(name, ".html"), "utf-8")
        else:
            shutil.copyfile(file, target)


def own_rulesets(folder: str) -> str:
    """As JSON: the files that the folder's rulesets read, which are all that is published, and their problems.

    Each is given as text, or as None if it is a workbook.
    """
    entries = [each for each in Library([folder]).everything().values() if not each.is_bundled]
    read = dict(sorted(file for each in entries if each.served for file in each.served.snapshot.files))
    problems = [problem for each in entries for problem in each.problems]
    top = Path(folder).resolve()
    return json.dumps(
        {
            "files": {
                path.relative_to(top).as_posix(): None if data.startswith(b"PK\x03\x04") else decode(data)
                for path, data in read.items()
                if path.is_relative_to(top)
            },
            "problems": list(map(str, problems)),
            "failed": not entries or any(each.severity == "error" for each in problems),
        }
    )


def replies(folder: str | None) -> str:
    """As JSON, by path: the list, and what each ruleset offers but for the bundled house rules."""
    service = Service([folder] if folder else [])
    listing = service.ask("/v1/rulesets")
    described = [each["id"] for each in listing["rulesets"] if not (each["bundled"] and each["kind"] == "house")]
    paths = (f"v1/rulesets/{each}" for each in described)
    return json.dumps({"v1/rulesets": listing, **{path: service.ask(path) for path in paths}})


def files_in(folder: str) -> list[str]:
    return sorted(each.relative_to(folder).as_posix() for each in Path(folder).rglob("*") if each.is_file())


def _remove(folder: Path, names: str) -> None:
    for name in names.split():
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
        else:
            (folder / f"{name}.py").unlink(missing_ok=True)


def _check_imports() -> None:
    """An import inside a function would otherwise fail only when a visitor reached it."""
    for file in (PACKAGES / "rulewright").rglob("*.py"):
        for name in re.findall(r"(?m)^ *(?:from (\w[\w.]*) import |import (\w[\w.]*)$)", file.read_text("utf-8")):
            path = "".join(name).replace(".", "/")
            found = any((top / each).exists() for top in (STANDARD, PACKAGES) for each in (path, f"{path}.py"))
            if not (found or path in (*sys.builtin_module_names, "collections/abc", "openpyxl", "py_mini_racer")):
                raise ImportError(f"{file.relative_to(PACKAGES)} imports {path}, which the build leaves out")


def _bundled_texts() -> Iterator[str]:
    """As the loader parses them: whole, or in pieces for a ruleset that is made of parts, and for its base."""
    parts = [each.read_text("utf-8") for each in shipped.part_paths().values()]
    bases = {name for each in parts for name in re.findall(r"(?m)^extends: \[?([\w-]+)", each)}
    whole = {name: path.read_text("utf-8") for name, path in shipped.bundled_paths().items()}
    yield from whole.values()
    for text in [*parts, *(each for name, each in whole.items() if name in bases)]:
        outline, blocks = _carved(text)
        yield from (outline, *(block for _, _, block in blocks))


def compile_everything(reads_workbooks: bool) -> tuple[str, str]:
    """Leaves only bytecode and data, since compiling what is imported would take most of every start.

    Gives the zip of the standard library, and the folder of the packages.
    """
    parsed_yaml.record(_bundled_texts())
    with zipfile.ZipFile(STANDARD.parent / "python{}{}.zip".format(*sys.version_info)) as archive:
        archive.extractall(STANDARD)
    _remove(PACKAGES, _LEFT_OUT + _FOR_WORKBOOKS * (not reads_workbooks))
    _remove(STANDARD, _STANDARD_LEFT_OUT)
    _check_imports()
    for path in (STANDARD / "encodings").iterdir():
        if not path.name.startswith(_ENCODINGS):
            path.unlink()
    for path in list(STANDARD.rglob("*")):
        if path.suffix == ".py":
            # Our own docstrings and assertions are read when it runs.
            optimize = 0 if "rulewright" in path.parts else 2
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(path), f"{path}c", doraise=True, optimize=optimize, invalidation_mode=unchecked)
        if path.suffix in (".py", ".pyi"):
            path.unlink()
    for path in PACKAGES.glob("*.dist-info"):
        shutil.rmtree(path)
    with zipfile.ZipFile("/standard.zip", "w") as archive:
        for name in files_in(str(STANDARD)):
            if not name.startswith(PACKAGES.name):
                archive.writestr(zipfile.ZipInfo(name), (STANDARD / name).read_bytes(), zipfile.ZIP_DEFLATED, 9)
    return "/standard.zip", str(PACKAGES)
