"""Joining, cutting and projecting. The ground is a known function of the place, and GDAL's tools say where that is."""
import json
import math
import os
import subprocess
from pathlib import Path

from codecs_by_hand import floats, pack
from harness import Case, main, tool

UTM = "EPSG:32631"


def convert(points, source, target):
    text = "".join(f"{x!r} {y!r}\n" for x, y in points)
    done = subprocess.run(["gdaltransform", "-s_srs", source, "-t_srs", target, "-output_xy"], input=text, text=True,
                          capture_output=True, check=True)
    return [tuple(map(float, line.split())) for line in done.stdout.splitlines()]


def in_space(longitude, latitude):
    east, north, eccentric = math.radians(longitude), math.radians(latitude), 0.00669437999014
    radius = 6378137 / math.sqrt(1 - eccentric * math.sin(north) ** 2)
    return (radius * math.cos(north) * math.cos(east), radius * math.cos(north) * math.sin(east),
            radius * (1 - eccentric) * math.sin(north))


def hills(wavelength):
    """Smooth all over the globe, with slopes of up to 900 m a wavelength."""
    return lambda *at: 500 + sum(50 * math.sin(math.tau * v / wavelength) for v in in_space(*at))


def centres(t, width, height, step=1):
    return [(t[0] + (i + .5) * t[1] + (j + .5) * t[2], t[3] + (i + .5) * t[4] + (j + .5) * t[5])
            for j in range(0, height, step) for i in range(0, width, step)]


def save(name, crs, t, width, height, ground):
    """`ground` takes longitude and latitude, or the map's own numbers if there is no `crs`."""
    points = centres(t, width, height)
    points = convert(points, crs, "EPSG:4326") if crs not in (None, "EPSG:4326") else points
    Path(f"{name}.dat").write_bytes(pack("<f", [ground(*at) for at in points]))
    Path(name).write_text(
        f'<VRTDataset rasterXSize="{width}" rasterYSize="{height}"><SRS>{crs or ""}</SRS><GeoTransform>{str(list(t))[1:-1]}'
        '</GeoTransform><VRTRasterBand dataType="Float32" band="1" subClass="VRTRawRasterBand">'
        f'<SourceFilename relativeToVRT="1">{name}.dat</SourceFilename></VRTRasterBand></VRTDataset>')
    return name


def save_tile(name, column, row, side, cell, ground):
    """An ASCII grid, whose `ground` takes metres east and south of the first tile's corner."""
    rows = [" ".join(str(ground((column * side + i + .5) * cell, (row * side + j + .5) * cell)) for i in range(side))
            for j in range(side)]
    Path(name).write_text(f"ncols {side}\nnrows {side}\nxllcorner {500000 + column * side * cell}\n"
                          f"yllcorner {4700000 - (row + 1) * side * cell}\ncellsize {cell}\n" + "\n".join(rows) + "\n")
    return name


def polygon(name, *rings):
    Path(name).write_text(json.dumps({"type": "Polygon", "coordinates": [[*ring, ring[0]] for ring in rings]}))
    return name


