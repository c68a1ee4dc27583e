"""Calls into the C library. Each one releases the interpreter's lock."""
import inspect
import os
import signal
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import addressof, byref, c_void_p, cast
from typing import Any

from ._abi import NoteTaker, Watch, ffl_error, ffl_listener, ffl_monitor, library
from ._errors import ArgumentError, Note, exception_for

Progress = Callable[[float], object]
FilePath = str | os.PathLike[str]

MONITOR = object()  # stands for the monitor among the arguments of watch()
_REPORT = cast(library.ffl_python_report, c_void_p)
_UNTIL_CTRL_C = ffl_monitor(cast(library.ffl_python_is_calm, c_void_p))


class Handle:
    """Owns an object of the library. A forked process must leave its parent's alone, as their threads are gone."""

    def __init__(self, kind: str, *needs: object) -> None:
        self._as_parameter_ = c_void_p()
        self.out = byref(self._as_parameter_)
        self.process = os.getpid()
        weakref.finalize(self, _destroy, kind, self._as_parameter_, self.process, needs).atexit = False

    @property
    def address(self) -> int | None:
        return self._as_parameter_.value


def _destroy(kind: str, pointer: c_void_p, process: int, needs: object) -> None:
    if process == os.getpid():
        getattr(library, f"ffl_{kind}_destroy")(pointer)


def call(name: str, *arguments: Any) -> None:
    """For a function whose last argument is the error."""
    error = ffl_error()
    if getattr(library, name)(*arguments, byref(error)):
        raise exception_for(error)


def watch(name: str, *arguments: Any, keep: object = None, progress: Progress | None = None) -> None:
    """As call(), for a function that takes a MONITOR. It stops if Ctrl-C is pressed or `progress` raises.

    Python takes signals only on its main thread, between calls. So to call `progress`, or a handler that the
    program has set, that thread waits while another does the work.
    A second Ctrl-C ends the wait, so `keep` holds what the work writes to until it has stopped.
    """
    if progress is None and threading.current_thread() is not threading.main_thread():
        return call(name, *(None if each is MONITOR else each for each in arguments))
    if progress is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        try:
            library.ffl_python_hear_ctrl_c()
            return call(name, *(byref(_UNTIL_CTRL_C) if each is MONITOR else each for each in arguments))
        finally:
            library.ffl_python_stop_hearing()
    state, error, statuses = Watch(), ffl_error(), []
    monitor = ffl_monitor(_REPORT, addressof(state))
    finished = threading.Event()

    def work(_: object) -> None:
        try:
            given = (byref(monitor) if each is MONITOR else each for each in arguments)
            statuses.append(getattr(library, name)(*given, byref(error)))
        finally:
            finished.set()

    worker = threading.Thread(target=work, args=(keep,), name="farfell")
    try:
        worker.start()
        while not finished.wait(0.1):
            if progress:
                progress(state.thousandths / 1000)
    finally:
        state.is_cancelled = 1
        if worker.ident:
            finished.wait()
    if statuses[0]:
        raise exception_for(error)
    if progress:
        progress(1.0)


def warn(text: str) -> None:
    """Blames the nearest caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in (__package__, "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(text, Note, stacklevel=level)


@contextmanager
def notes() -> Iterator[ffl_listener]:
    """A listener whose notes become warnings once the call is over."""
    heard: list[bytes] = []
    yield ffl_listener(NoteTaker(lambda _, text: heard.append(text)))
    for text in heard:
        warn(text.decode(errors="replace"))


def c_text(text: FilePath) -> bytes:
    encoded = os.fsencode(text) if isinstance(text, os.PathLike) else text.encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise ArgumentError(f"{text!r} has a null character in it")
    return encoded


def index_of(name: str, choices: tuple[str, ...], what: str) -> int:
    if name not in choices:
        raise ArgumentError(f"there is no {what} {name!r}; choose from {', '.join(choices)}")
    return choices.index(name)
