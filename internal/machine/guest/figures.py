"""Finds the open matplotlib figures that the model has not been shown."""

from __future__ import annotations

import io
from typing import Any

METRES_PER_INCH = 0.0254


def unseen(pyplot: Any, shown: list[tuple[Any, bytes]]) -> list[int]:
    """Number the figures that were not displayed, as themselves or as a PNG that was saved from them."""
    saved = {image for figure, image in shown if figure is None and b"Software\0Matplotlib" in image[:200]}
    numbers = [number for number in pyplot.get_fignums() if all(pyplot.figure(number) is not f for f, _ in shown)]
    return [number for number in numbers if not is_saved_as(pyplot.figure(number), saved)]


def is_saved_as(figure: Any, images: set[bytes]) -> bool:
    """Save the figure again in the usual ways, since a PNG does not say which figure it came from."""
    for dpi in {dots_per_inch(image) for image in images} - {0}:
        for bounds in None, "tight":
            again = io.BytesIO()
            figure.savefig(again, format="png", dpi=dpi, bbox_inches=bounds)
            if again.getvalue() in images:
                return True
    return False


def dots_per_inch(png: bytes) -> int:
    _, _, chunk = png[:400].partition(b"pHYs")
    return round(int.from_bytes(chunk[:4], "big") * METRES_PER_INCH)
