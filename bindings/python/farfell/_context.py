"""The threads and the cache, which all worlds of a process share."""
import os
from ctypes import byref, c_uint64
from typing import Any

from ._abi import ffl_context_options, library, options
from ._call import FilePath, Handle, c_text, call

_chosen: dict[str, Any] = {}
_context: Handle | None = None


def configure(
    *, threads: int | None = None, cache_bytes: int | None = None, disk_cache: FilePath | bool = False
) -> None:
    """Sets up the worlds that are made from now on. None of this changes a result.

    threads: how many work on one call; by default one for each core.
    cache_bytes: memory for eroded land; by default 256 MiB.
    disk_cache: a folder that keeps solved land for other processes, or True for the one that the command uses.
    """
    global _context, _chosen
    cache = Handle("disk_cache")
    chosen = options(ffl_context_options, threads=threads, cache_bytes=cache_bytes)
    if disk_cache is not False:
        call("ffl_disk_cache_open", None if disk_cache is True else c_text(disk_cache), c_uint64(0), cache.out)
        library.ffl_disk_cache_attach(cache, byref(chosen))
    made = Handle("context", cache)
    call("ffl_context_create", byref(chosen), made.out)
    _context, _chosen = made, {"threads": threads, "cache_bytes": cache_bytes, "disk_cache": disk_cache}


def context() -> Handle:
    if _context is None or _context.process != os.getpid():
        configure(**_chosen)
    assert _context
    return _context
