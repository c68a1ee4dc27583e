"""Gathers what a release promises to keep, as a mapping from each fact's name to its value."""
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Fact = tuple[str, str]

# 64-bit, and the two ways in which 32-bit systems align a double.
TARGETS = ("x86_64-linux-gnu", "i386-linux-gnu", "wasm32")


def run(*command: str | Path, source: str | None = None) -> str:
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


class Headers:
    def __init__(self, include: Path):
        paths = sorted(include.glob("farfell/*.h"))
        self.include = include
        self.source = "".join(f"#include <farfell/{path.name}>\n" for path in paths)
        self.text = "".join(path.read_text() for path in paths)

    def clang(self, *options: str, more: str = "") -> str:
        return run("clang", "-xc", "-ffreestanding", f"-I{self.include}", *options, "-", source=self.source + more)

    def evaluate(self, expressions: list[str], target: str) -> list[str]:
        lines = "".join(f"long long value{i} = {text};\n" for i, text in enumerate(expressions))
        code = self.clang(f"--target={target}", "-S", "-emit-llvm", "-o-", more=lines)
        values = dict(re.findall(r"^@value(\d+) = .* i64 (-?\d+)", code, re.MULTILINE))
        return [values[str(i)] for i in range(len(expressions))]

    def may_grow(self, name: str, fields: list[dict[str, Any]]) -> bool:
        comment = re.search(r"/\*((?:(?!\*/).)*)\*/\ntypedef struct " + name + r" \{", self.text, re.DOTALL)
        words = " ".join(comment[1].replace("*", "").split()) if comment else ""
        return fields[0]["name"] == "size" or "may grow" in words.lower()

    def measures(self, declaration: dict[str, Any]) -> Iterator[tuple[str, str, str | None]]:
        """Each fact's name, the start of its value, and a C expression for the rest."""
        kind, name = declaration["kind"], declaration.get("name", "")
        parts = declaration.get("inner", [])
        if kind == "EnumDecl":
            yield from ((f"enum {part['name']}", "", part["name"])
                        for part in parts if part.get("name", "").startswith("FFL_"))
        elif not name.startswith("ffl_"):
            return
        elif kind == "FunctionDecl":
            yield f"function {name}", declaration["type"]["qualType"], None
        elif kind == "TypedefDecl":
            if not declaration["type"]["qualType"].startswith(("struct", "enum")):
                yield f"typedef {name}", declaration["type"]["qualType"], None
        elif fields := [part for part in parts if part["kind"] == "FieldDecl"]:
            if self.may_grow(name, fields):
                yield f"struct {name}", "may grow", None
            else:
                yield f"struct {name}", "frozen, of size ", f"sizeof({name})"
            # A reserved field may be given a name later.
            yield from ((f"field {name}.{field['name']}", f"{field['type']['qualType']} at ",
                         f"offsetof({name}, {field['name']})")
                        for field in fields if not field["name"].startswith("reserved"))

    def facts(self) -> Iterator[Fact]:
        tree = json.loads(self.clang("-fsyntax-only", "-Xclang", "-ast-dump=json"))
        measures = [measure for declaration in tree["inner"] for measure in self.measures(declaration)]
        columns = [self.evaluate([text or "0" for _, _, text in measures], target) for target in TARGETS]
        for (name, start, expression), *numbers in zip(measures, *columns):
            rest = numbers[0] if len(set(numbers)) == 1 else "/".join(numbers)
            yield name, start + (rest if expression else "")
        for name, value in sorted(re.findall(r"^#define (FFL_\w+) (.*)", self.clang("-E", "-dM"), re.MULTILINE)):
            yield f"macro {name}", "defined" if name.startswith(("FFL_VERSION", "FFL_API")) else value


def library_facts(library: Path) -> Iterator[Fact]:
    soname = run("objdump", "-p", library).split("SONAME")[1].split()[0]
    for name in sorted(run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()):
        yield f"export {name}", soname


def option_facts(command: str, help_text: str) -> Iterator[Fact]:
    for letter, name, value in re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", help_text, re.MULTILINE):
        for spelling in [letter, name] if letter else [name]:
            yield f"option {command} {spelling}", "takes a value" if value else "flag"
        if "|" in value:
            yield from ((f"option {command} {name}={word}", "choice") for word in value.split("|"))


def command_facts(programs: Path) -> Iterator[Fact]:
    farfell = programs / "farfell"
    overview = run(farfell, "--help").split("Examples:")[0]
    for command in re.findall(r"^  ([a-z]+) ", overview, re.MULTILINE):
        yield from option_facts(command, run(farfell, "help", command))
    for key in json.loads(run(farfell, "info", "hills", "--size", "2", "--json")):
        yield f"key of info --json {key}", "present"


def gather(top: Path, build: Path) -> dict[str, str]:
    facts = dict(Headers(top / "include").facts())
    for library in ("libfarfell.so", "libfarfell_io.so"):
        facts.update(library_facts(build / "lib" / library))
    facts.update(command_facts(build / "bin"))
    return facts | parse(run(build / "bin/abi_tables"))


def parse(text: str) -> dict[str, str]:
    lines = (line.partition(": ") for line in text.splitlines() if not line.startswith("#"))
    return {name: value for name, _, value in lines}
