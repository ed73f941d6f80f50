"""Brings HDR and wide-gamut pictures to BT.709, with two look-up tables and a matrix between them."""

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
# Light is counted in units of diffuse white, which HDR puts at 203 nits (ITU-R BT.2408).
WHITE_NITS = 203
PEAK_NITS = 1000
# Light below the knee is shown as it is; light above it is squeezed into the range that is left.
KNEE = 0.3
LEVELS = np.linspace(0, 1, 2**16)


def needs_conversion(transfer: int, primaries: int) -> bool:
    return transfer in HDR_TRANSFERS or primaries in WIDE_GAMUTS


def to_bt709(rgb: np.ndarray, transfer: int, primaries: int) -> np.ndarray:
    """Convert 16-bit RGB to 8-bit BT.709 RGB."""
    is_hdr = transfer in HDR_TRANSFERS
    if is_hdr and primaries == ColorPrimaries.UNSPECIFIED:
        primaries = ColorPrimaries.BT2020
    light = cv2.transform(cv2.LUT(rgb, _light_table(transfer)), _gamut_matrix(primaries))
    # The square root spends the table's 16 bits where the eye sees steps: in the shadows.
    roots = cv2.sqrt(cv2.threshold(light, 0, 0, cv2.THRESH_TOZERO)[1])
    return cv2.LUT(cv2.add(roots, roots, dtype=cv2.CV_16U), _display_table(is_hdr))


@cache
def _light_table(transfer: int) -> np.ndarray:
    """From signal to light, scaled so that twice the square root of the brightest light is 65535."""
    if transfer == ColorTrc.SMPTE2084:
        light = _pq_nits(LEVELS) / PEAK_NITS
    elif transfer == ColorTrc.ARIB_STD_B67:
        light = _hlg_scene_light(LEVELS) ** 1.2
    else:
        light = LEVELS**GAMMA
    return (light * (65535 / 2) ** 2).astype(np.float32)


@cache
def _display_table(is_hdr: bool) -> np.ndarray:
    light = _roll_off(LEVELS**2 * PEAK_NITS / WHITE_NITS) if is_hdr else LEVELS**2
    return np.round(255 * light ** (1 / GAMMA)).astype(np.uint8)


def _roll_off(light: np.ndarray) -> np.ndarray:
    """An extended Reinhard curve above the knee, which reaches full white at the peak."""
    over = np.maximum(light - KNEE, 0) / (1 - KNEE)
    return np.minimum(light, KNEE) + (1 - KNEE) * over * (1 + over / over.max() ** 2) / (1 + over)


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


def _to_xyz(corners: tuple[tuple[float, float], ...]) -> np.ndarray:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*corners, D65)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])
