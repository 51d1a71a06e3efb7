"""A bar for each side's time, as SVG. Each workload has a scale of its own."""

from tests.bench import real_ray
from tests.bench.sides import FLOOR, KUBERAY, OURS, TUNED
from tests.bench.workloads import TIMED

_COLOURS = {OURS: "#0072b2", KUBERAY: "#e69f00", TUNED: "#d55e00", FLOOR: "#999999"}


def chart(results):
    shapes, y = [], 16
    for workload in (*real_ray.WORKLOADS, *TIMED):
        sides = [side for side in _COLOURS if results.of(workload, side)]
        times = {side: results.median(workload, side, "seconds") for side in sides}
        if times:
            shapes.append(f'<text x="12" y="{y + 4}" font-weight="bold">{workload}</text>')
        for side, seconds in times.items():
            width = round(360 * seconds / max(times.values()))
            shapes += [
                f'<text x="212" y="{y + 4}" text-anchor="end">{side}</text>',
                f'<rect x="220" y="{y - 7}" width="{width}" height="14" fill="{_COLOURS[side]}"/>',
                f'<text x="{226 + width}" y="{y + 4}">{seconds:.1f} s</text>',
            ]
            y += 17
        y += 10 if times else 0
    frame = f'xmlns="http://www.w3.org/2000/svg" width="640" height="{y}" font-family="sans-serif"'
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([f'<svg {frame} font-size="12">', background, *shapes, "</svg>\n"])
