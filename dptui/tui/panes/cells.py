"""A grid as cells, scrolled to keep the selected one in sight."""

from collections.abc import Callable

from textual.geometry import Region

from dptui.tui.page import Line, Page
from dptui.tui.panes.cell_styles import Compact, Compass, Painter, ValueAndArrows
from dptui.tui.scene import Scene

TALLEST = 6


def draw_cells(
    page: Page, region: Region, scene: Scene, select: Callable[[int], object], compact: bool
) -> int:
    """Returns the height used."""
    problem, look = scene.problem, scene.look
    sheet_number, row, column = problem.place(look.selected)
    sheet, first = problem.layout[sheet_number], problem.first_index
    margin = len(str(len(sheet) - 1 + first)) + 1
    across, down = region.width - margin, region.height - 1
    shows_q = scene.view == "q values" and bool(problem.arrows)
    style: type[Painter] = Compact if compact else Compass if shows_q else ValueAndArrows
    painter = style(page.palette, scene, across // sheet.shape[1])
    width = painter.width
    height = 1 if compact else max(painter.lines, min(down // len(sheet), TALLEST, width * 2 // 5))

    rows, columns = min(len(sheet), max(1, down // height)), min(sheet.shape[1], max(1, across // width))
    top, left = look.scroll((row, column), (rows, columns), sheet.shape)
    shown = sheet[top : top + rows, left : left + columns][:: problem.downward]
    lines = [_column_numbers(page, range(left, left + columns), sheet.shape[1], first, margin, width)]
    towards_first, towards_last = ("▲", "▼")[:: problem.downward]
    for y, states in zip(range(top, top + rows)[:: problem.downward], shown.tolist(), strict=True):
        painted = [painter.cell(state, y, x, height) for x, state in enumerate(states, left)]
        more = (
            towards_first if y == top > 0 else towards_last if y == top + rows - 1 < len(sheet) - 1 else " "
        )
        for part in range(height):
            label = f"{y + first}{more}" * (part == (height - painter.lines) // 2)
            lines.append(
                [page.text(label.rjust(margin), "dim"), *(bit for cell in painted for bit in cell[part])]
            )
    used = min(region.height, len(lines))
    page.put(Region(region.x, region.y, region.width, used), lines)
    area = Region(region.x + margin, region.y + 1, columns * width, rows * height).intersection(region)
    page.on_click(area, lambda x, y: select(int(shown[y // height, x // width])))
    return used


def _column_numbers(page: Page, shown: range, total: int, first: int, margin: int, width: int) -> Line:
    """As many as have room, with a mark on each side that has more columns."""
    every = next((step for step in (1, 2, 5) if step * width > len(str(shown.stop))), 10)
    more = shown.stop < total
    room, numbers = len(shown) * width - more, ""
    for place, column in enumerate(shown):
        longer = numbers.ljust(place * width) + str(column + first).center(width).rstrip()
        if (column + first) % every == 0 and len(longer) <= room:
            numbers = longer
    left = page.text(("‹" * (shown.start > 0)).rjust(margin), "key")
    return [left, page.text(numbers.ljust(room), "dim"), page.text("›" * more, "key")]
