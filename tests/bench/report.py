"""Medians of the runs, as Markdown tables and a chart."""

from contextlib import suppress
from itertools import product

from tests.bench.sides import FLOOR, KUBERAY, OURS, TUNED
from tests.bench.targets import TARGETS
from tests.bench.workloads import TIMED, WORKLOADS

BEGIN, END = "<!-- begin generated figures -->", "<!-- end generated figures -->"
_COLOURS = {OURS: "#0072b2", KUBERAY: "#e69f00", TUNED: "#d55e00", FLOOR: "#999999"}
_COLUMNS = {
    "CPU, s": ("cpu", ".1f"),
    "Peak RSS, MiB": ("mib", ".0f"),
    "Writes": ("writes", ",.0f"),
    "Of them events": ("events", ",.0f"),
    "Passes": ("passes", ",.0f"),
    "Control plane's CPU, s": ("control_plane_cpu", ".1f"),
}


def progress(run):
    cpu = ", ".join(f"{party} {seconds:.1f}" for party, seconds in run["timed_cpu"].items())
    return f"{run['workload']} on {run['side']}: {run['seconds']:.2f} s (CPU seconds: {cpu})"


def tables(results):
    return f"{_figures(results)}\n\n{_verdicts(results)}"


def publish(results, page):
    """Rewrites what stands between the page's two markers, and the chart beside it."""
    if not results.runs:
        raise SystemExit("There are no results to publish: run `make bench` first")
    before, rest = page.read_text().split(BEGIN)
    _, after = rest.split(END)
    picture = page.with_suffix(".svg")
    picture.write_text(_chart(results))
    machines = "; ".join(sorted({each["machine"] for each in results.runs}))
    body = f"![Seconds for each workload]({picture.name})\n\nMeasured on {machines}.\n\n{tables(results)}"
    page.write_text(f"{before}{BEGIN}\n\n{body}\n\n{END}{after}")


def _figures(results):
    rows = []
    for workload, side in product(WORKLOADS, _COLOURS):
        if runs := results.of(workload, side):
            cells = (
                format(results.median(workload, side, key), style) if key in runs[0] else ""
                for key, style in _COLUMNS.values()
            )
            times = ", ".join(f"{each['seconds']:.1f}" for each in runs)
            seconds = results.median(workload, side, "seconds")
            rows.append([f"`{workload}`", side, f"{seconds:.2f}", times, *cells])
    return _table(["Workload", "Side", "Time, s", "Each run", *_COLUMNS], rows)


def _verdicts(results):
    rows = []
    for target in TARGETS:
        outcome = ["", "not measured"]
        with suppress(LookupError):
            value = target.measure(results.median)
            outcome = [f"{value:.3g}", "holds" if target.holds(value) else "**missed**"]
        rows.append([target.name, f"{target.comparison} {target.limit:g}", *outcome])
    return _table(["Target", "Limit", "Measured", "Verdict"], rows)


def _chart(results):
    """A bar for each side's time. Each workload has a scale of its own."""
    shapes, y = [], 16
    for workload in TIMED:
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


def _table(header, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])
