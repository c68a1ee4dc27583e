"""Names as people on Windows type them."""
import os
import shutil
from pathlib import Path

from harness import Case

WINDOW = "hills --origin 0,0 --spacing 8 --size 17"
PREFIX = Path(os.environ["WINEPREFIX"])


class Paths(Case):
    def mount(self, device):
        """Makes a new folder the drive or share of that name."""
        folder = Path(device.replace("/", "-").rstrip(":")).resolve()
        folder.mkdir()
        link = PREFIX / "dosdevices" / device
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
        self.addCleanup(link.unlink)
        return folder

    def round_trip(self, typed, found):
        self.farfell(f"map {WINDOW} -o '{typed}'")
        self.assertEqual(found.read_bytes()[:4], b"\x89PNG")
        self.assertEqual(self.info(f"'{typed}'")["spacing_x"], 8, "its sidecar was not found")

    def exports(self, typed, found):
        self.farfell(f"export hills --origin 0,0 --spacing 8 --size 64 --for godot -o '{typed}'")
        self.assertTrue((found / "manifest.json").is_file())
        self.farfell(f"check '{typed}'")

    def test_drive_letters_and_backslashes(self):
        drive = self.mount("q:")
        (drive / "maps").mkdir()
        for typed, found in [(r"Q:\a.png", "a.png"), ("q:/maps/b.png", "maps/b.png"), ("Q:c.png", "c.png"),
                             (r"Q:\maps\..\maps/d.png", "maps/d.png"), (r"\\?\Q:\e.png", "e.png")]:
            self.round_trip(typed, drive / found)
        self.round_trip(r".\q\maps\f.png", drive / "maps/f.png")
        self.exports("Q:\\new\\deep\\", drive / "new/deep")
        self.exports(r"new\deep", Path("new/deep"))
        self.refused(rf"map {WINDOW} -o 'R:\a.png'", 1, r"R:\a.png", "No such file")

    def test_a_share(self):
        share = self.mount("unc/server/share")
        self.round_trip(r"\\server\share\a.png", share / "a.png")
        self.exports(r"\\server\share\new\deep", share / "new/deep")

    def test_names_in_any_script(self):
        folder = Path("Åsa's Гора 山 🏔")
        folder.mkdir()
        typed = str(folder).replace("'", "'\\''")
        self.round_trip(rf"{typed}\höhe 地形.png", folder / "höhe 地形.png")
        self.exports(rf"{typed}\выход", folder / "выход")
        self.refused("info 'нет 🏔.png'", 1, "нет 🏔.png")

    def test_paths_past_260_letters(self):
        parts = [letter * 90 for letter in "aébc"]
        self.exports("\\".join(parts), Path(*parts))
        self.round_trip("\\".join([*parts, "a.png"]), Path(*parts, "a.png"))
        self.refused(f"map {WINDOW} -o {'a/' * 2100}a.png", 1)

    def test_a_name_that_windows_forbids(self):
        self.refused(f"map {WINDOW} -o 'a|b.png'", 1, "a|b.png", "no such name")

    def test_a_saved_recipe_names_its_files_for_any_system(self):
        drive = self.mount("q:")
        (drive / "höhe").mkdir()
        self.farfell(rf"map {WINDOW} -o 'Q:\höhe\a.png'")
        heights = self.heights(r"'Q:\höhe\a.png'")
        self.farfell(r"recipe 'Q:\höhe\a.png' -o 'Q:\land.yaml'")
        self.assertRegex((drive / "land.yaml").read_text(), r'file: "?höhe/a.png')
        (drive / "typed.yaml").write_bytes("farfell: 1\r\nheight: {type: heightmap, file: höhe\\a.png}\r\n".encode())
        shutil.copytree(drive, "moved")
        for recipe in ["Q:land.yaml", r"moved\land.yaml", r"moved\typed.yaml"]:
            self.assertEqual(self.heights(f"'{recipe}'"), heights)

    def test_wildcards_and_folders_of_tiles(self):
        Path("tiles").mkdir()
        for west in (0, 2):
            Path(f"tiles/é{west}.asc").write_text(
                f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 1\n{west} {west + 1}\n7 8\n")
        for source in [r"'tiles\*.asc'", "tiles", "'tiles\\'"]:
            self.assertEqual(self.heights(source), [0, 1, 2, 3, 7, 8, 7, 8])

    def test_standard_streams_carry_plain_bytes(self):
        self.farfell(f"map {WINDOW} -o a.png")
        self.assertEqual(self.farfell(f"map {WINDOW} --format png -o -"), Path("a.png").read_bytes())
        recipe = self.farfell("recipe hills")
        self.assertNotIn(b"\r", recipe)
        self.assertEqual(self.farfell("recipe -", input=recipe.decode().encode("utf-16")), recipe)
        self.farfell(f"map {WINDOW} --format exr -o NUL")
        self.assertEqual(set(self.files()), {Path("a.png"), Path("a.png.json")})

    def test_utf_16_and_32_are_decoded_across_reads(self):
        rows = "".join(f"{x},{y},{x + y},{'🏔é山' * (x % 7)}\r\n" for y in range(60) for x in range(60))
        expected = [x + y for y in reversed(range(60)) for x in range(60)]
        for encoding in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]:
            Path("a.csv").write_bytes(f"\ufeffx,y,z,note\r\n{rows}".encode(encoding))
            self.assertEqual(self.heights("a.csv"), expected, encoding)
        word = "🏔é山" * 3
        Path("a.asc").write_bytes(f"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n{word}".encode("utf-16"))
        self.refused("info a.asc", 1, word)

    def test_the_cache_is_in_the_users_folder_or_where_it_is_told(self):
        usual = {name: value for name, value in os.environ.items() if name != "FARFELL_CACHE"}
        self.assertRegex(self.farfell("cache", env=usual).decode(), r"C:/users/.*/AppData/Local/farfell")
        told = {"env": {**usual, "FARFELL_CACHE": r"кэш\new"}}
        command = "map islands --size 9 --spacing 200 --origin 0,0 --format r32 -o -"
        first = self.farfell(command, **told)
        entries = list(Path("кэш/new").iterdir())
        self.assertEqual({entry.suffix for entry in entries}, {".ffl"})
        for entry in entries:
            os.utime(entry, (1e9, 1e9))
        self.assertEqual(self.farfell(command, **told), first)
        self.assertGreater(max(entry.stat().st_mtime for entry in entries), 1e9, "no entry was used")


class WithoutGdal(Case):
    EXPECTS_NO_GDAL = True

    def test_its_formats_are_refused_by_name(self):
        self.refused(f"map {WINDOW} -o a.tif", 1, "needs GDAL", "Windows")
        for name, head in [("a.tif", b"II*\0"), ("a.zip", b"PK\3\4"), ("a.jpg", b"\xff\xd8\xff"), ("a.img", b"EHFA")]:
            Path(name).write_bytes(head + bytes(500))
            self.refused(f"info {name}", 1, name, "needs GDAL", "Windows")
        Path("a.nc").write_bytes(b"CDF\1" + bytes(500))
        self.refused("info a.nc", 1, "a.nc", "need GDAL", "Windows")
