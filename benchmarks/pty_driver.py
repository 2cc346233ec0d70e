"""Runs a program in a real pseudo-terminal, and reads its screen with pyte. POSIX only."""

import os
import re
import select
import subprocess
import time

import pyte

# pyte would print the tail of these keyboard-protocol sequences as text.
KEYBOARD_PROTOCOL = re.compile(rb"\x1b\[[<=>][\d;]*u")
USUAL = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}


class Program:
    def __init__(self, command, size=(80, 24), environment=None, folder=None):
        import fcntl
        import termios

        self.terminal, self._far_end = os.openpty()
        termios.tcsetwinsize(self.terminal, size[::-1])
        self._modes = lambda: termios.tcgetattr(self._far_end)
        self._modes_before = self._modes()
        self.screen, self.output = pyte.Screen(*size), b""
        self._parser = pyte.ByteStream(self.screen)
        inherited = {
            key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.started = self.last_output = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._far_end),
            cwd=folder,
            env=inherited | USUAL | (environment or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
        os.close(self._far_end)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def left_the_terminal_as_it_was(self):
        switched_back = all(
            self.output.rfind(b"\x1b[?%d%s" % (mode, off)) >= self.output.rfind(b"\x1b[?%d%s" % (mode, on))
            for mode, on, off in (
                (1049, b"h", b"l"),
                (1000, b"h", b"l"),
                (2004, b"h", b"l"),
                (25, b"l", b"h"),
            )
        )
        return switched_back and self._modes() == self._modes_before

    def send(self, keys):
        os.write(self.terminal, keys.encode())

    def read(self, quiet=0.03, longest=0.5):
        """Until the output pauses. The time is noted before pyte, which is slow, sees any of it."""
        burst, deadline = b"", time.perf_counter() + longest
        while time.perf_counter() < deadline and select.select([self.terminal], [], [], quiet)[0]:
            burst += os.read(self.terminal, 1 << 16)
            self.last_output = time.perf_counter()
        self.output += burst
        self._parser.feed(KEYBOARD_PROTOCOL.sub(b"", burst))
        return bool(burst)

    def drain(self, seconds):
        """Read for that long without parsing, so as never to hold the program up."""
        deadline, before = time.perf_counter() + seconds, self.last_output
        while select.select([self.terminal], [], [], max(0, deadline - time.perf_counter()))[0]:
            os.read(self.terminal, 1 << 16)
            self.last_output = time.perf_counter()
        return self.last_output != before

    def seconds_until_sent(self, keys, data):
        """From the keys until the program writes `data`, whatever else it is drawing meanwhile."""
        seen, sent = b"", time.perf_counter()
        self.send(keys)
        while data not in seen and select.select([self.terminal], [], [], 30)[0]:
            seen += os.read(self.terminal, 1 << 16)
        return time.perf_counter() - sent

    def wait_for(self, text, timeout=120):
        """The moment at which `text` had been drawn."""
        deadline = time.perf_counter() + timeout
        while text not in self.text:
            while not self.read():
                if time.perf_counter() > deadline or self.process.poll() is not None:
                    raise TimeoutError(f"never saw {text!r} in:\n{self.text}")
        return self.last_output

    def seconds_for(self, keys, text=None):
        """From the keys until `text` shows, or else until the next frame is drawn."""
        while self.read(0.05):
            pass
        sent = time.perf_counter()
        self.send(keys)
        while not self.read() and time.perf_counter() < sent + 60:
            pass
        return (self.wait_for(text) if text else self.last_output) - sent

    def exit_status(self, timeout=60):
        deadline = time.perf_counter() + timeout
        while self.process.poll() is None and time.perf_counter() < deadline:
            self.read()
        self.read()
        return self.process.poll()
