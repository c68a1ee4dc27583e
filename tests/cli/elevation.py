"""Reading and writing georeferenced files. GDAL's own tools make the fixtures and check the results."""
import gzip
import json
import math
import os
import socket
import zipfile
from pathlib import Path

from codecs_by_hand import encode_exr, encode_png, pack, png_chunk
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

    def test_voids_that_nothing_declares(self):
        for value, options in [(32767, "-ot Int16 -a_nodata none"), (65535, "-ot UInt16 -a_nodata none"),
                               (9999, "-ot Float32 -a_nodata none"), (-999, "-ot Int32"), (-32768, "-ot Int16")]:
            rows = marked()
            rows[2][3] = rows[0][0] = value
            found = self.info(self.translate(options, rows=rows))
            self.assertEqual((found["nodata_count"], found["min"], found["max"]), (2, ROWS[0][1], max(flat(ROWS))), value)
        for peak in [9999, 32767, -999]:
            rows = [[v - max(flat(ROWS)) + peak for v in row] for row in ROWS]
            self.assertEqual(self.heights(self.translate("-ot Int16 -a_nodata none", rows=rows)), flat(rows))

    def test_open_sea_with_undeclared_voids(self):
        rows = [[32767 * (v == ROWS[1][1]) for v in row] for row in ROWS]
        self.assertEqual(self.heights(self.translate("-ot Int16 -a_nodata none", rows=rows)), [0] * len(flat(ROWS)))
        mask = [[65535 * (v > 0) for v in row] for row in rows]
        self.assertEqual(self.heights(self.translate("-ot UInt16 -a_nodata none", rows=mask)), flat(mask))

    def test_integers_that_fill_32_bits_are_not_taken_for_voids(self):
        self.refused(f"info {self.translate(f'-ot UInt32 -a_nodata none -scale 0 {max(flat(ROWS))} 0 4e9')}", 1, "1e9")
        rows = marked()
        rows[2][3] = rows[0][0] = -2**31
        self.assertEqual(self.info(self.translate("-ot Int32 -a_nodata none", rows=rows))["nodata_count"], 2)

    def test_nodata_in_a_file_of_feet(self):
        source = self.translate("-a_srs EPSG:32611+8228 -ot Float32")
        for given in [ROWS[2][3] * 0.3048, 3.048, ROWS[2][3]]:
            self.assertEqual(self.info(f"{source} --nodata {given:.7g}")["nodata_count"], 1, given)

    def test_a_projection_s_stretch_is_undone(self):
        # 65 degrees north in Web Mercator and in World Mercator, the pole where 71 south is true, and plate carree.
        for crs, x, y, expected in [("3857", 0, 9608371.5, [21.189, 21.164]), ("3395", 0, 9569603.2, [21.189, 21.189]),
                                    ("3031", 0, 0, [51.40, 51.40]), ("4087", 0, 6679169.4, [25.063, 50.041]),
                                    ("32632", 800000, 5000000, [50, 50])]:
            source = self.translate(f"-a_srs EPSG:{crs} -a_ullr {x - 175} {y + 125} {x + 175} {y - 125}")
            self.assert_close(self.spacing(source), expected, 0.002)
            self.farfell(f"map {source} -o same.tif")
            self.assert_close(json.loads(tool("gdalinfo -json same.tif"))["geoTransform"], [x - 175, 50, 0, y + 125, 0, -50], 1e-6)

    def test_heights_are_written_in_metres_up_from_the_same_datum(self):
        for crs, unit, code in [("2263+6360", 1200 / 3937, 5703), ("32611+8228", 0.3048, 5703), ("32611+5715", -1, 5714)]:
            for source in [self.translate(f"-a_srs EPSG:{crs}"), self.translate(f"-of AAIGrid -a_srs EPSG:{crs}", "b.asc"),
                           self.translate(f"-of PNG -ot UInt16 -a_srs EPSG:{crs}", "c.png")]:
                self.farfell(f"map {source} -o out.tif")
                for name in source, "out.tif":
                    self.assert_close(self.heights(name), [v * unit for v in flat(ROWS)], 1e-5)
                self.assertIn(f'ID["EPSG",{code}]', tool("gdalsrsinfo -o wkt2 out.tif"), f"{source} {crs}")

    def test_feet_that_are_easy_to_miss(self):
        feet = [v * 1200 / 3937 for v in flat(ROWS)]
        self.translate("-of VRT -a_srs '+proj=utm +zone=11 +datum=WGS84 +vunits=us-ft'", "three_axes.vrt")
        self.farfell("map three_axes.vrt -o out.tif")
        self.assertNotIn("foot", tool("gdalinfo out.tif"))
        self.translate("-a_srs EPSG:32611+6360")
        Path("mosaic.vrt").write_text(vrt("a.tif", extra="<GeoTransform>0,30,0,0,0,-30</GeoTransform>"))
        Path("metres.vrt").write_text(Path("mosaic.vrt").read_text().replace("Simple", "Complex").replace(
            "</SourceFilename>", f"</SourceFilename><ScaleRatio>{1200 / 3937}</ScaleRatio>"))
        for name in ["three_axes.vrt", "out.tif", "mosaic.vrt", "metres.vrt"]:
            self.assert_close(self.heights(name), feet, 1e-5)

    def test_pictures_with_world_files(self):
        wide = [[200 + 5 * v for v in row] for row in ROWS]
        Path("a.png").write_bytes(encode_png(wide, 16))
        Path("b.PGM").write_bytes(b"P5 7 5 65535\n" + pack(">H", flat(wide)))
        Path("c.exr").write_bytes(encode_exr({"Y": wide}, "f"))
        Path("d.tga").write_bytes(bytes([0, 0, 3] + [0] * 9 + [7, 0, 5, 0, 8, 0] + flat(ROWS[::-1])))
        tool(f"gdal_translate -q --config GDAL_PAM_ENABLED NO -ot Byte -a_nodata none {self.translate('')} e.bmp")
        for name, world, rows in [("a.png", "a.pgw", wide), ("b.PGM", "b.PMW", wide), ("c.exr", "c.exrw", wide),
                                  ("d.tga", "d.wld", ROWS), ("e.bmp", "e.bpw", ROWS)]:
            Path(world).write_text("10,0\r\n0\r\n0\r\n-20\r\n500005\r\n5199990", encoding="utf-16")
            self.assertEqual((self.heights(name), self.spacing(name)), (flat(rows), [10, 20]), name)
        Path("a.prj").write_text(tool("gdalsrsinfo -o wkt_esri EPSG:32632"))
        self.farfell("map a.png -o placed.tif")
        placed = json.loads(tool("gdalinfo -json placed.tif"))
        self.assertEqual(placed["geoTransform"], [500000, 10, 0, 5200000, 0, -20])
        self.assertIn("32N", placed["coordinateSystem"]["wkt"])
        Path("a.png").write_bytes(encode_png([[0, 65535, 52428]], 16))
        self.assert_close(self.heights("a.png"), [0, 3.75, 3], 1e-6)
        Path("a.pgw").write_text("10\n0\n0\n")
        self.refused("info a.png", 1, "a.pgw", "six numbers")

    def test_a_picture_with_an_aux_xml(self):
        rows = marked()
        rows[2][3] = 7
        source = self.translate("-of PNG -ot UInt16 -a_srs EPSG:32611 -a_scale 0.5 -a_offset -20 -a_nodata 7", "a.png", rows)
        found = self.info(source)
        self.assertEqual((found["spacing_x"], found["min"], found["nodata_count"]), (30, -15, 1))
        Path("a.png.aux.xml").write_text("<PAMDataset><GeoTransform>1, 2")
        self.refused("info a.png", 1, "a.png.aux.xml", "cut short")

    def test_every_local_format(self):
        source = self.translate("-ot Float32 -a_srs EPSG:32611")
        for driver, name in [("netCDF", "a.nc"), ("GPKG", "a.gpkg"), ("Zarr", "a.zarr"), ("ENVI", "a.raw"), ("RST", "a.rst"),
                             ("ERS", "b.ers"), ("PCIDSK", "a.pix"), ("RRASTER", "a.grd"), ("ISIS3", "a.cub"), ("MRF -co COMPRESS=NONE", "a.mrf")]:
            tool(f"gdal_translate -q -of {driver} {source} {name}")
            Path("a.vrt").write_text(vrt(name))
            self.assertEqual((self.heights(name), self.spacing(name)), (flat(ROWS), [30, 30]), name)
            self.assertEqual(self.heights("a.vrt"), flat(ROWS), name)
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.write("a.gpkg")
        self.assertEqual(self.heights("a.zip"), flat(ROWS))

    def test_one_raster_among_several(self):
        self.translate("-ot Float32 -a_srs EPSG:32611")
        for table, scale in [("slope", 2), ("surface", 3)]:
            tool(f"gdal_translate -q -scale 0 1 0 {scale} -co APPEND_SUBDATASET=YES -co RASTER_TABLE={table} a.tif a.gpkg")
        self.refused("info a.gpkg", 1, "slope, surface", "--channel")
        self.assertEqual(self.heights("a.gpkg --channel surface"), [3 * v for v in flat(ROWS)])
        tool("gdal_translate -q -co APPEND_SUBDATASET=YES -co RASTER_TABLE=elevation a.tif a.gpkg")
        self.assertEqual(self.heights("a.gpkg"), flat(ROWS))
        tool("gdal_translate -q -b 1 -b 1 -scale_2 0 1 0 2 a.tif a.nc")
        self.assertEqual(self.heights("a.nc --channel band2"), [2 * v for v in flat(ROWS)])
        for source in ["GPKG:a.gpkg:slope", "NETCDF:a.nc:Band2"]:
            tool(f"gdalbuildvrt -q -overwrite a.vrt {source}")
            self.assertEqual(self.heights("a.vrt"), [2 * v for v in flat(ROWS)])

    def test_all_that_a_mosaic_draws_on_is_kept_from_being_overwritten(self):
        self.translate("-of EHdr", "a.bil")
        Path("inner.vrt").write_text(vrt("a.bil"))
        Path("outer.vrt").write_text(vrt("inner.vrt"))
        Path("b.png").write_bytes(encode_png(ROWS))
        Path("b.pgw").write_text("1 0 0 -1 0 0")
        for source, output in [("outer.vrt", "a.hdr"), ("outer.vrt", "a.bil"), ("outer.vrt", "inner.vrt"), ("b.png", "b.pgw")]:
            before = self.files()
            self.assertNotEqual(self.run_program(f"map {source} --format r32 -o {output}").returncode, 0, output)
            self.assertEqual(self.files(), before)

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

    def test_a_changed_sample_in_an_archive_is_noticed(self):
        tool(f"gdaladdo -q {self.translate('-ot Float32 -outsize 600 600')} 2")  # so its end is never read
        data = Path("a.tif").read_bytes()
        Path("a.tif.gz").write_bytes(gzip.compress(data, 0))
        for name, method in [("stored.zip", zipfile.ZIP_STORED), ("deflated.zip", zipfile.ZIP_DEFLATED)]:
            with zipfile.ZipFile(name, "w", method, compresslevel=0) as archive:
                archive.write("a.tif")
        for name in ["a.tif.gz", "stored.zip", "deflated.zip"]:
            with self.subTest(name):
                self.assertEqual(self.info(name)["max"], max(flat(ROWS)))
                damaged = bytearray(Path(name).read_bytes())
                damaged[20000] ^= 1
                Path(name).write_bytes(damaged)
                self.refused(f"info {name}", 1, "damaged or cut short")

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

    def test_a_mosaic_of_any_size(self):
        self.translate("-a_ullr 0 5 7 0", "west.tif")
        self.translate("-a_ullr 7 5 14 0", "east.tif")
        self.translate("-a_ullr 400000 -400000 400007 -400005", "far.tif")
        tool("gdalbuildvrt -q small.vrt west.tif east.tif")
        tool("gdalbuildvrt -q huge.vrt west.tif far.tif")
        self.assertEqual(self.heights("small.vrt"), flat(row * 2 for row in ROWS))
        self.farfell("map huge.vrt --origin 400000,400005 --size 7x5 -o far.png")
        self.assert_close(self.heights("far.png"), flat(ROWS), 0.002)
        os.unlink("east.tif")
        self.refused("info small.vrt", 1, "east.tif", "missing")

    def test_only_local_files_are_read(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            url = f"http://127.0.0.1:{server.getsockname()[1]}/a.tif"
            Path("service.xml").write_text(f'<GDAL_WMS><Service name="TMS"><ServerUrl>{url}</ServerUrl></Service></GDAL_WMS>')
            Path("cache.mrf").write_text(f'<MRF_META><CachedSource><Source>{url}</Source></CachedSource>'
                                         '<Raster><Size x="7" y="5" c="1"/></Raster></MRF_META>')
            Path("inner.vrt").write_text(vrt(f"/vsicurl/{url}"))
            for source, word in [(url, "local"), (f"/vsicurl/{url}", "local"), ("inner.vrt", "local"),
                                 (f'NETCDF:"{url}":z', "local"), (f"NETCDF:{url}", "local"), (f"WMS:{url}", "local"),
                                 ("cache.mrf", "local"), ("service.xml", "service.xml"), ("a.vrt", "cycle")]:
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
        self.farfell(f"info {self.translate('-of AAIGrid -a_srs EPSG:32611', 'metres.asc')}", env=without)
        self.refused(f"info {self.translate('-of AAIGrid -a_srs EPSG:2263', 'feet.asc')}", 1, "feet.prj", "GDAL", env=without)


main()
