"""Runs clang-tidy on every source file of a finished build: tidy.py [FOLDER...].

clang-tidy spends some twenty seconds on the library headers of each file, so each folder of the product is checked as
one translation unit. File-local names must therefore differ within a folder. The test programs under each top folder of
tests/ are one unit too, each in a namespace of its own.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "lint"

Command = dict[str, str]


def is_test_program(source: Path) -> bool:
    return source.name.startswith("tst_")


def group_of(source: Path) -> Path:
    if is_test_program(source):
        return Path(*source.parts[:2], "programs")
    return source.with_suffix("") if source.parts[0] == "tests" else source.parent


def sources_of(command: Command) -> list[Command]:
    """A command for each source file that `command` compiles, which is several for one of cmake/Units.cmake's."""
    file = command["file"]
    if Path(file).parent != ROOT / "build" / "units":
        return [command]
    members = re.findall(r'#include "(.*)"', Path(file).read_text())
    flags = command["command"].replace(" -Wno-subobject-linkage", "")
    return [{**command, "file": member, "command": flags.replace(file, member)} for member in members]


def group_commands(folders: list[str]) -> dict[str, list[Command]]:
    groups: dict[str, list[Command]] = defaultdict(list)
    compiled = json.loads((ROOT / "build" / "compile_commands.json").read_text())
    for command in (member for unit in compiled for member in sources_of(unit)):
        source = Path(command["file"]).relative_to(ROOT)
        if source.parts[0] != "build" and (not folders or str(source).startswith(tuple(folders))):
            groups[str(group_of(source))].append(command)
    return groups


def text_of_unit(sources: list[Path]) -> str:
    headers, bodies = [], []
    for source in sources:
        body = f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n'
        if is_test_program(source):
            # Its headers come first, so that they are not read again inside the namespace.
            preamble = source.read_text().partition("namespace")[0]
            headers += re.findall(r'^#include (?:<.*>|".*\.h")\n', preamble, re.MULTILINE)
            body = f"namespace {source.stem} {{\n{body}}}\n"
        bodies.append(body)
    return "".join([*dict.fromkeys(headers), *bodies])


def unify(name: str, commands: list[Command]) -> Command:
    # Clang's analyzer follows included source files only from a file with this word in its name.
    unit = WORK / f"UnifiedSource-{name.replace('/', '-')}.cpp"
    sources = sorted({command["file"] for command in commands})
    unit.write_text(text_of_unit([Path(source) for source in sources]))
    first = commands[0]
    # Clang cannot read GCC's precompiled headers.
    flags = re.sub(r' -Winvalid-pch -include ("[^"]*"|\S+)', "", first["command"])
    # A list of vendors sees more headers than the files beside it.
    views = sorted({view for command in commands for view in re.findall(r' -I(?:"[^"]*"|\S+)', command["command"])})
    flags += "".join(views)
    return {"directory": first["directory"], "file": str(unit), "command": flags.replace(first["file"], str(unit))}


def check(unit: Command) -> bool:
    result = subprocess.run(["clang-tidy", "-p", WORK, "--quiet", unit["file"]], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(folders: list[str]) -> int:
    WORK.mkdir(exist_ok=True)
    groups = sorted(group_commands(folders).items(), key=lambda group: -len(group[1]))
    units = [unify(name, commands) for name, commands in groups]
    (WORK / "compile_commands.json").write_text(json.dumps(units))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(check, units))
    print(f"clang-tidy: {sum(passed)} of {len(units)} units are clean")
    return 0 if units and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