class Places(Case):
    def written(self, source, step=1):
        """What GDAL makes of the map: its facts, and the height and degrees of every `step`th sample."""
        self.farfell(f"map {source} --holes -o out.tif")
        facts = json.loads(tool("gdalinfo -json out.tif"))
        width, height = facts["size"]
        tool("gdal_translate -q -of ENVI out.tif out.bin")
        values = floats(Path("out.bin").read_bytes())
        heights = [values[j * width + i] for j in range(0, height, step) for i in range(0, width, step)]
        points = centres(facts["geoTransform"], width, height, step)
        return facts, heights, convert(points, facts["coordinateSystem"]["wkt"], "EPSG:4326")

    def assert_true(self, source, ground, tolerance, drift=0.003, voids=0.0):
        """Heights are those of their places, north is up, and lengths are those on the globe."""
        step = 3
        facts, heights, degrees = self.written(source, step)
        errors = sorted(abs(h - ground(*at)) for h, at in zip(heights, degrees) if not math.isnan(h))
        self.assertGreaterEqual(len(errors), (1 - voids) * len(heights), source)
        self.assertLess(errors[-1] if voids == 0 else errors[len(errors) * 9 // 10], tolerance, source)
        self.assertEqual((facts["geoTransform"][2], facts["geoTransform"][4]), (0, 0))
        found, across = self.info(source), -(-facts["size"][0] // step)
        for first in (0, len(degrees) // 2 // across * across + across // 2, len(degrees) - across - 2):
            for other, spacing in ((first + 1, found["spacing_x"]), (first + across, found["spacing_z"]),
                                   (first + across + 1, math.hypot(found["spacing_x"], found["spacing_z"]))):
                length = math.dist(in_space(*degrees[first]), in_space(*degrees[other]))
                self.assertAlmostEqual(step * spacing / length, 1, delta=drift, msg=source)
        return degrees

    def test_tiles_join_to_the_bit_from_a_list_a_folder_and_a_saved_recipe(self):
        def ground(x, z):
            return round(x + 3 * z + x * z % 7)
        os.mkdir("tiles")
        names = [save_tile(f"tiles/{i}{j}.asc", i, j, 6, 10, ground) for j in (1, 0) for i in (1, 0, 2)]
        Path("tiles/preview.jpg").write_text("not a tile")
        expected = [ground(10 * i + 5, 10 * j + 5) for j in range(12) for i in range(18)]
        self.farfell(f"recipe {' '.join(names)} -o all.yaml")
        os.mkdir("moved")
        for source in (" ".join(names), "tiles", "tiles/", "all.yaml"):
            self.assertEqual(self.heights(source), expected, source)
        self.assertEqual([self.info("tiles --normalize 0,1")[key] for key in ("min", "max")], [0, 1])
        self.refused("map tiles --format png -o tiles/11.asc", 2, "an input")
        for name in ("tiles", "all.yaml"):
            os.rename(name, f"moved/{name}")
        self.assertEqual(self.heights("moved/all.yaml"), expected)

    def test_the_finest_wins_in_another_system_with_no_step_at_its_edge(self):
        ground, bias = hills(3000), 20
        save("wide.vrt", "EPSG:4326", (2.98, 1 / 2400, 0, 42.47, 0, -1 / 2400), 110, 110, ground)
        save("fine.vrt", UTM, (500000, 5, 0, 4700000, 0, -5), 80, 80, lambda *at: ground(*at) + bias)
        box = "--bounds 2.996,42.445,3.009,42.456"
        facts, heights, degrees = self.written(f"wide.vrt fine.vrt {box}")
        width, t = facts["size"][0], facts["geoTransform"]
        column, row = round((500000 - t[0]) / 5), round((t[3] - 4700000) / 5)
        inside = [heights[(row + j) * width + column + i] for j in range(80) for i in range(80)]
        self.assertEqual(inside, self.heights("fine.vrt"))
        lift = [h - ground(*at) for h, at in zip(heights, degrees)]
        steps = [abs(lift[k] - lift[k + apart]) for apart in (1, width) for k in range(len(lift) - width)]
        self.assertLess(max(steps), bias / 15)
        self.assertLess(max(abs(up) for up in lift[:width * 10]), 0.1)
        self.assertEqual(self.heights(f"fine.vrt wide.vrt {box}"), heights)

    def test_rough_fine_ground_runs_out_into_coarse_with_no_crease(self):
        save_tile("wide.asc", 0, 0, 30, 80, lambda x, z: 0)
        save_tile("fine.asc", 2, 2, 50, 10, lambda x, z: 20 * math.sin(x / 50) + 20 * math.sin(z / 60))
        heights = self.heights("wide.asc fine.asc")
        lines = [heights[k * 240:(k + 1) * 240] for k in range(100, 150)] + [heights[k::240] for k in range(100, 150)]
        bends = [max(abs(line[k - 1] - 2 * line[k] + line[k + 1]) for line in lines) for k in range(1, 239)]
        self.assertLess(max(bends[99], bends[148]), 2 * max(bends[100:148]))  # at the edge, and within it

    def test_a_filter_reaches_across_the_edges_of_tiles(self):
        ground = hills(20000)
        names = [save(f"{i}.vrt", "EPSG:4326", (10 + i / 2, .01, 0, 61, 0, -.01), 50, 100, ground) for i in range(2)]
        self.assert_true(f"{' '.join(names)} --bounds 10.1,60.1,10.9,60.9", ground, 0.5)

    def test_wide_rotated_and_mercator_grids_are_true_to_scale(self):
        ground = hills(400e3)
        self.assert_true(save("a.vrt", "EPSG:4326", (10, .1, 0, 64, 0, -.1), 80, 60, ground), ground, 0.5, voids=0.15)
        self.assert_true(save("b.vrt", "EPSG:3857", (1e6, 1e4, 0, 9.5e6, 0, -1e4), 80, 80, ground), ground, 0.5, voids=0.15)
        ground = hills(3000)
        self.assert_true(save("c.vrt", UTM, (500000, 24, 18, 4700000, 18, -24), 60, 60, ground), ground, 0.5, voids=0.55)
        Path("old.yaml").write_text("farfell: 1\nheight: {type: heightmap, file: c.vrt}\n")
        self.assertEqual(self.heights("old.yaml"), floats(Path("c.vrt.dat").read_bytes()))
        save("d.vrt", "EPSG:4326", (0, .0008, .0006, 0, .0006, -.0008), 9, 9, ground)
        for name, spacing in (("b.vrt", [1e4, 1e4]), ("d.vrt", [111.319, 110.574])):
            Path("old.yaml").write_text(f"farfell: 1\nheight: {{type: heightmap, file: {name}}}\n")
            found = json.loads(self.farfell("info old.yaml --json"))
            self.assert_close([found["spacing_x"], found["spacing_z"]], spacing, 0.001)
            self.assertIn("version 2 of the heightmap node projects it", self.said + json.dumps(found))

    def test_sheared_mirrored_and_upside_down_maps_are_projected(self):
        ground = hills(3000)
        for crs, at in (("ESRI:54008", (100, 50)), ("EPSG:2065", (15, 50)), ("EPSG:2053", (29, -29))):
            [(x, y)] = convert([at], "EPSG:4326", crs)
            degrees = self.assert_true(save("a.vrt", crs, (x, 30, 0, y, 0, -30), 30, 30, ground), ground, 1, voids=0.7)
            self.assertTrue(degrees[0][0] < degrees[1][0] and degrees[0][1] > degrees[-1][1], crs)
        save("turned.vrt", UTM, (500003, 0, 30, 4700004, 30, 0), 9, 7, ground)
        self.assertEqual(sorted(self.heights("turned.vrt")), sorted(floats(Path("turned.vrt.dat").read_bytes())))

    def test_the_system_that_is_asked_for_is_used(self):
        ground = hills(3000)
        save("swiss.vrt", "EPSG:2056", (2781000, 10, 0, 1153000, 0, -10), 90, 90, ground)
        cut = "swiss.vrt --centre 9.803,46.5 --width 300"
        self.assertEqual(self.info(cut)["spacing_x"], 10)
        for source, code in ((f"{cut} --place 9.803,46.5", 2056), ("hills --place 9.8,46.5 --crs 2056 --size 5", 2056),
                             (f"{cut} --crs 4326", 4326)):
            self.assertTrue(self.written(source)[0]["coordinateSystem"]["wkt"].endswith(f'"EPSG",{code}]]'), source)
        self.assert_true(f"{cut} --crs 4326", ground, 0.01)
        save("bare.vrt", None, (3, .0003, 0, 42, 0, -.0003), 40, 40, ground)
        self.assert_true(f"bare.vrt --crs {UTM} --centre 3.006,41.994 --width 500", ground, 0.01)

    def test_feet_and_voids_in_the_southern_hemisphere(self):
        ground, foot = hills(3000), "+proj=utm +zone=19 +south +datum=WGS84 +units=ft"
        [(x, y)] = convert([(-70, -33)], "EPSG:4326", foot)
        save("fine.vrt", foot, (x, 30, 0, y, 0, -30), 40, 40,
             lambda *at: -9999 if math.dist(at, (-69.998, -33.002)) < .0005 else ground(*at) / .3048)
        save("wide.vrt", "EPSG:4326", (-70.01, .0004, 0, -32.99, 0, -.0004), 60, 60, ground)
        tool("gdal_translate -q -mo AREA_OR_POINT=Point wide.vrt wide.tif")
        self.assert_true("wide.tif fine.vrt --bounds -70.002,-33.005,-69.994,-32.998", ground, 0.2)

    def test_a_folder_with_masks_beside_its_heights_is_refused(self):
        os.mkdir("tiles")
        for name in ("dem", "dem_copy"):
            save_tile(f"tiles/{name}.asc", 0, 0, 9, 10, lambda x, z: 100 + x)
        self.assertEqual(self.heights("tiles"), self.heights("tiles/dem.asc"))
        save_tile("tiles/count.asc", 0, 0, 9, 10, lambda x, z: 3)
        self.refused("info tiles", 2, "count.asc and", "dem.asc cover the same cells")
        self.assertEqual(self.heights("tiles/dem.asc tiles/count.asc"), self.heights("tiles/dem.asc"))

    def test_two_srtm_tiles_give_a_carved_unreal_landscape_with_rivers(self):
        for tile in (0, 1):  # a valley down the edge that they share
            row = [1000 + 12 * min(50, abs(i - 1200 * (1 - tile))) for i in range(1201)]
            rows = [pack(">h", [height - 4 * j for height in row]) for j in range(-15, 15)]
            Path(f"N42E00{1 + tile}.hgt").write_bytes(rows[0] * 585 + b"".join(rows) + rows[-1] * 586)
        source = "N42E001.hgt N42E002.hgt --centre 2,42.5 --width 1000"
        window = "--origin 485,492 --spacing 1 --size 127"
        self.farfell(f"export {source} --carve {window} --for unreal --tiles 1x1 --props 0 -o out")
        manifest = json.loads(Path("out/manifest.json").read_text())
        t = manifest["place"]["transform"]
        self.assertEqual(manifest["spacing"], [1, 1])
        self.assert_close([t[0] + 63 * t[1], t[3] + 63 * t[5]], [2, 42.5], 1e-5)
        carved, plain = self.heights("out/height_x0_y0.png --range {},{}".format(*manifest["range"])), self.heights(f"{source} {window}")
        self.assertTrue(0.5 < max(abs(a - b) for a, b in zip(carved, plain)) < 30)
        self.assertGreater(len(Path("out/rivers_x0_y0.csv").read_text().splitlines()), 10)

    def test_carving_keeps_the_coast_of_a_real_place_however_smooth(self):
        rows = "\n".join(" ".join(str(i - 15.5) for i in range(48)) for _ in range(48))
        Path("shore.asc").write_text(f"ncols 48\nnrows 48\nxllcorner 3\nyllcorner 0\ncellsize 0.0002\n{rows}\n")
        recipe = "farfell: 1\nheight: {{type: carve, depth: 20, {}source: {{type: heightmap, file: shore.asc}}}}\n"
        Path("kept.yaml").write_text(recipe.format(""))
        Path("redrawn.yaml").write_text(recipe.format("outlines: 0.5, "))
        plain, flagged, kept, redrawn = ([h > 0 for h in self.heights(source)] for source in
                                         ("shore.asc", "shore.asc --carve-depth 20", "kept.yaml", "redrawn.yaml"))
        self.assertEqual(flagged, plain)
        self.assertEqual(kept, plain)
        self.assertNotEqual(redrawn, plain)

    def test_the_antimeridian_and_the_poles(self):
        ground = hills(2000e3)
        save("globe.vrt", "EPSG:4326", (-180, 1, 0, 90, 0, -1), 360, 180, ground)
        for cut in ("--bounds 175,-20,-175,-10", "--bounds 175,60,185,66", "--centre 0,90 --width 9e5",
                    "--centre 88S,170E --width 9e5"):
            self.assert_true(f"globe.vrt {cut}", ground, 1, drift=0.004)
        self.assertEqual(self.info("globe.vrt")["width"], 360)
        self.assert_close(self.info("globe.vrt --centre 0,90 --width 9e5")["bounds"], [-180, 84, 180, 90], 0.5)
        self.assert_close(self.info("hills --bounds 179.99,10,-179.99,10.01 --size 9")["bounds"], [179.99, 10, -179.99, 10.01], 1e-5)
        ground = hills(20000)
        for name, west in (("east.vrt", 179.8), ("west.vrt", -180)):
            save(name, "EPSG:4326", (west, .005, 0, -16, 0, -.005), 40, 40, ground)
        for source in ("east.vrt west.vrt", "west.vrt east.vrt --bounds 179.9,-16.15,-179.9,-16.05"):
            self.assertLess(len(self.assert_true(source, ground, 0.001)), 400)

    def test_a_small_box_of_many_tiles_reads_only_those_that_it_touches(self):
        def ground(x, z):
            return x + z / 8
        os.mkdir("tiles")
        for i in range(10):
            for j in range(10):
                path = Path(save_tile(f"tiles/{i}{j}.asc", i, j, 20, 10, ground))
                if (i, j) not in ((4, 5), (5, 5)):
                    path.write_text(path.read_text()[:-200] + "damaged\n")
        [(longitude, latitude)] = convert([(501000, 4698900)], UTM, "EPSG:4326")
        cut = f"--crs {UTM} --centre {longitude},{latitude} --width 100"
        for source in ("tiles", " ".join(map(str, Path("tiles").iterdir()))):
            self.assertEqual(self.heights(f"{source} {cut}"), [ground(945 + 10 * i, 1045 + 10 * j) for j in range(12) for i in range(12)])
        self.assertEqual(self.info(f"tiles {cut} --spacing 1")["width"], 101)
        self.refused(f"info tiles {cut} --width 900", 1, ".asc")

    def test_a_join_too_large_for_memory_gives_the_same_samples(self):
        def ground(x, z):
            return round(x / 10 + z % 70)
        near, far = save_tile("near.asc", 0, 0, 20, 10, ground), save_tile("far.asc", 300, 300, 20, 10, ground)
        self.assertEqual(self.heights(f"{near} {far} --origin 0,0 --size 20"), self.heights(near))
        self.assertEqual(self.heights(f"{near} {far} --origin 60000,60000 --size 20"), self.heights(far))
        self.farfell(f"map {near} {far} --size 20 -o part.png")
        self.assertIn("about 100% of the area lies in no file", self.said)
        self.assertEqual(json.loads(Path("part.png.json").read_text())["range"], [min(self.heights(near)), max(self.heights(far))])

    def test_a_polygon_cuts_and_a_saved_recipe_keeps_the_cut(self):
        save("a.vrt", "EPSG:4326", (1, .001, 0, 42.1, 0, -.001), 100, 100, hills(3000))
        polygon("area.geojson", [(1.01, 42.01), (1.09, 42.01), (1.01, 42.09)], [(1.02, 42.02), (1.04, 42.02), (1.04, 42.04), (1.02, 42.04)])
        _, heights, degrees = self.written("a.vrt --bounds area.geojson")
        for height, (x, y) in zip(heights, degrees):
            depth = min(x - 1.01, y - 42.01, (43.1 - x - y) / 2, max(abs(x - 1.03), abs(y - 42.03)) - .01)
            self.assertTrue(math.isnan(height) if depth < -1e-6 else depth < 1e-6 or not math.isnan(height), (x, y))
        whole = self.farfell("map a.vrt --bounds area.geojson --format r32 -o -")
        self.assertEqual(whole, Path("out.bin").read_bytes())
        Path("wide.geojson").write_text(Path("area.geojson").read_text(), encoding="utf-16")
        for cut in ("--bounds wide.geojson", "--bounds 1.02,42.02,1.05,42.04", "--centre 1.05,42.05 --width 900x500 --cell 20",
                    f"--crs {UTM}", "--place 1.03,42.03"):
            self.farfell(f"recipe a.vrt {cut} -o saved.yaml")
            self.assertEqual(self.farfell("map saved.yaml --format r32 -o -"), self.farfell(f"map a.vrt {cut} --format r32 -o -"), cut)
        self.refused("map a.vrt --bounds area.geojson --format png -o area.geojson", 2, "an input")

    def test_degrees_as_people_type_them(self):
        plain = self.farfell("recipe hills --centre -1.5,42.25 --width 10")
        for typed in ("42.25N,1.5W", "'1.5 W, 42.25 N'", "'N42.25 W1.5'", "\"42°15'N 1°30'0\\\"W\"", "'−1.5, 42.25'"):
            self.assertEqual(self.farfell(f"recipe hills --centre {typed} --width 10"), plain, typed)
        for typed in ("42N,43N", "42.25N,1.5", "1,5,42,25", "-1.5W,42N"):
            self.refused(f"info hills --centre {typed} --width 10", 2, "--centre takes")

    def test_refusals_name_the_file(self):
        ground = hills(3000)
        save("here.vrt", UTM, (500000, 30, 0, 4700000, 0, -30), 9, 9, ground)
        save("there.vrt", UTM, (500000, 30, 0, 5700000, 0, -30), 9, 9, ground)
        save_tile("bare.asc", 0, 0, 9, 30, lambda x, z: x)
        Path("picture.pgm").write_bytes(b"P5 2 2 255\nabcd")
        box = "--bounds 3,42.45,3.002,42.452"
        self.refused(f"info here.vrt there.vrt {box}", 2, "there.vrt does not meet", "--bounds", "latitudes 51.4")
        self.refused("info here.vrt there.vrt --bounds 9,9,10,10", 2, "here.vrt and 1 more do not meet")
        self.refused("info here.vrt --bounds 42.45,3,42.452,3.002", 2, "here.vrt does not meet")
        self.refused("info here.vrt bare.asc", 1, "bare.asc has no coordinate system", "--crs")
        self.refused("info picture.pgm here.vrt", 1, "picture.pgm has no coordinate system")
        self.refused(f"info bare.asc {box}", 1, "bare.asc has no coordinate system")
        self.refused(f"info picture.pgm {box}", 1, "picture.pgm has no coordinate system")
        self.refused("info here.vrt --bounds 3.002,42.45,3,42.452", 2, "not in that order")
        self.refused("info here.vrt --bounds 3,3.002,42.45,42.452", 2, "here.vrt covers under 1%", "west, south, east, north")
        self.refused("info here.vrt --centre 3,42.45", 2, "--width")
        self.refused("info here.vrt --crs EPSG:1", 2, "EPSG:1")
        self.refused("info here.vrt --bounds picture.pgm", 1, "picture.pgm", "GeoJSON")
        self.refused(f"info here.vrt --bounds {polygon('m.json', [(5e5, 47e5), (6e5, 47e5), (5e5, 48e5)])}", 1, "m.json", "no longitude")
        Path("null.json").write_text('{"type": "MultiPolygon", "coordinates": [[[[3, 42], [4, 42], [3, 43]]], [[[3, 42], [4, null], [3, 43]]]]}')
        self.refused("info here.vrt --bounds null.json", 1, "null.json", "null")
        Path("comma.gpx").write_text('<gpx version="1.1"><rte><rtept lat="42.45" lon="3"/><rtept lat="42,451" lon="3"/></rte></gpx>')
        self.refused("route here.vrt --along comma.gpx", 1, "comma.gpx", '"42,451"')
        self.refused("route here.vrt --from 42.451,3.001 --to 42.45,3.002", 2, "longitude first")
        self.refused("route hills --from 42N,1E --to 42.1N,1E", 2, "no place on the globe", "--place")
        self.farfell(f"info here.vrt bare.asc --crs 32631 {box}")

    def test_two_heightmaps_of_a_recipe_lie_at_their_places(self):
        save("base.vrt", UTM, (500000, 10, 0, 4700000, 0, -10), 30, 20, lambda *at: 1)
        values = iter([9 * (k == 7) for k in range(25)])
        save("peak.vrt", UTM, (500200, 10, 0, 4699900, 0, -10), 5, 5, lambda *at: next(values))
        old = ("farfell: 1\nnodes:\n  peak: {type: heightmap, file: peak.vrt}\n"
               "height: {type: add, a: {type: heightmap, file: base.vrt}, b: peak}\n")
        Path("old.yaml").write_text(old)
        Path("two.yaml").write_text(old.replace("file:", "version: 2, file:"))
        self.farfell("recipe two.yaml -o saved.yaml")
        for source in ("old.yaml", "two.yaml", "saved.yaml"):
            self.assertEqual(self.heights(source), [1 + 9 * (k == 11 * 30 + 22) for k in range(600)])

    def test_every_map_keeps_its_place(self):
        save("a.vrt", "EPSG:2263", (1e6, 30, 0, 2e5, 0, -30), 40, 30, hills(3000))
        for source in ("a.vrt --origin 91.44,18.288 --size 9", "hills --place 8,46 --origin 100,200 --size 9 --spacing 10"):
            facts, heights, _ = self.written(source)
            for name in ("b.exr", "b.png", "b.r16"):
                self.farfell(f"map {source} -o {name}")
                again, read, _ = self.written(name)
                self.assertEqual(again["coordinateSystem"], facts["coordinateSystem"], name)
                self.assert_close(again["geoTransform"], facts["geoTransform"], 1e-6)
                self.assert_close(read, heights, 0.01)
            self.farfell(f"map {source} --layer relief -o relief.png")
            self.assertEqual(json.loads(tool("gdalinfo -json relief.png"))["wgs84Extent"], facts["wgs84Extent"])
            os.remove("b.png.json")
            self.assert_close(self.heights("b.png"), heights, 0.01)
        self.assert_close(self.written("hills --place 8,46 --origin 0,0 --size 2")[2][0], (8, 46), 1e-9)

    def test_features_and_routes_take_degrees_and_files(self):
        save("a.vrt", UTM, (500000, 10, 0, 4700000, 0, -10), 90, 90, lambda *at: 50)
        metres = [(100, 100), (700, 150), (400, 600)]
        degrees = convert([(500005 + x, 4699995 - z) for x, z in metres], UTM, "EPSG:4326")
        a, b, c = (f'<trkpt lat="{y}" lon="{x}"/>' for x, y in degrees)
        Path("way.gpx").write_text(
            f'<?xml version="1.0" encoding="UTF-16"?>\n<gpx version="1.1"><rte>{(a + c).replace("trkpt", "rtept")}</rte>'
            f"<trk><trkseg>{a}{b}</trkseg><trkseg>{b}{c}</trkseg></trk></gpx>", encoding="utf-16")
        for name, lines in (("turned", [degrees[:2], degrees[:0:-1]]), ("apart", [degrees[:2], degrees[::2]])):
            Path(f"{name}.json").write_text(json.dumps({"type": "MultiLineString", "coordinates": lines}))

        def ground(place, options=""):
            Path("f.yaml").write_text(f"farfell: 1\nheight: {{type: heightmap, file: a.vrt}}\nfeatures:\n- {{type: pad, height: 70, {place}}}\n")
            return self.heights(f"f.yaml {options}")
        expected = ground(f"points: {json.dumps(metres)}")
        self.assertEqual(max(expected), 70)
        for place in (f"degrees: {json.dumps(degrees)}", "file: way.gpx", "file: turned.json"):
            self.assertEqual(ground(place), expected, place)
        for place, why in (("file: apart.json", "do not follow"), ("longitude: 42.45, latitude: 3, radius: 9", "longitude comes first")):
            self.assertRaisesRegex(AssertionError, why, ground, place)
        road = "route a.vrt --way road --format csv -o -"
        self.assertEqual(self.farfell(f"{road} --along way.gpx"),
                         self.farfell("{} --from {}E,{}N --via {}E,{}N --to {}E,{}N".format(road, *sum(degrees, ()))))
        self.refused(f"{road} --along apart.json", 2, "apart.json", "follow each other")
        Path("flat.yaml").write_text("farfell: 1\nheight: 5\n")
        self.farfell("route flat.yaml --place 8,46 --way road --from 46.001N,8E --to 46N,8.001E -o road.geojson")
        found = json.loads(tool("ogr2ogr -f GeoJSON -t_srs EPSG:4326 /vsistdout/ road.geojson"))
        self.assert_close(found["features"][0]["geometry"]["coordinates"][0][:2], [8, 46.001], 1e-7)
        self.assertEqual(ground(f"longitude: {degrees[2][0]}, latitude: {degrees[2][1]}, radius: 50"), ground("x: 400, z: 600, radius: 50"))
        around = f"--centre {degrees[2][0]},{degrees[2][1]} --width 20 --spacing 10"
        self.assertEqual(ground("x: 400, z: 600, radius: 50", around), [70] * 9)
        for ends in ("--from {1}N,{0}E --to {3}N,{2}E", "--from {0},{1} --to {2},{3}"):
            said = self.farfell(f"route a.vrt --way road {ends.format(*degrees[0], *degrees[1])}").decode()
            self.assertAlmostEqual(float(said.split()[1]), math.dist(*metres[:2]), delta=1)


main()
