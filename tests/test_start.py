"""start.py, on a stand-in project that installs nothing and so needs no network."""

import shutil
import subprocess
import sys
from pathlib import Path


def test_installs_once_recovers_and_passes_options_on(tmp_path):
    root = tmp_path / "a folder with spaces"
    (root / "mnl_lib").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "start.py", root)
    (root / "mnl_lib" / "__main__.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)")
    (root / "pyproject.toml").write_text("")

    def start(requirements):
        (root / "requirements.txt").write_text(requirements)
        command = [sys.executable, root / "start.py", "--port", "1"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    broken = start("./no-such-folder")
    assert broken.returncode == 1 and "The install failed" in broken.stderr
    assert "Traceback" not in broken.stderr

    (root / ".venv" / "debris").touch()
    first = start("")
    assert "Installing" in first.stdout and not (root / ".venv" / "debris").exists()

    again = start("")
    assert (again.returncode, again.stdout.strip()) == (7, "['lab', 'notebooks', '--port', '1']")
    assert "Installing" in start("# changed").stdout
