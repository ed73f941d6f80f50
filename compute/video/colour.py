"""Converts frames to BT.709: HDR and wide gamuts through linear light, BT.601 with one matrix."""

from functools import cache

import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
# The x and y of red, green and blue.
BT709 = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
WIDE_GAMUTS: dict[int, tuple[tuple[float, float], ...]] = {
    ColorPrimaries.BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    ColorPrimaries.SMPTE432: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
}
D65 = (0.3127, 0.3290)
GAMMA = 2.2
# The luma coefficients of red and blue.
Weights = tuple[float, float]
BT601_WEIGHTS, BT709_WEIGHTS, BT2020_WEIGHTS = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
# Black and no colour, in 8 bits.
YUV_OFFSETS = np.array([16, 128, 128])
# Light is counted in units of diffuse white, which HDR puts at 203 nits (ITU-R BT.2408).
WHITE_NITS = 203
PEAK_NITS = 1000
MAX_LEVEL = 2**16 - 1
LEVELS = np.linspace(0, 1, MAX_LEVEL + 1)
# Sums of 8-bit levels are made in steps this much finer, so that they are rounded only once.
FINE_STEPS = 64
# Bands this small stay in the processor's cache from one step to the next.
BAND_ROWS = 32


def needs_conversion(transfer: int, primaries: int) -> bool:
    return transfer in HDR_TRANSFERS or primaries in WIDE_GAMUTS


def to_bt709(rgb: np.ndarray, transfer: int, primaries: int) -> np.ndarray:
    """Convert 16-bit RGB to 8-bit BT.709 RGB."""
    return _converted(rgb, transfer, primaries, _display_table(255))


def planes_to_bt709(
    planes: list[np.ndarray], weights: Weights, transfer: int, primaries: int
) -> list[np.ndarray]:
    """Convert 10-bit Y, U and V to 8-bit BT.709. Both are 4:2:0 in limited range.

    Colours are converted at the chroma's size, a quarter of the pixels. Each pixel's luma is converted as if
    it were grey, and then corrected by what its colour changes.
    """
    luma = planes[0]
    coarse = cv2.resize(luma, planes[1].shape[::-1], interpolation=cv2.INTER_AREA)
    y, u, v = cv2.split(_fine_yuv(cv2.merge([coarse, *planes[1:]]), weights, transfer, primaries))
    greys = _grey_table(transfer)
    correction = cv2.resize(y.view(np.int16) - cv2.LUT(coarse, greys), luma.shape[::-1])
    step = 1 / FINE_STEPS
    corrected = cv2.addWeighted(cv2.LUT(luma, greys), step, correction, step, 0, dtype=cv2.CV_8U)
    return [corrected, *(cv2.convertScaleAbs(plane, alpha=step) for plane in (u, v))]


def _fine_yuv(yuv: np.ndarray, weights: Weights, transfer: int, primaries: int) -> np.ndarray:
    to_rgb = MAX_LEVEL * np.linalg.inv(_to_yuv(*weights))
    rgb = cv2.transform(yuv, np.column_stack([to_rgb / 4, -to_rgb @ YUV_OFFSETS]))
    shown = _converted(rgb, transfer, primaries, _display_table(MAX_LEVEL))
    to_yuv = np.column_stack([_to_yuv(*BT709_WEIGHTS) / MAX_LEVEL, YUV_OFFSETS])
    return cv2.transform(shown, FINE_STEPS * to_yuv)


@cache
def _grey_table(transfer: int) -> np.ndarray:
    """OpenCV needs an entry for every 16-bit value."""
    greys = np.full((1, MAX_LEVEL + 1, 3), 4 * YUV_OFFSETS, np.uint16)
    greys[..., 0] = np.arange(MAX_LEVEL + 1)
    return _fine_yuv(greys, BT709_WEIGHTS, transfer, ColorPrimaries.BT709)[0, :, 0].astype(np.int16)


def _converted(rgb: np.ndarray, transfer: int, primaries: int, display_table: np.ndarray) -> np.ndarray:
    is_hdr = transfer in HDR_TRANSFERS
    if is_hdr and primaries == ColorPrimaries.UNSPECIFIED:
        primaries = ColorPrimaries.BT2020
    converted = np.empty(rgb.shape, display_table.dtype)
    for top in range(0, len(rgb), BAND_ROWS):
        band = slice(top, top + BAND_ROWS)
        light = cv2.transform(cv2.LUT(rgb[band], _light_table(transfer)), _gamut_matrix(primaries))
        if is_hdr:
            red, green, blue = cv2.split(light)
            gains = cv2.merge([_highlight_gain(cv2.max(cv2.max(red, green), blue))] * 3)
        else:
            gains = np.ones_like(light)
        cv2.LUT(cv2.multiply(light, gains, scale=MAX_LEVEL, dtype=cv2.CV_16U), display_table, converted[band])
    return converted


def from_bt601(planes: list[np.ndarray]) -> list[np.ndarray]:
    """Limited-range Y, U and V. FFmpeg converts through RGB, which takes several times as long."""
    luma, chroma = planes[0], cv2.merge(planes[1:])
    # The two matrices agree on grey, so every change follows from U and V alone.
    from_chroma = (_to_yuv(*BT709_WEIGHTS) @ np.linalg.inv(_to_yuv(*BT601_WEIGHTS)))[:, 1:]
    affine = np.column_stack([from_chroma, 128 * (1 - from_chroma.sum(axis=1))])
    luma_offset, *colours = cv2.split(cv2.transform(chroma, affine))
    return [cv2.addWeighted(luma, 1, cv2.resize(luma_offset, luma.shape[::-1]), 1, -128), *colours]


def _to_yuv(red: float, blue: float) -> np.ndarray:
    luma = np.array([red, 1 - red - blue, blue])
    return np.array([219 * luma, 112 * ((0, 0, 1) - luma) / (1 - blue), 112 * ((1, 0, 0) - luma) / (1 - red)])


def _highlight_gain(brightest: np.ndarray) -> np.ndarray:
    """An extended Reinhard curve that reaches white at the peak. One gain for a pixel keeps its hue."""
    peak = PEAK_NITS / WHITE_NITS
    return np.minimum(1 + brightest / peak**2, 1 + 1 / np.maximum(brightest, peak)) / (1 + brightest)


@cache
def _light_table(transfer: int) -> np.ndarray:
    if transfer == ColorTrc.SMPTE2084:
        light = _pq_nits(LEVELS) / WHITE_NITS
    elif transfer == ColorTrc.ARIB_STD_B67:
        light = _hlg_scene_light(LEVELS) ** 1.2 * PEAK_NITS / WHITE_NITS
    else:
        light = LEVELS**GAMMA
    return light.astype(np.float32)


@cache
def _display_table(white: int) -> np.ndarray:
    return np.round(white * LEVELS ** (1 / GAMMA)).astype(np.min_scalar_type(white))


def _pq_nits(signal: np.ndarray) -> np.ndarray:
    """The perceptual quantiser of ITU-R BT.2100."""
    power = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (16384 / 2610)


def _hlg_scene_light(signal: np.ndarray) -> np.ndarray:
    """The inverse of the hybrid log-gamma curve of ITU-R BT.2100."""
    logarithmic = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(signal <= 0.5, signal**2 / 3, logarithmic)


@cache
def _gamut_matrix(primaries: int) -> np.ndarray:
    return np.linalg.solve(_to_xyz(BT709), _to_xyz(WIDE_GAMUTS.get(primaries, BT709)))


def _to_xyz(chromaticities: tuple[tuple[float, float], ...]) -> np.ndarray:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*chromaticities, D65)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])
