"""Listen on this computer only, until stopped."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from dayprint import Study
from dayprint.app.guard import LOOPBACK, Guard
from dayprint.app.publisher import Publisher
from dayprint.app.site import build_coders_site, build_site
from dayprint.errors import InputError


class Server:
    """A study's app on a port that is already open, so `url` can be followed before `run`."""

    def __init__(
        self, study: Study, participant: str | None = None, port: int = 0, coder: str | None = None
    ) -> None:
        self._publisher = Publisher(study)
        if coder is None:
            site = build_site(study, self._publisher, participant)
        elif participant is None:
            site = build_coders_site(study, self._publisher, coder)
        else:
            raise InputError("Give --participant or --coder, not both.")
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(
                f"Cannot use port {port}: {error.strerror}. "
                "Give another --port, or 0 for any free one."
            ) from None
        self._publisher.catch_up()
        # Else each picture waits some 40 ms for the browser to acknowledge its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.guard = Guard(site, self._socket.getsockname()[1])
        self.url = self.guard.url
        # An access log would hold the token, and wearers' names.
        config = uvicorn.Config(
            self.guard,
            access_log=False,
            log_config=None,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ws="none",
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])
        self._publisher.finish()

    def stop(self) -> None:
        """Make `run` return, from another thread."""
        self._uvicorn.should_exit = True


def serve_study(
    folder: str | Path,
    *,
    models: str | Path | None,
    participant: str | None,
    coder: str | None = None,
    port: int,
    open_browser: bool,
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted. `announce` is told the address, which holds this launch's token."""
    server = Server(Study(folder, models=models, publish_changes=False), participant, port, coder)
    if hasattr(signal, "SIGHUP") and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGHUP, lambda *_: server.stop())  # The terminal was closed.
    announce(f"dayprint is at {server.url}")
    what = "the study" if coder is None else "the photos to code"
    announce(f"That address opens {what} on this computer. Press Ctrl+C to stop.")
    if open_browser:
        # In a thread, because a browser that runs in the terminal does not return until it quits.
        url = server.guard.single_use_url()
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server.run()
