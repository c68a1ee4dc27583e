"""farfell mesh --drape: the texture is decoded by GDAL, and looked up at the vertices' own UVs."""
import subprocess
from pathlib import Path

from codecs_by_hand import Glb, Png, encode_png
from harness import TOP, Case, flat, main, tool

RED, GREEN, BLUE, WHITE = (220, 30, 30), (30, 200, 30), (30, 30, 220), (240, 240, 240)


class Drape(Case):
    def setUp(self):
        super().setUp()
        Path("a.png").write_bytes(encode_png([flat([[RED, GREEN], [BLUE, WHITE]][j // 32][i // 48] for i in range(96)) for j in range(64)], colour_type=2))
        Path("a.asc").write_text("ncols 21\nnrows 21\nxllcenter 500000\nyllcenter 5000000\ncellsize 10\n" + "300 " * 441)
        tool("gdal_translate -q -a_srs EPSG:32632 a.asc dem.tif")

    def colours(self, words):
        """The colour of each vertex, by its x and z."""
        self.farfell(f"mesh {words} -o a.glb")
        self.mesh = Glb(Path("a.glb").read_bytes())
        Path("t.jpg").write_bytes(self.mesh.view(self.mesh.json["images"][0]["bufferView"]))
        tool("gdal_translate -q t.jpg t.ppm")
        _, width, height, _, pixels = Path("t.ppm").read_bytes().split(None, 4)
        self.size = width, height = int(width), int(height)
        pixels = Path("t.ppm").read_bytes()[-3 * width * height:]
        starts = (3 * (int(v * height) * width + int(u * width)) for u, v in self.mesh.attributes["TEXCOORD_0"])
        return {(round(x), round(z)): pixels[at:at + 3] for (x, _, z), at in zip(self.mesh.positions, starts)}

    def assert_colours(self, found, expected):
        self.assert_close(flat(found[at] for at in expected), flat(expected.values()), 8)

    def test_a_plain_picture_is_stretched_over_the_heightmap(self):
        tool("gdal_translate -q a.png a.jpg")
        for picture in ["a.png", "a.jpg"]:
            self.assert_colours(self.colours(f"dem.tif --drape {picture}"), {(0, 0): RED, (90, 90): RED, (110, 90): GREEN, (90, 110): BLUE, (200, 200): WHITE})
        self.assertEqual(self.size, (96, 96))
        self.assertNotIn("COLOR_0", self.mesh.attributes)
        self.assert_colours(self.colours("dem.tif --origin 80,0 --size 13x5 --drape a.png"), {(0, 0): RED, (40, 40): GREEN, (120, 40): GREEN})
        self.assert_colours(self.colours("hills --size 9 --spacing 10 --drape a.png"), {(0, 0): RED, (80, 0): GREEN, (0, 80): BLUE})

    def test_a_picture_lies_where_its_georeferencing_says(self):
        tool("gdal_translate -q -a_srs EPSG:32632 -a_ullr 500102 5000192 500198 5000128 a.png utm.tif")
        tool("gdalwarp -q -t_srs EPSG:4326 -dstalpha utm.tif degrees.tif")
        Path("a.pgw").write_text("1\n0\n0\n-1\n500102.5\n5000191.5\n")
        ground = Png(self.farfell("map dem.tif --layer colour --format png -o -")).values[:3]
        for picture in ["utm.tif", "degrees.tif", "a.png"]:
            self.assert_colours(self.colours(f"dem.tif --drape {picture}"),
                                {(110, 20): RED, (140, 30): RED, (160, 30): GREEN, (140, 50): BLUE, (190, 60): WHITE, (0, 0): ground})
        extras = self.mesh.json["nodes"][0]["extras"]
        self.assertIn("UTM zone 32N", extras["crs"])
        self.assertEqual(extras["transform"], [500000, 1, 0, 5000200, 0, -1])

    def test_with_baking_and_cuts_it_passes_the_validator(self):
        for number, words in enumerate(["", "--bake --max-error 1", "--outline round --base 5"]):
            self.assert_colours(self.colours(f"dem.tif --drape a.png {words}"), {} if number == 2 else {(0, 0): RED, (200, 200): WHITE})
            self.assertEqual(len(self.mesh.json["images"]), 1 + (number == 1))
            Path("a.glb").rename(f"{number}.glb")
        done = subprocess.run(["node", TOP / "tests/cli/validate.mjs", "0.glb", "1.glb", "2.glb"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_refusals(self):
        tool("gdal_translate -q -a_srs EPSG:32632 -a_ullr 600000 5000064 600096 5000000 a.png far.tif")
        Path("cut.png").write_bytes(Path("a.png").read_bytes()[:90])
        for words, status, *said in [("a.png -o a.stl", 2, "--drape", "glb"), ("a.png --uv-repeat 3 -o a.glb", 2, "--uv-repeat"),
                                     ("a.png --format glb -o a.png", 2, "input"), ("far.tif -o a.glb", 2, "far.tif", "does not meet"),
                                     ("none.png -o a.glb", 1, "none.png"), ("cut.png -o a.glb", 1, "cut.png")]:
            self.refused(f"mesh dem.tif --drape {words}", status, *said)


main()
