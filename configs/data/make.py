"""Generates the input files of the examples, beside itself."""

from pathlib import Path

import numpy as np
from PIL import Image

DIRECTORY = Path(__file__).parent
random = np.random.default_rng(1)

depth, x = np.mgrid[5:1500:10, 5:3000:10]
speed = np.full(depth.shape, 1500, np.uint16)
speed[depth > 300] = 2000
speed[depth > 500 + 0.08 * x] = 2600
speed[depth > 1050 - 200 * np.exp(-(((x - 1800) / 400) ** 2))] = 3500
Image.fromarray(speed).save(DIRECTORY / "layers.png")

stars = np.zeros((96, 128, 3), np.uint8)
stars[random.integers(96, size=80), random.integers(128, size=80)] = random.integers(64, 256, (80, 3))
Image.fromarray(stars).save(DIRECTORY / "stars.png")

row, column = np.mgrid[:96, :128]
radius = np.hypot(row - 40, column - 50)
rings = np.where(radius % 16 < 7, 255 - 32 * (radius // 16), 0)
rings[random.random(rings.shape) < 0.02] = 255
Image.fromarray(rings.astype(np.uint8)).save(DIRECTORY / "rings.png")
