"""Picks the picture that suits the problem, and puts its legend below it."""

from collections.abc import Callable

from rich.segment import Segment
from textual.geometry import Region

from dptui.tui.page import Line, Page
from dptui.tui.panes.cell_styles import swatch
from dptui.tui.panes.cells import draw_cells
from dptui.tui.panes.curve import draw_curve
from dptui.tui.panes.heat import SHADES, draw_heat, shading, zoom_levels
from dptui.tui.panes.table import draw_table
from dptui.tui.scene import Scene

Select = Callable[[int], object]
CELLS_UP_TO = 900  # a larger grid opens as a heat map


def draw_picture(page: Page, region: Region, scene: Scene, select: Select) -> None:
    if region.height < 2 or region.width < 8:
        return
    picture, look = scene.problem.picture, scene.look
    sheet = scene.problem.layout[0]
    pools = zoom_levels(sheet.shape, region.width - 1, region.height - 1)
    if picture in ("grid", "map"):
        if look.zoom is None:
            look.zoom = 1 + len(pools) if sheet.size > CELLS_UP_TO else int(picture == "map")
        look.zoom = min(look.zoom, 1 + len(pools))
    zoom = (look.zoom or 0) if picture in ("grid", "map") else 0
    legend = page.flow(_legend(page, scene, zoom), region.width - 1)
    spare = region.height - 1 - 2 * len(sheet) if picture == "grid" and zoom == 0 else 0
    legend = legend[: min(3, max(1 + bool(scene.caption and zoom == 0 and spare > 0), spare))]
    area = Region(region.x, region.y, region.width, region.height - len(legend))
    look.stride = 1
    if picture == "curve":
        used = draw_curve(page, area, scene, select)
    elif picture == "table":
        used = draw_table(page, area, scene, select)
    elif zoom >= 2:
        look.stride = pools[zoom - 2]
        used = draw_heat(page, area, scene, select, look.stride)
    else:
        used = draw_cells(page, area, scene, select, compact=zoom == 1)
    gap = int(used + len(legend) < region.height)
    page.put(Region(region.x + 1, region.y + used + gap, region.width - 1, len(legend)), legend)


def _legend(page: Page, scene: Scene, zoom: int) -> list[Line]:
    problem = scene.problem
    items = [[page.text(scene.caption, "accent")]] if scene.caption else []
    if scene.plain_legend:
        return items
    if scene.marked is not None and scene.marked.any():
        items.append([page.text("≠", "differs"), page.text(f" {scene.marked.sum():,} differ", "dim")])
    if problem.describe:
        items.append([page.text(problem.describe(scene.look.selected), "accent"), page.text(" [ ]", "key")])
    if problem.picture in ("grid", "map") and (zoom or scene.view == "heat map"):
        items += _colour_key(page, scene, zoom)
    for kind, words in problem.legend:
        mark = swatch(page.palette, kind) if kind else []
        items.append([*mark, page.text(" " * bool(mark) + words, "dim")])
    if problem.picture == "grid" and not zoom and scene.marked is None and scene.view != "q values":
        items.append([page.text("*", "changed"), page.text(" changed", "dim")])
        items.append([page.text("•", "read"), page.text(" read", "dim")])
    return items


def _colour_key(page: Page, scene: Scene, zoom: int) -> list[Line]:
    shade = shading(page.palette, scene, zoom)
    low, high = shade.names or map(scene.digits, (shade.low, shade.high))
    swatches = (
        [Segment(" ", style) for style in shade.ramp[1::4]]
        if page.palette.has_colour
        else [page.text(SHADES)]
    )
    items = [[page.text(f"{low} ", "dim"), *swatches, page.text(f" {high}", "dim")]]
    if scene.problem.picture == "map":
        down, across = (" ".join(axis.split()[-2:]) for axis in scene.problem.axes)
        items.append([page.text(f"↑ {down} → {across}", "dim")])
    if zoom:
        items.append([page.text("z Z", "key"), page.text(" zoom", "dim")])
    return items
