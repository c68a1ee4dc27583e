"""PNG files, read and written without the code under test."""
import struct
import zlib
from pathlib import Path


def _paeth(a, b, c):
    return min((a, b, c), key=lambda v: abs(a + b - c - v))


def read_png(path):
    """Rows of (red, green, blue)."""
    data, at, packed = Path(path).read_bytes(), 8, b""
    width, height, depth, kind = struct.unpack(">IIBB", data[16:26])
    assert (depth, kind) == (8, 2)
    while at < len(data):
        length, name = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + length] if name == b"IDAT" else b""
        at += length + 12
    raw, stride, rows = zlib.decompress(packed), 3 * width + 1, []
    above = bytearray(3 * width + 3)
    for y in range(height):
        method, row = raw[y * stride], bytearray(3) + raw[y * stride + 1:(y + 1) * stride]
        for i in range(3, len(row)) if method else ():
            a, b = row[i - 3], above[i]
            guess = _paeth(a, b, above[i - 3]) if method == 4 else (0, a, b, (a + b) // 2)[method]
            row[i] = (row[i] + guess) & 255
        rows.append(list(zip(row[3::3], row[4::3], row[5::3])))
        above = row
    return rows


def write_png(path, rows):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    raw = b"".join(b"\0" + bytes(v for pixel in row for v in pixel) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) +
                           chunk(b"IDAT", zlib.compress(raw)) + chunk(b"IEND", b""))


def mean(rows):
    pixels = [pixel for row in rows for pixel in row]
    return [sum(channel) / len(pixels) for channel in zip(*pixels)]


def share_changed(a, b):
    pairs = [pair for rows in zip(a, b) for pair in zip(*rows)]
    return sum(max(abs(u - v) for u, v in zip(p, q)) > 8 for p, q in pairs) / len(pairs)
