"""The names that Windows gives to C's types."""

import ctypes

for _kind, _aliases in dict(
    c_ubyte="BYTE BOOLEAN",
    c_char="CHAR",
    c_wchar="WCHAR",
    c_short="SHORT",
    c_ushort="WORD USHORT ATOM",
    c_int="INT",
    c_uint="UINT",
    c_long="BOOL LONG LPARAM",
    c_ulong="DWORD ULONG WPARAM COLORREF",
    c_longlong="LARGE_INTEGER",
    c_ulonglong="ULARGE_INTEGER",
    c_float="FLOAT",
    c_double="DOUBLE",
    c_char_p="LPSTR LPCSTR",
    c_wchar_p="LPWSTR LPCWSTR",
    c_void_p="HANDLE HDC HINSTANCE HKEY HMODULE HWND LPVOID LPCVOID LPDWORD PDWORD LPHANDLE PHANDLE PULONG",
    Structure="_COORD FILETIME MSG POINT RECT SIZE SMALL_RECT",
).items():
    globals().update(dict.fromkeys(_aliases.split(), getattr(ctypes, _kind)))
