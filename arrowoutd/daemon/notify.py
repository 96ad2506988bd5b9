"""systemd's notification protocol: one datagram for each message."""

import os
import socket
from contextlib import suppress


class Notifier:
    """Does nothing outside systemd."""

    def __init__(self) -> None:
        # Taken out of the environment, so that workers and hooks can't speak for the service.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self.ping_s = int(os.environ.pop("WATCHDOG_USEC", "0")) / 2e6

    def send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
