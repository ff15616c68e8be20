"""A port that is in use, for a server to step past."""

import socket
from contextlib import contextmanager


@contextmanager
def busy_port(first):
    """Choose `first` below 32768. The system hands out the ports above, the next one included."""
    for port in range(first, first + 100):
        try:
            held = socket.create_server(("127.0.0.1", port))
        except OSError:
            continue
        with held:
            yield port
        return
    raise OSError(f"no port from {first} on is free")
