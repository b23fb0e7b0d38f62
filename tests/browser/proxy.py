"""A TCP proxy on loopback that makes the server seem far away."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread


class SlowProxy:
    def __init__(self, port, server_port, round_trip):
        self._listener = socket.create_server(("127.0.0.1", port))
        self._server, self._delay = ("127.0.0.1", server_port), round_trip / 2
        _in_background(self._accept)

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)  # wakes the thread that is accepting
        self._listener.close()

    def _accept(self):
        while True:
            _in_background(self._connect, self._listener.accept()[0])

    def _connect(self, browser):
        with browser, socket.create_connection(self._server) as server:
            asking = _in_background(self._relay, browser, server)
            self._relay(server, browser)
            asking.join()

    def _relay(self, source, sink):
        """Reading goes on while earlier bytes wait, so the link is late but not narrow."""
        on_the_way = SimpleQueue()

        def deliver():
            for due, chunk in iter(on_the_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

        delivering = _in_background(deliver)
        with suppress(OSError):
            while chunk := source.recv(1 << 20):
                on_the_way.put((time.monotonic() + self._delay, chunk))
        on_the_way.put(None)
        delivering.join()


def _in_background(work, *arguments):
    def until_closed():
        with suppress(OSError):
            work(*arguments)

    thread = Thread(target=until_closed, daemon=True)
    thread.start()
    return thread
