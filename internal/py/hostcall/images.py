"""Finds the image in what a script gives to display().

The interpreter and the worker on a machine both run this file, so it must suit CPython 3.9.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SIGNATURES = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"
MEDIA_TYPES = "image/png", "image/jpeg", "image/gif", "image/webp"
MAX_PATH = 4096


def image_of(value: Any, shown: int, max_images: int, max_bytes: int) -> bytes | None:
    """Return the bytes of the image that a value is, holds or names, if the call has room for it after `shown`."""
    if isinstance(value, (bytes, bytearray, memoryview)):
        data = bytes(value)
        image = data if is_image(data) else None
    elif isinstance(value, dict):
        image = from_block(value)
    elif isinstance(value, str) and len(value) < MAX_PATH or hasattr(type(value), "__fspath__"):
        image = from_file(value, max_bytes)
    else:
        image = from_figure(value) if is_figure(value) else None
    if image is not None:
        check_size(len(image), max_bytes)
        if shown >= max_images:
            raise RuntimeError(f"display(): one call can show {max_images} images; show the rest in another call")
    return image


def is_image(data: bytes) -> bool:
    return data.startswith(SIGNATURES) or data[:4] == b"RIFF" and data[8:12] == b"WEBP"


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ValueError(f"display(): the image is {size} bytes, over the limit of {max_bytes}; make it smaller")


def from_block(block: dict[Any, Any]) -> bytes | None:
    """Read MCP's image block, or its block for a file that is an image."""
    kind, data = block.get("type"), block.get("data")
    if not isinstance(kind, str):
        return None
    if kind == "resource" and isinstance(file := block.get("resource"), dict) and file.get("mimeType") in MEDIA_TYPES:
        kind, data = "image", file.get("blob")
    if kind != "image" or not isinstance(data, (str, bytes)):
        return None
    if isinstance(data, str):
        from binascii import a2b_base64

        try:
            data = a2b_base64(data)
        except ValueError:
            raise ValueError("display(): the image block's data is not base64") from None
    if not is_image(data):
        raise ValueError("display(): the image block does not hold a PNG, JPEG, GIF or WebP image")
    return data


def from_file(path: Any, max_bytes: int) -> bytes | None:
    import os

    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        start = file.read(12)
        if not is_image(start):
            return None
        check_size(os.path.getsize(path), max_bytes)
        return start + file.read()


def is_figure(value: Any) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def from_figure(figure: Any) -> bytes:
    import io

    image = io.BytesIO()
    figure.savefig(image, format="png", bbox_inches="tight")
    return image.getvalue()
