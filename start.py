"""Set up the course and open it: `python3 start.py`. To run every test: `python3 start.py test`.

Other words go on to `mnl lab`, or to pytest. `python3 start.py notebooks` opens the originals.
"""

import hashlib
import os
import platform
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

# This comes first, and the file uses no syntax newer than 3.6, so that an old Python gets here.
NEWEST = 13 if (sys.platform, platform.machine()) == ("darwin", "x86_64") else 14  # For numba.
if not (3, 11) <= sys.version_info[:2] <= (3, NEWEST):
    sys.exit(
        f"On this computer the course needs Python 3.11 to 3.{NEWEST}, and this is"
        f" {platform.python_version()}. Get one from python.org, and run this file with it."
    )

ROOT = Path(__file__).resolve().parent
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
STAMP = "installed.txt"  # Marks an environment as ours. It holds its place, and what is in it.


def own_environment() -> Path:
    """.venv, unless something that we did not make has that name."""
    places = [path for path in (ROOT / ".venv", ROOT / ".venv-mnl") if not path.is_symlink()]
    ours = [path for path in places if (path / STAMP).is_file()]
    unused = [path for path in places if not path.exists()]
    if not ours + unused:
        sys.exit(".venv and .venv-mnl are both in use for something else. Rename one of them.")
    return (ours + unused)[0]


def fingerprint(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()


def works(python: Path) -> bool:
    """It does not once the Python that it was made from is removed or upgraded."""
    command = [str(python), "-c", "import pip"]
    return python.exists() and not subprocess.run(command, capture_output=True).returncode


def pip_install(python: Path, words: list[str]) -> None:
    """Show a dot now and then, and pip's own words only if it fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        command = [str(python), "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
        pip = subprocess.Popen(command + words, cwd=ROOT, stdout=log, stderr=log)
        while pip.returncode is None:
            try:
                pip.wait(3)
            except subprocess.TimeoutExpired:
                print(".", end="", flush=True)
        print()
        if pip.returncode:
            log.seek(0)
            raise OSError(f"pip says\n{log.read()}")


def install(home: Path, requirements: str) -> None:
    """Update in place, so that packages which she added stay. An interrupted install goes on."""
    python, stamp, place = home / PYTHON, home / STAMP, fingerprint(os.fsencode(home))
    wanted = fingerprint(*((ROOT / name).read_bytes() for name in (requirements, "pyproject.toml")))
    lines = stamp.read_text().splitlines() if stamp.exists() else []
    done = dict(line.partition(" ")[::2] for line in lines)
    if not works(python):
        if python.exists() or python.is_symlink():
            print(f"{home.name} has lost its Python. You may need to add your own packages again.")
        done = {}
    moved = done.get("place", place) != place
    if done.get(requirements) == wanted and not moved:
        return

    print(f"Installing the course into {home.name}. This can take a few minutes.", flush=True)
    home.mkdir(exist_ok=True)
    stamp.write_text(f"place {done.get('place', place)}\n")
    if moved or not done:
        for link in filter(Path.is_symlink, python.parent.glob("python*")):
            link.unlink()  # venv would leave it pointing at the old Python.
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    # Installed commands hold the environment's path, so after a move they are made again.
    pip_install(python, ["-r", requirements, *["--force-reinstall", "pip"] * moved])
    done = {**({} if moved else done), "place": place, requirements: wanted}
    stamp.write_text("".join(f"{key} {value}\n" for key, value in done.items()))


def main(words: list[str]) -> int:
    home, testing = own_environment(), words[:1] == ["test"]
    try:
        install(home, "requirements-test.txt" if testing else "requirements.txt")
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The install failed: {error}\nMend that, then run this command again.")
    if testing:
        command = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup"]
    else:
        command = ["mnl_lib", "lab"]
    # As if activated, so that terminals and `!mnl` in a notebook find the same environment.
    path = os.pathsep.join([str((home / PYTHON).parent), os.environ.get("PATH", "")])
    child = subprocess.Popen(
        [str(home / PYTHON), "-m", *command, *words[testing:]],
        cwd=ROOT,
        env={**os.environ, "PATH": path},
    )
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The child hears Ctrl-C itself, and tidies up.
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this command again to finish the install.")
