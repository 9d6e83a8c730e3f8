"""The error that bad input raises."""

import sys
import traceback


def cell_of(file: str) -> str | None:
    """The notebook cell, such as In[3], that IPython runs under the name of this temporary file."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    label = shell and shell.compile.format_code_name(file)
    return label[1] if label else None


class InputError(ValueError):
    """A user's mistake, told in one sentence. A notebook shows the sentence and its place, not our calls."""

    def _render_traceback_(self) -> list[str]:
        sentence, frames = f"ValueError: {self}", traceback.extract_tb(self.__traceback__)
        places = [f"Cell {cell}, line {f.lineno}" for f in frames if (cell := cell_of(f.filename))]
        return [sentence] if str(self).startswith("Cell ") or not places else [f"{places[-1]}:", sentence]
