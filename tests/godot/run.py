"""usage: run.py FARFELL FOLDER_OF_ZIPS [TEST...]

Unpacks the add-on's zips, and runs the scripts in project/ on them in real Godot.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
GODOT = str(HERE.parents[1] / "scripts/godot")
FARFELL, ZIPS = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
HILLS = "farfell: 1\n# côteaux\nheight: {type: noise, scale: 300, octaves: 6, factor: 40, offset: 60}\n"
WARNINGS = """untyped_declaration unused_variable unused_local_constant unused_private_class_variable unused_parameter
    unused_signal shadowed_variable shadowed_variable_base_class shadowed_global_identifier unreachable_code
    standalone_expression incompatible_ternary integer_division narrowing_conversion int_as_enum_without_cast
    static_called_on_instance missing_tool confusable_local_declaration""".split()
work = tempfile.TemporaryDirectory()
project, game = Path(work.name, "a game é"), Path(work.name, "export")


def godot(*arguments, screen=False, folder=project):
    start = ["xvfb-run", "-a", GODOT, "--rendering-driver", "opengl3", "--audio-driver", "Dummy"] if screen else [GODOT, "--headless"]
    homes = {f"XDG_{kind}_HOME": f"{work.name}/{kind}" for kind in ("CONFIG", "DATA")}
    done = subprocess.run([*start, *arguments], cwd=folder, env=os.environ | homes, timeout=1200, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"Godot ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def check_log(log):
    expected = re.findall(r"^EXPECT (.*)", log, re.MULTILINE)
    said = [line for line in log.splitlines() if re.search("ERROR|WARNING", line) and not line.startswith("EXPECT")]
    said = [line for line in said if "V-Sync" not in line and "as `root`" not in line]
    # An expectation covers the rest of its test.
    for test in re.split(r"^ran .*", log, flags=re.MULTILINE):
        own = re.findall(r"^EXPECT (.*)", test, re.MULTILINE)
        for line in set(said) & set(test.splitlines()):
            assert "SCRIPT" not in line and any(words in line for words in own), f"{line}\n\nin:\n{log}"
    assert all(any(words in line for line in said) for words in expected), log


def run_script(name, *arguments, tests=(), **options):
    start = ["--editor"] if name == "editor" else ["--fixed-fps", "60", "--script", "res://test/main.gd"]
    log = godot(*arguments, *start, "--", name, *tests, **options)
    assert "FINISHED" in log and "ran test_" in log, log
    check_log(log)
    return log


def setUpModule():
    with zipfile.ZipFile(next(ZIPS.glob("farfell-godot-demo-*.zip"))) as demo:
        demo.extractall(project, [name for name in demo.namelist() if not name.startswith("addons")])
    with zipfile.ZipFile(next(ZIPS.glob("farfell-godot-[0-9]*.zip"))) as addon:
        addon.extractall(project)
    test = shutil.copytree(HERE / "project", project / "test")
    shutil.move(test / "export_presets.cfg", project)
    for name, text in {"hills": HILLS.encode(), "bom": HILLS.encode("utf-8-sig"), "crlf": HILLS.replace("\n", "\r\n").encode(),
                       "utf16le": f"\ufeff{HILLS}".encode("utf-16-le"), "utf16be": f"\ufeff{HILLS}".encode("utf-16-be"),
                       "zero": f"{HILLS}\0seed: 5\n".encode(),
                       "map": b"farfell: 1\nheight: {type: heightmap, file: near.r32, pixel_size: [4, 6]}\n"}.items():
        (test / f"{name}.yaml").write_bytes(text)
    for name, origin in ("near", "0,0"), ("far", "1000000000,-1000000000"):
        subprocess.run([FARFELL, "map", test / "hills.yaml", "--seed", "7", "--origin", origin, "--size", "17", "--spacing", "1",
                        "--quiet", "-o", test / f"{name}.r32"], check=True)
    subprocess.run([FARFELL, "map", test / "hills.yaml", "--origin", "300,-60", "--size", "9x5", "--spacing", "30",
                    "--quiet", "-o", test / "wide.r32"], check=True)
    with open(project / "project.godot", "a", encoding="utf-8") as settings:
        settings.write('textures/default_filters/anisotropic_filtering_level=0\n'  # which is slow without a graphics card
                       '[editor_plugins]\nenabled=PackedStringArray("res://test/plugin.cfg")\n')
    # Godot 4.6 may crash if it quits straight after it has found an extension, so it is told of this one.
    (project / ".godot").mkdir()
    (project / ".godot/extension_list.cfg").write_text("res://addons/farfell/farfell.gdextension\n")
    # This imports too. A fresh checkout is the hardest case for an export.
    game.mkdir()
    check_log(godot("--export-pack", "Linux", game / "game.pck"))


def tearDownModule():
    work.cleanup()


class AddOn(unittest.TestCase):
    def override(self, settings):
        (project / "override.cfg").write_text(settings)
        self.addCleanup((project / "override.cfg").unlink, missing_ok=True)

    def test_the_scripts_are_typed_and_draw_no_warning(self):
        rules = 'directory_rules={"res://test": 0, "res://addons": 1}'
        self.override("[debug]\n" + "".join(f"gdscript/warnings/{line}\n" for line in [rules, *(f"{name}=2" for name in WARNINGS)]))
        run_script("lint")

    def test_the_library_needs_only_libc(self):
        library = project / "addons/farfell/bin/libfarfell_godot.so"
        needs = re.findall(r"NEEDED +(\S+)", subprocess.check_output(["objdump", "-p", library], text=True))
        self.assertEqual({name for name in needs if not name.startswith("ld-linux")}, {"libc.so.6", "libm.so.6"})
        self.assertEqual(subprocess.check_output(["nm", "-Dj", "--defined-only", library], text=True), "farfell_godot_init\n")

    def test_queries(self):
        run_script("queries")

    def test_physics(self):
        for engine in "GodotPhysics3D", "Jolt Physics":
            with self.subTest(engine):
                self.override(f'[physics]\n3d/physics_engine="{engine}"\n')
                run_script("physics")

    def test_an_exported_game(self):
        shutil.copytree(project / "addons/farfell/bin", game / "addons/farfell/bin")
        run_script("queries", "--main-pack", "game.pck", folder=game,
                   tests=["test_heights_are_the_commands", "test_a_heightmap_in_the_project"])

    def test_the_editor(self):
        run_script("editor")

    def test_the_demo(self):
        run_script("demo")

    def test_pictures(self):
        run_script("pictures", "--resolution", "256x144", screen=True)


class Bench(unittest.TestCase):
    def test_flight(self):
        print(*re.findall("FLIGHT (.*)", run_script("flight", "--resolution", "64x36", screen=True)))


unittest.main(argv=[sys.argv[0], "-v", *(sys.argv[3:] or ["AddOn"])])
