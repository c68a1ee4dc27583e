"""usage: pages.py BUILD_FOLDER [--full] [TEST...]

Takes the commands, recipes and code out of the manual and of --help, and runs or compiles them.

Commands run in page order, in a folder for each page. To be quick they get a small window, and the viewer
only reads its options. With --full they run as written, and the viewer takes a screenshot.
A recipe whose first line is "# NAME.yaml" is saved under that name. Code is compiled as the body of a
function, with whatever a line "<!-- given: DECLARATIONS -->" above it declares.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
FULL = "--full" in sys.argv
TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:^<!-- given: ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
SMALLEST_TILE = {"unreal": 127, "unity": 33, "godot": 64, "gltf": 33, "3dtiles": 33}
# These build Farfell or need a cluster, so only the files that they name are checked.
NOT_RUN = ("scripts/", "cmake ", "sbatch ", "build/", ".ci/")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("farfell/export", "stdio", "stdlib", "string"))
STRICT = ["-Wall", "-Wextra", "-Werror", f"-I{TOP}/include"]


def run(command, folder, text=None):
    done = subprocess.run(command, shell=isinstance(command, str), cwd=folder, input=text, text=True, errors="replace",
                          capture_output=True, env=os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"})
    if done.returncode:
        raise AssertionError(f"{command}\n{done.stdout}{done.stderr}")
    return done.stdout


def make_users_files(folder):
    """The files that the pages ask the reader to bring."""
    for name in ("dem.tif", "dem.png", "heights.png", "island.png", "blob.png"):
        run(f"farfell map ridges --origin 0,0 --size 129 --spacing 30 -o {name}", folder)
    for sidecar in Path(folder).glob("*.json"):
        sidecar.unlink()
    run("farfell recipe hills -o my-land.yaml", folder)
    with zipfile.ZipFile(f"{folder}/N42E001.hgt.zip", "w") as archive:
        archive.writestr("N42E001.hgt", b"".join((500 + 9 * (i % 41)).to_bytes(2, "big") for i in range(1201)) * 1201)


def to_run(line):
    words = shlex.split(line)
    command, options = words[1], " ".join(words[2:])
    if command == "view" and not FULL:
        return f"{line} --help"
    if command == "view" and "--screenshot" not in options:
        return f"{line} --screenshot shot.png --resolution 320x180 --samples 1"
    if FULL or command in ("check", "recipe", "route") or command.startswith("-"):
        return line
    if command == "export":
        side = SMALLEST_TILE[words[words.index("--for") + 1]]
        return f"{line} --size {side} --spacing 256" + " --tiles 3x3" * ("--shard" in options)
    return f"{line} --size 33" + " --spacing 256" * ("--railway" not in options)


def commands_in(block):
    lines = (re.sub(r"(^|\s+)# .*", "", line).strip() for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if line]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.work = Path(folder.name)
        (cls.work / "files").mkdir()
        make_users_files(cls.work / "files")

    def new_folder(self):
        return shutil.copytree(self.work / "files", tempfile.mkdtemp(dir=self.work), dirs_exist_ok=True)

    def run_commands(self, block, folder):
        for line in commands_in(block):
            with self.subTest(line):
                if line.startswith("farfell "):
                    run(to_run(line), folder)
                    continue
                self.assertTrue(line.startswith(NOT_RUN), "this test does not know how to run it")
                for path in re.findall(r"(?<![\w/])(?:scripts|examples|tests)/[\w/.-]+", line):
                    self.assertTrue((TOP / path).exists(), path)

    def open_recipe(self, block, folder):
        named = re.match(r"# (\S+\.yaml)\n", block)
        path = Path(folder, named[1] if named else "page.yaml")
        path.write_text(block)
        run(to_run(f"farfell info {path.name}"), folder)

    def test_commands_and_recipes(self):
        seen = 0
        for page in PAGES:
            folder = self.new_folder()
            for _, language, block in BLOCK.findall(page.read_text()):
                with self.subTest(page.name):
                    seen += language in ("sh", "yaml")
                    if language == "sh":
                        self.run_commands(block, folder)
                    elif language == "yaml":
                        self.open_recipe(block, folder)
        self.assertGreater(seen, 25)

    def test_the_examples_in_the_help(self):
        folder = self.new_folder()
        for command in re.findall(r"^  ([a-z]+) +[A-Z\[]", run("farfell --help", folder), re.M):
            examples = re.findall(r"^  (farfell .*)", run(f"farfell {command} --help", folder), re.M)
            self.assertTrue(examples or command == "view", command)
            self.run_commands("\n".join(examples), folder)

    def compile(self, given, language, block):
        if language == "cpp":
            run(["c++", "-xc++", "-fsyntax-only", *STRICT, "-include", TOP / "tests/docs/unreal_stand_in.hpp", "-"],
                self.work, block)
        elif "int main(" in block:
            run("farfell recipe islands -o islands.c", self.work)
            run(["cc", "-std=c17", *STRICT, "-I.", "-xc", "-", "-xnone", BUILD / "lib/libfarfell.a", "-lm", "-pthread"],
                self.work, block)
            self.assertTrue(run("./a.out", self.work))
        else:
            error = "error" if "&error" in block else "*error"
            known = f"ffl_context *context; ffl_recipe *recipe; ffl_world *world; ffl_window window; ffl_error {error};"
            run(["cc", "-xc", "-std=c17", "-fsyntax-only", *STRICT, "-Wno-unused", "-"], self.work,
                f"{HEADERS}{known}\n{given}\nffl_status example(void) {{\n{block}\nreturn FFL_OK;\n}}\n")

    def test_code(self):
        blocks = [(page, *block) for page in PAGES for block in BLOCK.findall(page.read_text()) if block[1] in ("c", "cpp")]
        self.assertGreater(len(blocks), 5)
        for page, given, language, block in blocks:
            with self.subTest(page.name):
                self.compile(given, language, block)

    def test_links_and_names(self):
        declared = set(re.findall(r"\w+", "".join(path.read_text() for path in (TOP / "include/farfell").iterdir())))
        linked = {PAGES[0]}
        for page in PAGES:
            prose = BLOCK.sub("", page.read_text())
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = (page.parent / path).resolve() if path else page
                linked.add(target)
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors_of(target)))
            if page.name != "architecture.md":
                self.assertEqual(set(re.findall(r"`(ffl_\w+)", prose)) - declared, set(), page.name)
        self.assertEqual(set(PAGES) - linked, set())


unittest.main(argv=[word for word in sys.argv if word != "--full"])
