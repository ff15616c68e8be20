"""Set up the course and open it: `python3 start.py`. To run every test: `python3 start.py test`.

Other options go on to JupyterLab, or to pytest.
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"


def fingerprint() -> str:
    """Changes with the requirements, the Python version or the folder's place."""
    files = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    return hashlib.sha256(
        files + os.fsencode(ROOT) + repr(sys.version_info[:2]).encode()
    ).hexdigest()


def install() -> None:
    """The stamp is written last, so an interrupted install starts again from nothing."""
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == fingerprint():
        return
    if Path(sys.prefix).resolve() == VENV.resolve():
        sys.exit(".venv must be rebuilt, but it is in use. Run `deactivate`, then this again.")
    print("Installing the course into .venv. This takes a few minutes, once.", flush=True)
    STAMP.unlink(missing_ok=True)
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
        pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
        subprocess.run([*pip, "-r", "requirements.txt"], cwd=ROOT, check=True)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The install failed: {error}\nMend that, then run this command again.")
    STAMP.write_text(fingerprint())


def main(words: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"The course needs Python 3.11 to 3.13, and this is {sys.version.split()[0]}.")
    install()
    if words[:1] == ["test"]:
        command = [
            "pytest",
            "--numprocesses=auto",
            "--maxprocesses=4",
            "--dist=loadgroup",
            *words[1:],
        ]
    else:
        command = ["mnl_lib", "lab", "notebooks", *words]
    # As if activated, so that terminals and `!mnl` in a notebook find the same environment.
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    child = subprocess.Popen(
        [str(PYTHON), "-m", *command], cwd=ROOT, env={**os.environ, "PATH": path}
    )
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The child hears Ctrl-C itself, and tidies up.
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this command again to finish the install.")
