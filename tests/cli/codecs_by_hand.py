"""File formats written from their specifications, sharing no code with Farfell."""
import json
import struct
import zlib

PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


def pack(kind, values):
    return struct.pack(f"{kind[0]}{len(values)}{kind[1]}", *values)


def unpack(kind, data):
    return list(struct.unpack(f"{kind[0]}{len(data) // struct.calcsize(kind)}{kind[1]}", data))


def floats(data):
    return unpack("<f", data)


def png_chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def encode_png(rows, depth=8, colour_type=0, chunks=b"", size=None):
    """Each row holds its pixels' channels one after another."""
    size = size or (len(rows[0]) // PNG_CHANNELS[colour_type], len(rows))
    raw = b"".join(b"\0" + pack(">H" if depth == 16 else ">B", row) for row in rows)
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunks + png_chunk(b"IDAT", zlib.compress(raw)) + png_chunk(b"IEND", b"")


class Png:
    def __init__(self, data):
        self.chunks, packed, at = set(), b"", 8
        while at < len(data):
            length, name = struct.unpack_from(">I4s", data, at)
            body = data[at + 8:at + 8 + length]
            assert data[at:at + 12 + length] == png_chunk(name, body)
            self.chunks.add(name)
            packed += body if name == b"IDAT" else b""
            at += 12 + length
        self.width, self.height, self.depth, colour_type = struct.unpack_from(">IIBB", data, 16)
        self.channels = PNG_CHANNELS[colour_type]
        self.values = unpack(">H" if self.depth == 16 else ">B", self.unfilter(zlib.decompress(packed)))

    def unfilter(self, raw):
        back = self.channels * self.depth // 8
        length = self.width * back
        assert len(raw) == (length + 1) * self.height
        result, above = bytearray(), bytearray(back + length)
        for start in range(0, len(raw), length + 1):
            row = bytearray(back) + raw[start + 1:start + 1 + length]
            for i in range(back, back + length):
                a, b, c = row[i - back], above[i], above[i - back]
                nearest = min((abs(b - c), 0, a), (abs(a - c), 1, b), (abs(a + b - 2 * c), 2, c))[2]
                row[i] = (row[i] + (0, a, b, (a + b) // 2, nearest)[raw[start]]) & 255
            result += row[back:]
            above = row
        return bytes(result)


def encode_exr(channels, kind, corner=(0, 0)):
    """Uncompressed scan lines. `channels` maps names to rows; `kind` is "e" for halves or "f"."""
    def attribute(name, type_name, value):
        return f"{name}\0{type_name}\0".encode() + struct.pack("<I", len(value)) + value

    names = sorted(channels)
    width, height = len(channels[names[0]][0]), len(channels[names[0]])
    box = struct.pack("<4i", *corner, corner[0] + width - 1, corner[1] + height - 1)
    listed = b"".join(name.encode() + b"\0" + struct.pack("<4i", 1 + (kind == "f"), 0, 1, 1) for name in names)
    head = (b"\x76\x2f\x31\x01\2\0\0\0" + attribute("channels", "chlist", listed + b"\0")
            + attribute("compression", "compression", b"\0") + attribute("dataWindow", "box2i", box)
            + attribute("displayWindow", "box2i", box) + attribute("lineOrder", "lineOrder", b"\0")
            + attribute("pixelAspectRatio", "float", pack("<f", [1]))
            + attribute("screenWindowCenter", "v2f", bytes(8))
            + attribute("screenWindowWidth", "float", pack("<f", [1])) + b"\0")
    lines = [b"".join(pack("<" + kind, channels[name][j]) for name in names) for j in range(height)]
    offsets = [len(head) + 8 * height + j * (8 + len(lines[0])) for j in range(height)]
    return head + pack("<Q", offsets) + b"".join(
        struct.pack("<ii", corner[1] + j, len(line)) + line for j, line in enumerate(lines))


def grouped(values, count):
    return list(zip(*[iter(values)] * count))


class Glb:
    def __init__(self, data):
        length = struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.primitive = self.json["meshes"][0]["primitives"][0]
        self.attributes = {name: self.read(index) for name, index in self.primitive["attributes"].items()}
        self.positions = self.attributes["POSITION"]
        self.indices = [index for index, in self.read(self.primitive["indices"])]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def read(self, index):
        accessor = self.json["accessors"][index]
        kind = {5123: "<H", 5125: "<I", 5126: "<f"}[accessor["componentType"]]
        count = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        return grouped(unpack(kind, self.view(accessor["bufferView"])), count)


def decode_stl(data):
    """Facets, each a normal and three corners."""
    assert len(data) == 84 + 50 * struct.unpack_from("<I", data, 80)[0]
    return [grouped(facet, 3) for facet in struct.iter_unpack("<12f2x", data[84:])]
