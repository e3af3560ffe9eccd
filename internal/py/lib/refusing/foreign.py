"""The names of ctypes. Types can be declared and measured, but hold no memory, and no library can be loaded."""

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_names = globals()
RTLD_LOCAL, RTLD_GLOBAL, DEFAULT_MODE = 0, 256, 0


class ArgumentError(Exception):
    """An argument cannot be converted."""


class _CType(type):
    def __mul__(cls, length: int) -> Any:
        return _CType(f"{cls.__name__}_Array_{length}", (Array,), {"_type_": cls, "_length_": length})

    __rmul__ = __mul__


class _CData(metaclass=_CType):
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise _refusal.error(f"ctypes.{type(self).__name__}", _refusal.NATIVE)


class Array(_CData):
    """A row of values of one type."""


for _name in "Structure Union BigEndianStructure LittleEndianStructure _SimpleCData _Pointer _CFuncPtr".split():
    _names[_name] = _CType(_name, (_CData,), {})

for _size, _kinds in (
    (1, "c_bool c_byte c_ubyte c_char c_int8 c_uint8"),
    (2, "c_short c_ushort c_int16 c_uint16"),
    (4, "c_int c_uint c_int32 c_uint32 c_float c_wchar"),
    (8, "c_long c_ulong c_longlong c_ulonglong c_int64 c_uint64 c_size_t c_ssize_t c_time_t c_double"),
    (8, "c_char_p c_wchar_p c_void_p c_voidp py_object"),
    (16, "c_longdouble"),
):
    for _name in _kinds.split():
        _names[_name] = _CType(_name, (_names["_SimpleCData"],), {"_size": _size})


def sizeof(kind: Any, /) -> int:
    if hasattr(kind, "_length_"):
        return kind._length_ * sizeof(kind._type_)
    if not hasattr(kind, "_size"):
        raise _refusal.error("ctypes.sizeof", _refusal.NATIVE)
    return kind._size


def POINTER(kind: Any, /) -> Any:
    return _CType(f"LP_{getattr(kind, '__name__', kind)}", (_names["_Pointer"],), {"_type_": kind, "_size": 8})


def CFUNCTYPE(restype: Any, *argtypes: Any, **options: Any) -> Any:
    return _CType("CFunctionType", (_names["_CFuncPtr"],), {"_restype_": restype, "_argtypes_": argtypes, "_size": 8})


PYFUNCTYPE = CFUNCTYPE


class LibraryLoader:
    def __init__(self, dlltype: Any) -> None:
        self._dlltype = dlltype

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{name}: {_refusal.NATIVE}")

    def LoadLibrary(self, name: Any) -> Any:
        return self._dlltype(name)


_refusal.classes(_names, _refusal.NATIVE, "CDLL PyDLL:CDLL")
_refusal.functions(
    _names,
    _refusal.NATIVE,
    """addressof alignment byref cast create_string_buffer create_unicode_buffer get_errno memmove memset pointer
    resize set_errno string_at wstring_at""",
)
cdll, pydll = LibraryLoader(_names["CDLL"]), LibraryLoader(_names["PyDLL"])
pythonapi = pydll
