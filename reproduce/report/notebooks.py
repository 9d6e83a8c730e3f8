"""The `notebooks` command: runs each notebook in a fresh kernel, and writes it as an HTML page."""

import argparse
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

import reproduce
from reproduce.report import SHARED, pages
from reproduce.tools import files
from reproduce.tools.pool import parallel

# JupyterLab writes this on opening a notebook, and marks it as changed if it had anything else.
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="notebooks to run (default: all)")
    parser.add_argument("--source", type=Path, default="notebooks", metavar="DIR", help="read from here")
    parser.add_argument("--out", type=Path, default=Path("html"), metavar="DIR", help="write the pages here")
    parser.add_argument("--refresh", action="store_true", help="also store the outputs in the notebooks")


def _execute(path: Path, shared: str) -> Any:
    """The notebook with fresh outputs, and nothing in it that varies from run to run."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a notebook") from None
    # This interpreter and this copy of the package, whatever kernels the user has installed.
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    search = filter(None, [str(Path(reproduce.__file__).parents[1]), os.environ.get("PYTHONPATH")])
    environment = {SHARED: shared, **os.environ, "PYTHONPATH": os.pathsep.join(search)}
    client = NotebookClient(notebook, manager, record_timing=False, coalesce_streams=True)
    client.extra_arguments = ["--log-level=ERROR"]
    with TemporaryDirectory() as empty:  # so that no notebook can lean on files of an earlier run
        try:
            client.execute(cwd=empty, env=environment, cleanup_kc=True)
        except CellExecutionError as error:
            cause = " ".join(f"{error.ename}: {error.evalue}".split())
            raise ValueError(f"{path}, code cell {client.code_cells_executed}: {cause}") from None
        except DeadKernelError:
            raise ValueError(f"{path}, code cell {client.code_cells_executed}: the kernel died") from None
    notebook.metadata.kernelspec, notebook.nbformat_minor = _KERNEL, 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":  # progress bars, with their timings, go to stderr
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def main(args: argparse.Namespace) -> int:
    found = sorted(args.source.glob("[!.]*.ipynb"), key=lambda path: (path.stem != "index", path.stem))
    paths = {path.stem: path for path in found}
    if not paths:
        raise ValueError(f"no notebooks in {args.source}; run this in a checkout, or pass --source")
    chosen = [Path(name).stem for name in args.names] or list(paths)
    for name in chosen:
        if name not in paths:
            raise ValueError(f"unknown notebook {name!r}; choose from {', '.join(paths)}")
    args.out.mkdir(parents=True, exist_ok=True)

    with TemporaryDirectory() as shared:  # the index goes last, and finds the papers there
        notebooks = parallel({n: partial(_execute, paths[n], shared) for n in chosen if n != "index"})
        if "index" in chosen:
            notebooks = {"index": _execute(paths["index"], shared), **notebooks}
    linked = [name for name in paths if name in chosen or (args.out / f"{name}.html").exists()]
    contents = {args.out / path: text for path, text in pages.render(notebooks, args.source, linked).items()}
    if args.refresh:
        contents |= {paths[name]: nbformat.writes(book) + "\n" for name, book in notebooks.items()}
    files.write(contents)
    print(f"Ran {', '.join(notebooks)}. Open {args.out / f'{chosen[0]}.html'}.")
    return 0
