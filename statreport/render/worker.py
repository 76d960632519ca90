"""A process that runs calls one after another.

multiprocessing would run the user's script again in the child, unless the script guards itself.
"""

from __future__ import annotations

import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import Any

from statreport.errors import InputError

_PACKAGE = Path(__file__).parent.parent
_IDLE_SECONDS = 0.1
_MOST_UNCOLLECTED = 3_000_000


class Worker:
    def __init__(self) -> None:
        # Nothing is imported from the current folder, nor is a matplotlibrc read there: it may be a study.
        paths = [*(str(Path(path).resolve()) for path in sys.path if path), str(_PACKAGE.parent)]
        # A worker that is stopped cannot tidy up after its libraries, so they get a folder to be removed whole.
        self._scratch = tempfile.mkdtemp(prefix="statreport-")
        settings = {
            "TMPDIR": self._scratch,
            "PYTHONPATH": os.pathsep.join(paths),
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()", self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=_PACKAGE,
            env=os.environ | settings,
            start_new_session=True,
        )
        self._calls: SimpleQueue[bytes | None] = SimpleQueue()
        self._waiting: deque[Future[Any]] = deque()
        self._lock = threading.Lock()
        self.alive = True
        threading.Thread(target=self._send, daemon=True).start()
        threading.Thread(target=self._receive, daemon=True).start()

    def call(self, function: str, *arguments: object) -> Future[Any]:
        """Run "module:function" there, so that this process need not import the module."""
        message = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        with self._lock:
            if self.alive:
                self._waiting.append(future)
                self._calls.put(message)
            else:
                future.set_exception(self._stopped())
        return future

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _stopped(self) -> RuntimeError:
        return RuntimeError(f"the rendering process stopped with exit code {self._process.returncode}")

    def _send(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while message := self._calls.get():
                pickle.dump(message, pipe)
                pipe.flush()

    def _receive(self) -> None:
        assert self._process.stdout
        with suppress(EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                result, error = pickle.load(pipe)
                future = self._waiting.popleft()
                future.set_exception(error) if error else future.set_result(result)
        self.close()
        with self._lock:
            self.alive = False
        self._calls.put(None)
        for future in self._waiting:
            future.set_exception(self._stopped())


def serve() -> None:
    """The worker's own side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls: SimpleQueue[bytes] = SimpleQueue()
    # On Windows a read that is pending on standard input blocks the loading of some libraries.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        # However the parent ends, its end of the pipe closes.
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            shutil.rmtree(sys.argv[1], ignore_errors=True)
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    # Collecting takes a third of a layout's time, so it waits until there is nothing to do.
    gc.disable()
    while True:
        try:
            message = calls.get(timeout=_IDLE_SECONDS)
        except Empty:
            gc.collect()
            message = calls.get()
        replies.write(_answer(message))
        replies.flush()
        if gc.get_count()[0] > _MOST_UNCOLLECTED:
            gc.collect()


def _answer(message: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(message)
        return pickle.dumps((resolve_name(function)(*arguments), None))
    except InputError as error:
        return pickle.dumps((None, error))
    except Exception as error:
        # A library's own exception might not unpickle in the parent.
        passed = error if type(error).__module__ == "builtins" else RuntimeError(str(error))
        passed.add_note(f"In the rendering process:\n{traceback.format_exc()}")
        return pickle.dumps((None, passed))
