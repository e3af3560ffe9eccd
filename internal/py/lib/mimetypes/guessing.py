"""Media types from file names, and the reverse."""

from os import fspath
from os.path import splitext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    *("add_type", "guess_all_extensions", "guess_extension", "guess_file_type", "guess_type", "init", "inited"),
    *("MimeTypes", "common_types", "encodings_map", "knownfiles", "read_mime_types", "suffix_map", "types_map"),
]

# Each type with its extensions, the preferred one first.
_STANDARD = """
text/javascript=js,mjs application/epub+zip=epub application/gzip=gz application/json=json
application/manifest+json=webmanifest application/msword=doc,dot,wiz application/n-quads=nq application/n-triples=nt
application/octet-stream=bin,a,dll,exe,o,obj,so application/oda=oda application/ogg=ogx application/pdf=pdf
application/pkcs7-mime=p7c application/postscript=ps,ai,eps application/trig=trig application/vnd.apple.mpegurl=m3u,m3u8
application/vnd.ms-excel=xls,xlb application/vnd.ms-fontobject=eot application/vnd.ms-powerpoint=ppt,pot,ppa,pps,pwz
application/vnd.oasis.opendocument.graphics=odg application/vnd.oasis.opendocument.presentation=odp
application/vnd.oasis.opendocument.spreadsheet=ods application/vnd.oasis.opendocument.text=odt
application/vnd.openxmlformats-officedocument.presentationml.presentation=pptx
application/vnd.openxmlformats-officedocument.spreadsheetml.sheet=xlsx
application/vnd.openxmlformats-officedocument.wordprocessingml.document=docx application/vnd.rar=rar
application/wasm=wasm application/x-7z-compressed=7z application/x-bcpio=bcpio application/x-cpio=cpio
application/x-csh=csh application/x-debian-package=deb application/x-dvi=dvi application/x-gtar=gtar
application/x-hdf=hdf application/x-hdf5=h5 application/x-latex=latex application/x-mif=mif application/x-netcdf=cdf,nc
application/x-pkcs12=p12,pfx application/x-httpd-php=php application/x-pn-realaudio=ram
application/x-python-code=pyc,pyo application/x-rpm=rpm application/x-sh=sh application/x-shar=shar
application/x-shockwave-flash=swf application/x-sv4cpio=sv4cpio application/x-sv4crc=sv4crc application/x-tar=tar
application/x-tcl=tcl application/x-tex=tex application/x-texinfo=texi,texinfo application/x-troff=roff,t,tr
application/x-troff-man=man application/x-troff-me=me application/x-troff-ms=ms application/x-ustar=ustar
application/x-wais-source=src application/xml=xsl,rdf,wsdl,xpdl application/yaml=yaml,yml application/zip=zip
audio/3gpp=3gp,3gpp audio/3gpp2=3g2,3gpp2 audio/aac=aac,adts,loas,ass audio/basic=au,snd audio/flac=flac
audio/matroska=mka audio/mp4=m4a audio/mpeg=mp3,mp2 audio/ogg=ogg audio/opus=opus audio/x-aiff=aif,aifc,aiff
audio/x-pn-realaudio=ra audio/vnd.wave=wav font/otf=otf font/ttf=ttf audio/webm=weba font/woff=woff font/woff2=woff2
image/avif=avif image/bmp=bmp image/emf=emf image/fits=fits image/g3fax=g3 image/gif=gif image/ief=ief image/jp2=jp2
image/jpeg=jpg,jpe,jpeg image/jpm=jpm image/jpx=jpx image/heic=heic image/heif=heif image/png=png image/svg+xml=svg
image/t38=t38 image/tiff=tiff,tif image/tiff-fx=tfx image/vnd.microsoft.icon=ico image/webp=webp image/wmf=wmf
image/x-cmu-raster=ras image/x-portable-anymap=pnm image/x-portable-bitmap=pbm image/x-portable-graymap=pgm
image/x-portable-pixmap=ppm image/x-rgb=rgb image/x-xbitmap=xbm image/x-xpixmap=xpm image/x-xwindowdump=xwd
message/rfc822=eml,mht,mhtml,nws model/gltf+json=gltf model/gltf-binary=glb model/stl=stl text/css=css text/csv=csv
text/html=html,htm text/markdown=md,markdown text/n3=n3 text/plain=txt,bat,c,h,ksh,pl,srt text/richtext=rtx text/rtf=rtf
text/tab-separated-values=tsv text/vtt=vtt text/x-python=py text/x-rst=rst text/x-setext=etx text/x-sgml=sgm,sgml
text/x-vcard=vcf text/xml=xml video/matroska=mkv video/matroska-3d=mk3d video/mp4=mp4 video/mpeg=mpeg,m1v,mpa,mpe,mpg
video/ogg=ogv video/quicktime=mov,qt video/webm=webm video/vnd.avi=avi video/x-m4v=m4v video/x-ms-wmv=wmv
video/x-sgi-movie=movie
"""
_COMMON = """
application/rtf=rtf application/vnd.android.package-archive=apk audio/midi=midi,mid image/jpg=jpg
image/pict=pict,pct,pic text/xul=xul
"""


