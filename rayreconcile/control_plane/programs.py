"""Finds Kubernetes programs, installing them from conda-forge into the user's cache on first use."""

import asyncio
import fcntl
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KUBERNETES_VERSION = "1.34.3"
PACKAGES = {
    "etcd": "etcd",
    "kube-apiserver": f"kubernetes-server=={KUBERNETES_VERSION}",
    "kube-controller-manager": f"kubernetes-server=={KUBERNETES_VERSION}",
    "kube-scheduler": f"kubernetes-server=={KUBERNETES_VERSION}",
    "kubectl": f"kubernetes-client=={KUBERNETES_VERSION}",
    "helm": "kubernetes-helm",
    "kustomize": "kustomize",
    "argocd": "argocd-cli",
    "valkey-server": "valkey-server",
}


class ProgramError(Exception):
    """A program could not be installed or started."""


def program(name: str) -> Path:
    """The path of one of `PACKAGES`. A copy in the folder `$KUBEBUILDER_ASSETS` comes first."""
    assets = os.environ.get("KUBEBUILDER_ASSETS")
    if assets and Path(assets, name).exists():
        return Path(assets, name).absolute()
    package = PACKAGES[name]
    prefix = cache_directory() / "programs" / package.replace("==", "-")
    installed = prefix / "installed"
    if not installed.exists():
        prefix.mkdir(parents=True, exist_ok=True)
        with (cache_directory() / "programs.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed.exists():
                _install(package, prefix)
                installed.touch()
    return prefix / "bin" / name


def cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rayreconcile")


def _install(package: str, prefix: Path) -> None:
    print(f"Installing {package} from conda-forge into {prefix}", file=sys.stderr, flush=True)
    try:
        # On a thread, because the caller may be inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _solve_and_install(package, prefix)).result()
    except Exception as error:  # rattler's errors share no narrower base
        raise ProgramError(
            f"cannot install {package} from conda-forge: {error}. "
            "To use programs that you already have, set KUBEBUILDER_ASSETS to their folder."
        ) from error


async def _solve_and_install(package: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=cache_directory() / "repodata", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache_directory() / "packages", show_progress=True)
