"""Runs poolprobe's scenarios on a concurrent.futures.Executor.

It maps calls and adds no behaviour. See docs/other-languages.md.
"""
from __future__ import annotations

import ctypes
import itertools
import os
import signal
import sys
import threading
from concurrent.futures import CancelledError, Executor, Future
from concurrent.futures import TimeoutError as FutureTimeoutError
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Callable, Iterable, Mapping, NoReturn, TypeVar, Union

__all__ = ["main"]

_INTERFACE = 1
_LIBRARY = f"libpoolprobe.so.{_INTERFACE}"

_Handler = ctypes.CFUNCTYPE(c_int, c_void_p, c_char_p, c_void_p, c_void_p)
_Entries = Mapping[str, Union[int, str, list[int], list[str]]]
_ExecutorT = TypeVar("_ExecutorT", bound=Executor)
_library: ctypes.CDLL


def _find_library() -> str:
    here = os.path.dirname(os.path.realpath(__file__))
    for folder in here, os.path.join(here, "..", "..", "build", "lib"):
        if os.path.exists(path := os.path.join(folder, _LIBRARY)):
            return os.path.realpath(path)
    return _LIBRARY  # wherever the loader looks


def _load_library() -> ctypes.CDLL:
    """CDLL drops the GIL for each call, so the runner never holds it."""
    library = ctypes.CDLL(
        os.environ.get("POOLPROBE_LIBRARY") or _find_library())
    signatures: dict[str, list[Any]] = {
        "main": [c_int, c_int, c_int, c_void_p, c_void_p, _Handler, c_void_p],
        "call": [c_void_p, c_int64, c_char_p, c_void_p],
        "new": [c_void_p],
        "free": [None, c_void_p],
        "add_integer": [None, c_void_p, c_char_p, c_int64],
        "add_text": [None, c_void_p, c_char_p, c_char_p],
        "count": [c_size_t, c_void_p, c_char_p],
        "integer": [c_int64, c_void_p, c_char_p, c_size_t],
        "text": [c_char_p, c_void_p, c_char_p, c_size_t],
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, "poolprobe_" + name)
        function.restype, function.argtypes = result, arguments
    return library


class _Values:
    """A poolprobe_values. Use one that you own in a `with`, to free it."""

    def __init__(self, address: int | None = None) -> None:
        self.address = address or _library.poolprobe_new()

    def __enter__(self) -> _Values:
        return self

    def __exit__(self, *_: object) -> None:
        _library.poolprobe_free(self.address)

    def __contains__(self, key: str) -> bool:
        return bool(_library.poolprobe_count(self.address, key.encode()))

    def integer(self, key: str) -> int:
        return int(_library.poolprobe_integer(self.address, key.encode(), 0))

    def text(self, key: str) -> str:
        return str(_library.poolprobe_text(self.address, key.encode(), 0),
                   errors="replace")

    def add(self, entries: _Entries) -> _Values:
        for key, value in entries.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, str):
                    _library.poolprobe_add_text(self.address, key.encode(),
                                                item.encode(errors="replace"))
                else:
                    _library.poolprobe_add_integer(self.address, key.encode(),
                                                   item)
        return self


class ScenarioError(Exception):
    """What a task or a hook threw. The runner keeps the original."""

    def __init__(self, message: str, handle: int) -> None:
        super().__init__(message, handle)
        self.handle = handle


class _Unsupported(BaseException):
    """Its text completes "the pool has no ...". A pool must not catch it."""


def _call(handle: int, name: str, entries: _Entries = {}) -> _Values:
    with _Values().add(entries) as arguments:
        reply = _Values(
            _library.poolprobe_call(handle, name.encode(), arguments.address))
    if "exception" not in reply:
        return reply
    with reply:
        raise ScenarioError(reply.text("message"), reply.integer("exception"))


def _tell(handle: int, name: str, entries: _Entries = {}) -> None:
    with _call(handle, name, entries):
        pass


def _ask(handle: int, name: str) -> int:
    with _call(handle, name) as reply:
        return reply.integer("result") if "result" in reply else 0


def _run_job(job: int) -> str:
    with _call(job, "run") as reply:
        return reply.text("result")


