"""Reading images and raw files, whole and damaged."""
import math
import os
import random
import shutil
import struct
import zlib
from pathlib import Path

from codecs_by_hand import Png, encode_exr, encode_png, pack, png_chunk
from harness import Case, flat, main, marked, tool

ROWS = marked()


class Images(Case):
    def test_png_samples_are_data(self):
        gamma = png_chunk(b"gAMA", struct.pack(">I", 45455)) + png_chunk(b"sRGB", b"\0")
        Path("a.png").write_bytes(encode_png([[v * 200 for v in row] for row in ROWS], 16, chunks=gamma))
        self.assertEqual(self.heights("a.png --range 0,65535"), [v * 200 for v in flat(ROWS)])
        Path("a.png").write_bytes(encode_png([[0, 1]], colour_type=3, chunks=png_chunk(b"PLTE", bytes([90, 1, 2, 30, 3, 4]))))
        self.assertEqual(self.heights("a.png --range 0,255"), [90, 30])

    def test_png_filters_and_chunks(self):
        dice, width, height = random.Random(1), 23, 49
        ending = png_chunk(b"tEXt", b"a\0b") + png_chunk(b"IEND", b"")
        for depth, colour_type, channels in [(8, 0, 1), (16, 0, 1), (8, 2, 3), (16, 6, 4)]:
            def png(last_filter):
                filters = [depth // 8 + 2, *(dice.randrange(5) for _ in range(height - 2)), last_filter]
                packed = zlib.compress(b"".join(
                    bytes([f, *dice.choices([0, 1, 2, 128, 254, 255], k=width * channels * depth // 8)]) for f in filters))
                head = encode_png([[0] * channels], depth, colour_type, size=(width, height))[:33]
                parts = packed[:9], b"", packed[9:]
                return head + b"".join(png_chunk(b"IDAT", part) for part in parts) + ending
            good = png(4)
            Path("a.png").write_bytes(good)
            self.assertEqual(self.heights(f"a.png --range 0,{2**depth - 1} --channel {channels}"),
                             list(Png(good).values[channels - 1::channels]))
            for bad in (png(5), good[:-12], good[:50] + bytes([good[50] ^ 1]) + good[51:]):
                Path("a.png").write_bytes(bad)
                self.refused("info a.png --range 0,1", 1, "a.png")

    def test_channels(self):
        Path("a.png").write_bytes(encode_png([[1, 2, 3, 4, 5, 6, 7, 8]], colour_type=6))
        self.assertEqual(self.heights("a.png --range 0,255"), [1, 5])
        self.assertIn("red channel", self.said)
        for channel, expected in [("g", [2, 6]), ("Blue", [3, 7]), ("alpha", [4, 8]), ("2", [2, 6])]:
            self.assertEqual(self.heights(f"a.png --range 0,255 --channel {channel}"), expected)
        self.refused("info a.png --channel 5", 1, "4 channels")
        self.refused("info a.png --channel pink", 2, "pink")

    def test_scales(self):
        Path("a.png").write_bytes(encode_png([[51, 102] * 8, [255] * 16]))
        self.assert_close(self.heights("a.png --pixel-size 10")[:2], [4, 8], 1e-6)
        self.assertIn("eighth", self.said)
        self.assertIn("--deterrace", self.said)
        for node in ("deterrace", "carve"):
            Path("a.yaml").write_text(f"farfell: 1\nheight: {{type: {node}, source: "
                                      "{type: heightmap, file: a.png, range: [0, 50], pixel_size: 40}}\n")
            self.heights("a.yaml")
            self.assertNotIn("8-bit", self.said)
        self.assertEqual(self.heights("a.png --range=-100,400")[:2], [0, 100])
        self.assertEqual(self.heights("a.png --normalize 0,30")[14:17], [0, 7.5, 30])
        self.refused("info a.png --range 0,1 --normalize 0,1", 2, "--range", "--normalize")
        self.refused("info a.png --range 0,nan", 2, "--range")
        self.refused("info a.png --pixel-size 0", 2, "--pixel-size")
        Path("flat.png").write_bytes(encode_png([[9, 9], [9, 9]]))
        self.assertEqual(self.heights("flat.png --normalize 5,30"), [5] * 4)
        self.farfell("map flat.png --normalize 5,30 -o out.png")
        self.assertEqual(self.heights("out.png"), [5] * 4)

    def test_pgm(self):
        values = flat(ROWS)
        for data, white in [(b"P5 7 5 255\n" + bytes(values), 255), (b"P5\r\n7 5\r\n255\r\n" + bytes(values), 255),
                            (b"P5\n# by an editor\n7 5\n1000\n" + pack(">H", values), 1000),
                            (b"P2\r\n# plain\r\n7 5\r\n300\r\n" + " ".join(map(str, values)).encode(), 300)]:
            Path("a.pgm").write_bytes(data)
            self.assertEqual(self.heights(f"a.pgm --range 0,{white}"), values)

    def test_raw(self):
        square = flat(marked(5, 5))
        for name, kind, options in [("a.raw", "<B", "--range 0,255"), ("a.RAW", "<H", "--range 0,65535"),
                                    ("a.r16", "<H", "--range 0,65535"), ("a.r32", "<f", ""),
                                    ("a.raw", ">H", "--raw-type u16be --range 0,65535"), ("a.bin", "<h", "--raw-type i16le")]:
            Path(name).write_bytes(pack(kind, square))
            self.assertEqual(self.heights(f"{name} {options}"), square)
        Path("a.raw").write_bytes(pack("<H", flat(ROWS)))
        self.assertEqual(self.heights("a.raw --raw-size 7x5 --range 0,65535"), flat(ROWS))
        self.refused("info a.raw", 1, "a.raw", "70 bytes", "--raw-size")
        self.refused("info a.raw --raw-size 7x6", 1, "70 bytes", "84")
        self.refused("info a.bin", 1, "--raw-type")

    def test_the_type_of_a_raw_file_is_found(self):
        ground = self.heights("hills --size 200")
        low = min(ground)
        tall, gentle, small = ([int((height - low) * scale) for height in ground] for scale in (200, 9, 1))
        shore = max(gentle) // 2
        coast = [value - shore for value in gentle]
        for name, kind, values, options in [
                ("a.raw", "<H", tall, "--range 0,65535"), ("a.raw", ">H", tall, "--range 0,65535"),
                ("a.r16", ">H", gentle, "--range 0,65535"), ("a.raw", "<B", small, "--range 0,255"),
                ("a.raw", "<h", coast, ""), ("a.raw", ">h", coast, ""),
                ("a.raw", "<f", ground, ""), ("a.raw", ">f", ground, ""), ("a.r32", ">f", ground, ""),
                # These are smoother in another type, and must not be taken for it.
                ("a.r16", "<H", [256 * v for v in small], "--range 0,65535"),
                ("a.r16", "<H", [65535 * (v > 40) for v in small], "--range 0,65535"),
                ("a.r16", "<H", [65280 * (v > 40) for v in small], "--range 0,65535"),
                ("a.r16", "<H", [65000 if v > 40 else v for v in small], "--range 0,65535"),
                ("a.r16", "<H", [0x8001 * (v > 40) for v in small], "--range 0,65535")]:
            with self.subTest(name=name, kind=kind, highest=max(values)):
                Path(name).write_bytes(pack(kind, values))
                self.assertTrue(self.heights(f"{name} {options}") == values)

    def test_an_oblong_raw_file_is_not_taken_for_a_square(self):
        for size in ["256x64", "64x256", "320x180", "180x320", "225x81"]:
            self.farfell(f"map hills --size {size} --spacing 4 -o a.r16")
            os.unlink("a.r16.json")
            self.refused("info a.r16", 1, size, "--raw-size")

    def test_a_square_raw_file_with_a_pattern_is_no_oblong(self):
        turn = 2 * math.pi / 120
        for k, height in enumerate([lambda i, j: j, lambda i, j: i + j, lambda i, j: j + math.sin(i) / 99,
                                    lambda i, j: math.sin(2 * turn * i) * math.cos(2 * turn * j) * 50,
                                    lambda i, j: math.sin(6 * turn * i) * 50 + j,
                                    lambda i, j: math.hypot(i - 60, j - 60), lambda i, j: (i // 15 + j // 15) % 2 * 9]):
            Path("a.r32").write_bytes(pack("<f", [height(i, j) for j in range(120) for i in range(120)]))
            self.assertEqual(self.info("a.r32")["width"], 120, k)

    def test_floats_from_0_to_1_are_a_picture(self):
        rows = [[(i * j % 17) / 16 for i in range(32)] for j in range(8)]
        Path("a.exr").write_bytes(encode_exr({"R": rows}, "e"))
        for source in ["a.exr", self.save_floats("a.r32", rows)]:
            self.assertEqual(self.heights(f"{source} --pixel-size 10"), [40 * v for v in flat(rows)])
        self.assertEqual(self.heights("a.exr --height-unit metres"), flat(rows))
        self.farfell("recipe a.exr -o saved.yaml")
        self.assertEqual(self.heights("saved.yaml"), [4 * v for v in flat(rows)])
        Path("old.yaml").write_text("height: {type: heightmap, file: a.exr}")
        self.assertEqual(self.heights("old.yaml"), flat(rows))

    def test_packed_colours_are_told_from_pictures(self):
        def save(pixels):
            Path("a.png").write_bytes(encode_png([flat(pixels[j:j + 40]) for j in range(0, len(pixels), 40)], colour_type=2))

        for low, step in [(200, 0.5), (2900, 0.5), (-4000, 4)]:
            ground = [low + step * (i % 40 + i // 40 * 30) for i in range(1200)]
            for name, other, levels in [("terrain-rgb", "terrarium", [round((h + 10000) * 10) for h in ground]),
                                        ("terrarium", "terrain-rgb", [round((h + 32768) * 256) for h in ground])]:
                save([level.to_bytes(3, "big") for level in levels])
                self.assert_close(self.heights("a.png"), ground, 0.001)
                self.refused(f"info a.png --encoding {other}", 1, f"--encoding {name}")
        save([bytes(3)] + [level.to_bytes(3, "big") for level in levels[1:]])
        self.assertEqual(self.info("a.png")["nodata_count"], 1)
        self.refused("info a.png --range 0,255", 1, "--normalize", "--channel")
        Path("old.yaml").write_text("height: {type: heightmap, file: a.png, range: [0, 255]}")
        self.assertEqual(self.heights("old.yaml")[1:], [level >> 16 for level in levels[1:]])
        tinted = [(100 + i % 40, 90 + i % 40, 70) for i in range(1200)]
        save(tinted)
        self.assertEqual(self.heights("a.png --range 0,255"), [red for red, _, _ in tinted])
        save([(0, i % 40, 0) for i in range(1200)])
        self.refused("info a.png", 1, "--channel", "--encoding")

    def test_nodata_is_the_height_that_is_shown(self):
        Path("a.png").write_bytes(encode_png([[3, 100, 51], [200, 255, 100]]))
        for options, stored in [("--range 0,510 --nodata 200", 100), ("--range=-100,400 --nodata=-94.1176", 3),
                                ("--normalize 5,9 --nodata 9", 255), ("--range 0,1 --nodata 51", 51)]:
            holes = [math.isnan(height) for height in self.heights(f"a.png {options} --holes")]
            self.assertEqual(holes, [value == stored for value in [3, 100, 51, 200, 255, 100]], options)
        self.farfell("recipe a.png --range 0,510 --nodata 200 -o saved.yaml")
        self.assertEqual(self.info("saved.yaml")["nodata_count"], 2)
        Path("old.yaml").write_text("height: {type: heightmap, file: a.png, range: [0, 510], nodata: [200]}")
        self.assertEqual(self.info("old.yaml")["nodata_count"], 1)

    def test_a_picture_of_another_size_than_its_sidecar(self):
        self.farfell("map hills --size 9 --spacing 30 -o a.png")
        Path("a.png").write_bytes(encode_png(ROWS))
        self.refused("info a.png", 1, "cropped or resized", "--pixel-size")
        self.assertEqual(self.info("a.png --pixel-size 30")["spacing_x"], 30)

    def test_nan_is_a_void(self):
        source = self.save_floats("a.r32", [[1, 2, 3], [2, math.nan, 4], [3, 4, 5]])
        self.assertEqual(self.info(source)["nodata_count"], 1)
        self.assertIn("NaN", self.said)
        self.assertAlmostEqual(self.heights(source)[4], 3, delta=0.01)
        self.assertTrue(math.isnan(self.heights(source + " --holes")[4]))
        self.assertEqual(Png(self.farfell(f"map {source} --holes --layer relief --format png -o -")).values[3::4], [255] * 4 + [0] + [255] * 4)
        self.refused(f"map {source} --holes -o a.png", 2, "floats")
        self.refused("info " + self.save_floats("b.r32", [[math.nan, math.inf]]), 1, "NaN")

    def test_exr_of_each_layout(self):
        rows, other = marked(37, 21), [[1] * 37] * 21
        for kind, channels in [("e", {"R": rows, "G": other, "B": other, "A": other}), ("f", {"R": rows, "G": other, "B": other}),
                               ("e", {"Y": rows}), ("f", {"A": other, "Z": rows})]:
            Path("a.exr").write_bytes(encode_exr(channels, kind, corner=(-3, 11)))
            self.assertEqual(self.heights("a.exr"), flat(rows))
            for compression in ["none", "rle", "zip", "piz", "pxr24"]:
                tool(f"exrmaketiled -z {compression} -t 16 8 a.exr tiled.exr")
                self.assertEqual(self.heights("tiled.exr"), flat(rows), compression)
        Path("a.exr").write_bytes(encode_exr({"Y": [[0, 0.25, 1]]}, "e"))
        self.assertEqual(self.heights("a.exr --range=-100,100"), [-100, -50, 100])

    def test_names_do_not_matter(self):
        data = encode_png(ROWS)
        for name in ["A.PNG", "wrong.tif", "wrong.raw", "wrong.yaml", "none", 'mont "blanc" é\n.png']:
            Path(name).write_bytes(data)
            self.assertEqual(self.heights(f"'{name}' --range 0,255"), flat(ROWS))
            self.assertEqual(self.info(f"'{name}'")["width"], 7)
            self.farfell(f"recipe '{name}' --range 0,255 -o saved.txt")
            self.assertEqual(self.heights("saved.txt"), flat(ROWS))

    def test_a_recipe_moves_with_its_heightmap(self):
        os.mkdir("first")
        Path("first/a.png").write_bytes(encode_png(ROWS))
        self.farfell("recipe first/a.png --range 0,255 -o first/a.yaml")
        shutil.move("first", "second")
        self.assertEqual(self.heights("second/a.yaml"), flat(ROWS))
        os.unlink("second/a.png")
        self.refused("info second/a.yaml", 1, "a.yaml:", "a.png", "No such file")

    def test_cut_and_empty_files(self):
        for name in ["a.png", "a.pgm", "a.r16", "a.r32", "a.exr"]:
            self.farfell(f"map hills --size 33 -o {name}")
            data = Path(name).read_bytes()
            for length in [0, 3, 11, 40, len(data) // 2, len(data) - 1]:
                Path(name).write_bytes(data[:length])
                self.refused(f"mesh {name} -o out.glb", 1, name, "empty" if length == 0 else "")

    def test_damage_and_false_sizes(self):
        data = bytearray(encode_png(ROWS))
        data[50] ^= 1
        for content, word in [(data, "damaged"), (encode_png(ROWS, size=(900000, 900000)), "cut short"),
                              (encode_png(ROWS, size=(2**31 - 1, 1)), "limit"), (b"P5 900000 900000 255\n1", "cut short")]:
            Path("a.png").write_bytes(content)
            self.refused("info a.png", 1, "a.png", word)
        Path("a.png").write_bytes(encode_png(ROWS))
        Path("a.png.json").write_text('{"farfell": 1, "width": ')
        self.refused("info a.png", 1, "a.png.json", "line 1")
        Path("a.png.json").write_text('{"farfell": 1, "width": 7, "height": 5, "range": [0, "9"]}')
        self.refused("info a.png", 1, "a.png.json", '"range" must be a list of two numbers')
        Path("a.png.json").write_text('{"farfell": 1, "width": 7, "height": 5, "type": "u8", "range": [0, 255], '
                                      '"spacing": [1, 1], "origin": [0, 0]}', encoding="utf-16")
        self.assertEqual(self.heights("a.png"), flat(ROWS))
        Path("a.png.json").write_text('{"farfell": 2}')
        self.refused("info a.png", 1, "newer")


main()
