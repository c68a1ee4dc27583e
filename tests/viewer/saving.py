"""What the viewer saves and exports, in a real window.
usage: saving.py PROGRAM [TEST...]"""
import json
import shutil
import subprocess
import unittest
from pathlib import Path

from on_screen import PROGRAM, OnScreen
from pictures import write_png

MINE = ("\ufeff# Caf\u00e9 island, for level 3\r\nfarfell: 1\r\nseed: 5   # the best so far\r\n\r\n"
        "height:\r\n    type: noise\r\n    factor: 0.0  # level, for now\r\n    offset: 1e1\r\n")
# Pixels of the panel. The last two are with Terrain shut.
SAVE_PATH, TERRAIN, EXPORT, EXPORT_PATH = (184, 70), (60, 116), (60, 162), (184, 186)
RANGE_BRANCH, RANGE_HIGH = (60, 178), (160, 198)


class Saving(OnScreen):
    def farfell(self, line):
        return subprocess.run([Path(PROGRAM).with_name("farfell"), *line.split()], cwd=self.folder, capture_output=True, text=True)

    def text(self, name="land.yaml"):
        return (self.folder / name).read_bytes().decode()

    def append_to(self, field, text):
        """While a field has the keys, the viewer cannot be asked whether a frame has passed."""
        self.x("mousemove", *field)
        self.camera()
        self.camera()
        self.x("click", 1, "sleep", 1.5, "type", text)
        self.x("sleep", 1, "mousemove", 400, 200, "sleep", 0.5, "click", 1, "sleep", 1.5)

    def next_seed(self, name="land.yaml"):
        self.x("key", "n")
        self.until_title(f"{name}*")

    def test_only_the_edited_values_change(self):
        self.file.write_bytes(MINE.encode())
        self.start("land.yaml", "--set", "height.octaves=3")
        self.next_seed()
        self.x("key", "ctrl+s")
        self.until_title("land.yaml")
        self.assertEqual(self.text(), MINE.replace("seed: 5", "seed: 6") + "    octaves: 3\r\n")

    def test_edits_join_those_made_on_disk(self):
        self.file.write_bytes(MINE.encode())
        self.start("land.yaml")
        self.x("key", "g")
        self.next_seed()
        theirs = MINE.replace("1e1", "200 # higher")
        self.file.write_bytes(theirs.encode())
        self.until_title("land.yaml* (changed on disk)")
        self.x("key", "ctrl+s")
        self.until_title("land.yaml* (changed on disk) (waiting for an answer)")
        self.x("key", "Return")
        self.until_title("land.yaml")
        self.assertEqual(self.text(), theirs.replace("seed: 5", "seed: 6"))
        self.until(lambda: self.camera()[1] == 201.7)

    def test_a_copy_in_another_folder_keeps_its_comments_and_finds_its_heightmap(self):
        write_png(self.folder / "flat.png", [[(255, 255, 255)] * 8] * 8)
        mine = "height: {type: heightmap, file: flat.png, range: [0, 100]} # surveyed\n"
        self.file.write_text(mine)
        (self.folder / "land.yaml.old").mkdir()
        self.start("land.yaml")
        self.append_to(SAVE_PATH, ".old/copy.yaml")
        self.x("key", "ctrl+s")
        self.until_title("copy.yaml")
        self.assertEqual(self.text("land.yaml.old/copy.yaml"), mine.replace("flat.png", str(self.folder.resolve() / "flat.png")))
        self.assertEqual(self.text(), mine)

    def test_a_heightmap_is_edited_with_no_temporary_file(self):
        write_png(self.folder / "flat.png", [[(255, 255, 255)] * 8] * 8)
        self.file.write_text("height: {type: heightmap, file: flat.png, range: [0, 100]}\n")
        self.start("land.yaml", TMPDIR=str(self.folder / "missing"))
        self.x("key", "g")
        self.until(lambda: self.camera()[1] == 101.7)
        self.drag(RANGE_BRANCH)
        self.drag(RANGE_HIGH, (30, 0))
        self.until(lambda: self.camera()[1] > 105)

    def export_as(self, ending):
        self.drag(TERRAIN)
        self.drag(EXPORT)
        self.append_to(EXPORT_PATH, ending)

    def replace(self, key, title):
        self.x("key", key)
        self.until_title(f"{title} (waiting for an answer)")
        self.x("key", "Return")
        self.until(lambda: "waiting" not in self.x("getwindowname", self.window))

    def test_neither_saving_nor_exporting_replaces_the_heightmap(self):
        write_png(self.folder / "dem.png", [[(x * 30,) * 3 for x in range(8)]] * 8)
        before = (self.folder / "dem.png").read_bytes()
        for link in ("terrain.glb.png", "dem.yaml.png"):
            (self.folder / link).symlink_to("dem.png")
        self.start("dem.png", "--range", "0,9")
        self.export_as(".png")
        self.replace("ctrl+e", "dem.png")
        self.append_to(SAVE_PATH, ".png")
        self.replace("ctrl+s", "dem.png")
        self.until_title("dem.png (error)")
        self.assertEqual((self.folder / "dem.png").read_bytes(), before)

    @unittest.skipUnless(shutil.which("gdalinfo") and shutil.which("gdal_translate"), "needs GDAL's programs")
    def test_a_geotiff_keeps_its_place(self):
        if self.farfell("map hills --origin 0,0 --size 16 --spacing 2 -o plain.tif").returncode:
            self.skipTest("the GDAL module is not built")
        subprocess.run("gdal_translate -q -a_srs EPSG:32631 -a_ullr 500000 4700032 500032 4700000 plain.tif dem.tif".split(),
                       cwd=self.folder, check=True)
        self.start("dem.tif")
        self.export_as(".tif")
        self.x("key", "ctrl+e")
        self.until((self.folder / "terrain.glb.tif").exists)
        found = json.loads(subprocess.check_output(["gdalinfo", "-json", self.folder / "terrain.glb.tif"]))
        self.assertEqual(found["geoTransform"], [500000, 2, 0, 4700032, 0, -2])
        self.assertIn("UTM zone 31N", found["coordinateSystem"]["wkt"])


unittest.main()
