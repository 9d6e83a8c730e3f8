"""The command line. A command's module is imported only when it is chosen, so that each starts quickly."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import reproduce
from reproduce.report import PAPERS, STUDIES
from reproduce.tools.pool import collect_garbage_seldom

_PAPER = "regenerate {}'s paper, keeping the others' rows"
# Each names a module with add_arguments(parser) and main(args), but for `list`, which is here.
COMMANDS = {
    "all": ("report.regenerate", "compute everything, write data/ and figures/, print the scorecard"),
    **{name: ("report.regenerate", _PAPER.format(name.capitalize())) for name in PAPERS},
    "list": ("", "name the ciphers, machines, papers and studies"),
    "notebooks": ("report.notebooks", "run each notebook in a fresh kernel and render it as HTML"),
    "explain": ("tools.explain", "say why a cipher takes its cycles on a machine"),
    "export": ("tools.export", "print a compiled cipher as GNU assembly"),
    "time": ("tools.timing", "call a function of an assembly file and count its cycles"),
    "draw": ("tools.draw", "save a picture of a trace, a schedule, a timeline or an explanation"),
    "sweep": ("tools.sweep", "time ciphers by machines by parameters"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _list(args: argparse.Namespace) -> int:
    from reproduce.ciphers import CIPHERS
    from reproduce.models import MACHINES

    known = {"ciphers": CIPHERS, "machines": MACHINES, "papers": PAPERS, "studies": STUDIES}
    for kind, names in known.items():
        print(f"{kind + ':':9}", *names)
    return 0


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    about = "Replicate four papers on how fast ciphers run on processors."
    parser = _Parser(prog="python -m reproduce", description=about)
    parser.add_argument("--version", action="version", version=f"reproduce {reproduce.__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, (where, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if not where:
            command.set_defaults(main=_list)
        elif name == chosen:
            module = import_module(f"reproduce.{where}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str]) -> int:
    """The exit status: 0, 1 for a failed check, 2 for bad input, 130 for Ctrl-C."""
    try:
        parser = _parser(argv[0] if argv else None)
        args = parser.parse_args(argv)
        if args.command is None:
            parser.print_help()
            return 0
        status = args.main(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print("error:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    collect_garbage_seldom()
    sys.exit(main(sys.argv[1:]))
