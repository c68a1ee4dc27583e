"""Public elevation files and PngSuite, against the values that GDAL gives for them."""
import csv
import json
import math

from harness import TOP, Case, main, skip_all, tool

DATA = TOP / "../shared/data"
if not DATA.is_dir():
    skip_all(f"there is no {DATA}")


def truth(folder):
    with open(folder / "truth.tsv", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


class RealData(Case):
    def check(self, source, row):
        found = self.info(source)
        for key in ["width", "height", "min", "max", "mean"]:
            self.assertAlmostEqual(found[key], float(row[key]), delta=1e-6 * abs(float(row[key])), msg=f"{source}: {key}")
        return found

    def test_elevation_files(self):
        for row in truth(DATA):
            # This file's row counts its undeclared voids as heights.
            flags = "--nodata 1e30" if row["file"] == "gz_unfinished.tif" else row["flags"].removesuffix("-")
            found = self.check(f"'{DATA / row['file']}' {flags}", row)
            self.assertEqual(found["nodata_count"], int(row["nodata_count"]))
            if row["pixel_y"] != "-":
                in_degrees = "degree" in row["unit"] or row["file"] == "srtmgl3_boulder.asc"
                expected = -float(row["pixel_y"]) * (math.radians(6371000) if in_degrees else 1)
                is_mercator = "3857" in row["unit"]
                if is_mercator:
                    _, latitude = json.loads(tool(f"gdalinfo -json '{DATA / row['file']}'"))["wgs84Extent"]["coordinates"][0][0]
                    expected *= math.cos(math.radians(latitude))
                self.assertAlmostEqual(found["spacing_z"] / expected, 1, delta=0.006 if in_degrees or is_mercator else 1e-6)

    def test_pngsuite(self):
        rows = {row["file"]: row for row in truth(DATA / "pngsuite")}
        for name, row in rows.items():
            # GDAL 3.6 swaps the bytes of interlaced 16-bit files. Each has a plain twin with its pixels.
            if (row["interlace"], row["depth"]) == ("1", "16"):
                row = rows["basn" + name[4:]]
            white = 255 if row["colour_type"] == "3" else 2 ** int(row["depth"]) - 1
            self.check(f"'{DATA / 'pngsuite' / name}' --range 0,{white}", row)


main()
