"""dilate and erode against SciPy, through images of every kind."""

import struct
import zlib

import numpy as np
import pytest
from physics import from_array, run
from PIL import Image
from scipy import ndimage

RANDOM = np.random.default_rng(1)
MASKS = {
    "default": np.ones((3, 3), int),
    "even and asymmetric": np.array([[1, 0, 0, 1], [0, 1, 1, 0]]),
    "largest": np.maximum(RANDOM.random((15, 15)) < 0.1, np.eye(15)).astype(int),
    "without its centre": np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]]),
}


def expected(plugin, values, mask):
    operation, outside = (ndimage.grey_dilation, -np.inf) if plugin == "dilate" else (ndimage.grey_erosion, np.inf)
    result = operation(values.astype(float), footprint=mask, mode="constant", cval=outside)
    return np.where(np.isinf(result), values, result)


def apply(solver, plugin, start, mask=None):
    problem = {"plugin": plugin, "time.steps": 1, "initial.u": start}
    return run(solver, problem if mask is None else problem | {"parameters.mask": mask.tolist()})


@pytest.mark.parametrize("plugin", ["dilate", "erode"])
@pytest.mark.parametrize("name", MASKS)
def test_any_mask_equals_scipy(solver, plugin, name):
    values = np.random.default_rng(2).normal(size=(19, 37))
    r = apply(solver, plugin, from_array(solver, "u", values), None if name == "default" else MASKS[name])
    np.testing.assert_array_equal(r["u"], expected(plugin, values, MASKS[name]))


@pytest.mark.parametrize(
    ("plugin", "mask"), [("dilate", [[[1, 0], [0, 0]], [[0, 1], [1, 1]]]), ("erode", [1, 0, 1, 1])]
)
def test_volumes_and_lines_equal_scipy(solver, plugin, mask):
    mask = np.array(mask)
    values = np.random.default_rng(3).normal(size=(5, 6, 11)[-mask.ndim :])
    r = apply(solver, plugin, from_array(solver, "u", values), mask)
    np.testing.assert_array_equal(r["u"], expected(plugin, values, mask))


# Pillow neither writes nor reads 16-bit colour, hence these two. Pixels are shaped (rows, columns, channels).
COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def write_png(path, pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows, columns, channels = pixels.shape
    header = struct.pack(">IIBBBBB", columns, rows, 8 * pixels.itemsize, COLOUR_TYPES[channels], 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + data) + chunk(b"IEND"))


def read_png(path):
    rest, chunks = path.read_bytes()[8:], {}
    while rest:
        length = int.from_bytes(rest[:4])
        chunks[rest[4:8]] = chunks.get(rest[4:8], b"") + rest[8 : 8 + length]
        rest = rest[12 + length :]
    columns, rows, depth, colour_type = struct.unpack(">IIBB", chunks[b"IHDR"][:10])
    channels = next(count for count, kind in COLOUR_TYPES.items() if kind == colour_type)
    filtered = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(rows, -1).astype(int)
    pixel = channels * depth // 8
    plain = np.zeros((rows + 1, pixel * (columns + 1)), int)
    for row, (method, *line) in enumerate(filtered, 1):
        for n, value in enumerate(line, pixel):
            left, above, corner = plain[row, n - pixel], plain[row - 1, n], plain[row - 1, n - pixel]
            paeth = min((left, above, corner), key=lambda near, guess=left + above - corner: abs(guess - near))
            plain[row, n] = (value + (0, left, above, (left + above) // 2, paeth)[method]) % 256
    return plain[1:, pixel:].astype(np.uint8).view(f">u{depth // 8}").reshape(rows, columns, channels)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", [">u1", ">u2"], ids=["8 bits", "16 bits"])
def test_an_image_keeps_its_size_orientation_channels_and_depth(solver, kind, channels):
    pixels = np.random.default_rng(4).integers(np.iinfo(kind).max + 1, size=(19, 37, channels)).astype(kind)
    write_png(solver.directory / "in.png", pixels)
    mask = MASKS["even and asymmetric"]
    r = apply(solver, "dilate", "file(in.png)", mask)
    result = read_png(r.directory / "final.png")
    assert result.dtype == pixels.dtype
    np.testing.assert_array_equal(result, expected("dilate", pixels, mask[..., None]))
    np.testing.assert_array_equal(r["u"], np.moveaxis(result, 2, 0).squeeze())


def test_a_palette_image_is_eroded_by_colour_not_by_index(solver):
    random = np.random.default_rng(5)
    palette = Image.fromarray(random.integers(16, size=(19, 37), dtype=np.uint8), "P")
    palette.putpalette(random.bytes(48))
    palette.save(solver.directory / "in.png")
    result = Image.open(apply(solver, "erode", "file(in.png)").directory / "final.png")
    np.testing.assert_array_equal(result, expected("erode", np.asarray(palette.convert("RGB")), np.ones((3, 3, 1))))
