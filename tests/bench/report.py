"""Medians of the runs, as Markdown tables."""

from contextlib import suppress
from functools import partial
from itertools import product

from tests.bench.chart import chart
from tests.bench.sides import FLOOR, KUBERAY, OURS, TUNED
from tests.bench.suites import SUITES, TARGETS
from tests.bench.targets import faster_kuberay
from tests.bench.workloads import TIMED

BEGIN, END = "<!-- begin generated figures -->", "<!-- end generated figures -->"
_SIDES = (OURS, KUBERAY, TUNED, FLOOR)
_PARTIES = {
    "API server": "kube-apiserver",
    "etcd": "etcd",
    "Controller manager": "kube-controller",
    "Operator": "operator",
    "Benchmark": "harness",
}


def progress(run):
    parties = [party for party in (*_PARTIES.values(), "others") if f"{party}_cpu" in run]
    cpu = "".join(f", {party} {run[f'{party}_cpu']:.1f} CPU-s" for party in parties)
    return f"{run['workload']} on {run['side']}: {run['seconds']:.2f} s{cpu}"


def tables(results):
    sections = {"Targets": _verdicts(results)} | {each.TITLE: _figures(results, each) for each in SUITES}
    sections["CPU seconds within our timed part, by process"] = _profile(results)
    return "\n\n".join(f"### {title}\n\n{table}" for title, table in sections.items())


def publish(results, page):
    """Rewrites what stands between the page's two markers, and the chart beside it."""
    if not results.runs:
        raise SystemExit("There are no results to publish: run `make bench` first")
    before, rest = page.read_text().split(BEGIN)
    _, after = rest.split(END)
    picture = page.with_suffix(".svg")
    picture.write_text(chart(results))
    machines = "; ".join(sorted({each["machine"] for each in results.runs}))
    body = f"![Seconds for each workload]({picture.name})\n\nMeasured on {machines}.\n\n{tables(results)}"
    page.write_text(f"{before}{BEGIN}\n\n{body}\n\n{END}{after}")


def _figures(results, suite):
    rows = []
    for workload, side in product(suite.WORKLOADS, _SIDES):
        if runs := results.of(workload, side):
            cells = (
                format(results.median(workload, side, key), style) if key in runs[0] else ""
                for key, style in suite.COLUMNS.values()
            )
            times = ", ".join(f"{each['seconds']:.1f}" for each in runs)
            seconds = results.median(workload, side, "seconds")
            rows.append([f"`{workload}`", side, f"{seconds:.2f}", times, *cells])
    return _table(["Workload", "Side", "Time, s", "Each run", *suite.COLUMNS], rows)


def _verdicts(results):
    rows = []
    for target in TARGETS:
        outcome = ["", "not measured"]
        with suppress(LookupError):
            value = target.measure(results.median)
            outcome = [f"{value:.3g}", "holds" if target.holds(value) else "**missed**"]
        rows.append([target.name, f"{target.comparison} {target.limit:g}", *outcome])
    return _table(["Target", "Limit", "Measured", "Verdict"], rows)


def _profile(results):
    """Ours alone. Each run's line of progress has the same for every side."""
    rows = []
    for workload in TIMED:
        if results.of(workload, OURS):
            median = partial(results.median, workload, OURS)
            cells = [f"{median(f'{party}_cpu'):.1f}" for party in _PARTIES.values()]
            ratio = ""
            with suppress(LookupError):
                ratio = f"{median('least_seconds') / faster_kuberay(results.median, workload):.2f}"
            rows.append([f"`{workload}`", *cells, f"{median('busy'):.0%}", ratio])
    return _table(["Workload", *_PARTIES, "Cores busy", "Bound"], rows)


def _table(header, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])
