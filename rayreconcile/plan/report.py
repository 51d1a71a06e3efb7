"""Plans as text for people, and as objects for programs."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

import yaml

from rayreconcile.manifests.scalars import resolve
from rayreconcile.plan.results import Group, Made, Plan
from rayreconcile.reconcile import annotations as keys
from rayreconcile.reconcile.resources import TPU, Resources, gpus, total
from rayreconcile.runtime.requests import merged
from rayreconcile_api.base import Json
from rayreconcile_api.quantity import Quantity

_MEMORY_UNITS = (("Ti", 2**40), ("Gi", 2**30), ("Mi", 2**20), ("", 1))


def as_text(plan: Plan, *, live: bool) -> str:
    parts: list[Iterable[str]]
    if live:
        parts = [
            [
                *(plan.changes or ["changes nothing"]),
                *(f"cost: {each}" for each in plan.costs),
                *remarks(plan),
            ]
        ]
    else:
        objects = _aligned([(each.manifest["kind"], _name(each)) for each in plan.made])
        commands = _aligned([(each.name, each.command) for each in plan.groups if each.command])
        parts = [objects or ["Nothing is made"], _sizes(plan.groups), commands, list(remarks(plan))]
    body = "\n\n".join("\n".join(map(printable, part)) for part in parts if part)
    title = f"{plan.resource} ({plan.file})" if plan.file else plan.resource
    return f"{printable(title)}\n{textwrap.indent(body, '  ')}\n"


def remarks(plan: Plan) -> Iterator[str]:
    yield from (f"note: {each}" for each in dict.fromkeys(plan.notes) if each not in plan.warnings)
    yield from (f"warning: {each}" for each in dict.fromkeys(plan.warnings))


def located(plan: Plan, message: str) -> str:
    return printable(": ".join(filter(None, (plan.file, plan.resource, message))))


def printable(line: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def summary(plans: Sequence[Plan], others: int) -> str:
    valid = [each for each in plans if not each.errors]
    errors = sum(len(each.errors) for each in plans)
    warnings = sum(len(set(each.warnings)) for each in valid)
    parts = [
        counted(len(valid), "valid Ray resource"),
        counted(errors, "error"),
        counted(warnings, "warning"),
    ]
    lines = [f"{', '.join(parts)}."]
    lines += [f"Not checked: {counted(others, 'object')} of another kind."] if others else []
    if sum(bool(each.groups) for each in valid) > 1:
        groups = [group for each in valid for group in each.groups]
        amounts = zip(("CPU", "memory", "GPU"), _amounts(_total(groups)), strict=False)
        pods = counted(sum(each.pods for each in groups), "pod")
        lines.append(f"Together: {pods}, {', '.join(f'{amount} {name}' for name, amount in amounts)}.")
    return " ".join(lines)


def as_objects(plans: Sequence[Plan], style: str) -> str:
    # The trip through JSON separates what objects share, which YAML would write as aliases.
    objects = json.loads(json.dumps([_object(each) for plan in plans for each in plan.made], sort_keys=True))
    if style == "json":
        return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}, indent=2) + "\n"
    return str(yaml.dump_all(objects, Dumper=_Dumper, explicit_start=True, width=110))


class _Dumper(yaml.CSafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Kubernetes takes some words, such as `y` and `1e3`, for other types than PyYAML does."""
        style = "|" if "\n" in data else None if resolve(data) == data else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def _object(made: Made) -> Json:
    count = {"metadata": {"annotations": {keys.PLANNED_COUNT: str(made.count)}}} if made.count > 1 else {}
    manifest: Json = merged(made.manifest, count)
    return manifest


def _name(made: Made) -> str:
    metadata = made.manifest["metadata"]
    stem = metadata.get("generateName")
    name = f"{stem}*" if stem and metadata["name"].startswith(stem) else str(metadata["name"])
    return f"{name} ({made.count:,})" if made.count > 1 else name


def _sizes(groups: Sequence[Group]) -> list[str]:
    if not groups:
        return []
    rows = [_row(each.name, each.pods, total([(each.each, each.pods)])) for each in groups]
    rows.append(_row("total", sum(each.pods for each in groups), _total(groups)))
    most = [(each.each, each.most_pods) for each in groups if each.most_pods is not None]
    if len(most) == len(groups) and any(each.most_pods != each.pods for each in groups):
        rows.append(_row("at most", sum(pods for _, pods in most), total(most)))
    columns = 6 if any(TPU in each.each for each in groups) else 5
    table = [row[:columns] for row in [("GROUP", "PODS", "CPU", "MEMORY", "GPU", "TPU"), *rows]]
    unlimited = [each.name for each in groups if each.most_pods is None]
    growth = [f"The autoscaler may grow {', '.join(unlimited)} without limit"] if unlimited else []
    return [*_aligned(table, numbers=True), *growth]


def _total(groups: Sequence[Group]) -> Resources:
    return total((each.each, each.pods) for each in groups)


def _row(name: str, pods: int, resources: Resources) -> tuple[str, ...]:
    return name, f"{pods:,}", *_amounts(resources)


def _amounts(resources: Resources) -> tuple[str, ...]:
    """CPU, memory, GPU and TPU."""
    cpu, memory, tpu = (resources.get(name, Quantity()) for name in ("cpu", "memory", TPU))
    unit, size = next((each for each in _MEMORY_UNITS if memory.nanos >= each[1] * 10**9), ("", 1))
    in_units = _number(Quantity(memory.nanos // size), 2)
    return _number(cpu, 3), f"{in_units}{unit}", _number(gpus(resources), 3), _number(tpu, 3)


def _number(amount: Quantity, decimals: int) -> str:
    return f"{Decimal(amount.nanos).scaleb(-9):,.{decimals}f}".rstrip("0").removesuffix(".")


def _aligned(rows: Sequence[Sequence[str]], *, numbers: bool = False) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pad = str.rjust if numbers else str.ljust
    return [
        "  ".join([first.ljust(widths[0]), *map(pad, rest, widths[1:])]).rstrip() for first, *rest in rows
    ]
