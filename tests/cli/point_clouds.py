"""LAS, LAZ and scattered points: against the ground that they were drawn from."""
import contextlib
import ctypes
import math
import os
import random
import struct
import unittest
from pathlib import Path
from typing import cast
from unittest import mock

from codecs_by_hand import grouped
from harness import TOP, Case, main, tool

CONDA_LIBRARIES = TOP / "build/tools/laszip/lib"  # for a system that does not package LASzip
EAST, NORTH = 500000, 4000000
RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67]


def hills(x, y):
    return 300 + 0.4 * x - 0.2 * y + 3 * math.sin(x / 9) * math.cos(y / 7)


def plane(x, y):
    return 300 + 0.7 * x - 0.4 * y


def scatter(ground, count=2400, width=60, depth=40, seed=1):
    """With the corners, so that the extent is known."""
    dice = random.Random(seed)
    places = [(0, 0), (width, depth)] + [(round(dice.uniform(0, width), 3), round(dice.uniform(0, depth), 3)) for _ in range(count)]
    return [(x, y, round(ground(x, y), 3)) for x, y in places]


def keys(pairs):
    return 34735, struct.pack("<4H", 1, 1, 0, len(pairs) + 1) + b"".join(
        struct.pack("<4H", key, *(value if isinstance(value, tuple) else (0, 1, value))) for key, value in sorted(pairs.items())) + bytes(8)


def las(points, minor=2, form=0, records=(), late=(), extra=0, offset=(EAST, NORTH), boxed=True):
    """A point is x, y, z, and optionally its class, whether it is withheld, and its return and their number."""
    def record(x, y, z, kind=2, withheld=False, number=1, returns=1):
        flags = (number | returns << 4, withheld << 2, kind) if form >= 6 else (number | returns << 3, kind | withheld << 7, 0)
        return struct.pack("<3iH3B", round(x * 1000), round(y * 1000), round(z * 1000), 7, *flags).ljust(RECORD_BYTES[form] + extra, b"\0")

    def listed(items, length):
        return b"".join(struct.pack(f"<H16sH{length}32s", 0, b"LASF_Projection", number, len(data), b"") + data for number, data in items)

    size, before, body = [227, 227, 227, 235, 375][minor], listed(records, "H") + b"\xdd\xcc" * (minor == 0), b"".join(record(*p) for p in points)
    box = [offset[axis] + end(p[axis] for p in points) if points and boxed else 0 for axis in (0, 1) for end in (max, min)]
    head = struct.pack("<4sHH16x2B68xHIIBHI20x10d16x", b"LASF", 0, 16 * (form >= 6), 1, minor, size, size + len(before), len(records), form,
                       RECORD_BYTES[form] + extra, len(points) * (form < 6), 0.001, 0.001, 0.001, *offset, 0, *box)
    head += struct.pack("<QQIQ", 0, size + len(before) + len(body), len(late), len(points)) if minor == 4 else b""
    return head.ljust(size, b"\0") + before + body + listed(late, "Q")


def clutter(form):
    """What must not show."""
    kinds = [(20, 5), (8, 6), (15, 1), (-30, 7), (400, 18), (-9, 2, True)] + [(12, 17), (5, 34)] * (form >= 6)
    return [(x, y, z + kinds[i % len(kinds)][0], *kinds[i % len(kinds)][1:]) for i, (x, y, z) in enumerate(scatter(hills, 900, 70, 45, seed=2))]


def laszip():
    for folder in ["", f"{CONDA_LIBRARIES}/"]:
        with contextlib.suppress(OSError):
            return ctypes.CDLL(f"{folder}liblaszip.so.8")
    return None


def compress(source, target, count):
    library, reader, writer, header, point = laszip(), *(ctypes.c_void_p() for _ in range(4))
    failures = [library.laszip_create(ctypes.byref(reader)), library.laszip_create(ctypes.byref(writer)),
                library.laszip_open_reader(reader, source, ctypes.byref(ctypes.c_int())),
                library.laszip_get_header_pointer(reader, ctypes.byref(header)), library.laszip_get_point_pointer(reader, ctypes.byref(point)),
                library.laszip_set_header(writer, header), library.laszip_open_writer(writer, target, 1)]
    failures += [library.laszip_read_point(reader) or library.laszip_set_point(writer, point) or library.laszip_write_point(writer) for _ in range(count)]
    assert not any([*failures, library.laszip_close_writer(writer), library.laszip_close_reader(reader)])


