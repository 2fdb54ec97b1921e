"""Draws each run's measure over the replay, as SVG."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from benchmarks.replay.intervals import Values, estimate

WIDTH, HEIGHT = 640, 340
LEFT, RIGHT, TOP, BOTTOM = 55, 620, 60, 295
COLOURS = ("#0b6bcb", "#6b7280", "#c2410c")
PARTS = 5
TICKS = 4


def plot(title: str, runs: Mapping[str, Values], retrained_after: Sequence[int]) -> str:
    """Returns the mean of each fifth with its interval, and a dotted line at each retraining."""
    total = len(next(iter(runs.values())))
    edges = [round(part * total / PARTS) for part in range(PARTS + 1)]
    lines = {
        name: [((a + b) / 2, estimate(lambda mean: mean, run[a:b])) for a, b in pairwise(edges) if any(run[a:b])]
        for name, run in runs.items()
    }
    highest = max((point.high for points in lines.values() for _, point in points), default=0) or 1

    def x(question: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * question / total, 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / highest, 1)

    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    shapes.append(f'<text x="{LEFT}" y="22" font-size="15" font-weight="bold">{title}</text>')
    for value in (highest * tick / TICKS for tick in range(TICKS + 1)):
        shapes.append(f'<path d="M{LEFT} {y(value)}H{RIGHT}" stroke="#e5e7eb"/>')
        shapes.append(f'<text x="{LEFT - 8}" y="{y(value) + 4}" text-anchor="end">{value:.2f}</text>')
    shapes += [f'<text x="{x(edge)}" y="{BOTTOM + 17}" text-anchor="middle">{edge:,}</text>' for edge in edges]
    caption = "Questions asked. Bars are 95% intervals, and dotted lines are retrainings."
    shapes.append(f'<text x="{x(total / 2)}" y="{HEIGHT - 8}" text-anchor="middle">{caption}</text>')
    shapes += [f'<path d="M{x(at)} {TOP}V{BOTTOM}" stroke="#9ca3af" stroke-dasharray="2 4"/>' for at in retrained_after]
    for number, (name, points) in enumerate(lines.items()):
        # Side by side, so that the bars do not hide one another.
        placed = [(x(at) + 5 * (number - 1), point) for at, point in points]
        curve = "L".join(f"{at} {y(point.value)}" for at, point in placed)
        bars = "".join(f"M{at} {y(point.low)}V{y(point.high)}" for at, point in placed)
        shapes.append(f'<path d="M{curve}" fill="none" stroke="{COLOURS[number]}" stroke-width="2.5"/>')
        shapes.append(f'<path d="{bars}" stroke="{COLOURS[number]}"/>')
        shapes.append(f'<text x="{LEFT + 150 * number}" y="44" fill="{COLOURS[number]}">━ {name}</text>')
    frame = f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *shapes, "</svg>\n"])
