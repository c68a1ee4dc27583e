"""What a world gives, against NumPy's own arithmetic."""
import json
import tempfile
import unittest
from pathlib import Path

import farfell
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

HILLS: dict = {"seed": 4, "height": {"type": "noise", "scale": 300, "factor": 40, "offset": 50}}
CONE = {"type": "radial", "radius": 2000, "inside": 120, "outside": -20}
PART = {"origin": (-40, 80), "size": (33, 17), "spacing": 4}
ROWS, COLUMNS = np.mgrid[:97, :129]
DOME = 300 * np.exp(-((ROWS - 48) ** 2 + (COLUMNS - 64) ** 2) / 900) + 5


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Sources(Case):
    def test_a_dict_a_text_and_a_file_agree(self):
        world = farfell.World(HILLS)
        world.save(self.folder / "häuser.yaml")
        others = farfell.World.from_yaml(world.to_yaml()), farfell.World(self.folder / "häuser.yaml")
        for other in others:
            assert_array_equal(other.sample(**PART), world.sample(**PART))
        self.assertEqual(world.seed, 4)

    def test_settings_and_the_seed_override(self):
        plain = farfell.World(HILLS, seed=2**64 - 1)
        raised = farfell.World(HILLS, seed=2**64 - 1, settings={"noise.offset": np.float32(150)})
        self.assertEqual(raised.seed, 2**64 - 1)
        assert_allclose(raised.sample(**PART), plain.sample(**PART) + 100, atol=1e-4)
        self.assertFalse(np.array_equal(plain.sample(**PART), farfell.World(HILLS).sample(**PART)))

    def test_text_and_small_numbers_stay_as_they_are(self):
        for name in ('a: "b" # {c}', "null", "北🗻"):
            pad = {"type": "pad", "name": name, "x": 1e-7, "z": 0, "radius": 9, "height": 7}
            world = farfell.World({**HILLS, "features": [pad]})
            self.assertEqual(world.heights(0, 0), 7)
            self.assertEqual(world.mask(name, origin=(0, 0), size=1, spacing=1).item(), 255)

    def test_an_array_comes_back_whatever_its_layout_or_range(self):
        for array in (DOME, DOME.T, DOME[::-1, ::2], (DOME * 200).astype(">u2"), DOME - 20000):
            world = farfell.World(array, spacing=(2, 3))
            assert_array_equal(world.sample(), array.astype(np.float32))
            self.assertEqual(world.extent, farfell.Window((0, 0), array.shape[::-1], (2, 3)))

    def test_an_array_is_copied_and_its_voids_are_filled(self):
        array: np.ndarray = np.ma.masked_array(DOME.copy(), ROWS + COLUMNS == 9)
        array[50, 50] = np.nan
        world = farfell.World(array)
        array[:] = 0
        layers = world.layers(["height", "nodata"])
        assert_array_equal(layers["nodata"] > 0, (ROWS + COLUMNS == 9) | ((ROWS == 50) & (COLUMNS == 50)))
        assert_allclose(layers["height"], DOME, atol=2)

    def test_the_usual_marks_are_voids_as_in_a_file(self):
        gap = (ROWS > 90) & (COLUMNS < 7)
        for mark, kind in (-32768, ">i2"), (-9999, "f8"), (65535, "u2"), (-999.9, "f4"):
            array = np.asfortranarray(np.where(gap, mark, DOME).astype(kind))
            with self.subTest(mark), self.assertWarnsRegex(farfell.Note, str(mark)):
                assert_array_equal(farfell.World(array).sample(), farfell.World(np.ma.array(array, mask=gap)).sample())
        for kind in "f4", "f8":
            array = np.where(gap, np.finfo(kind).min, DOME).astype(kind)
            assert_array_equal(farfell.World(array).sample("nodata") > 0, gap)
        named = farfell.World(farfell.Heightmap(np.where(gap, 0, DOME), nodata=0))
        assert_array_equal(named.sample("nodata") > 0, gap)
        named.save_map(self.folder / "a.r32", holes=True)
        assert_array_equal(np.isnan(np.fromfile(self.folder / "a.r32", "<f4")), gap.ravel())
        named.save_mesh(self.folder / "holed.stl", holes=True)
        named.save_mesh(self.folder / "whole.stl")
        self.assertLess((self.folder / "holed.stl").stat().st_size, (self.folder / "whole.stl").stat().st_size)

    def test_a_mark_may_be_a_height(self):
        sea_bed, pit = -10 * (ROWS + COLUMNS) - 9, np.where(ROWS == 3, -9999, ROWS)
        assert_array_equal(farfell.World(sea_bed).sample(), sea_bed)
        assert_array_equal(farfell.World(farfell.Heightmap(pit, nodata=np.nan)).sample(), pit)
        assert_array_equal(farfell.World(65535 * (ROWS > 9)).sample(), 65535 * (ROWS > 9))

    def test_arrays_are_nodes_of_a_dict(self):
        low, high = (farfell.Heightmap(k * DOME, 2, origin=(100, -50)) for k in (1, 2))
        world = farfell.World({"height": {"type": "add", "a": low, "b": high}})
        assert_allclose(world.sample(origin=(100, -50)), 3 * DOME, rtol=1e-6)
        with self.assertRaises(farfell.Error):
            world.save(self.folder / "lost.yaml")
        self.assertFalse((self.folder / "lost.yaml").exists())

    def test_carve_keeps_its_bound_and_what_is_protected(self):
        carved = farfell.carve(DOME, 10, depth=12, protect=COLUMNS < 30)
        self.assertTrue(3 < np.abs(carved - DOME).max() <= 12.001)
        assert_allclose(carved[:, :25], DOME[:, :25], atol=1e-3)
        moved = farfell.World(farfell.Heightmap(DOME, 10, origin=(500, -70))).carve(12, protect=COLUMNS < 60).sample()
        assert_allclose(moved[:, :55], DOME[:, :55], atol=1e-3)
        self.assertEqual(farfell.carve(DOME, 10, zoom=4).shape, (385, 513))


