"""What `rayreconcile dev` asks of its machine."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class MachineOptions:
    directory: str
    api_port: int
    simulated: bool
    operator_flags: list[str]

    @property
    def kubeconfig(self) -> Path:
        return Path(self.directory, "kubeconfig")

    @property
    def operator_log(self) -> Path:
        return Path(self.directory, "operator.log")
