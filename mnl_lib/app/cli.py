"""The `mnl` command. Each subcommand imports only what it needs."""

import argparse
import itertools
import sys
from collections.abc import Sequence
from pathlib import Path

from .console import spell_out_symbols

_OURS = {"-h", "--help", "--from", "--chapters"}
# The options of JupyterLab and Voilà that take no value. Asking them would take seconds.
_FLAGS = """-y --allow-root --autoreload --classic-tree --collaborative --core-mode --custom-css
    --debug --dev-mode --expose-app-in-browser --extensions-in-dev-mode --generate-config
    --no-browser --no-script --script --show-config --show-config-json --show-margins
    --skip-dev-build --splice-source --watch""".split()  # noqa: SIM905


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mnl", description="The MNL bandit course.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str, folder: str | None = None) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        if folder:
            where = f"default: {folder}"
            made.add_argument("folder", nargs="?", type=Path, default=folder, help=where)
        return made

    lab = command("lab", "open your own copy of the notebooks; other options go to JupyterLab")
    where = "default: the copy that you are in, or else mnl-course"
    lab.add_argument("folder", nargs="?", type=Path, help=where)
    verify = command("verify", "check the claims of the proof")
    verify.add_argument("ids", nargs="*", metavar="ID", help="such as P3; default: all")
    verify.add_argument("--seed", type=int, default=0)
    verify.add_argument("--json", action="store_true", help="print the evidence as JSON")
    present = command("present", "open a lecture; other options go to Voilà")
    present.add_argument("lecture", nargs="?", type=int, choices=(1, 2))
    text = "show these chapters instead, in this order: 0 1 4, or 0-2,4"
    present.add_argument("--chapters", nargs="+", default=[], metavar="NUMBERS", help=text)
    figures = command("figures", "write the opening picture of every explorer", "figures")
    figures.add_argument("--format", choices=("png", "svg", "pdf"), default="png")
    site = command("site", "build the course as a static book", "site")
    for made in (present, site):
        text = "a folder of your own notebooks, to use in place of the course's"
        made.add_argument("--from", dest="source", type=Path, metavar="NOTEBOOKS", help=text)
    refresh = command("refresh", "run notebooks and save them in place with their new outputs")
    refresh.add_argument("notebooks", nargs="+", type=Path)
    return parser


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Our words, and the server's: in "--port 9000" 9000 is no folder, but in "-y 9000" it is."""
    ours: list[str] = []
    theirs: list[str] = []
    for before, word in itertools.pairwise(["", *words]):
        option = word if word.startswith("-") else before
        is_value = before.startswith("-") and "=" not in before and before not in _FLAGS
        servers = (word.startswith("-") or is_value) and option.partition("=")[0] not in _OURS
        (theirs if servers else ours).append(word)
    return ours, theirs


def _run(arguments: argparse.Namespace, options: list[str]) -> int:
    match arguments.command:
        case "lab":
            from .lab import open_lab

            open_lab(arguments.folder, options)
        case "verify":
            from ..claims.report import verify_command

            return verify_command(arguments.ids, arguments.seed, arguments.json)
        case "present":
            from .lectures.present import present

            present(arguments.lecture, options, arguments.source, arguments.chapters)
        case "figures":
            from .figures import write_figures

            write_figures(arguments.folder, arguments.format)
        case "site":
            from .book.site import build_site

            build_site(arguments.folder, arguments.source)
        case "refresh":
            from .refresh import refresh

            for path in arguments.notebooks:
                refresh(path)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    spell_out_symbols()
    words = list(sys.argv[1:] if argv is None else argv)
    options: list[str] = []
    if words[:1] in (["lab"], ["present"]):
        words, options = _split(words)
    arguments = _parser().parse_args(words)
    try:
        return _run(arguments, options)
    except (ValueError, OSError) as error:
        print(f"mnl {arguments.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
