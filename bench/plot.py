"""Draws accuracy against time per key, as SVG."""

import math
from html import escape

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 590, 44, 344
LINE_HEIGHT, CHARACTER_WIDTH = 15, 7


def text(x: float, y: float, content: str, attributes: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(content)}</text>'


def draw(points: dict[str, tuple[float, float]]) -> str:
    """Each point is an engine's microseconds per key and its accuracy in percent."""
    times, accuracies = zip(*points.values(), strict=True)
    first, last = math.floor(math.log10(min(times))), math.floor(math.log10(max(times))) + 1
    low, high = int(min(accuracies) - 1) // 5 * 5, int(max(accuracies) + 1) // 5 * 5 + 5

    def x_of(time: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(time) - first) / (last - first)

    def y_of(accuracy: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (accuracy - low) / (high - low)

    middle = (LEFT + RIGHT) / 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="13" fill="#333">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(middle, 24, "Up and to the left is better"),
        text(middle, HEIGHT - 14, "Mean time per key on full pinyin (µs, log scale)"),
        f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 22, "Top-1 accuracy (%)")}</g>',
    ]
    for time in (10**power for power in range(first, last + 1)):
        parts.append(f'<path d="M{x_of(time):.1f} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(text(x_of(time), BOTTOM + 18, f"{time:,}"))
    for level in range(low, high + 1, 5):
        parts.append(f'<path d="M{LEFT} {y_of(level):.1f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 16, y_of(level) + 4, str(level)))

    labels: list[tuple[float, float]] = []
    for name, (time, accuracy) in sorted(points.items(), key=lambda point: -point[1][1]):
        x, y = x_of(time), y_of(accuracy)
        # A label moves down past those of its neighbours.
        row = max([y] + [above + LINE_HEIGHT for near, above in labels if abs(near - x) < 150])
        labels.append((x, row))
        colour = "#c62828" if name.startswith("Yinzi") else "#455a64"
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{colour}"/>')
        label = f"{name}: {accuracy:.1f}%, {time:,.0f} µs"
        fits = x + 10 + CHARACTER_WIDTH * len(label) < WIDTH
        anchor, gap = ("start", 10) if fits else ("end", -10)
        parts.append(text(x + gap, row + 4, label, f'fill="{colour}" text-anchor="{anchor}"'))
    return "\n".join([*parts, "</svg>\n"])
