"""The `mnl` command. Each subcommand imports only what it needs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mnl", description="The MNL bandit course.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str, folder: str | None = None) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        if folder:
            where = f"default: {folder}"
            made.add_argument("folder", nargs="?", type=Path, default=folder, help=where)
        return made

    command("lab", "copy the notebooks and open them; other options go to JupyterLab", "mnl-course")
    verify = command("verify", "check the claims of the proof")
    verify.add_argument("ids", nargs="*", metavar="ID", help="such as P3; default: all")
    verify.add_argument("--seed", type=int, default=0)
    verify.add_argument("--json", action="store_true", help="print the evidence as JSON")
    present = command("present", "open a lecture; other options go to Voilà")
    present.add_argument("lecture", type=int, choices=(1, 2))
    figures = command("figures", "write the opening picture of every explorer", "figures")
    figures.add_argument("--format", choices=("png", "svg", "pdf"), default="png")
    command("site", "build the course as a static book", "site")
    refresh = command("refresh", "run notebooks and save them in place with their new outputs")
    refresh.add_argument("notebooks", nargs="+", type=Path)
    return parser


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

            present(arguments.lecture, options)
        case "figures":
            from .figures import write_figures

            write_figures(arguments.folder, arguments.format)
        case "site":
            from .book.site import build_site

            build_site(arguments.folder)
        case "refresh":
            from .notebooks import refresh

            for path in arguments.notebooks:
                refresh(path)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    options: list[str] = []
    if words[:1] in (["lab"], ["present"]) and not {"-h", "--help"} & set(words):
        # From the first option on, all is the server's: in "--port 9000", 9000 is no folder.
        cut = next((i for i, word in enumerate(words) if word.startswith("-")), len(words))
        words, options = words[:cut], words[cut:]
    arguments = _parser().parse_args(words)
    try:
        return _run(arguments, options)
    except (ValueError, OSError) as error:
        print(f"mnl {arguments.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
