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


class MIMEBase(Message):
    def __init__(self, _maintype: str, _subtype: str, *, policy: Any = None, **_params: Any) -> None:
        super().__init__(policy or compat32)
        self.add_header("Content-Type", f"{_maintype}/{_subtype}", **_params)
        self["MIME-Version"] = "1.0"


class MIMEText(MIMEBase):
    def __init__(self, _text: str, _subtype: str = "plain", _charset: str | None = None, *, policy: Any = None) -> None:
        super().__init__("text", _subtype, policy=policy)
        self.set_payload(_text, _charset or ("us-ascii" if _text.isascii() else "utf-8"))


class MIMEApplication(MIMEBase):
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