class PointClouds(Case):
    def save(self, name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def text(self, points, pattern="{},{},{}", header=""):
        return self.save("a.csv", header + "".join(pattern.format(f"{EAST + x:.3f}", f"{NORTH + y:.3f}", f"{z:.3f}", *rest) + "\n" for x, y, z, *rest in points))

    def errors(self, source, ground, depth=40):
        """At each sample, by its x and y."""
        found = self.info(source)
        step = found["spacing_x"]
        return {(i * step, depth - j * step): z - ground(i * step, depth - j * step)
                for j, row in enumerate(grouped(self.heights(source), found["width"])) for i, z in enumerate(row)}

    def assert_within(self, errors, tolerance, margin=3, width=60, depth=40):
        inner = [(abs(e), at) for at, e in errors.items() if margin <= at[0] <= width - margin and margin <= at[1] <= depth - margin]
        self.assertLess(max(inner)[0], tolerance, max(inner))

    def test_every_version_and_format_gives_its_ground_returns(self):
        ground = scatter(hills)
        self.assert_within(self.errors(self.save("a.las", las(ground)), hills), 0.04)
        self.assertEqual([self.info("a.las")[key] for key in ("width", "height", "spacing_x", "nodata_count")], [61, 41, 1, 0])
        expected = self.heights("a.las")
        for minor, form in [(0, 0), (0, 1), (1, 1), (2, 2), (2, 3), (3, 4), (3, 5), *((4, form) for form in range(11))]:
            others = clutter(form)
            self.save("cloud.dat", las(others[:400] + ground + others[400:], minor, form, extra=form % 3))
            self.assertEqual(self.heights("cloud.dat"), expected, (minor, form))

    def test_without_ground_classes_the_last_returns_count(self):
        points = [(*p, 1, False, 2, 2) for p in scatter(hills)] + [(x, y, z + 20, 1, False, 1, 2) for x, y, z in scatter(hills, seed=2)]
        points += [(x, y, z - 50, 7) for x, y, z in scatter(hills, 500, seed=3)]
        self.assert_within(self.errors(self.save("a.las", las(points)), hills), 0.04)
        self.assertIn("classified as ground", self.said)

    def test_water_is_ground_unless_its_bed_is_known(self):
        land = [(x, y, 5 if x < 30 else 0, 2 if x < 30 else 9) for x, y, _ in scatter(plane)]
        bed = [(x, y, -4, 40) for x, y, _ in scatter(plane, seed=2) if x >= 30]
        for points, height in [(land, 0), (land + bed, -4)]:
            self.assertAlmostEqual(self.errors(self.save("a.las", las(points, 4, 6)), lambda x, y: 0)[45, 20], height, delta=0.01)

    def test_a_slope_shows_no_lattice_gaps_or_pits(self):
        points = [p for p in scatter(plane) if math.hypot(p[0] - 30, p[1] - 20) > 10]
        points += [(10.2, 10.3, plane(10.2, 10.3) - 40), (50.5, 30.1, plane(50.5, 30.1) + 300)]
        self.assert_within(self.errors(self.save("a.las", las(points)), plane), 0.02)
        self.assertEqual(self.info("a.las")["nodata_count"], 0)

    def test_a_gap_keeps_the_curve_of_a_hill(self):
        def dome(x, y):
            return 100 - ((x - 30) ** 2 + (y - 20) ** 2) / 50 + x

        points = [p for p in scatter(dome) if math.hypot(p[0] - 30, p[1] - 20) > 6]
        self.assert_within(self.errors(self.save("a.las", las(points)), dome), 0.2)  # a flat patch would miss by 0.72

    def test_tiles_leave_no_seam(self):
        def waves(x, y):
            return 300 + 0.1 * y + 5 * math.sin(x / 20)

        errors = self.errors(self.save("a.las", las(scatter(waves, 26000, 2200, 12))), waves, depth=12)
        self.assertIn((2200, 0), errors)
        self.assert_within(errors, 0.02, width=2200, depth=12)

    def quarters(self, points, **options):
        Path("tiles").mkdir(exist_ok=True)
        for k in range(4):
            self.save(f"tiles/{k}.las", las([p for p in points if (p[0] > 30) + 2 * (p[1] > 20) == k], **options))

    def test_tiles_of_a_cloud_give_the_ground_of_the_whole(self):
        points = [p for p in scatter(hills, 1500) + scatter(hills, 900, 30, 20, seed=3) if math.hypot(p[0] - 30, p[1] - 12) > 5] + clutter(0)
        expected = self.heights(self.save("a.las", las(points)))
        for boxed in [False, True]:
            self.quarters(points, boxed=boxed)
            self.save("tiles/empty.las", las([]))
            self.assert_close(self.heights("tiles"), expected, 1e-3)
        self.assertIn("4 tiles", self.info("tiles")["format"])
        self.refused("map tiles --format r32 -o tiles/3.las", 2, "input")
        self.quarters([(*p, 1 if p[0] > 30 and p[1] > 20 else 2) for p in points if len(p) == 3])
        self.assert_close(self.heights("tiles"), expected, 1e-3)
        self.assertIn("3.las has no points that are classified", self.said)

    def test_a_cut_reads_only_the_tiles_that_it_meets(self):
        self.quarters(scatter(plane), records=[keys({1024: 1, 3072: 32632})])
        self.save("tiles/3.las", Path("tiles/3.las").read_bytes()[:-99])
        self.refused("info tiles", 1, "3.las", "cut short")
        centre = ",".join(tool("gdaltransform -s_srs EPSG:32632 -t_srs EPSG:4326 -output_xy", input=f"{EAST + 30} {NORTH + 8}").split())
        found = self.info(f"tiles --centre {centre} --width 9")
        self.assertIn("2 tiles", found["format"])
        self.assertAlmostEqual(found["mean"], plane(30, 8), delta=0.01)
        self.save("tiles/3.las", las(scatter(plane, 50)))
        self.refused("info tiles", 1, "3.las has no coordinate system")

    def test_a_finer_survey_wins_over_the_tiles_under_it(self):
        self.quarters(scatter(lambda x, y: 10))
        self.save("tiles/pit.las", las([(x + 25, y + 15, z) for x, y, z in scatter(lambda x, y: 7, 1600, 10, 10)]))
        self.assertEqual(self.heights("tiles").count(7), 41 * 41)
        self.assertEqual((self.info("tiles")["spacing_x"], self.info("tiles")["max"]), (0.25, 10))

    def test_spacing_follows_the_points_and_voids_their_hull(self):
        strip = [p for p in scatter(plane, 40000, 100, 100) if abs(p[0] - p[1]) < 10]
        found = self.info(self.save("a.las", las(strip + [(-EAST, -2e6, 0)])))
        self.assertIn("1 stray point", self.said)
        self.assertEqual((found["spacing_x"], found["width"]), (0.5, 201))
        self.assertAlmostEqual(found["nodata_count"] / 201 ** 2, 0.75, delta=0.06)

    def test_coordinate_systems_and_feet(self):
        foot, points = 1200 / 3937, scatter(hills)
        metres = self.heights(self.save("a.las", las(points)))
        wkt = 2112, tool("gdalsrsinfo -o wkt1 --single-line EPSG:2227+6360").strip().encode() + b"\0"
        own = [keys({1024: 1, 2048: 4269, 3072: 32767, 3074: 32767, 3075: 1, 3076: 9002, 3080: (34736, 1, 0), 3082: (34736, 1, 1),
                     3092: (34736, 1, 2), 3073: (34737, 8, 0), 4099: 9002}), (34736, struct.pack("<3d", -111.5, EAST, 1)), (34737, b"My grid\0")]
        for options, name, across, up in [
                (dict(records=[keys({1024: 1, 3072: 32632})]), "UTM zone 32N", 1, 1),
                (dict(records=[keys({1024: 1, 3072: 26910, 4096: 6360})]), "UTM zone 10N", 1, foot),
                (dict(records=[keys({1024: 1, 3072: 2227, 4099: 9001})], offset=(6e6, 2e6)), "California zone 3", foot, 1),
                (dict(records=[keys({3076: 9003, 4099: 9003})]), "feet", foot, foot), (dict(records=own), "My grid", 0.3048, 0.3048),
                (dict(minor=4, form=6, records=[keys({1024: 1, 3072: 32632}), wkt], offset=(6e6, 2e6)), "California zone 3", foot, foot),
                (dict(minor=4, form=6, late=[wkt], offset=(6e6, 2e6)), "California zone 3", foot, foot)]:
            self.save("a.las", las(points, **cast(dict, options)))
            self.assertIn(name, self.farfell("info a.las").decode())
            self.assertAlmostEqual(self.info("a.las")["spacing_x"], across, delta=1e-7, msg=name)
            self.assert_close(self.heights("a.las"), [up * z for z in metres], 1e-3)
        self.save("a.las", las(points, records=[keys({1024: 1, 3072: 32632})]))
        self.farfell("map a.las -o a.tif")
        self.assertIn("Origin = (499999.500000000000000,4000040.500000000000000)", tool("gdalinfo a.tif"))

    def test_damaged_files_are_refused(self):
        good = las(scatter(hills, 50), records=[(1, b"note")])

        def changed(at, data):
            return good[:at] + data + good[at + len(data):]

        for content, *words in [(good[:-25], "cut short", "50 of its 52"), (good[:100], "cut short"), (changed(25, b"\5"), "LAS 1.5"),
                                (changed(104, b"\x0b"), "format 11"), (changed(105, b"\x10"), "damaged"), (changed(131, bytes(8)), "damaged"),
                                (changed(100, b"\xff" * 4), "record"), (las([]), "no points"), (las([(1, 2, 3, 7)] * 9), "noise"),
                                (las([(1, i, 3) for i in range(9)]), "one line"),
                                (las(scatter(hills, 50), records=[(2112, b'PROJCS["a",UNIT["foot"')]), "coordinate system")]:
            self.refused(f"info {self.save('a.las', content)}", 1, "a.las", *words)

    @unittest.skipUnless(laszip(), "LASzip is not installed")
    @mock.patch.dict(os.environ, LD_LIBRARY_PATH=os.pathsep.join(filter(None, [os.getenv("LD_LIBRARY_PATH"), str(CONDA_LIBRARIES)])))
    @mock.patch.dict(os.environ, LSAN_OPTIONS="suppressions=leaks.txt:print_suppressions=0:fast_unwind_on_malloc=0")
    def test_laz_is_the_same_as_las(self):
        self.save("leaks.txt", "leak:liblaszip\n")  # which keeps 72 bytes of each reader that is destroyed
        for minor, form in [(2, 1), (4, 7)]:
            points = scatter(hills) + clutter(form)
            self.save("a.las", las(points, minor, form, records=[keys({1024: 1, 3072: 2227})], offset=(6e6, 2e6)))
            compress(b"a.las", b"a.laz", len(points))
            self.assertEqual(self.heights("a.laz"), self.heights("a.las"))
            self.refused(f"info {self.save('b.laz', Path('a.laz').read_bytes()[:5000])}", 1, "cut short")

    def test_laz_names_the_library_that_it_needs(self):
        plain = las(scatter(hills, 50))
        self.save("liblaszip.so.8", "hides any that is installed")
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=os.getcwd()):
            self.refused(f"info {self.save('a.laz', plain[:104] + bytes([128]) + plain[105:])}", 1, "a.laz", "LASzip", "conda-forge", "unpack")

    def test_scattered_text_as_people_save_it(self):
        points = scatter(hills, 600)
        self.assert_within(self.errors(self.text(points), hills), 0.15)
        expected = self.heights("a.csv")
        for rows, pattern, header in [
                (points[::-1], "{} {} {} 212 80 80 80", "602\n"), (points, "P7;{1};{0};{2};peg", "Point;Northing;Easting;Elevation;Code\r\n"),
                (points + [(5, 5, -9999), (-EAST, -NORTH, 0)], "{}\t{}\t{}", ""),
                ([(*p, 2) for p in points] + [p for p in clutter(0) if len(p) == 4], "{},{},{},{}.000000", "//X,Y,Z,Classification\n")]:
            self.assert_close(self.heights(self.text(rows, pattern, header)), expected, 1e-3)
        self.assert_close(self.heights(self.text(points + [(9, 9, 0)]) + " --nodata 0"), expected, 1e-3)
        self.assert_close(self.heights(self.text(points, header="x,y,z (ft)\n")), [0.3048 * z for z in expected], 1e-3)
        self.refused(f"info {self.text(points, '7,{1},{0},{2}')}", 1, "ambiguous", "header")
        for north, said in [("#DIV/0!", "not a number"), ("", "no y in field 2")]:
            header = f"Point,Northing,Easting,Elevation,Code\nP1,{north},{EAST},300,peg\n"
            self.refused(f"info {self.text(points, 'P7,{1},{0},{2},peg', header)}", 1, "line 2", said)

    def test_a_survey_keeps_a_lone_summit(self):
        errors = self.errors(self.text(scatter(lambda x, y: 10, 150) + [(30, 20, 13)]), lambda x, y: 10)
        self.assertAlmostEqual(errors[30, 20], 3, delta=0.15)

    def test_rounded_points_may_meet(self):
        points = [(round(x), round(y), z) for x, y, z in scatter(hills, 1500)]
        self.assert_within(self.errors(self.text(points), hills), 0.7)


main()
