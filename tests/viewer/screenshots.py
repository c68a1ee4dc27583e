"""farfell-view with no display. usage: screenshots.py PROGRAM [TEST...]"""
import re
import struct
import unittest
from collections import Counter

from headless import Case
from pictures import mean, share_changed, write_png

BACKGROUND = (0, 0, 0)  # of --show levels
STEEP = ["hills", "--set", "height.factor=500", "--set", "height.persistence=0.6", "--distance", "3000"]


class Screenshots(Case):
    def test_no_background_shows_through_the_ground(self):
        for place in ("37,+150,-11", "1000000037,+150,-1000000011"):
            rows = self.shoot(*STEEP, "--show=levels", f"--camera={place},33,0", "--fov=90",
                              "--resolution=400x300")
            self.assertIn(BACKGROUND, rows[0])
            # A level camera sees each column as one vertical slice: sky, and then only ground.
            for column in zip(*rows):
                first = next(y for y, pixel in enumerate(column) if pixel != BACKGROUND)
                self.assertNotIn(BACKGROUND, column[first + 1:])
            orders = {tuple(sorted(range(3), key=pixel.__getitem__)) for row in rows for pixel in row}
            self.assertGreaterEqual(len(orders), 4, "several levels, each of its own hue, should show")

    def test_far_out_looks_like_the_origin(self):
        # Level ground is the same everywhere, so any difference is a loss of precision.
        write_png(self.folder / "t.png", [[(255 * ((x // 4 + y // 4) % 2), 0, 90) for x in range(8)]
                                          for y in range(8)])
        near, far = (self.shoot(self.recipe(5), "--texture=t.png", "--texture-size=1", "--distance=200",
                                "--show=bare", f"--camera={x}.3,6.5,{-x}.0,20,-40") for x in (0, 2 ** 30))
        self.assertLess(share_changed(near, far), 0.002)
        reds = sorted(pixel[0] for pixel in near[-1])
        self.assertGreater(reds[-20] - reds[20], 80, "the texture's squares should show")

    def test_a_texture_need_not_be_a_png(self):
        tga = struct.pack("<BBB9xHHBB", 0, 0, 2, 1, 1, 24, 0) + bytes([200, 20, 220])
        (self.folder / "t.tga").write_bytes(tga)
        red, green, blue = mean(self.shoot(self.recipe(5), "--texture=t.tga", "--distance=200", "--show=bare",
                                           "--camera=0,9,0,0,-90"))
        self.assertGreater(min(red, blue), 2 * green)

    def triangles_drawn(self, *arguments):
        """The picture, and the indexed draws that reached Mesa, counted by whether they were strips."""
        rows = self.shoot(*arguments, LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_TRACE="calls.xml")
        modes = re.findall(r"'pipe_draw_info'><member name='index_size'><uint>2<.*?'mode'><\w+>(\w+)",
                           (self.folder / "calls.xml").read_text(errors="replace"))
        return rows, Counter(mode == "5" or mode.endswith("TRIANGLE_STRIP") for mode in modes)

    def test_strips_replace_lists_and_give_the_same_picture(self):
        for style in ("--layer=slope", "--time=16"):  # the second also draws shadows
            view = [*STEEP, "--distance=300", "--show=bare", "--camera=0,+200,0,0,-60", style]
            as_lists, lists = self.triangles_drawn(*view)
            as_strips, strips = self.triangles_drawn(*view, "--show=strips")
            self.assertGreater(lists[False], 3)
            self.assertEqual((lists[True], strips[False], strips[True]), (0, 0, lists[False]))
            self.assertLess(share_changed(as_lists, as_strips), 0.002)

    def test_a_heightmap_is_seen_whole_with_north_away(self):
        heights = [30.0 if x < 16 and z < 16 else 1.0 for z in range(64) for x in range(64)]
        (self.folder / "h.r32").write_bytes(struct.pack("<4096f", *heights))
        rows = self.shoot("h.r32", "--layer=height")
        high = [(x, y) for y, row in enumerate(rows) for x, (r, g, b) in enumerate(row) if r > b + 60]
        self.assertTrue(high and all(x < 80 and y < 45 for x, y in high))
        self.assertEqual({row[x] for row in rows for x in (0, -1)}, {BACKGROUND})
        inverted = self.shoot("h.r32", "--layer=height", "--invert")
        self.assertGreater(sum(r > b + 60 for row in inverted for r, _, b in row), 4 * len(high))

    def test_a_wall_casts_its_shadow_away_from_the_sun(self):
        heights = [120.0 if abs(x - 32) < 2 else 1.0 for z in range(65) for x in range(65)]
        (self.folder / "h.r32").write_bytes(struct.pack("<4225f", *heights))
        rows = self.shoot("h.r32", "--pixel-size=8", "--time=16", "--clouds=0", "--show=bare",
                          "--camera=256,500,256,0,-90")
        west, east = (sum(mean([row[x:x + 10] for row in rows[35:55]])) for x in (58, 92))
        self.assertGreater(west, 1.3 * east)

    def test_the_full_renderer_draws_sky_over_sea(self):
        rows = self.shoot(self.recipe(-200), "--quality=high", "--samples=2", "--clouds=0", "--time=12",
                          "--distance=500", "--camera=0,30,0,0,0", "--resolution=64x36")
        sky, sea = mean(rows[:6]), mean(rows[-6:])
        self.assertTrue(sky[2] > sky[1] > sky[0] and sea[2] > sea[0] and sum(sky) > sum(sea) > 30, (sky, sea))

    def test_the_train_shows_from_each_camera(self):
        def red_share(*arguments):
            rows = self.shoot(self.recipe(5), "--distance=300", "--show=bare", "--at=500", "--time=12", *arguments)
            return sum(r > 60 and r > 2 * g for row in rows for r, g, _ in row) / (160 * 90), rows

        self.assertGreater(red_share("--look=-90,-5,14")[0], 0.05)
        self.assertGreater(red_share("--camera=trackside")[0], 0.002)
        share, rows = red_share("--camera=cab")
        sky, desk = mean([row[60:100] for row in rows[14:22]]), mean(rows[-18:])
        self.assertTrue(share < 0.01 and sky[2] > 150 and max(desk) < 110, (share, sky, desk))

    def test_the_station_does_not_hide_the_train_as_a_ride_starts(self):
        rows = self.shoot(self.recipe(5), "--train", "--distance=300", "--show=bare", "--time=12")
        middle = [pixel for row in rows[35:60] for pixel in row[60:100]]
        self.assertGreater(sum(r > 60 and r > 2 * g for r, g, _ in middle) / len(middle), 0.07)

    def test_a_small_map_gets_a_tighter_loop(self):
        (self.folder / "h.r32").write_bytes(struct.pack("<f", 9) * 65 * 65)
        shot = ["h.r32", "--train", "--quality=low", "--resolution=64x36", "--screenshot=s.png", "--show=bare"]
        done = self.run_viewer(*shot, "--pixel-size=10", "--at=5000")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("min_radius of 64 m", done.stderr)
        done = self.run_viewer(*shot)
        self.assertEqual(done.returncode, 1)
        self.assertIn("larger pixel size", done.stderr)

    def test_a_screenshot_replaces_no_input(self):
        write_png(self.folder / "in.png", [[(x, x, x) for x in range(8)]] * 8)
        (self.folder / "link.png").symlink_to("in.png")
        before = (self.folder / "in.png").read_bytes()
        for source in (["in.png"], [self.recipe("{type: heightmap, file: in.png}")], ["hills", "--texture=in.png"]):
            for output in ("in.png", "link.png"):
                # With no OpenGL to be had, only a refusal that comes first can name the input.
                done = self.run_viewer(*source, "--screenshot", output, MESA_GL_VERSION_OVERRIDE="2.1",
                                       LIBGL_ALWAYS_SOFTWARE="1")
                self.assertEqual((done.returncode, (self.folder / "in.png").read_bytes()), (1, before))
                self.assertRegex(done.stderr, f"{output}.*input")

    def test_mistakes_are_explained(self):
        (self.folder / "bad.yaml").write_text("farfell: 1\nheight: {type: noise, octaves: many}\n")
        for arguments, status, words in [
            (["--camra=air"], 2, "--camera"), (["--camera=1,2"], 2, "X,Y,Z"), (["--time"], 2, "needs a value"),
            (["--resolution=0x5"], 2, "--resolution"), (["--show=levels,wire"], 2, "wireframe"),
            (["--look=5"], 2, "TURN,TILT"), (["--speed=301"], 2, "300"), (["--leg=1.5"], 2, "whole"),
            (["--screenshot=s.jpg"], 2, ".png"), (["hills"], 1, "no display"), (["-o", "s.png"], 2, "--screenshot"),
            (["--look=5,91"], 2, "tilt"), (["--camera=0,0,0,0,91"], 2, "pitch"), (["--set=octaves"], 2, "PATH=VALUE"),
            (["--border-height=3"], 2, "--border"), (["hills", "--seed=-1", "--screenshot=s.png"], 1, "--seed -1"),
            (["bad.yaml", "--screenshot=s.png"], 1, "bad.yaml:2"),
            (["hills", "--texture=none.png", "--screenshot=s.png"], 1, "none.png"),
            (["hills", "--camera=river", "--screenshot=s.png"], 1, "no river"),
        ]:
            with self.subTest(arguments):
                done = self.run_viewer(*arguments)
                self.assertEqual(done.returncode, status)
                self.assertIn(words, done.stderr)
        done = self.run_viewer("hills", "--screenshot=s.png", MESA_GL_VERSION_OVERRIDE="2.1",
                               LIBGL_ALWAYS_SOFTWARE="1")
        self.assertEqual(done.returncode, 1)
        self.assertIn("OpenGL 3.3 is not available", done.stderr)
        self.assertFalse((self.folder / "s.png").exists())


unittest.main()
