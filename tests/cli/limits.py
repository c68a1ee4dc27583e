"""Each limit that a command can meet is refused with little memory and processor time to spend."""
import resource
import struct
import zlib
from pathlib import Path

from codecs_by_hand import encode_exr, encode_png, png_chunk
from harness import Case, main

MEMORY_CAP, SECONDS_CAP = 96 << 20, 3


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def tree_of_nodes(count):
    if count <= 1:
        return "{type: constant}"
    return f"{{type: add, a: {tree_of_nodes(count // 2)}, b: {tree_of_nodes(count - 1 - count // 2)}}}"


def chain_of_nodes(count, node):
    links = "".join(f"  n{i + 1}: {{{node.replace('@', f'n{i}')}}}\n" for i in range(count))
    return f"height: n{count}\nnodes:\n  n0: {{type: noise}}\n{links}"


class Limits(Case):
    def past(self, command, words, status=1):
        with self.subTest(command=command, words=words):
            self.refused(f"{command} --threads 1", status, words, preexec_fn=cap)

    def test_windows(self):
        self.past("map islands --size 1048577x1 -o a.png", "1048576", 2)
        self.past("map islands --origin 2.1e12,0 -o a.png", "2e+12", 2)
        self.past("map islands --origin 2e12,0 --size 9 -o a.png", "2e+12")
        self.past("map islands --spacing 0.00009 -o a.png", "0.0001", 2)
        self.past("map islands --spacing 1.1e7 -o a.png", "10000000", 2)
        self.past("map islands --size 65538 -o a.png", "65537")
        self.past("info islands --size 262145", "limit")

    def test_meshes(self):
        self.past("mesh islands --size 16386 -o a.ply", "16385")
        self.past("mesh islands --size 10000 -o a.glb", "4 GB")
        self.past("mesh islands --size 16385x9000 --max-error 1 --bake -o a.glb", "16384")

    def test_exports(self):
        self.past("export islands --for unity --tiles 513x512 -o out", "262144", 2)
        self.past("export islands --for gltf --size 4098 -o out", "4097", 2)
        self.assertFalse(Path("out").exists())

    def test_lines(self):
        self.past("route islands --from 0,0 --to 200001,0", "200 km", 2)
        self.past("route islands --length 1.1e8", "100000000", 2)
        self.past("route islands --leg 1e9", "edge of the world")
        for detail, most in ("near", 200), ("middle", 1000), ("far", 4000):
            self.past(f"route islands --length {most + 1}000 --detail {detail} --origin 0,0 -o a.glb", f"{most} km")

    def test_heightmaps(self):
        interlaced = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 40000, 40000, 8, 0, 0, 0, 1))
        wide = encode_exr({"Y": [[1]]}, "f").replace(b"box2i\0\x10" + bytes(19),
                                                    b"box2i\0" + struct.pack("<5i", 16, 0, 0, 1 << 20, 0))
        spread = "".join(f"{i} {i} 1\n" for i in range(30000))
        for name, content, words in [
                ("a.png", encode_png([[1]], size=(1048577, 1)), "1048576"),
                ("b.png", b"\x89PNG\r\n\x1a\n" + interlaced + png_chunk(b"IDAT", zlib.compress(bytes(1 << 21), 0)), "1 GiB"),
                ("a.pgm", b"P5 1 1048577 255\n1", "1048576"),
                ("a.asc", b"ncols 1048577 nrows 1 cellsize 1 5", "1048576"),
                ("b.asc", b"ncols 1000000 nrows 1000000 cellsize 1 5", "cut short"),
                ("a.exr", wide, "1048576"),
                ("a.xyz", spread.encode(), "on one line"),
                ("b.xyz", b"1" * (1 << 22), "4096")]:
            Path(name).write_bytes(content)
            self.past(f"info {name}", words)
            Path(name).unlink()
        small = self.save_floats("a.r32", [[1, 2], [3, 9e8]])
        self.past(f"info {small} --border 600000", "1048576")
        self.past(f"route {small}", "min_radius")

    def test_recipes(self):
        for text, words in [
                ("height: 1\n" + "#" * (4 << 20), "4 MiB"),
                ("height: " + "[" * 1000000, "100 levels"),
                ("height: [" + "1," * 1000000 + "]", "500000 values"),
                ("".join(f"k{i}: 1\n" for i in range(300000)), "1024 keys"),
                ("height: [" + "".join(f"&a{i} 1," for i in range(300000)), "1024 anchors"),
                ("height: " + tree_of_nodes(20000), "4096 nodes"),
                (chain_of_nodes(1000, "type: add, a: @, b: @"), "128 deep"),
                (chain_of_nodes(100, "type: warp, source: @, x: @"), "20000 node evaluations"),
                ("height: {type: noise, name: " + "a" * 4097 + "}", "4096 bytes"),
                ("height: {type: curve, source: 1, points: [" + "[1, 2]," * 65 + "]}", "limit is 64"),
                ("height: {type: noise, octaves: 21}", "1 to 20"),
                ("height: {type: noise, scale: 0.01}", "1 mm"),
                ("height: {type: noise, scale: 1, period: 1e9}", "2^27"),
                ("height: {type: multiply, a: 1e9, b: 2}", "1e+09"),
                ("height: {type: erode, source: 1, area: [0, 0, 1e9, 1e9]}", "erosion takes")]:
            Path("a.yaml").write_text(text)
            self.past("map a.yaml -o a.png", words)
        with open("/dev/zero", "rb") as endless:
            self.refused("info -", 1, "4 MiB", stdin=endless, preexec_fn=cap)


main()
