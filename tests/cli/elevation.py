"""Reading and writing georeferenced files. GDAL's own tools make the fixtures and check the results."""
import gzip
import json
import math
import os
import socket
import zipfile
from pathlib import Path

from codecs_by_hand import encode_png, pack, png_chunk
from harness import Case, flat, main, marked, tool

ROWS = marked()
HEADER = "ncols 7\nnrows 5\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\nNODATA_value -1\n"


def grid_text(rows=ROWS, header=HEADER):
    return header + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def vrt(source, width=7, height=5, extra=""):
    return (f'<VRTDataset rasterXSize="{width}" rasterYSize="{height}">{extra}<VRTRasterBand dataType="Float32" band="1">'
            f'<SimpleSource><SourceFilename relativeToVRT="1">{source}</SourceFilename></SimpleSource>'
            "</VRTRasterBand></VRTDataset>")


class Elevation(Case):
    def translate(self, options, name="a.tif", rows=ROWS):
        Path("source.asc").write_text(grid_text(rows))
        tool(f"gdal_translate -q {options} source.asc {name}")
        return name

    def spacing(self, source):
        found = self.info(source)
        return [found["spacing_x"], found["spacing_z"]]

    def test_layouts_of_geotiff(self):
        for options in ["-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG", "-ot UInt16 -a_nodata none",
                        "-ot Float64 -co TILED=YES -co BIGTIFF=YES -co COMPRESS=ZSTD", "-ot Float32 -of COG"]:
            self.assertEqual(self.heights(self.translate(options, "'É a.TIF'")), flat(ROWS), options)

    def test_true_scale(self):
        # A minute of arc at 60 degrees is 930.0 m along the parallel and 1856.9 m along the meridian.
        corners = f"-a_ullr 10 {60 + 2.5 / 60} {10 + 7 / 60} {60 - 2.5 / 60}"
        self.assert_close(self.spacing(self.translate(f"-a_srs EPSG:4326 {corners}")), [930.0, 1856.9], 0.1)
        self.assert_close(self.spacing(self.translate(corners)), [930.0, 1856.9], 0.1)
        self.assertIn("assumed to be in degrees", self.said)
        self.assertEqual(self.spacing(self.translate("-a_ullr 0 10 7 0")), [1, 2])
        self.assert_close(self.spacing(self.translate("-of AAIGrid -a_srs EPSG:2263", "feet.asc")), [9.144, 9.144], 1e-4)
        self.assert_close(self.heights("feet.asc"), [v * 1200 / 3937 for v in flat(ROWS)], 1e-5)
        self.assertIn("feet are assumed", self.said)
        self.assertEqual(self.heights("feet.asc --height-unit metres"), flat(ROWS))
        with zipfile.ZipFile("feet.zip", "w") as archive:
            archive.write("feet.asc")
            archive.write("feet.prj")
        self.assertEqual(self.spacing("feet.zip"), self.spacing("feet.asc"))
        self.assertEqual(self.heights(self.translate("-a_srs EPSG:2263+5703")), flat(ROWS))
        self.assertEqual(self.heights(self.translate("-a_scale 0.5 -a_offset 100")), [100 + v / 2 for v in flat(ROWS)])

    def test_files_are_turned_north_up(self):
        self.assertEqual(self.heights(self.translate("-a_ullr 1000 1000 1070 1050")), flat(ROWS[::-1]))
        self.assertEqual(self.heights(self.translate("-a_ullr 1070 1050 1000 1000")), flat(row[::-1] for row in ROWS))

    def test_voids(self):
        for value, options in [(-1, ""), (-32768, "-a_nodata none")]:
            rows = marked()
            rows[2][3] = value
            found = self.info(self.translate(options, rows=rows))
            valid = [v for v in flat(rows) if v != value]
            self.assertEqual((found["nodata_count"], found["min"]), (1, min(valid)))
            self.assertAlmostEqual(found["mean"], sum(valid) / len(valid))
        self.assertIn("-32768", self.said)
        self.assertEqual(self.info("a.tif --nodata 10")["min"], -32768)

    def test_a_geotiff_keeps_its_place(self):
        rows = marked()
        rows[1][2] = -1
        self.translate("-a_srs EPSG:32611", rows=rows)
        self.farfell("map a.tif --holes -o same.tif")
        self.farfell("map a.tif --origin 60,60 --spacing 60 --size 2 -o part.tif")
        first, same, part = (json.loads(tool(f"gdalinfo -json {name}.tif")) for name in ["a", "same", "part"])
        self.assertEqual(same["geoTransform"], first["geoTransform"])
        self.assertIn('ID["EPSG",32611]', same["coordinateSystem"]["wkt"])
        self.assertEqual(part["geoTransform"], [500045, 60, 0, 4000105, 0, -60])
        self.assertEqual(float(tool("gdallocationinfo -valonly same.tif 6 1")), rows[1][6])
        self.assertEqual(self.info("same.tif")["nodata_count"], 1)

    def test_srtm_plain_and_packed(self):
        values = [-32768] + [v - 50 for v in flat(marked(5, 5))][1:]
        data = pack(">h", values)
        Path("s34w071.HGT").write_bytes(data)
        Path("S34W071.hgt.gz").write_bytes(gzip.compress(data))
        with zipfile.ZipFile("download (1).zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("tiles/S34W071.SRTMGL3.hgt", data)
            archive.writestr("__MACOSX/._S34W071.hgt", "junk")
            archive.writestr("readme.txt", "text")
        for name in ["s34w071.HGT", "S34W071.hgt.gz", "'download (1).zip'"]:
            self.assertEqual(self.heights(name)[1:], values[1:])
            self.assertAlmostEqual(self.spacing(name)[0], 111320 / 4 * math.cos(math.radians(33.5)), delta=50)
        with zipfile.ZipFile("damaged.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
            archive.writestr("N00E000.hgt", data)
        Path("damaged.zip").write_bytes(Path("damaged.zip").read_bytes().replace(data, data[::-1]))
        self.refused("info damaged.zip", 1, "damaged or cut short")
        Path("N01E001.dat").write_bytes(pack(">h", [-7]) * 1201**2)
        self.assertEqual(self.info("N01E001.dat")["max"], -7)
        os.rename("s34w071.HGT", "andes.hgt")
        self.refused("info andes.hgt", 1, "latitude", "--pixel-size")
        with zipfile.ZipFile("two.zip", "w") as archive:
            archive.writestr("N00E000.hgt", data)
            archive.writestr("N00E001.hgt", data)
        self.refused("info two.zip", 1, "N00E000.hgt, N00E001.hgt")

    def test_pictures(self):
        Path("grey.png").write_bytes(encode_png(ROWS))
        Path("palette.png").write_bytes(encode_png(ROWS, colour_type=3, chunks=png_chunk(b"PLTE", bytes(255 - i // 3 for i in range(768)))))
        tool("gdal_translate -q palette.png a.bmp")
        tool("gdal_translate -q -co QUALITY=100 grey.png a.jpg")
        tool("gdal_translate -q grey.png a.tif")
        Path("a.tga").write_bytes(bytes([0, 0, 3] + [0] * 9 + [7, 0, 5, 0, 8, 0] + flat(ROWS[::-1])))
        self.assertEqual(self.heights("a.bmp --range 0,255"), [255 - v for v in flat(ROWS)])
        self.assert_close(self.heights("a.jpg --range 0,255"), flat(ROWS), 2)
        self.assertEqual(self.heights("a.tga --range 0,255"), flat(ROWS))
        self.assertEqual(self.heights("a.tif"), self.heights("grey.png"))

    def test_ascii_grids_as_people_save_them(self):
        halves = [[v + 0.5 for v in row] for row in ROWS]
        text = grid_text(halves)
        for data in [b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), text.upper().replace("\n", "\r").encode(),
                     text.replace(".", ",").encode("utf-16"), text.replace(" ", "\t").replace("corner", "center").strip().encode()]:
            Path("a.txt").write_bytes(data)
            self.assertEqual(self.heights("a.txt"), flat(halves))
        for broken, *words in [(text[:-30], "cut short"), (text + "1\n", "more values"), (text.replace("39.5", "3x"), "line 8", "3x"),
                               (text.replace("cellsize 30\n", ""), "cellsize"), (text.replace("ncols 7", "ncols 999999"), "cut short")]:
            Path("a.asc").write_text(broken)
            self.refused("info a.asc", 1, *words)

    def test_xyz_as_people_save_it(self):
        points = [(1000.5 + 2 * i, 9000.5 - 3 * j, v + 0.25) for j, row in enumerate(ROWS) for i, v in enumerate(row)]

        def text(pattern, order=points):
            return "".join(pattern.format(x=x, y=y, z=z) + "\n" for x, y, z in order)

        for content in [text("{x} {y} {z}"), "\ufeffX,Y,Z\r\n" + text("{x}, {y}, {z}\r"), "a;b;c\n" + text("{x};{y};{z};").replace(".", ","),
                        "Survey\n\n" + text("  {x}\t{y}   {z}", sorted(points)).replace(".", ","),
                        'id,"Northing (m)",Easting,Height\n' + text('7,"{y}",{x},{z}', points[::-1])]:
            Path("a.xyz").write_text(content, encoding="utf-8")
            self.assertEqual(self.heights("a.xyz"), [z for _, _, z in points], content)
            self.assertEqual(self.spacing("a.xyz"), [2, 3])
        Path("a.xyz").write_text(text("{x} {y} {z}", points[:9] + points[11:]))
        self.assertEqual(self.info("a.xyz")["nodata_count"], 2)
        for content, *words in [(text("{x},{y},{z}").replace(".", ","), "line 1", "ambiguous"),
                                (text("{x} {y} {z}") + "1000.5 9000.5 1\n", "line 36", "second"),
                                (text("{x} {y} {z}") + "1001.1 9000.5 1\n", "regular grid"),
                                ("x y z\nabout" + text("{x} {y} {z}"), "line 2", "about"),
                                (text("{x} {y} {z}") + "oops\n", "line 36", "oops")]:
            Path("a.xyz").write_text(content)
            self.refused("info a.xyz", 1, *words)

    def test_a_mosaic_of_any_size(self):
        self.translate("-a_ullr 0 5 7 0", "west.tif")
        self.translate("-a_ullr 7 5 14 0", "east.tif")
        self.translate("-a_ullr 400000 -400000 400007 -400005", "far.tif")
        tool("gdalbuildvrt -q small.vrt west.tif east.tif")
        tool("gdalbuildvrt -q huge.vrt west.tif far.tif")
        self.assertEqual(self.heights("small.vrt"), flat(row * 2 for row in ROWS))
        self.farfell("map huge.vrt --origin 400000,400005 --size 7x5 -o far.png")
        self.assertIn("--out-range", self.said)
        self.assert_close(self.heights("far.png"), flat(ROWS), 0.002)
        os.unlink("east.tif")
        self.refused("info small.vrt", 1, "east.tif", "missing")

    def test_only_local_files_are_read(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            url = f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"
            Path("service.xml").write_text(f'<GDAL_WMS><Service name="TMS"><ServerUrl>{url}</ServerUrl></Service></GDAL_WMS>')
            Path("inner.vrt").write_text(vrt(f"/vsicurl/{url}"))
            for source, word in [(url, "local"), (f"/vsicurl/{url}", "local"), ("inner.vrt", "local"),
                                 ("service.xml", "service.xml"), ("a.vrt", "cycle")]:
                Path("a.vrt").write_text(vrt(source))
                self.refused("info a.vrt", 1, word)
            self.refused("info service.xml", 1, "service.xml")
            server.setblocking(False)
            self.assertRaises(BlockingIOError, server.accept)

    def test_cut_files(self):
        self.farfell("map hills --size 99 --layer hillshade -o a.png")
        tool("gdal_translate -q a.png a.jpg")
        tool("gdal_translate -q a.png a.tif")
        tool("gdal_translate -q a.png a.bmp")
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.write("a.tif")
        self.assertEqual(self.heights("a.zip"), self.heights("a.png"))
        for name in ["a.jpg", "a.tif", "a.bmp", "a.zip"]:
            whole = Path(name).read_bytes()
            for length, words in (len(whole) * 2 // 3, "cut short"), (9, ""), (len(whole) - 9, ""):
                Path(name).write_bytes(whole[:length])
                self.refused(f"map {name} -o out.png", 1, name, words)

    def test_without_gdal_the_message_says_what_to_install(self):
        without = os.environ | {"FARFELL_GDAL_MODULE": "/nowhere/gdal.so"}
        self.refused(f"info {self.translate('')}", 1, "a.tif", "libgdal-dev", env=without)
        self.farfell("info source.asc", env=without)


main()
