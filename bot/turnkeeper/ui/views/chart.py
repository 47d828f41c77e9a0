"""Summarize a roll's odds and draw their chart. This runs in a worker, so imports stay light."""

import io
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, count
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from turnkeeper.play.odds import sampling
from turnkeeper_rules.dice import Odds

WIDTH, HEIGHT = 720, 540
# The chart brings its own background, since no text colour suits both of Discord's themes.
PAPER, INK, RULE, BAR, MARKED = "#2B2D31", "#F2F3F5", "#4E5058", "#8EA1FF", "#FFC24B"

_LEFT, _TOP, _RIGHT, _BOTTOM = 135, 90, WIDTH - 30, HEIGHT - 115
_MARGIN = 16
_MOST_BARS = 100
_TAIL = 0.0005
_FONT_SIZE = WIDTH // 19
"""A phone shows the chart about 270 pixels wide, and its text then 14 pixels high."""


@dataclass(frozen=True)
class RollSummary:
    """What a reply shows of a roll's odds. The full odds may be too large to send from a worker."""

    expression: str
    mean: Fraction
    lowest: int
    highest: int
    usual: tuple[int, int]
    """The totals between which at least the middle half of all rolls fall."""
    at_least: Fraction | None
    succeeds: Fraction | None
    """For a comparison, which has no total worth telling."""
    cut_off: int | None
    samples: int | None
    png: bytes


@dataclass(frozen=True)
class _Bars:
    first: int
    span: int
    """How many totals each bar covers."""
    chances: list[float]

    @property
    def pitch(self) -> float:
        """The distance between the centres of neighbouring bars, in pixels."""
        return (_RIGHT - _LEFT) / len(self.chances)

    def x_of(self, total: float) -> float:
        return _LEFT + (total - self.first + 0.5) / self.span * self.pitch


def summarize(text: str, at_least: int | None) -> RollSummary:
    """Work out a roll's odds, and return their figures and chart."""
    odds = sampling.odds_of(text)
    return RollSummary(
        odds.expression,
        odds.mean,
        min(odds),
        max(odds),
        _central_range(odds, 0.25),
        None if at_least is None else odds.at_least(at_least),
        odds.at_least(1) if odds.is_comparison else None,
        odds.cut_off,
        odds.samples,
        draw(odds, at_least),
    )


def draw(odds: Odds, at_least: int | None) -> bytes:
    """Draw the chance of each total as a PNG. Bars from `at_least` up are highlighted."""
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(_FONT_SIZE)
    if odds.is_comparison:
        _draw_verdicts(pen, float(odds.at_least(1)))
    else:
        _draw_totals(pen, _group_into_bars(odds, at_least), at_least)
    image.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _central_range(odds: Odds, tail: float) -> tuple[int, int]:
    """Return the lowest and highest total left when each end loses a chance of up to `tail`."""
    running = list(zip(odds, accumulate(map(float, odds.values())), strict=True))
    lowest = next(total for total, so_far in running if so_far > tail)
    return lowest, next(total for total, so_far in running if so_far >= 1 - tail - 1e-9)


def _group_into_bars(odds: Odds, at_least: int | None) -> _Bars:
    """Group totals into bars, leaving out thin tails and joining neighbours if there are many."""
    lowest, highest = min(odds), max(odds)
    if odds.cut_off or highest - lowest >= _MOST_BARS:
        lowest, highest = _central_range(odds, _TAIL / min(len(odds), _MOST_BARS))
    span = _round_step(ceil((highest - lowest + 1) / _MOST_BARS))
    # Align the bars so that none covers totals on both sides of `at_least`.
    first = lowest - (lowest - (lowest if at_least is None else at_least)) % span
    chances = defaultdict[int, float](float)
    for total, chance in odds.items():
        chances[(total - first) // span] += float(chance)
    return _Bars(first, span, [chances[bar] for bar in range((highest - first) // span + 1)])


def _round_step(least: float) -> int:
    """Return the first of 1, 2, 5, 10, 20 and so on that is at least `least`."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= least))


def _draw_verdicts(pen: ImageDraw.ImageDraw, success: float) -> None:
    bars = _Bars(0, 1, [1 - success, success])
    _draw_bars(pen, bars, _draw_grid(pen, 1), at_least=1)
    for total, verdict in enumerate(("Fails", "Succeeds")):
        pen.text((bars.x_of(total), _BOTTOM + 12), verdict, INK, anchor="ma")
    pen.text((_MARGIN, _MARGIN), "Chance of each outcome", INK)


def _draw_totals(pen: ImageDraw.ImageDraw, bars: _Bars, at_least: int | None) -> None:
    _draw_bars(pen, bars, _draw_grid(pen, max(bars.chances)), at_least)
    _draw_axis_labels(pen, bars)
    title = "Chance of each total" if bars.span == 1 else f"Chance per {bars.span:,} totals"
    pen.text((_MARGIN, _MARGIN), title, INK)
    if at_least is not None:
        pen.text((WIDTH / 2, HEIGHT - _MARGIN), f"{at_least:,} or more", MARKED, anchor="md")


def _draw_grid(pen: ImageDraw.ImageDraw, tallest: float) -> float:
    """Draw grid lines at round percentages, and return the chance at the top line."""
    step = _round_step(tallest * 1000 / 5)  # In tenths of a percent.
    grid_lines = ceil(tallest * 1000 / step - 1e-9)
    for grid_line in range(grid_lines + 1):
        y = _BOTTOM - (_BOTTOM - _TOP) * grid_line / grid_lines
        pen.line((_LEFT, y, _RIGHT, y), RULE, 2)
        pen.text((_LEFT - 14, y), f"{grid_line * step / 10:g}%", INK, anchor="rm")
    return grid_lines * step / 1000


def _draw_bars(pen: ImageDraw.ImageDraw, bars: _Bars, ceiling: float, at_least: int | None) -> None:
    half = min(bars.pitch * 0.42, 90)
    for index, chance in enumerate(bars.chances):
        if chance:
            x = _LEFT + (index + 0.5) * bars.pitch
            y = _BOTTOM - max(1, (_BOTTOM - _TOP) * chance / ceiling)
            marked = at_least is not None and bars.first + index * bars.span >= at_least
            pen.rectangle((x - half, y, x + half, _BOTTOM), MARKED if marked else BAR)


def _draw_axis_labels(pen: ImageDraw.ImageDraw, bars: _Bars) -> None:
    """Label the horizontal axis with as many round totals as fit."""
    covered = bars.span * len(bars.chances)
    beyond = bars.first + covered
    widest = max(pen.textlength(f"{each:,}") for each in (bars.first, beyond - 1))
    step = _round_step((widest + _FONT_SIZE / 2) * covered / (_RIGHT - _LEFT))
    for total in range(bars.first + -bars.first % step, beyond, step):
        x = max(widest / 2, min(bars.x_of(total), WIDTH - widest / 2))
        pen.text((x, _BOTTOM + 12), f"{total:,}", INK, anchor="ma")
