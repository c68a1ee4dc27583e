"""Reading ASCII grids and lists of points, as people and spreadsheets save them."""
from pathlib import Path

from harness import Case, flat, main, marked

ROWS = marked()
HEADER = "ncols 7\nnrows 5\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\nNODATA_value -1\n"


def grid_text(rows):
    return HEADER + "".join(" ".join(map(str, row)) + "\n" for row in rows)


class TextFiles(Case):
    def spacing(self, source):
        found = self.info(source)
        return [found["spacing_x"], found["spacing_z"]]

    def save_four(self, layout, heights, header="x,y,z"):
        """A file of 2 x 2 heights. The layout is "grid", or what parts the fields of a point."""
        if layout == "grid":
            text = "ncols 2\nnrows 2\ncellsize 10\n{} {}\n{} {}\n".format(*heights)
        else:
            quoted = [f'"{z}"' if layout in z else z for z in heights]
            rows = [header.split(","), *zip(["0", "10"] * 2, ["10", "10", "0", "0"], quoted)]
            text = "".join(layout.join(row) + "\n" for row in rows)
        Path("a.txt").write_text(text, encoding="utf-8")
        return "a.txt"

    def test_marks_between_thousands(self):
        for layout in ["grid", ",", "\t", ";"]:
            for written, meant in [
                    ("950 1,200 980 1,050", [950, 1200, 980, 1050]), ("1,200 1,050 1,100.5 1,000", [1200, 1050, 1100.5, 1000]),
                    ("1.200 1.050 1.100,5 1.000", [1200, 1050, 1100.5, 1000]), ("1,250 1,125 1,5 2", [1.25, 1.125, 1.5, 2]),
                    ("1,250 412,125 100 200", [1.25, 412.125, 100, 200]), ("1.250 1.125 1.500 2.000", [1.25, 1.125, 1.5, 2]),
                    ("1'200 1\u00a0050,5 \u22123 1\u202f000", [1200, 1050.5, -3, 1000])]:
                self.assertEqual(self.heights(self.save_four(layout, written.split(" "))), meant, (layout, written))
        self.assertEqual(self.heights(self.save_four("\t", ["1 200", "950", "1 050", "3"])), [1200, 950, 1050, 3])

    def test_a_number_that_reads_two_ways_is_refused(self):
        for layout in ["grid", ",", "\t"]:
            source = self.save_four(layout, ["1,250", "1,125", "1,500", "2,000"])
            self.refused(f"info {source}", 1, '"1,250"', "ambiguous", "--decimal-mark")
            self.assertEqual(self.heights(f"{source} --decimal-mark point"), [1250, 1125, 1500, 2000])
            self.assertEqual(self.heights(f"{source} --decimal-mark comma"), [1.25, 1.125, 1.5, 2])
            Path("old.yaml").write_text("height: {type: heightmap, file: a.txt}")
            self.assertEqual(self.heights("old.yaml"), [1.25, 1.125, 1.5, 2])
            for written in ["950 1.200 980 1.050", "1.5 1,200 2,5 3"]:
                self.refused(f"info {self.save_four(layout, written.split())}", 1, "ambiguous", "--decimal-mark")

    def test_a_header_s_marks_do_not_decide_the_heights(self):
        Path("a.asc").write_text("ncols 1,000\nnrows 1\ncellsize 2,5\n" + "1.250 " * 1000)
        self.assertEqual((self.heights("a.asc"), self.spacing("a.asc")), ([1.25] * 1000, [2.5, 2.5]))

    def test_units_in_a_header(self):
        for layout in [",", "\t", " "]:
            for header, cell, unit in [
                    ("x,y,elevation (ft)", 10, 0.3048), ("X_m,Y_m,Z_ft", 10, 0.3048), ("x [km],y [km],z [cm]", 10000, 0.01),
                    ("x (ft),y (ft),z (m)", 3.048, 1), ("a,b,c(feet)", 10, 0.3048), ("x,y,z\nm,m,ft", 10, 0.3048),
                    ("Elevations in feet\nx,y,z", 10, 0.3048), ("Ten km north\nx,y,z", 10, 1)]:
                source = self.save_four(layout, ["100", "200", "300", "400"], header)
                self.assert_close(self.heights(source) + self.spacing(source), [unit * v for v in (100, 200, 300, 400)] + [cell] * 2, 1e-4)
        self.assertEqual(self.heights(self.save_four(",", list("1234"), "x,y,z (ft)") + " --height-unit metres"), [1, 2, 3, 4])

    def test_a_character_may_straddle_two_reads(self):
        text = "ncols 100\nnrows 100\ncellsize 1\n" + "1\u202f234 " * 10000
        for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]:
            Path("a.asc").write_text(text, encoding=encoding)
            self.assertEqual(set(self.heights("a.asc")), {1234})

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
                                ("x y z\nabout" + text("{x} {y} {z}"), "line 2", "about"),
                                (text("{x},{y},{z}").replace("1004.5", "#DIV/0!", 1), "line 3", "#DIV/0!"),
                                (text("{x} {y} {z}") + "oops\n", "line 36", "oops")]:
            Path("a.xyz").write_text(content)
            self.refused("info a.xyz", 1, *words)


main()
