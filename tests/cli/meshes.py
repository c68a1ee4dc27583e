"""farfell mesh: each format, read back by other code and by the field's own checkers."""
import math
import re
import struct
import subprocess
from collections import Counter
from pathlib import Path

from codecs_by_hand import Glb, Png, decode_stl, floats, grouped, pack
from harness import TOP, Case, flat, main, marked, tool

WINDOW = "ridges --spacing 40 --size 23x17"


def cross(a, b, c):
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


def unit(vector):
    return [part / math.hypot(*vector) for part in vector]


def ring(side=41):
    """A round island with a lake of voids."""
    return [[500 + 30 * math.sin(i / 5) + j if 5 < math.hypot(i - 20, j - 20) < 17 else math.nan for i in range(side)]
            for j in range(side)]


class Meshes(Case):
    def mesh(self, words, format_name):
        return self.farfell(f"mesh {words} --format {format_name} -o -")

    def glb(self, words):
        return Glb(self.mesh(words, "glb"))

    def test_the_documented_index_order(self):
        self.assertEqual(self.glb("hills --size 3 --winding cw").indices,
                         [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 3, 4, 7, 3, 7, 6, 4, 5, 8, 4, 8, 7])

    def test_positions_are_the_heights_north_row_first(self):
        rows = marked()
        mesh = self.glb(self.save_floats("a.r32", rows) + " --pixel-size 2x3")
        self.assertEqual(mesh.positions, [(2 * i, rows[j][i], 3 * j) for j in range(5) for i in range(7)])
        self.assertEqual(set(mesh.attributes), {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "COLOR_0"})
        self.assertTrue(all(cross(*(mesh.positions[i] for i in triangle))[1] > 0 for triangle in grouped(mesh.indices, 3)))

    def test_vertex_colours_are_linear(self):
        shades = [byte / 255 for byte in self.farfell(f"map {WINDOW} --layer colour --format raw -o -")]
        linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shades]
        self.assert_close([value / 65535 for value in flat(self.glb(WINDOW).attributes["COLOR_0"])], linear, 1e-5)

    def test_all_formats_hold_the_same_mesh(self):
        for words in [WINDOW, WINDOW + " --max-error 4"]:
            mesh = self.glb(words)
            lines = [line.split() for line in self.mesh(words, "obj").decode().splitlines()]
            obj = {key: floats(pack("<f", [float(word) for line in lines if line[0] == key for word in line[1:]]))
                   for key in ("v", "vn", "vt")}
            self.assertEqual(obj["v"], flat(mesh.positions))
            self.assertEqual(obj["vn"], flat(mesh.attributes["NORMAL"]))
            self.assert_close(obj["vt"], flat((u, 1 - v) for u, v in mesh.attributes["TEXCOORD_0"]), 1e-7)
            self.assertEqual(flat(line[1:] for line in lines if line[0] == "f"), [f"{i + 1}/{i + 1}/{i + 1}" for i in mesh.indices])

            header, body = self.mesh(words, "ply").split(b"end_header\n", 1)
            self.assertEqual(re.findall(rb"property \w+ (\w+)\n", header), b"x y z nx ny nz s t red green blue".split())
            split = 35 * len(mesh.positions)
            self.assertEqual([vertex[:3] for vertex in struct.iter_unpack("<8f3B", body[:split])], mesh.positions)
            self.assertEqual(list(struct.iter_unpack("<B3I", body[split:])), [(3, *t) for t in grouped(mesh.indices, 3)])

            facets = decode_stl(self.mesh(words, "stl"))
            self.assertEqual([(x, z, -y) for facet in facets for x, y, z in facet[1:]], [mesh.positions[i] for i in mesh.indices])
            self.assert_close(flat(facet[0] for facet in facets), flat(unit(cross(*facet[1:])) for facet in facets), 1e-6)

    def test_a_mesh_of_several_pieces_is_whole(self):
        words = "hills --size 700x400 --spacing 1 --attributes none"
        mesh = self.glb(words)
        self.assertEqual([y for _, y, _ in mesh.positions], self.heights("hills --size 700x400 --spacing 1"))
        stl = self.mesh(words, "stl")
        for triangle in range(0, len(mesh.indices) // 3, 97):
            corners = grouped(struct.unpack_from("<9f", stl, 96 + 50 * triangle), 3)
            self.assertEqual([(x, z, -y) for x, y, z in corners], [mesh.positions[i] for i in mesh.indices[3 * triangle:3 * triangle + 3]])
        strip = self.glb(words + " --topology strip").indices
        self.assertLessEqual(len(strip), 2 * 700 * 399 + 2 * 398 + 1)
        self.assertEqual({frozenset(t) for t in zip(strip, strip[1:], strip[2:]) if len(set(t)) == 3},
                         {frozenset(t) for t in grouped(mesh.indices, 3)})

    def test_exaggeration_turns_normals_too(self):
        rows = marked()
        stretched = self.glb(self.save_floats("a.r32", rows) + " --pixel-size 20 --exaggerate 3")
        taller = self.glb(self.save_floats("b.r32", [[3 * v for v in row] for row in rows]) + " --pixel-size 20")
        for name in ["POSITION", "NORMAL", "TANGENT"]:
            self.assert_close(flat(stretched.attributes[name]), flat(taller.attributes[name]), 1e-6)

    def test_the_error_bound_holds_in_the_file(self):
        heights, mesh = grouped(self.heights(WINDOW), 23), self.glb(WINDOW + " --max-error 12")
        errors = {}
        for triangle in grouped(mesh.indices, 3):
            corners = [mesh.positions[i] for i in triangle]
            for j, i in ((j, i) for j in range(17) for i in range(23)):
                weights = [cross((40 * i, 0, 40 * j), corners[k - 2], corners[k - 1])[1] for k in range(3)]
                if min(weights) >= 0:
                    errors[i, j] = abs(sum(w * c[1] for w, c in zip(weights, corners)) / sum(weights) - heights[j][i])
        self.assertEqual(len(errors), 23 * 17)
        self.assertLessEqual(max(errors.values()), 12)
        self.assertAlmostEqual(float(re.findall(r"largest error (\S+)", self.said)[0]), max(errors.values()), delta=0.01)
        self.assertLess(len(mesh.indices), 6 * 22 * 16 * 0.7)
        self.assertIn(len(self.glb(WINDOW + " --max-triangles 100").indices) // 3, range(80, 101))

    def test_holes_keep_an_outline(self):
        rows = ring()
        source = self.save_floats("a.r32", rows)
        self.assertEqual(len(self.glb(source).positions), 41 * 41)
        for x, y, z in self.glb(source + " --holes").positions:
            self.assertAlmostEqual(y, rows[int(z)][int(x)], delta=1e-4)
        self.refused(f"mesh {source} --holes --origin 0,0 --size 3 -o a.glb", 1, "all holes")

    def test_solids_need_no_repair(self):
        source = self.save_floats("a.r32", ring()) + " --pixel-size 30"
        for words in [WINDOW, WINDOW + " --max-triangles 300", source + " --holes", source + " --holes --max-error 2"]:
            self.farfell(f"mesh {words} --print-width 150 --base 3 --exaggerate 2 -o print.stl")
            report = tool("admesh print.stl")
            repairs = re.findall(r"^(?:Degenerate|Edges fixed|Facets (?:removed|added|reversed)|Backwards|Normals fixed|Total disc).*?: +(\d+)", report, re.M)
            self.assertEqual(repairs, ["0"] * 8, report)
            self.assertRegex(report, r"Number of parts +: +1 ")
            facets = decode_stl(Path("print.stl").read_bytes())
            edges = Counter((facet[1 + k], facet[1 + (k + 1) % 3]) for facet in facets for k in range(3))
            self.assertTrue(all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items()))
            xs, zs = {a[0] for a, _ in edges}, sorted({a[2] for a, _ in edges})
            self.assertAlmostEqual(max(xs) - min(xs), 150, delta=1e-3)
            self.assertEqual(zs[0], 0)
            self.assertAlmostEqual(zs[1], 3, delta=1e-3)

    def test_baked_textures_hold_the_detail(self):
        mesh = self.glb(WINDOW + " --max-triangles 50 --bake")
        for image, layer in zip(mesh.json["images"], ["colour", "normal --bits 8"]):
            self.assertEqual(Png(mesh.view(image["bufferView"])).values,
                             Png(self.farfell(f"map {WINDOW} --layer {layer} --format png -o -")).values)
        centres = [((x / 40 + 0.5) / 23, (z / 40 + 0.5) / 17) for x, _, z in mesh.positions]
        self.assert_close(flat(mesh.attributes["TEXCOORD_0"]), flat(centres), 1e-6)

    def test_every_kind_of_glb_passes_the_validator(self):
        source = self.save_floats("a.r32", ring())
        kinds = [f"{WINDOW} {options}" for options in [
            "", "--topology strip", "--topology strip --winding cw --diagonal ne-sw", "--attributes none",
            "--attributes uv,color --uv-repeat 7", "--axes unreal", "--axes unity", "--axes z-up --exaggerate 9", "--bake",
            "--max-error 9", "--max-triangles 51 --bake", "--max-error 9 --skirt 5 --effort high", "--base 9 --print-width 0.2"]]
        kinds += [source + " --holes", source + " --holes --base 2", "hills --size 2", "hills --size 255x257",
                  "hills --size 256 --topology strip", "hills --size 3 --origin -1e12,1e12 --spacing 0.01"]
        for number, words in enumerate(kinds):
            self.farfell(f"mesh {words} -o {number}.glb")
        validate = ["node", str(TOP / "tests/cli/validate.mjs")]
        done = subprocess.run(validate + [f"{n}.glb" for n in range(len(kinds))], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        Path("bad.glb").write_bytes(Path("0.glb").read_bytes().replace(b'"min":[0.0,', b'"min":[1.0,'))
        self.assertIn("ACCESSOR_MIN_MISMATCH", subprocess.run(validate + ["bad.glb"], capture_output=True, text=True).stdout)


main()
