import subprocess
import sys

import pytest


@pytest.mark.parametrize("package", ["cluster", "job", "service", "cronjob", "scheduling"])
def test_each_package_can_be_the_first_import(package):
    subprocess.run([sys.executable, "-c", f"import rayreconcile.reconcile.{package}"], check=True)
