"""Notes all that a source depends on, so that its trace can be cached. planner/pythonstate.go lists the kinds."""

import contextlib
import hashlib
import os
import pathlib
import re
import sys
from collections.abc import Container, Iterator
from importlib import machinery
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from . import places

_IMPORT_SYSTEM = "<frozen importlib"
# The standard library's functions that pass on a file's status, and those that list the environment.
_STATUS_READERS = {"stat", "lstat", "getsize", "getmtime", "getatime", "getctime"}
_LISTERS = {"__iter__", "copy", "update", "__or__", "__ror__", "__repr__", "__eq__", "<genexpr>"}


class _SourceLoader(machinery.SourceFileLoader):
    """Ignores cached bytecode, which Python trusts if the source's size and second of change are the same."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def _user_finder(folder: str) -> machinery.FileFinder:
    if places.is_installed(os.path.join(folder, "")) or not os.path.isdir(folder):
        raise ImportError("not a folder of the user's")
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
    return machinery.FileFinder(folder, extensions, (_SourceLoader, machinery.SOURCE_SUFFIXES))


def _strings(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        for item in constant if isinstance(constant, tuple) else (constant,):
            if isinstance(item, CodeType):
                yield from _strings(item)
            elif isinstance(item, str):
                yield item


def _user_asks(helpers: Container[str]) -> bool:
    """Tell whether the caller was called by the user's own code, directly or through some installed functions."""
    frame: FrameType | None = sys._getframe(2)
    while frame:
        code = frame.f_code
        if not places.is_installed(code.co_filename) and not code.co_filename.startswith("<frozen"):
            return True
        frame = frame.f_back if code.co_name in helpers else None
    return False