_NO_THREAD = "can't start new thread"


def _describe(error: BaseException, offering: bool = False) -> _Entries:
    """The exception in the runner's terms, which are Java's."""
    if isinstance(error, ScenarioError):
        return {"exception": error.handle}
    if isinstance(error, CancelledError):
        name = "CancellationException"
    elif isinstance(error, (FutureTimeoutError, TimeoutError)):
        name = "TimeoutException"
    elif isinstance(error, ValueError):
        name = "IllegalArgumentException"
    elif isinstance(error, RuntimeError) and str(error) == _NO_THREAD:
        name = "OutOfMemoryError"
    elif isinstance(error, RuntimeError) and offering:
        name = "RejectedExecutionException"
    else:
        name = type(error).__name__
        sys.excepthook(type(error), error, error.__traceback__)
    return {"threw": name, "message": str(error)}


class _Acting(threading.local):
    factory = 0  # of the pool whose code this thread is running, if any


_acting = _Acting()
_start_thread = threading.Thread.start


def _start_through_factory(self: threading.Thread) -> None:
    """Stands in for Thread.start, which is Python's only thread factory.

    An `initializer` would run too late to say who asked for the thread, and
    in what order, and would not see it end.
    """
    factory = _acting.factory
    if not factory:
        return _start_thread(self)
    worker = _ask(factory, "run")
    if not worker:
        raise _Unsupported("way for a factory to make no thread")
    run = self.run

    def run_as_worker() -> None:
        _acting.factory = factory
        _tell(worker, "enter")
        try:
            run()
        except SystemExit:
            pass  # as in any thread
        except BaseException as error:
            _tell(worker, "uncaught", _describe(error))
        finally:
            _tell(worker, "end")

    try:
        if _ask(worker, "must_fail_to_start"):
            raise RuntimeError(_NO_THREAD)
        setattr(self, "run", run_as_worker)
        _start_thread(self)
    except BaseException:
        _tell(worker, "end")
        raise


class _Pool:
    """One executor. Each on_ method is the runner's call of that name."""

    def __init__(self, getters: Mapping[str, Callable[[Any], int]]) -> None:
        self.executor: Executor
        self.factory = 0
        self.getters = getters
        self.numbers = itertools.count()
        self.futures: dict[int, Future[str]] = {}
        self.tasks: dict[int, int] = {}  # by future, until it is handed back

    def future(self, arguments: _Values) -> Future[str]:
        return self.futures[arguments.integer("future")]

    def on_submit(self, arguments: _Values) -> _Entries:
        task = arguments.integer("task")
        future = self.executor.submit(_run_job, arguments.integer("job"))
        number = next(self.numbers)
        self.futures[number], self.tasks[number] = future, task
        return {"result": number}

    on_execute = on_submit

    def on_shutdown(self, _: _Values) -> _Entries:
        self.executor.shutdown(wait=False)
        return {}

    def on_shutdown_now(self, _: _Values) -> _Entries:
        """The tasks that it hands back are those that the call cancelled."""
        live = [number for number in self.tasks.copy()
                if not self.futures[number].cancelled()]
        try:
            self.executor.shutdown(wait=False, cancel_futures=True)
        except TypeError as error:
            if "cancel_futures" not in str(error):
                raise
            raise _Unsupported("cancel_futures") from error
        taken = [self.tasks.pop(number, None) for number in live
                 if self.futures[number].cancelled()]
        return {"result": [task for task in taken if task is not None]}

    def on_get(self, arguments: _Values) -> _Entries:
        getter = self.getters.get(arguments.text("field"))
        return {"result": int(getter(self.executor))} if getter else {}

    def on_future_get(self, arguments: _Values) -> _Entries:
        future, timeout = self.future(arguments), None
        if "timeout_ns" in arguments:
            # Python refuses a wait that would overflow its clock.
            timeout = min(arguments.integer("timeout_ns") / 1e9,
                          threading.TIMEOUT_MAX / 2)
        try:
            value: object = future.result(timeout)
        except BaseException as error:
            if (future.done() and not future.cancelled()
                    and future.exception() is error):
                return {**_describe(error), "from_task": 1}
            raise
        return {} if value is None else {"result": str(value)}

    def on_future_state(self, arguments: _Values) -> _Entries:
        future = self.future(arguments)
        if not future.done():
            return {"result": "pending"}
        if future.cancelled():
            return {"result": "cancelled"}
        return {"result": "done" if future.exception() is None else "failed"}

    def on_future_cancel(self, arguments: _Values) -> _Entries:
        return {"result": bool(self.future(arguments).cancel())}