def _by_extension(table: str) -> dict[str, str]:
    entries = (entry.split("=") for entry in table.split())
    return {"." + extension: kind for kind, extensions in entries for extension in extensions.split(",")}


def _listed(lines: Any) -> dict[str, str]:
    """Read the format of a mime.types file."""
    rows = (line.partition("#")[0].split() for line in lines)
    return {"." + extension: row[0] for row in rows for extension in row[1:]}


class MimeTypes:
    """A table of types. types_map is the pair of the non-standard and the standard ones, by extension."""

    def __init__(self, filenames: Any = (), strict: bool = True) -> None:
        self.types_map = _by_extension(_COMMON), _by_extension(_STANDARD)
        self.encodings_map = {".gz": "gzip", ".Z": "compress", ".bz2": "bzip2", ".xz": "xz", ".br": "br"}
        self.suffix_map = {".svgz": ".svg.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz"}
        self.suffix_map |= dict.fromkeys((".tgz", ".taz", ".tz"), ".tar.gz")
        for filename in filenames:
            self.read(filename, strict)

    def _tables(self, strict: bool) -> tuple[dict[str, str], ...]:
        return self.types_map[1:] if strict else self.types_map[::-1]

    def add_type(self, type: str, ext: str, strict: bool = True) -> None:
        self.types_map[bool(strict)][ext] = type

    def read(self, filename: Any, strict: bool = True) -> None:
        with open(filename, encoding="utf-8") as file:
            self.readfp(file, strict)

    def readfp(self, fp: Any, strict: bool = True) -> None:
        self.types_map[bool(strict)].update(_listed(fp))

    def guess_type(self, url: Any, strict: bool = True) -> tuple[str | None, str | None]:
        """Return the type and the compression of a path or a URL; each may be None."""
        url = fspath(url)
        if isinstance(url, str) and ":" in url:
            from urllib.parse import urlparse

            parts = urlparse(url)
            if parts.scheme == "data":
                header, comma, _ = parts.path.partition(",")
                kind = header.partition(";")[0]
                return (None if not comma else kind if "/" in kind and "=" not in kind else "text/plain"), None
            if len(parts.scheme) > 1:
                url = parts.path
        return self.guess_file_type(url, strict=strict)

    def guess_file_type(self, path: Any, *, strict: bool = True) -> tuple[str | None, str | None]:
        """Return the type and the compression of a path; each may be None."""
        path = fspath(path)
        stem, extension = splitext(path.decode(errors="surrogateescape") if isinstance(path, bytes) else path)
        if extension.lower() in self.suffix_map:
            stem, extension = splitext(stem + self.suffix_map[extension.lower()])
        if encoding := self.encodings_map.get(extension):
            extension = splitext(stem)[1]
        kinds = (table.get(extension.lower()) for table in self._tables(strict))
        return next(filter(None, kinds), None), encoding

    def guess_all_extensions(self, type: str, strict: bool = True) -> list[str]:
        found = (ext for table in self._tables(strict) for ext, kind in table.items() if kind == type.lower())
        return list(dict.fromkeys(found))

    def guess_extension(self, type: str, strict: bool = True) -> str | None:
        return next(iter(self.guess_all_extensions(type, strict)), None)


_default = MimeTypes()
common_types, types_map = _default.types_map
encodings_map, suffix_map = _default.encodings_map, _default.suffix_map
add_type, guess_type, guess_file_type = _default.add_type, _default.guess_type, _default.guess_file_type
guess_extension, guess_all_extensions = _default.guess_extension, _default.guess_all_extensions
inited = True
knownfiles: list[str] = []


def read_mime_types(file: Any) -> dict[str, str] | None:
    """Return the standard types with those of a mime.types file, or None if it cannot be read."""
    try:
        return MimeTypes([file]).types_map[True]
    except OSError:
        return None


def init(files: Any = None) -> None:
    """Add the types of those mime.types files that exist."""
    from contextlib import suppress

    for file in files or ():
        with suppress(FileNotFoundError, IsADirectoryError):
            _default.read(file)
