"""Installs conda-forge's build of a Python release, and packages for it: fetch_python.py VERSION REQUIREMENTS FOLDER.

The tests run the code for boards on the oldest and the newest Python, and a distribution has only one. A copy of the
request in the folder marks it as done, so a changed pin is fetched again.
"""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

import rattler


async def install_interpreter(version: str, folder: Path) -> None:
    packages = await rattler.solve(
        ["conda-forge"], [f"python={version}", "pip"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, folder, show_progress=False)


def main(version: str, requirements: Path, folder: Path) -> None:
    request = f"{version}\n{requirements.read_text()}"
    mark = folder / "fetched.txt"
    if mark.exists() and mark.read_text() == request:
        return
    print(f"Installing Python {version}", flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    asyncio.run(install_interpreter(version, folder))
    pip = [str(folder / "bin/python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "install", "--root-user-action=ignore", "--only-binary=:all:", "--requirement", str(requirements)],
        check=True,
    )
    mark.write_text(request)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
