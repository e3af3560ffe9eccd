"""The classes of email.mime's modules, and the functions of email.encoders."""

from email.message import Message
from email.policy import compat32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def encode_base64(msg: Any) -> None:
    msg._store(msg.get_payload(decode=True), "base64")


def encode_quopri(msg: Any) -> None:
    msg._store(msg.get_payload(decode=True), "quoted-printable")


def encode_7or8bit(msg: Any) -> None:
    msg["Content-Transfer-Encoding"] = "7bit" if (msg.get_payload(decode=True) or b"").isascii() else "8bit"


def encode_noop(msg: Any) -> None:
    """Leave the payload as it is."""


class MIMEBase(Message):
    def __init__(self, _maintype: str, _subtype: str, *, policy: Any = None, **_params: Any) -> None:
        super().__init__(policy or compat32)
        self.add_header("Content-Type", f"{_maintype}/{_subtype}", **_params)
        self["MIME-Version"] = "1.0"


class MIMENonMultipart(MIMEBase):
    def attach(self, payload: Any) -> None:
        from email.errors import MultipartConversionError

        raise MultipartConversionError("Cannot attach additional subparts to non-multipart/*")


class MIMEMessage(MIMENonMultipart):
    def __init__(self, _msg: Message, _subtype: str = "rfc822", *, policy: Any = None) -> None:
        super().__init__("message", _subtype, policy=policy)
        self._payload = [_msg]


_IMAGE_MARKS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp", b"BM": "bmp"}


class MIMEImage(MIMENonMultipart):
    def __init__(self, _imagedata: bytes, _subtype: Any = None, _encoder: Any = encode_base64, **_params: Any) -> None:
        _subtype = _subtype or next((kind for mark, kind in _IMAGE_MARKS.items() if _imagedata.startswith(mark)), None)
        if not _subtype:
            raise TypeError("Could not guess image MIME subtype")
        super().__init__("image", _subtype, **_params)
        self.set_payload(_imagedata)
        _encoder(self)


class MIMEText(MIMENonMultipart):
    def __init__(self, _text: str, _subtype: str = "plain", _charset: str | None = None, *, policy: Any = None) -> None:
        super().__init__("text", _subtype, policy=policy)
        self.set_payload(_text, _charset or ("us-ascii" if _text.isascii() else "utf-8"))


class MIMEApplication(MIMENonMultipart):
    def __init__(
        self, _data: Any, _subtype: str = "octet-stream", _encoder: Any = encode_base64, **_params: Any
    ) -> None:
        super().__init__("application", _subtype, **_params)
        self.set_payload(_data)
        _encoder(self)


class MIMEMultipart(MIMEBase):
    def __init__(
        self, _subtype: str = "mixed", boundary: str | None = None, _subparts: Any = (), **_params: Any
    ) -> None:
        super().__init__("multipart", _subtype, **_params)
        self._payload = list(_subparts or ())
        if boundary:
            self.set_boundary(boundary)
