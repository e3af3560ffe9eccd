"""Constants and tests for the results of os.stat."""

ST_MODE, ST_INO, ST_DEV, ST_NLINK, ST_UID, ST_GID, ST_SIZE, ST_ATIME, ST_MTIME, ST_CTIME = range(10)

S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK = 0o010000, 0o020000, 0o040000, 0o060000
S_IFREG, S_IFLNK, S_IFSOCK = 0o100000, 0o120000, 0o140000
S_IFDOOR = S_IFPORT = S_IFWHT = 0

S_ISUID, S_ISGID, S_ISVTX = 0o4000, 0o2000, 0o1000
S_IRWXU, S_IRUSR, S_IWUSR, S_IXUSR = 0o700, 0o400, 0o200, 0o100
S_IRWXG, S_IRGRP, S_IWGRP, S_IXGRP = 0o070, 0o040, 0o020, 0o010
S_IRWXO, S_IROTH, S_IWOTH, S_IXOTH = 0o007, 0o004, 0o002, 0o001
S_IREAD, S_IWRITE, S_IEXEC, S_ENFMT = S_IRUSR, S_IWUSR, S_IXUSR, S_ISGID


def S_IMODE(mode: int, /) -> int:
    return mode & 0o7777


def S_IFMT(mode: int, /) -> int:
    return mode & 0o170000


def S_ISDIR(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFDIR


def S_ISCHR(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFCHR


def S_ISBLK(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFBLK


def S_ISREG(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFREG


def S_ISFIFO(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFIFO


def S_ISLNK(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFLNK


def S_ISSOCK(mode: int, /) -> bool:
    return S_IFMT(mode) == S_IFSOCK


def S_ISDOOR(mode: int, /) -> bool:
    return False


S_ISPORT = S_ISWHT = S_ISDOOR


def filemode(mode: int, /) -> str:
    """Return a mode as ls shows it, such as -rw-r--r--."""
    letters = "?pc?d?b?-?l?s???"[S_IFMT(mode) >> 12]
    for shift, special, marks in ((6, S_ISUID, "Ss"), (3, S_ISGID, "Ss"), (0, S_ISVTX, "Tt")):
        bits = mode >> shift
        letters += "-r"[bits >> 2 & 1] + "-w"[bits >> 1 & 1] + (marks if mode & special else "-x")[bits & 1]
    return letters
