"""farfell map: each format, read back by other code."""
import json
import math
import subprocess
from pathlib import Path

from codecs_by_hand import Png, floats, grouped, unpack
from harness import PROGRAM, Case, flat, main, marked, tool

WINDOW = "hills --origin 64,-32 --spacing 8 --size 37x21"


def sidecar(name):
    return json.loads(Path(f"{name}.json").read_text())


def png(name):
    return Png(Path(name).read_bytes())


class Maps(Case):
    def test_integer_heights_are_within_half_a_step(self):
        truth = self.heights(WINDOW)
        for name, white, decode in [("a.png", 65535, lambda data: Png(data).values),
                                    ("a.png --bits 8", 255, lambda data: Png(data).values),
                                    ("a.r16", 65535, lambda data: unpack("<H", data)),
                                    ("a.pgm", 65535, lambda data: unpack(">H", data.split(b"\n65535\n", 1)[1]))]:
            self.farfell(f"map {WINDOW} -o {name}")
            name = name.split()[0]
            low, high = sidecar(name)["range"]
            step = (high - low) / white
            self.assert_close([low + v * step for v in decode(Path(name).read_bytes())], truth, step / 2 + 1e-9)
            self.assert_close(self.heights(name), truth, step / 2 + 1e-5)
            found = self.info(name)
            self.assertEqual([found[key] for key in "width height spacing_x origin_x origin_z".split()], [37, 21, 8, 64, -32])
        self.assertEqual(png("a.png").chunks, {b"IHDR", b"IDAT", b"IEND"})

    def test_float_heights_come_back_to_the_bit(self):
        for name in ["a.r32", "a.exr", "a.tif"]:
            self.farfell(f"map {WINDOW} -o {name}")
            self.assertEqual(self.heights(name), self.heights(WINDOW))
            self.assertEqual(self.info(name)["spacing_z"], 8)
        self.farfell("map hills --origin 0,0 --spacing 0.001 --size 3 -o fine.tif")
        self.assertEqual(self.info("fine.tif")["spacing_x"], 0.001)
        tool("exrmaketiled -z none -t 64 64 a.exr plain.exr")
        rows = grouped(floats(Path("plain.exr").read_bytes()[-37 * 21 * 12:]), 37)
        for channel in range(3):
            self.assertEqual(flat(rows[channel::3]), self.heights(WINDOW))

    def test_tiles_stitch(self):
        for name, window in [("whole", "--origin 0,0 --size 20x4"), ("west", "--origin 0,0 --size 10x4"),
                             ("east", "--origin 3,0 --size 10x4")]:
            self.farfell(f"map ridges --spacing 0.3 {window} -o {name}.png")
        halves = zip(grouped(png("west.png").values, 10), grouped(png("east.png").values, 10))
        self.assertEqual(flat(west + east for west, east in halves), png("whole.png").values)

    def test_clipping_is_told(self):
        source = self.save_floats("a.r32", [[-5, 0, 50], [100, 101, 200]])
        self.farfell(f"map {source} --out-range 0,100 -o a.png --quiet")
        self.assertIn("3 values", self.said)
        self.assertEqual(png("a.png").values, [0, 0, 32768, 65535, 65535, 65535])

    def test_nothing_is_clipped_to_a_range_that_was_not_asked_for(self):
        source = self.save_floats("a.r32", [[-10900, 0, 50], [100, 101, 200]])
        self.refused(f"map {source} --format terrain-rgb -o a.png", 1, "1 values", "-10000")
        source = self.save_floats("a.r32", [[30000, 0, 50], [100, 101, 200]])
        self.refused(f"map {source} --layer temperature -o a.png", 1, "-100", "--out-range")
        self.farfell(f"map {source} --layer temperature --out-range=-300,100 -o a.png")
        self.assertNotIn("clipped", self.said)

    def test_packed_heights_follow_their_published_rules(self):
        truth = self.heights(WINDOW)
        for name, step, rule in [("terrain-rgb", 0.1, lambda r, g, b: -10000 + 0.1 * (65536 * r + 256 * g + b)),
                                 ("terrarium", 1 / 256, lambda r, g, b: 256 * r + g + b / 256 - 32768)]:
            self.farfell(f"map {WINDOW} --format {name} -o {name}.png")
            self.assert_close([rule(*pixel) for pixel in grouped(png(f"{name}.png").values, 3)], truth, step / 2 + 1e-6)
            self.assert_close(self.heights(f"{name}.png"), truth, step / 2 + 1e-4)
            Path(f"{name}.png.json").unlink()
            self.assert_close(self.heights(f"{name}.png --encoding {name}"), truth, step / 2 + 1e-4)
            other = "terrarium" if name == "terrain-rgb" else "terrain-rgb"
            self.refused(f"info {name}.png --encoding {other}", 1, f"--encoding {name}")

    def test_every_layer_makes_a_png_with_nothing_clipped(self):
        layers = self.farfell("map --help").decode().split("  --layer L")[1].split("One of:")[1].split("  --")[0].replace(",", "").split()
        self.assertLessEqual({"height", "normal", "slope", "hillshade", "colour", "relief"}, set(layers))
        for layer in layers:
            self.farfell(f"map {WINDOW} --layer {layer} -o {layer}.png")
            self.assertNotIn("clipped", self.said)
            self.assertEqual((png(f"{layer}.png").width, png(f"{layer}.png").height), (37, 21))
        weights = zip(grouped(png("splat.png").values, 4), grouped(png("splat_2.png").values, 4))
        self.assertEqual(bytes(flat(a + b for a, b in weights)), self.farfell(f"map {WINDOW} --layer splat --format raw -o -"))
        colours = grouped(self.farfell(f"map {WINDOW} --layer colour --format raw -o -"), 4)
        self.assertEqual(png("colour.png").values, flat(colour[:3] for colour in colours))

    def test_a_normal_map_is_east_north_up(self):
        source = self.save_floats("a.r32", [[-2 * i + j for i in range(3)] for j in range(3)])
        self.farfell(f"map {source} --layer normal -o n.png")
        self.assert_close([v / 32767.5 - 1 for v in png("n.png").values[12:15]], [v / math.sqrt(6) for v in (2, 1, 1)], 1e-4)

    def test_bands_and_threads_change_no_byte(self):
        window = "hills --origin 0,0 --size 1100x1300"
        self.farfell(f"map {window} --threads 1 -o one.png")
        self.farfell(f"map {window} --threads 3 -o three.png")
        self.assertEqual(Path("one.png").read_bytes(), Path("three.png").read_bytes())
        self.assertEqual(self.farfell("map one.png --range 0,65535 --out-range 0,65535 --format r16 -o -"),
                         self.farfell(f"map {window} --format r16 -o -"))

    def test_memory_follows_the_band(self):
        def peak_kib(rows):
            command = [PROGRAM, *f"map hills --size 4096x{rows} --out-range=-200,200 --format r16 -o - --quiet".split()]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                assert process.stdout
                process.stdout.read(4096 * 2 * (rows - 100))
                status = Path(f"/proc/{process.pid}/status").read_text()
                process.stdout.read()
            return int(status.split("VmHWM:")[1].split()[0])

        self.assertLess(peak_kib(8192), peak_kib(1024) + 8192)

    def test_clean_up_options(self):
        source = self.save_floats("a.r32", [[100, 150], [200, 300]])
        self.assertEqual(self.heights(f"{source} --invert"), [300, 250, 200, 100])
        self.assertEqual(self.heights(f"{source} --gamma 2"), [100, 112.5, 150, 300])
        self.assertEqual(self.heights(f"{source} --border 1 --border-height 7"),
                         [7] * 5 + [100, 150, 7, 7, 200, 300] + [7] * 5)
        Path("stairs.raw").write_bytes(bytes(i // 8 for _ in range(3) for i in range(200)))
        row = self.heights("stairs.raw --raw-size 200x3 --range 0,510 --deterrace")[240:360]
        self.assert_close([b - a for a, b in zip(row, row[1:])], [2 / 8] * 119, 0.01)
        self.assertEqual(self.said.count("--deterrace"), 0)
        source = self.save_floats("b.r32", marked(40, 40)) + " --blur 3 --invert"
        self.farfell(f"recipe {source} -o b.yaml")
        self.assertEqual(self.heights("b.yaml"), self.heights(source))


main()
