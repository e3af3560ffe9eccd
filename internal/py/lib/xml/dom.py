"""What implementations of the Document Object Model share."""


class Node:
    """The kinds of node."""

    ELEMENT_NODE, ATTRIBUTE_NODE, TEXT_NODE, CDATA_SECTION_NODE, ENTITY_REFERENCE_NODE, ENTITY_NODE = range(1, 7)
    PROCESSING_INSTRUCTION_NODE, COMMENT_NODE, DOCUMENT_NODE, DOCUMENT_TYPE_NODE = range(7, 11)
    DOCUMENT_FRAGMENT_NODE, NOTATION_NODE = range(11, 13)


class DOMException(Exception):
    """A change that the tree does not allow."""


class NotFoundErr(DOMException):
    """There is no such child or attribute."""
