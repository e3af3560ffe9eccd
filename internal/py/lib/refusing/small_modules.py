"""Fills the modules that are only names."""

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NETWORK, _PARALLEL, _NATIVE = _refusal.NETWORK, _refusal.PARALLEL, _refusal.NATIVE
_TERMINAL, _DEBUGGING, _BYTECODE = _refusal.TERMINAL, _refusal.DEBUGGING, _refusal.BYTECODE
_MAIL = (
    "this sandbox does not have it. Split the file at lines that start with 'From ', and use email.message_from_string"
)
_RPC_CLASSES = "ServerProxy Transport SafeTransport ExpatParser GzipDecodedResponse"
_STORAGE = "this sandbox does not have it. Use sqlite3, json or pickle to store data"

# For each module: why it refuses, its functions, its classes, its errors, and its numbers.
_MODULES = {
    "select": (_NETWORK, "select poll", "", "", "POLLIN=1 POLLPRI POLLOUT=4 POLLERR=8 POLLHUP=16 PIPE_BUF=4096"),
    "selectors": (
        _NETWORK,
        "",
        "BaseSelector DefaultSelector:BaseSelector PollSelector:BaseSelector SelectSelector:BaseSelector SelectorKey",
        "",
        "EVENT_READ=1 EVENT_WRITE",
    ),
    "socketserver": (
        _NETWORK,
        "",
        """BaseServer TCPServer:BaseServer UDPServer:TCPServer UnixStreamServer:TCPServer ThreadingMixIn ForkingMixIn
        ThreadingTCPServer:TCPServer ThreadingUDPServer:UDPServer BaseRequestHandler
        StreamRequestHandler:BaseRequestHandler DatagramRequestHandler:BaseRequestHandler""",
        "",
        "",
    ),
    "http.server": (
        _NETWORK,
        "",
        """HTTPServer ThreadingHTTPServer:HTTPServer BaseHTTPRequestHandler
        SimpleHTTPRequestHandler:BaseHTTPRequestHandler""",
        "",
        "",
    ),
    "wsgiref.simple_server": (_NETWORK, "make_server", "WSGIServer WSGIRequestHandler", "", ""),
    "xmlrpc.client": (_NETWORK, "gzip_decode", _RPC_CLASSES, "Error Fault ProtocolError", ""),
    "xmlrpc.server": (_NETWORK, "", "SimpleXMLRPCServer SimpleXMLRPCRequestHandler", "", ""),
    "ftplib": (_NETWORK, "", "FTP FTP_TLS:FTP", "Error error_perm error_proto error_reply error_temp", "FTP_PORT=21"),
    "imaplib": (_NETWORK, "", "IMAP4 IMAP4_SSL:IMAP4", "", ""),
    "poplib": (_NETWORK, "", "POP3 POP3_SSL:POP3", "error_proto", ""),
    "smtplib": (
        _NETWORK,
        "",
        "SMTP SMTP_SSL:SMTP",
        "SMTPException SMTPAuthenticationError SMTPConnectError SMTPRecipientsRefused SMTPServerDisconnected",
        "SMTP_PORT=25 SMTP_SSL_PORT=465",
    ),
    "webbrowser": (_NETWORK, "get open open_new open_new_tab register", "BaseBrowser", "Error", ""),
    "multiprocessing.connection": (_PARALLEL, "Client Pipe wait", "Connection Listener", "", ""),
    "multiprocessing.context": (_PARALLEL, "assert_spawning", "BaseContext Process SpawnProcess", "", ""),
    "multiprocessing.dummy": (_PARALLEL, "Pool", "Process", "", ""),
    "multiprocessing.managers": (_PARALLEL, "", "BaseManager SyncManager:BaseManager BaseProxy DictProxy", "", ""),
    "multiprocessing.pool": (_PARALLEL, "", "Pool ThreadPool:Pool ApplyResult AsyncResult", "", ""),
    "multiprocessing.process": (_PARALLEL, "", "BaseProcess", "", ""),
    "multiprocessing.queues": (_PARALLEL, "", "Queue JoinableQueue:Queue SimpleQueue", "", ""),
    "multiprocessing.shared_memory": (_PARALLEL, "", "SharedMemory ShareableList", "", ""),
    "multiprocessing.synchronize": (_PARALLEL, "", "SemLock Lock RLock Condition Event Semaphore", "", ""),
    "multiprocessing.util": (_PARALLEL, "get_temp_dir register_after_fork", "Finalize", "", ""),
    "concurrent.interpreters": (
        _PARALLEL,
        "create list_all",
        "Interpreter Queue",
        "ExecutionFailed InterpreterError",
        "",
    ),
    "mmap": (
        "this sandbox cannot map files. Read them with open",
        "",
        "mmap",
        "",
        """ACCESS_DEFAULT ACCESS_READ ACCESS_WRITE ACCESS_COPY PROT_READ=1 PROT_WRITE MAP_SHARED=1 MAP_PRIVATE
        PAGESIZE=4096 ALLOCATIONGRANULARITY=4096""",
    ),
    "fcntl": (
        _NATIVE,
        "fcntl flock ioctl lockf",
        "",
        "",
        "LOCK_SH=1 LOCK_EX LOCK_NB=4 LOCK_UN=8 F_GETFD=1 F_SETFD F_GETFL F_SETFL FD_CLOEXEC=1",
    ),
    "resource": (
        _NATIVE,
        "getpagesize getrlimit getrusage setrlimit",
        "",
        "",
        """RLIM_INFINITY=-1 RLIMIT_CPU RLIMIT_FSIZE RLIMIT_DATA RLIMIT_STACK RLIMIT_CORE RLIMIT_RSS RLIMIT_NPROC
        RLIMIT_NOFILE RLIMIT_MEMLOCK RLIMIT_AS RUSAGE_CHILDREN=-1 RUSAGE_SELF""",
    ),
    "termios": (
        _TERMINAL,
        "tcdrain tcflush tcgetattr tcgetwinsize tcsetattr",
        "",
        "error",
        """TCSANOW TCSADRAIN TCSAFLUSH TCIFLUSH=0 ISIG ICANON ECHO=8 IEXTEN=0x8000 VTIME=5 VMIN TIOCGWINSZ=0x5413
        TIOCSWINSZ""",
    ),
    "tty": (_TERMINAL, "setcbreak setraw", "", "", "IFLAG OFLAG CFLAG LFLAG ISPEED OSPEED CC"),
    "pty": (_refusal.PROCESSES, "fork openpty spawn", "", "", "STDIN_FILENO STDOUT_FILENO STDERR_FILENO CHILD=0"),
    "bdb": (_DEBUGGING, "set_trace", "Bdb Breakpoint", "BdbQuit", ""),
    "pdb": (_DEBUGGING, "pm post_mortem run runcall runeval set_trace", "Pdb", "Restart", ""),
    "cProfile": (_DEBUGGING, "run runctx", "Profile", "", ""),
    "profile": (_DEBUGGING, "run runctx", "Profile", "", ""),
    "pstats": (_DEBUGGING, "", "Stats SortKey", "", ""),
    "tracemalloc": (_DEBUGGING, "get_traced_memory reset_peak start stop take_snapshot", "Snapshot", "", ""),
    "dis": (
        _BYTECODE,
        "code_info dis disassemble distb findlabels findlinestarts get_instructions show_code stack_effect",
        "Bytecode Instruction Positions",
        "",
        "HAVE_ARGUMENT=43 EXTENDED_ARG=69",
    ),
    "opcode": (_BYTECODE, "stack_effect", "", "", "HAVE_ARGUMENT=43 EXTENDED_ARG=69"),
    "pickletools": ("this sandbox does not have it. Use pickle", "dis genops optimize", "", "", ""),
    "trace": (_DEBUGGING, "", "Trace CoverageResults", "", ""),
    "curses": (_TERMINAL, "endwin initscr setupterm tigetnum tigetstr tparm wrapper", "window", "error", ""),
    "wave": ("this sandbox does not have it. Use struct and array", "open", "Wave_read Wave_write", "Error", ""),
    "mailbox": (_MAIL, "", "Mailbox Maildir:Mailbox mbox:Mailbox MH:Mailbox", "Error", ""),
    "venv": (_refusal.PROCESSES, "create", "EnvBuilder", "", ""),
    "_socket": (_NETWORK, "", "socket", "", ""),
    "_multibytecodec": (_NATIVE, "", "MultibyteIncrementalDecoder MultibyteIncrementalEncoder", "", ""),
    "py_compile": (_BYTECODE, "compile", "PycInvalidationMode", "PyCompileError", ""),
    "compileall": (_BYTECODE, "compile_dir compile_file compile_path", "", "", ""),
    "dbm": (_STORAGE, "open whichdb", "", "error", ""),
    "shelve": (_STORAGE, "open", "Shelf DbfilenameShelf:Shelf", "", ""),
}
_OPCODES = _refusal.numbers(
    "DELETE_GLOBAL=64 EXTENDED_ARG=69 IMPORT_NAME=73 LOAD_CONST=82 LOAD_GLOBAL=92 STORE_GLOBAL=115"
)
# What packages only ask about, which has a true answer.
_ANSWERS: dict[str, dict[str, Any]] = {
    "select": {"error": OSError},
    "resource": {"error": OSError},
    "tracemalloc": {"is_tracing": lambda: False, "get_object_traceback": lambda obj, /: None},
    # Packages look up these numbers as they are imported. No code object here has such instructions.
    "opcode": {"opmap": _OPCODES},
    "dis": {"opmap": _OPCODES},
}


def fill(namespace: dict[str, Any]) -> None:
    reason, functions, classes, errors, numbers = _MODULES[namespace["__name__"]]
    _refusal.functions(namespace, reason, functions)
    _refusal.classes(namespace, reason, classes)
    _refusal.errors(namespace, Exception, errors)
    namespace.update(_refusal.numbers(numbers), **_ANSWERS.get(namespace["__name__"], {}))
