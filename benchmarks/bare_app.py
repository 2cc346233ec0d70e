"""The yardstick: the least that a Textual app with NumPy can do. Each key redraws 180 coloured numbers."""

import numpy as np
from rich.text import Text
from textual.app import App
from textual.widgets import Static

COLOURS = ("red", "green", "yellow", "blue", "magenta", "cyan")


class Bare(App):
    presses = 0

    def compose(self):
        yield Static("sweep 0")

    def on_key(self):
        self.presses += 1
        text = Text(f"sweep {self.presses}")
        for number, value in enumerate(np.random.default_rng(self.presses).random(180)):
            text.append("\n" * (number % 12 == 0) + f"{value:6.2f}", COLOURS[number % 6])
        self.query_one(Static).update(text)


if __name__ == "__main__":
    Bare().run()