class Results(Case):
    def test_every_layer_has_its_shape(self):
        layers = farfell.World(HILLS).layers(farfell.LAYERS, **PART)
        self.assertEqual({array.shape[:2] for array in layers.values()}, {(17, 33)})
        assert_allclose(np.linalg.norm(layers["normal"], axis=2), 1, atol=1e-5)
        assert_array_equal(layers["splat"].sum(axis=2), 255)
        self.assertTrue(all(array.flags.owndata for array in layers.values()))

    def test_points_and_meshes_agree_with_the_window(self):
        world = farfell.World(HILLS)
        heights, window = world.sample(**PART), world.window(**PART)
        assert_array_equal(world.heights(window.x, window.z[:, None], spacing=4), heights)
        grid = world.mesh(**PART, attributes=["normals", "colours"])
        assert_array_equal(grid.positions[:, 1], heights.ravel())
        self.assertEqual((grid.triangles.shape, grid.triangles.max(), grid.uvs), ((2 * 32 * 16, 3), 33 * 17 - 1, None))
        assert_array_equal(grid.normals, world.sample("normal", **PART).reshape(-1, 3))
        few = world.mesh(**PART, max_error=1)
        self.assertTrue(0 < few.error <= 1 and len(few.triangles) < len(grid.triangles) / 3)
        x, y, z = few.positions.T
        assert_array_equal(y, heights[(z / 4).astype(int), (x / 4).astype(int)])

    def test_delatin_has_pydelatins_axes_and_limits(self):
        slanted = DOME + ROWS
        mesh = farfell.Delatin(slanted, max_error=2, z_scale=0.5)
        x, y, z = mesh.vertices.T
        assert_allclose(z, 0.5 * slanted[96 - y.astype(int), x.astype(int)], rtol=1e-6)
        a, b, c = mesh.vertices[mesh.triangles].transpose(1, 0, 2)
        self.assertEqual(np.cross(b - a, c - a)[:, 2].sum() / 2, 96 * 128)
        self.assertTrue(1 < mesh.error <= 2)
        self.assertIn(len(farfell.Delatin(slanted, max_points=100).vertices), range(80, 101))
        flat = farfell.Delatin(slanted.ravel(), width=129, height=97, max_triangles=90)
        self.assertIn(len(flat.triangles), range(70, 91))
        self.assertAlmostEqual(farfell.Delatin(slanted, max_error=2, base_height=3).vertices[:, 2].min(), -3, 3)

    def test_rivers_props_and_routes(self):
        river = {"type": "river", "points": np.array([[100, 0], [900, 100], [1900, 0]])}
        road = {"type": "road", "name": "a1", "points": [[-900, 0], [-500, 400]]}
        world = farfell.World({"height": CONE, "features": [river, road]})
        (line,) = world.rivers(origin=(0, -500), size=(512, 256), spacing=4)
        self.assertTrue(np.all(np.diff(line["level"]) <= 0) and line["level"][-1] == 0 and line["x"][0] == 100)
        props = world.props(-1000, -1000, 1000, 1000)
        self.assertTrue(len(props) > 1000 and np.abs(props["x"]).max() <= 1000 and props["kind"].max() < 4)
        for line, start in (world.road("a1"), (-900, 0)), (world.route((0, -900), (-600, -600), way="road"), (0, -900)):
            points = line.points(10)
            assert_allclose((points["x"][0], points["z"][0]), start, atol=0.01)
            assert_allclose(np.hypot(np.diff(points["x"]), np.diff(points["z"])).sum(), line.length, rtol=0.01)

    def test_files(self):
        world = farfell.World(HILLS)
        world.save_map(self.folder / "a.exr", **PART)
        assert_array_equal(farfell.World(self.folder / "a.exr").sample(), world.sample(**PART))
        world.save_mesh(self.folder / "a.stl", **PART, max_error=1, base=2, print_width=100)
        facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
        self.assertAlmostEqual(np.ptp(np.fromfile(self.folder / "a.stl", facet, offset=84)["corners"][..., 0]), 100, 3)
        world.export("unity", self.folder / "unity", origin=(0, 0), size=(129, 65), spacing=2, tile_size=65)
        self.assertEqual(len(list((self.folder / "unity").rglob("*.raw"))), 2)
        self.assertTrue(json.loads((self.folder / "unity/manifest.json").read_text()))


