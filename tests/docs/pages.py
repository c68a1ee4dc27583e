"""usage: pages.py BUILD_FOLDER [--full] [TEST...]

Takes the commands, recipes and code out of the manual and of --help, and runs or compiles them.

Commands run in page order, in a folder for each page, and the viewer takes a screenshot. To be quick they
get a small window and a small, plain picture; with --full they run as written. HAS_VIEWER=0 or HAS_GDAL=0
in the environment skips those that need it.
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
os.environ["FARFELL_CACHE"] = str(BUILD / "land-cache")  # most pages show the same few lands
HAS_VIEWER, HAS_GDAL = (os.environ.get(name) != "0" for name in ("HAS_VIEWER", "HAS_GDAL"))
TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]
ABOUT_INTERNALS = ("architecture.md", "solver.md")  # whose code and names are not the public API's
BLOCK = re.compile(r"(?:^<!-- given: ([^\n]*) -->\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
SMALLEST_TILE = {"unreal": 127, "unity": 33, "godot": 64, "gltf": 33, "3dtiles": 33, "quantized-mesh": 65, "terrain-rgb": 256}
# These build Farfell or need a cluster, so only the files that they name are checked.
NOT_RUN = ("scripts/", "pip ", "npm ", "cmake ", "sbatch ", "build/", ".ci/")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("farfell/export", "stdio", "stdlib", "string"))
STRICT = ["-Wall", "-Wextra", "-Werror", f"-I{TOP}/include"]
SMALL_PICTURE = "--resolution 64x36 --samples 1 --quality low --distance 400 --size 33 --spacing 256"

sys.path.append(str(TOP / "tests/viewer"))
from pictures import read_png


def run(command, folder, text=None):
    done = subprocess.run(command, shell=isinstance(command, str), cwd=folder, input=text, text=True, errors="replace",
                          capture_output=True, env=os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}"})
    if done.returncode:
        raise AssertionError(f"{command}\n{done.stdout}{done.stderr}")
    return done.stdout


def make_users_files(folder):
    """The files that the pages ask the reader to bring."""
    for name in ["dem.png", "heights.png", "island.png", "blob.png"] + ["dem.tif"] * HAS_GDAL:
        run(f"farfell map ridges --origin 0,0 --size 129 --spacing 30 -o {name}", folder)
    for sidecar in Path(folder).glob("*.json"):
        sidecar.unlink()
    run("farfell recipe hills -o my-land.yaml", folder)
    shutil.copy(TOP / "docs/images/sketch.png", folder)
    Path(folder, "survey.csv").write_text("".join(f"{i * 37.3 % 91:.2f},{i * i * 5.7 % 79:.2f},{100 + i % 7}\n" for i in range(60)))
    for name in ["N42E001.hgt", "N42E002.hgt"]:
        with zipfile.ZipFile(f"{folder}/{name}.zip", "w") as archive:
            archive.writestr(name, b"".join((500 + 9 * (i % 41)).to_bytes(2, "big") for i in range(1201)) * 1201)


def to_run(line):
    words = shlex.split(line)
    command, options = words[1], " ".join(words[2:])
    if command == "view":
        line += " --screenshot shot.png" * ("--screenshot" not in options)
        return line if FULL else f"{line} {SMALL_PICTURE}"
    if FULL or command in ("cache", "check", "recipe", "route") or command.startswith("-"):
        return line
    if command == "export":
        target = words[words.index("--for") + 1]
        spacing = 100 if target == "godot" else 256  # the most that Terrain3D takes
        return f"{line} --size {SMALLEST_TILE[target]} --spacing {spacing}" + " --tiles 3x3" * ("--shard" in options)
    return f"{line} --size 33" + " --spacing 256" * ("--railway" not in options)


def commands_in(block):
    lines = (re.sub(r"(^|\s+)# .*", "", line).strip() for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if line]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Examples(unittest.TestCase):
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

    def run_line(self, line, folder):
        raise NotImplementedError

    def run_commands(self, block, folder):
        for line in commands_in(block):
            with self.subTest(line):
                if not HAS_GDAL and re.search(r"\.(tif|vrt|zip|nc|gpkg)\b", line):
                    self.skipTest("the GDAL module is not built")
                self.run_line(line, folder)

    def run_pages(self):
        for page in PAGES:
            folder = self.new_folder()
            for _, language, block in BLOCK.findall(page.read_text()):
                if language == "yaml":
                    named = re.match(r"# (\S+\.yaml)\n", block)
                    path = Path(folder, named[1] if named else "page.yaml")
                    path.write_text(block)
                with self.subTest(page.name):
                    if language in ("sh", "yaml"):
                        self.run_commands(block if language == "sh" else f"farfell info {path.name}", folder)

    def run_help(self):
        folder = self.new_folder()
        for command in re.findall(r"^  ([a-z]+) +[A-Z\[]", run("farfell --help", folder), re.M):
            examples = re.findall(r"^  (farfell .*)", run(f"farfell help {command}", folder), re.M)
            self.assertTrue(examples, command)
            self.run_commands("\n".join(examples), folder)


@unittest.skipUnless(HAS_VIEWER, "the viewer is not built")
class ViewerExamples(Examples):
    pictures = 0

    def run_line(self, line, folder):
        if not line.startswith("farfell view"):
            return
        words = shlex.split(to_run(line))
        picture = Path(folder, words[words.index("--screenshot") + 1])
        picture.unlink(missing_ok=True)
        run(to_run(line), folder)
        self.assertGreater(len({pixel for row in read_png(picture) for pixel in row}), 50, "the picture is blank")
        self.pictures += 1

    def test_each_makes_a_picture(self):
        self.run_pages()
        self.run_help()
        self.assertGreater(self.pictures, 10)


class Manual(Examples):
    commands = 0

    def run_line(self, line, folder):
        if not line.startswith("farfell "):
            self.assertTrue(line.startswith(NOT_RUN), "this test does not know how to run it")
            for path in re.findall(r"(?<![\w/])(?:scripts|examples|tests)/[\w/.-]+", line):
                self.assertTrue((TOP / path).exists(), path)
        elif not line.startswith("farfell view"):
            run(to_run(line), folder)
            self.commands += 1

    def test_commands_and_recipes(self):
        self.run_pages()
        self.assertGreater(self.commands, 25)

    def test_the_examples_in_the_help(self):
        self.run_help()
        self.assertGreater(self.commands, 10)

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
        blocks = [(page, *block) for page in PAGES if page.name not in ABOUT_INTERNALS
                  for block in BLOCK.findall(page.read_text()) if block[1] in ("c", "cpp")]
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
            if page.name not in ABOUT_INTERNALS:
                self.assertEqual(set(re.findall(r"`(ffl_\w+)", prose)) - declared, set(), page.name)
        self.assertEqual(set(PAGES) - linked, set())


unittest.main(argv=[word for word in sys.argv if word != "--full"])
