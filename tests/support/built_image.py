"""An image in buildah's storage, run under bubblewrap as a kubelet would run a pod of it."""

import json
import os
import signal
import subprocess
from pathlib import Path

from tests.support.operator import OperatorProcess

ACCOUNT = "/run/secrets/kubernetes.io/serviceaccount"


def _buildah(*arguments):
    return subprocess.check_output(["buildah", *arguments], text=True).strip()


class BuiltImage:
    def __init__(self, name):
        self._name = name

    def __enter__(self):
        self.config = json.loads(_buildah("inspect", "--type=image", self._name))["OCIv1"]["config"]
        self._container = _buildah("from", "--pull-never", self._name)
        self._root = Path(_buildah("mount", self._container))
        return self

    def __exit__(self, *_):
        _buildah("rm", self._container)

    def pod(self, spec, volumes, account, folder, *flags, env):
        """`volumes` and `account` hold the text of files by name. The pod shares this machine's loopback."""
        (manager,), process = spec["containers"], Pod(Path(), folder / "operator.log")
        mounts = {each["mountPath"]: volumes[each["name"]] for each in manager["volumeMounts"]}
        process.command = ["bwrap", "--ro-bind", self._root, "/", "--proc", "/proc", "--dev", "/dev"]
        for number, (path, files) in enumerate((mounts | {ACCOUNT: account}).items()):
            (self._root / path.lstrip("/")).mkdir(parents=True, exist_ok=True)
            (source := folder / f"volume-{number}").mkdir()
            for name, text in files.items():
                (source / name).write_text(text)
            process.command += ["--ro-bind", source, path]
        user, group = self.config["User"].split(":")
        process.command += ["--unshare-pid", "--as-pid-1", "--die-with-parent", "--chdir", "/"]
        process.command += ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups"]
        process.command += ["--bounding-set=-all", "--no-new-privs", "--pdeathsig=keep"]
        process.command += [*manager["command"], *manager["args"], *flags]
        # A container runtime gives this home to a user that the image does not list.
        process.env = {"HOME": "/"} | dict(each.split("=", 1) for each in self.config["Env"])
        process.env |= {each["name"]: each["value"] for each in manager["env"]} | env
        return process


class Pod(OperatorProcess):
    def stop(self):
        """The signal goes to the pod's first process, since bubblewrap does not pass it on."""
        pid = self.process.pid
        os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGTERM)
        return self.wait()