class Faults(Case):
    def test_each_has_its_exception_and_names_its_cause(self):
        world = farfell.World(HILLS)
        (self.folder / "bad.png").write_bytes(b"\x89PNG\r\n\x1a\n and no more")
        for kind, words, fault in [
            (farfell.RecipeError, "scael", lambda: farfell.World({"height": {"type": "noise", "scael": 1}})),
            (OSError, "absent.yaml", lambda: farfell.World("absent.yaml")),
            (farfell.FormatError, "bad.png", lambda: farfell.World(self.folder / "bad.png")),
            (farfell.VersionError, "newer", lambda: farfell.World({**HILLS, "farfell": 99})),
            (ValueError, "null character", lambda: farfell.World("islands\0.yaml")),
            (ValueError, "2D", lambda: farfell.World(np.zeros((4, 4, 3)))),
            (ValueError, "inf", lambda: farfell.World([[1, np.inf]])),
            (ValueError, "seed", lambda: farfell.World(HILLS, seed=-1)),
            (ValueError, "choose from height", lambda: world.sample("hieght")),
            (ValueError, "size", lambda: world.sample(size=2**32 + 5)),
            (ValueError, "size", lambda: world.sample(size=0)),
            (TypeError, "integer", lambda: world.sample(size=2.5)),
            (ValueError, "spacing", lambda: world.sample(spacing=-1)),
            (ValueError, "origin", lambda: world.sample(origin=(np.nan, 0))),
            (ValueError, "outside", lambda: farfell.World(DOME).sample(origin=(500, 0))),
            (OverflowError, "max_triangles", lambda: world.mesh(**PART, max_triangles=-1)),
            (OverflowError, "max_triangles", lambda: world.mesh(**PART, max_triangles=np.int64(-1))),
            (ValueError, "every sample", lambda: farfell.World(np.full((2, 2), np.nan))),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                fault()

    def test_a_guess_is_a_warning_at_the_callers_line(self):
        with self.assertWarnsRegex(farfell.Note, "origin moved") as caught:
            farfell.World(HILLS).sample(origin=(1, 0), size=2, spacing=4)
        self.assertEqual(caught.filename, __file__)

    def test_no_output_replaces_an_input(self):
        farfell.World(HILLS).save_map(self.folder / "a.exr", **PART)
        before = (self.folder / "a.exr").read_bytes()
        with self.assertRaises(farfell.Error):
            farfell.World(self.folder / "a.exr").save_map(self.folder / "a.exr", "slope")
        self.assertEqual((self.folder / "a.exr").read_bytes(), before)
