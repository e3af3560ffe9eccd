"""The error of xml.dom.minidom's parser."""


class ExpatError(Exception):
    """The text is not well-formed XML."""


error = ExpatError
