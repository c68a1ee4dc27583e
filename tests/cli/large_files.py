"""A file too large for memory gives what a small one would, and a window of a huge one reads little of it."""
import json
import math
from pathlib import Path

from codecs_by_hand import pack
from harness import Case, flat, main, marked, tool

ROWS = marked()
HUGE = 300000


def bytes_read():
    """A finished child's reads count as its parent's."""
    return int(Path("/proc/self/io").read_text().split()[1])


def save_sparse(name, side, kind, patches):
    """A square of zeros that takes no room, with rows at some (column, row)."""
    size = len(pack(kind, [0]))
    with open(name, "wb") as file:
        file.truncate(size * side * side)
        for (column, top), rows in patches.items():
            for j, row in enumerate(rows):
                file.seek(size * ((top + j) * side + column))
                file.write(pack(kind, row))


def mosaic(side, tiles):
    sources = "".join(
        f'<ComplexSource><SourceFilename relativeToVRT="1">{name}</SourceFilename><SrcRect xOff="0" yOff="0" xSize="7" ySize="5"/>'
        f'<DstRect xOff="{x}" yOff="{y}" xSize="7" ySize="5"/></ComplexSource>' for name, x, y in tiles)
    return (f'<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><GeoTransform>0,10,0,0,0,-10</GeoTransform>'
            f'<VRTRasterBand dataType="Float32" band="1"><NoDataValue>-1</NoDataValue>{sources}</VRTRasterBand></VRTDataset>')


class LargeFiles(Case):
    def test_every_window_has_the_file_s_range(self):
        for side in [4300, HUGE]:
            save_sparse("a.r32", side, "<f", {(10, 20): ROWS, (side - 90, side - 80): [[-7, 50000]]})
            for origin in ["10,20", "2000,2000"]:
                self.farfell(f"map a.r32 --origin {origin} --size 7x5 -o a.png")
                self.assertEqual(json.loads(Path("a.png.json").read_text())["range"], [-7, 50000])
            self.assertEqual(self.heights(f"a.r32 --origin {side - 90},{side - 80} --size 2x1"), [-7, 50000])

    def test_a_window_of_a_huge_file_reads_only_itself(self):
        # With a sample in every 50th row, no long run of rows is a hole.
        save_sparse("huge.r16", HUGE, "<H", {(0, row): [[1]] for row in range(0, HUGE, 50)} | {(254, 250000): ROWS})
        before = bytes_read()
        self.assertEqual(self.heights("huge.r16 --range 0,65535 --origin 254,250000 --size 7x5"), flat(ROWS))
        self.farfell("mesh huge.r16 --origin 150000,150000 --size 200 -o a.stl")
        self.farfell("map huge.r16 --origin 150000,150000 --size 200 --out-range 0,9 -o a.png")
        self.farfell("map huge.r16 --pixel-size 30 --origin 4500000,4500000 --size 200 --layer relief -o a.png")
        self.assertLess(bytes_read() - before, 100_000_000)

    def test_undeclared_voids_are_judged_by_the_whole_file(self):
        for far, voids in [(200, 1), (9000, 0)]:
            save_sparse("a.r32", HUGE, "<f", {(HUGE // 2, HUGE // 2): [[5, 9999, 6]], (9, 9): [[far]]})
            self.assertEqual(self.info(f"a.r32 --origin {HUGE // 2},{HUGE // 2} --size 3x1")["nodata_count"], voids)

    def test_the_climate_feels_mountains_far_upwind(self):
        wall = [[9000] * 600] * 3000
        moisture = []
        for side in [4100, 8300]:
            save_sparse("a.r16", side, "<H", {(300, 0): wall})
            moisture.append(self.heights("a.r16 --range 0,65535 --pixel-size 4 --origin 8000,4000 --size 9 --layer moisture"))
        save_sparse("a.r16", 8300, "<H", {(0, 0): [[9000]]})
        open_plain = self.heights("a.r16 --range 0,65535 --pixel-size 4 --origin 8000,4000 --size 9 --layer moisture")
        self.assertEqual(moisture[1], moisture[0])
        self.assertLess(moisture[1][0], open_plain[0] - 0.1)

    def test_the_gaps_of_a_mosaic_are_filled_from_its_tiles(self):
        Path("tile.asc").write_text("ncols 7 nrows 5 xllcorner 0 yllcorner 0 cellsize 10\n" + "800 " * 35)
        tool("gdal_translate -q tile.asc high.tif")
        tool("gdal_translate -q -scale 0 800 0 -100 tile.asc low.tif")
        Path("a.vrt").write_text(mosaic(HUGE, [("high.tif", 1000, 1000), ("high.tif", 3000, 1000), ("low.tif", HUGE - 7, HUGE - 5)]))
        between = "a.vrt --origin 20000,10000 --size 3"
        self.assertTrue(all(math.isnan(height) for height in self.heights(f"{between} --holes")))
        self.assert_close(self.heights(between), [800] * 9, 100)

    def test_a_large_png_goes_through_a_temporary_file(self):
        self.farfell("map hills --origin 0,0 --spacing 1 --size 4400x4100 --bits 8 --set height.octaves=1 -o large.png")
        window = "--origin 4300,4000 --spacing 1 --size 100"
        self.assert_close(self.heights(f"large.png {window}"), self.heights(f"hills --set height.octaves=1 {window}"), 0.48)


main()
