"""Punycode (RFC 3492) and international domain names (RFC 3490)."""

import unicodedata

_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789"
_PREFIX = "xn--"
_INVISIBLE = [
    0xAD,
    0x34F,
    0x1806,
    *range(0x180B, 0x180E),
    *range(0x200B, 0x200E),
    0x2060,
    *range(0xFE00, 0xFE10),
    0xFEFF,
]
_DOTS = str.maketrans("\u3002\uff0e\uff61", "...")


class _Bias:
    """The thresholds of Punycode's variable-length numbers, which follow the numbers seen."""

    def __init__(self) -> None:
        self.bias, self.damping = 72, 700

    def threshold(self, place: int) -> int:
        return min(max(36 * (place + 1) - self.bias, 1), 26)

    def write(self, number: int) -> str:
        text = ""
        while number >= (least := self.threshold(len(text))):
            number, digit = divmod(number - least, 36 - least)
            text += _DIGITS[least + digit]
        return text + _DIGITS[number]

    def adapt(self, number: int, length: int) -> None:
        number //= self.damping
        number += number // length
        self.bias, self.damping = 0, 2
        while number > 455:
            number //= 35
            self.bias += 36
        self.bias += 36 * number // (number + 38)


def to_punycode(text: str) -> bytes:
    basic = "".join(filter(str.isascii, text))
    out, bias, previous, after = basic + "-" if basic else "", _Bias(), 128, 0
    insertions = sorted((char, at) for at, char in enumerate(text) if not char.isascii())
    for length, (char, at) in enumerate(insertions, len(basic) + 1):
        index = sum([other <= char for other in text[:at]])
        step = (ord(char) - previous) * length + index - after
        out += bias.write(step)
        bias.adapt(step, length)
        previous, after = ord(char), index + 1
    return out.encode()


def from_punycode(data: bytes | str) -> str:
    raw = data.encode("ascii") if isinstance(data, str) else bytes(data)
    start = raw.rfind(b"-") + 1
    chars, bias, code, index = list(raw[:start].decode("ascii")[:-1]), _Bias(), 128, 0
    step, place, weight = 0, 0, 1
    for at in range(start, len(raw)):
        digit, least = _DIGITS.find(raw[at : at + 1].lower().decode("latin-1")), bias.threshold(place)
        if digit < 0:
            raise UnicodeDecodeError("punycode", raw, at, at + 1, f"Invalid extended code point '{raw[at]}'")
        step, place, weight = step + digit * weight, place + 1, weight * (36 - least)
        if digit < least:
            rise, index = divmod(index + step, len(chars) + 1)
            if (code := code + rise) > 0x10FFFF:
                raise UnicodeDecodeError("punycode", raw, at, at + 1, f"Invalid character U+{code:x}")
            chars.insert(index, chr(code))
            bias.adapt(step, len(chars))
            index, step, place, weight = index + 1, 0, 0, 1
    if place:
        raise UnicodeDecodeError("punycode", raw, len(raw), len(raw) + 1, "incomplete punycode string")
    return "".join(chars)


def _label_to_ascii(label: str) -> str:
    """Convert one label, or raise ValueError with the reason."""
    if not label.isascii():
        label = unicodedata.normalize("NFKC", label.translate(dict.fromkeys(_INVISIBLE)).casefold())
        label = unicodedata.normalize("NFKC", label.casefold())
        for char in label:
            if not char.isascii() and not char.isprintable() or char == "\ufffd":
                raise ValueError(f"Invalid character {char!r}")
        directions = [unicodedata.bidirectional(char).replace("AL", "R") for char in label]
        if "R" in directions and "L" in directions:
            raise ValueError("Violation of BIDI requirement 2")
        if "R" in directions and not directions[0] == directions[-1] == "R":
            raise ValueError("Violation of BIDI requirement 3")
    if not label.isascii() and len(label) < 64:
        if label.startswith(_PREFIX):
            raise ValueError("Label starts with ACE prefix")
        label = _PREFIX + to_punycode(label).decode()
    if not 0 < len(label) < 64:
        raise ValueError("label too long" if label else "label empty")
    return label


def to_idna(name: str) -> bytes:
    labels, start = name.translate(_DOTS).split("."), 0
    for number, label in enumerate(labels):
        try:
            if start < len(name):
                labels[number] = _label_to_ascii(label)
        except ValueError as problem:
            raise UnicodeEncodeError("idna", name, start, start + (len(label) or 1), str(problem)) from None
        start += len(label) + 1
    return ".".join(labels).encode()


def from_idna(data: bytes) -> str:
    labels, start = bytes(data).decode("ascii").split("."), 0
    for number, label in enumerate(labels):
        if label.lower().startswith(_PREFIX):
            labels[number] = from_punycode(label[len(_PREFIX) :])
            again = to_idna(labels[number])
            if again != label.lower().encode():
                reason = f"IDNA does not round-trip, '{label.encode()!r}' != '{again!r}'"
                raise UnicodeDecodeError("idna", bytes(data), start, start + len(label), reason)
        start += len(label) + 1
    return ".".join(labels)
