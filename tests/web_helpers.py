"""What the tests of the static build share. They use the build in web/dist."""

import os
import shutil
import subprocess

import pytest

from helpers import ROOT

WEB = ROOT / "web"
BUILT = WEB / "dist"
needs_build = pytest.mark.skipif(
    not BUILT.is_dir() and not os.environ.get("CI"), reason="needs npm install and npm run build in web"
)


def run(program, *arguments, cwd, succeeds=True, **more):
    command = [shutil.which(program), *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=900, **more)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done
