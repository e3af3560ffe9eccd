"""encodings.aliases: the other names of the codecs that are here."""

from encodings import normalize_encoding, search_function

__all__ = ["aliases"]

_NAMES = {
    "ascii": "646 ansi_x3.4_1968 cp367 iso646_us us us_ascii",
    "latin_1": "8859 cp819 iso8859 iso8859_1 iso_8859_1 l1 latin latin1",
    "utf_8": "cp65001 u8 utf utf8",
    "utf_7": "u7 utf7",
    **{f"utf_{bits}": f"u{bits} utf{bits}" for bits in (16, 32)},
    **{f"utf_{bits}_{order}": f"utf_{bits}{order}" for bits in (16, 32) for order in ("be", "le")},
    **{f"iso8859_{part}": f"iso_8859_{part}" for part in range(2, 17)},
    **{f"cp{page}": f"{page} windows_{page}" for page in range(1250, 1259)},
    **{f"cp{page}": f"{page} ibm{page}" for page in "037 437 850 852 855 858 860 862 863 865 866 1140".split()},
    **{f"cp{page}": f"{page} ibm{page}" for page in "273 424 500 775 857 861 864 869 1026 1125".split()},
    "hp_roman8": "roman8", "kz1048": "kz_1048", "ptcp154": "pt154", "tis_620": "tis620", "mac_greek": "macgreek",
    "mac_iceland": "maciceland", "mac_latin2": "maclatin2", "mac_turkish": "macturkish",
    "cp874": "874 windows_874", "koi8_r": "cskoi8r", "mac_roman": "macintosh macroman", "mac_cyrillic": "maccyrillic",
    "shift_jis": "s_jis shiftjis sjis", "cp932": "932 ms932 mskanji", "euc_jp": "eucjp ujis",
    "iso2022_jp": "iso_2022_jp",
    "gb2312": "chinese euc_cn euccn", "gbk": "936 cp936 ms936", "gb18030": "gb18030_2000", "hz": "hz_gb_2312",
    "big5": "big5_tw csbig5", "cp950": "950 ms950", "euc_kr": "euckr korean ks_c_5601_1987", "cp949": "949 ms949 uhc",
    "base64_codec": "base64 base_64", "hex_codec": "hex", "quopri_codec": "quopri quoted_printable", "rot_13": "rot13",
    "zlib_codec": "zip zlib",
}  # fmt: skip

aliases = {
    normalize_encoding(alias): name
    for name, others in _NAMES.items()
    if search_function(name)
    for alias in others.split()
}
