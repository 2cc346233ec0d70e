"""Drives the real app with Textual's Pilot, and reads its screen."""

import asyncio
import functools
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from dptui.scenario.loading import load
from dptui.tui.app import Canvas, Tutor
from dptui.tui.tutor_view import TutorView


def drives(test):
    """Lets pytest run an async test."""

    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def session(self):
        return self.app.view.session

    @property
    def strips(self):
        canvas = self.app.screen_stack[0].query_one(Canvas)
        return canvas.render_lines(Region(0, 0, *canvas.size))

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    def words(self, left=0):
        """The text from a column rightwards as one paragraph, so that wrapping does not matter."""
        return " ".join(" ".join(line[left:] for line in self.lines).split())

    def style_of(self, text):
        return next(segment.style for strip in self.strips for segment in strip if text in segment.text)

    def send(self, key):
        """Without Pilot's wait for an idle process after every key."""
        self.app.post_message(events.Key(key, " " if key == "space" else key if len(key) == 1 else None))

    async def press(self, *keys, wait=True):
        for key in keys:
            self.send(key)
            await self.settle(wait)

    async def type(self, text):
        for character in text:
            self.send("space" if character == " " else character)
        await self.press("enter")

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.settle()

    async def settle(self, wait=True):
        for _ in range(3):
            await self.pilot.pause(0)
            while wait and (session := getattr(self.app.view, "session", None)) and session.runner.busy:
                await asyncio.sleep(0.005)

    async def until(self, text, left=0):
        for _ in range(3000):
            if text in self.words(left):
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"never saw {text!r} in:\n{self.text}")


@asynccontextmanager
async def tutor(scenario, changes=None, size=(80, 24), **options):
    """`scenario` is a name or path, or a function from the host to a view."""
    opening = scenario if callable(scenario) else lambda host: TutorView(host, load(scenario, changes))
    app = Tutor(opening, **options)
    async with app.run_test(size=size) as pilot:
        screen = Screen(app, pilot)
        await screen.settle()
        yield screen
