"""`mnl present`: build a lecture in a temporary folder, and serve it with Voilà."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import nbformat

from .. import course
from ..book import site
from .pages import SLIDES
from .screens import Lecture, choose, is_shown


def _numbers(words: Sequence[str]) -> list[int]:
    numbers: list[int] = []
    for word in " ".join(words).replace(",", " ").split() or words:
        span = re.fullmatch(r"(\d\d?)(?:[-–](\d\d?))?", word)
        if not (more := span and range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise ValueError(f"--chapters takes numbers, such as 0 1 4 or 0-2,4; got {word!r}.")
        numbers += more
    return numbers


def lecture_of(number: int | None, chapters: Sequence[str], source: Path | None) -> Lecture:
    """What she asked for, or an error that says why it cannot be shown."""
    if not number and not chapters:
        raise ValueError("name a lecture, 1 or 2, or some chapters, as in --chapters 0-2,4.")
    wanted, paths = _numbers(chapters), course.find(source)
    lecture, folder = choose(paths, number, wanted), paths[0].parent
    if missing := set(wanted) - {int(path.name[:2]) for path in paths}:
        raise ValueError(f"{folder} has no chapter {min(missing)}.")
    if not lecture.paths:
        raise ValueError(f"{folder} has no chapter of lecture {number}. Name some with --chapters.")
    bare = [path for path in lecture.paths if not any(map(is_shown, course.read(path).cells))]
    if bare:
        why = f"no cell is tagged slide in {', '.join(path.name for path in bare)}."
        if wanted or bare == lecture.paths:
            raise ValueError(f"{why} Give that tag to each cell that should start a screen.")
        print(f"Left out, since {why}")
    print(f"Showing {', '.join(path.stem for path in lecture.paths if path not in bare)}.")
    return lecture


def present(
    number: int | None,
    options: Sequence[str] = (),
    source: Path | None = None,
    chapters: Sequence[str] = (),
) -> None:
    if not find_spec("voila"):
        raise ValueError(
            f"the lectures need Voilà. In the environment {sys.prefix}, run\n"
            '  pip install "voila>=0.5.8"'
        )
    lecture = lecture_of(number, chapters, source)
    sys.stdout.flush()
    from .server import LectureServer

    with tempfile.TemporaryDirectory(prefix="mnl-lecture-", ignore_cleanup_errors=True) as scratch:
        # Voilà wants a file. The notebooks are read at each visit, so a reload shows her edits.
        nbformat.write(nbformat.v4.new_notebook(), path := Path(scratch, "lecture.ipynb"))
        # Voilà finds a template only by name, on Jupyter's search path.
        template = Path(scratch, "voila", "templates", "lecture")
        for folder, name in (SLIDES, "."), (site.HERE / "static", "static"):
            shutil.copytree(
                folder, template / name, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
        search = filter(None, [scratch, os.environ.get("JUPYTER_PATH")])
        os.environ |= {"JUPYTER_PATH": os.pathsep.join(search), "TQDM_DISABLE": "1"}
        LectureServer.launch_instance(list(options), notebook_path=str(path), lecture=lecture)