class Reads:
    """Watches this process for the rest of its life."""

    def __init__(self, root: str, scratch: str) -> None:
        self.root = root
        self.ignored = re.compile(rf"{re.escape(scratch)}/|/dev/(?!shm/)|/proc/|/sys/")
        self.digests: dict[str, str] = {}  # by name; empty where the content was not seen
        self.written: set[str] = set()
        self.absent: list[str] = []  # paths that were tested and not found
        self.watching = True
        sys.path_hooks.insert(0, _user_finder)
        sys.path_importer_cache.clear()
        sys.addaudithook(self._audit)
        self._watch_statuses()
        self._watch_environment()

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[None]:
        self.watching = False
        try:
            yield
        finally:
            self.watching = True

    def _own(self, path: Any) -> str | None:
        """Return the name of a path, unless it is installed or no concern of the build."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        full = os.path.abspath(os.fsdecode(path))
        inside = os.path.join(full, "")
        return None if places.is_installed(inside) or self.ignored.match(inside) else places.shown(full, self.root)

    def _note(self, kind: str, path: Any) -> None:
        if self.watching and (name := self._own(path)):
            self.digests[f"{kind}://{name}"] = ""

    def note_file(self, path: Any) -> None:
        name = self._own(path)
        if name and name not in self.digests and name not in self.written:
            self.digests[name] = ""
            with self._unwatched(), contextlib.suppress(OSError):
                if os.path.isfile(path):
                    self.digests[name] = hashlib.sha256(Path(os.fsdecode(path)).read_bytes()).hexdigest()

    def note_if_file(self, text: str, folder: str = "") -> None:
        """Note a file that a string may name. C libraries such as HDF5 open files without Python's knowing."""
        with self._unwatched():
            paths = [path for path in (text, os.path.join(folder, text)) if os.path.isfile(path)]
        for path in paths:
            self.note_file(path)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.watching:
            return
        if event == "open":
            self._opened(args[0], flags=args[2])
        elif event in ("os.listdir", "os.scandir"):
            caller = sys._getframe(1).f_code.co_filename
            imports = caller.startswith(_IMPORT_SYSTEM) or os.path.join("importlib", "metadata") in caller
            self._note("modules" if imports else "folder", args[0] or ".")
            if event == "os.scandir" and _user_asks(()):  # its entries give their status in C
                self._note_statuses(args[0] or ".")
        elif event == "exec" and isinstance(code := args[0], CodeType) and code.co_filename.endswith(".py"):
            for text in _strings(code) if self._own(code.co_filename) else ():
                self.note_if_file(text, os.path.dirname(code.co_filename))

    def _note_statuses(self, folder: Any) -> None:
        paths = []
        with self._unwatched(), contextlib.suppress(OSError, TypeError):
            paths = [os.path.join(os.fsdecode(folder), os.fsdecode(name)) for name in os.listdir(folder)]
        for path in paths:
            self._note("status", path)

    def _opened(self, path: Any, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) == 0:
            self.note_file(path)
        if flags & (os.O_WRONLY | os.O_RDWR) and (name := self._own(path)):
            self.written.add(name)

    def _watch_statuses(self) -> None:
        stat, lstat = os.stat, os.lstat

        def watched_stat(path: Any, **options: Any) -> os.stat_result:
            self._note("status" if _user_asks(_STATUS_READERS) else "exists", path)
            try:
                return stat(path, **options)
            except FileNotFoundError:
                if self.watching and (name := self._own(path)):
                    self.absent.append(name)
                raise

        def watched_lstat(path: Any, **options: Any) -> os.stat_result:
            if _user_asks(_STATUS_READERS):
                self._note("status", path)
            return lstat(path, **options)

        for supporting in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            supporting.update([new for old, new in ((stat, watched_stat), (lstat, watched_lstat)) if old in supporting])
        os.stat, os.lstat = watched_stat, watched_lstat
        if accessor := getattr(pathlib, "_normal_accessor", None):  # Python 3.10 keeps its own reference
            accessor.stat = watched_stat

    def _watch_environment(self) -> None:
        variable, names = type(os.environ).__getitem__, type(os.environ).__iter__

        def watched_variable(environ: Any, name: Any) -> Any:
            if sys._getframe(1).f_code.co_name not in ("__iter__", "copy"):
                self.digests[f"env://{os.fsdecode(name)}"] = ""
            return variable(environ, name)

        def watched_names(environ: Any) -> Any:
            if _user_asks(_LISTERS):  # a library's copy is for a child process
                self.digests["env://"] = ""
            return names(environ)

        type(os.environ).__getitem__ = watched_variable  # type: ignore[method-assign]
        type(os.environ).__iter__ = watched_names  # type: ignore[method-assign]

    def finish(self) -> list[dict[str, str]]:
        """Stop watching, and list what was read, with the interpreter and its packages."""
        for module in list(sys.modules.values()):
            self.note_file(getattr(module, "__dict__", {}).get("__file__"))
        self.watching = False
        # A file that the source makes if it is missing, such as trained weights, is read by its next run.
        self.digests |= {name: "" for name in self.absent if os.path.isfile(os.path.join(self.root, name))}
        found = {name: "" if name in self.written else digest for name, digest in self.digests.items()}
        found = dict.fromkeys([*self._setup(), *self._from_root()], "") | found
        return [{"path": name, "digest": digest} for name, digest in found.items()]

    def _from_root(self) -> Iterator[str]:
        """Name each outside path from the root too, as the source may have found it by its own place.

        Another checkout then looks at its own neighbours, and not just at those of this one.
        """
        for name in self.digests:
            kind, separator, path = name.rpartition("://")
            if kind != "env" and os.path.isabs(path):
                with contextlib.suppress(ValueError):  # it is on another drive
                    yield kind + separator + os.path.relpath(path, self.root).replace(os.sep, "/")

    def _setup(self) -> Iterator[str]:
        yield from ("env://PYTHONPATH", "env://PYTHONHOME", "env://PYENV_VERSION", ".python-version")
        files = [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg")]
        for folder in map(os.path.abspath, sys.path):
            if not self.ignored.match(os.path.join(folder, "")):
                yield f"modules://{places.shown(folder, self.root)}"
                # A package's RECORD has the digest of each of its files.
                files += map(str, [*Path(folder).glob("*.dist-info/RECORD"), *Path(folder).glob("*.pth")])
        yield from (places.shown(file, self.root) for file in files)