class _Subject:
    """Hands each of the runner's calls to its pool."""

    def __init__(self, make_executor: Callable[[int], Executor],
                 getters: Mapping[str, Callable[[Any], int]],
                 watch_threads: bool) -> None:
        self.make_executor = make_executor
        self.getters = getters
        self.watch_threads = watch_threads
        self.numbers = itertools.count()
        self.pools: dict[int, _Pool] = {}

    def create(self, context: int) -> _Entries:
        size = _ask(context, "core")
        # Java's core may be 0 below a larger maximum, which is not a refusal.
        if (most := _ask(context, "max")) != size:
            raise _Unsupported(f'setting for "max": {most}')
        pool = _Pool(self.getters)
        if self.watch_threads:
            _acting.factory = pool.factory = _ask(context, "thread_factory")
        pool.executor = self.make_executor(size)
        number = next(self.numbers)
        self.pools[number] = pool
        return {"result": number}

    def dispatch(self, name: str, arguments: _Values) -> _Entries | None:
        if name == "create":
            return self.create(arguments.integer("context"))
        if name == "destroy":
            del self.pools[arguments.integer("pool")]
            return {}
        pool = self.pools[arguments.integer("pool")]
        _acting.factory = pool.factory
        method = getattr(pool, "on_" + name, None)
        return method(arguments) if method else None

    def handle(self, _: int, name: bytes, arguments: int, reply: int) -> int:
        if name == b"ping":  # to get here, the runner had to take the GIL
            return 1
        outer_factory = _acting.factory  # a task may call another pool
        try:
            entries = self.dispatch(name.decode(), _Values(arguments))
        except _Unsupported as lack:
            entries = {"unsupported": str(lack)}
        except NotImplementedError:
            entries = None
        except BaseException as error:
            entries = _describe(error, name in (b"execute", b"submit"))
        finally:
            _acting.factory = outer_factory
        _Values(reply).add(entries or {})
        return entries is not None


def main(make_executor: Callable[[int], _ExecutorT], *,
         getters: Mapping[str, Callable[[_ExecutorT], int]] = {},
         lacks: Iterable[str] = ("interruption",),
         watch_threads: bool = True,
         quiet_period_ms: int = 0) -> NoReturn:
    """The whole of a subject. Ends the process.

    make_executor: makes a pool with the given number of workers.
    getters: how to read each field that the pool has, such as "queue_size".
    lacks: what the pool lacks by design.
    watch_threads: whether the Threads that the pool starts are its workers.
    quiet_period_ms: if its workers poll, a time longer than their interval.
    """
    global _library
    try:
        _library = _load_library()
    except OSError as error:
        print(f"{error}\nBuild or install poolprobe, or set POOLPROBE_LIBRARY "
              f"to the path of {_LIBRARY}.", file=sys.stderr)
        sys.exit(126)  # a command that cannot be run ends the whole check
    sys.stdout = sys.stderr  # the real one is for answers
    # Python's own handler would wait for this thread to leave the runner.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if watch_threads:
        setattr(threading.Thread, "start", _start_through_factory)
    options = _Values().add({
        "lacks": [lacks] if isinstance(lacks, str) else list(lacks),
        "getters": list(getters),
        "quiet_period_ms": quiet_period_ms,
        "has_global_lock": 1})
    # The runner quotes the first word in its usage message.
    words = [f"'python3 {sys.argv[0]}'", *sys.argv[1:]]
    argv = (c_char_p * (len(words) + 1))(*map(os.fsencode, words))
    handler = _Handler(_Subject(make_executor, getters, watch_threads).handle)
    status = _library.poolprobe_main(_INTERFACE, len(words), argv,
                                     options.address, handler, None)
    sys.stderr.flush()
    os._exit(status)  # a usual exit would wait for every thread of the pool
