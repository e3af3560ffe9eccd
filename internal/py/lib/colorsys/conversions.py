"""Conversions between RGB and the YIQ, HLS and HSV colour spaces. Coordinates run from 0 to 1; I and Q have a sign."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    type Colour = tuple[float, float, float]

__all__ = ["hls_to_rgb", "hsv_to_rgb", "rgb_to_hls", "rgb_to_hsv", "rgb_to_yiq", "yiq_to_rgb"]


def _hue(r: float, g: float, b: float) -> float:
    high, low = max(r, g, b), min(r, g, b)
    red, green, blue = ((high - channel) / (high - low) for channel in (r, g, b))
    sixths = blue - green if r == high else 2.0 + red - blue if g == high else 4.0 + green - red
    return sixths / 6.0 % 1.0


def rgb_to_hsv(r: float, g: float, b: float) -> Colour:
    high, low = max(r, g, b), min(r, g, b)
    return (0.0, 0.0, high) if high == low else (_hue(r, g, b), (high - low) / high, high)


def hsv_to_rgb(h: float, s: float, v: float) -> Colour:
    if not s:
        return v, v, v
    sector = int(h * 6.0)
    part = h * 6.0 - sector
    low, falling, rising = v * (1.0 - s), v * (1.0 - s * part), v * (1.0 - s * (1.0 - part))
    # Each channel goes through these levels, a third of a turn after the one before.
    levels = v, falling, low, low, rising, v
    return levels[sector % 6], levels[(sector - 2) % 6], levels[(sector - 4) % 6]


def rgb_to_hls(r: float, g: float, b: float) -> Colour:
    high, low = max(r, g, b), min(r, g, b)
    lightness = (high + low) / 2.0
    if high == low:
        return 0.0, lightness, 0.0
    return _hue(r, g, b), lightness, (high - low) / (high + low if lightness <= 0.5 else 2.0 - high - low)


def hls_to_rgb(h: float, l: float, s: float) -> Colour:  # noqa: E741
    if not s:
        return l, l, l
    high = l * (1.0 + s) if l <= 0.5 else l + s - l * s
    low = 2.0 * l - high

    def level(turn: float) -> float:
        if 1 / 6 <= turn < 0.5:
            return high
        return low if turn >= 2 / 3 else low + (high - low) * (turn if turn < 0.5 else 2 / 3 - turn) * 6.0

    return level((h + 1 / 3) % 1.0), level(h % 1.0), level((h - 1 / 3) % 1.0)


def rgb_to_yiq(r: float, g: float, b: float) -> Colour:
    luma = 0.30 * r + 0.59 * g + 0.11 * b
    return luma, 0.74 * (r - luma) - 0.27 * (b - luma), 0.48 * (r - luma) + 0.41 * (b - luma)


def yiq_to_rgb(y: float, i: float, q: float) -> Colour:
    determinant = 0.74 * 0.41 + 0.27 * 0.48
    r, b = y + (0.41 * i + 0.27 * q) / determinant, y + (0.74 * q - 0.48 * i) / determinant
    g = y - (0.30 * (r - y) + 0.11 * (b - y)) / 0.59
    return min(max(r, 0.0), 1.0), min(max(g, 0.0), 1.0), min(max(b, 0.0), 1.0)
