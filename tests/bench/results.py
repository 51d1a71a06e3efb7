"""The raw figures of every run, one JSON object a line, saved as they come."""

import json
from statistics import median


class Results:
    def __init__(self, path):
        self._path = path
        self.runs = list(map(json.loads, path.read_text().splitlines())) if path.exists() else []

    def add(self, run):
        self._save([*self.runs, run])

    def forget(self, rows):
        self._save([each for each in self.runs if (each["workload"], each["side"]) not in rows])

    def of(self, workload, side):
        return [each for each in self.runs if (each["workload"], each["side"]) == (workload, side)]

    def median(self, workload, side, key):
        """Raises `LookupError` for what was not measured."""
        if not (values := [each[key] for each in self.of(workload, side) if key in each]):
            raise LookupError(workload, side, key)
        return median(values)

    def _save(self, runs):
        self.runs = runs
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text("".join(f"{json.dumps(each)}\n" for each in runs))
