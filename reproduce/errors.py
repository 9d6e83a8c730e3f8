"""The error that bad input raises."""

import traceback


class InputError(ValueError):
    """A user's mistake, told in one sentence. A notebook shows the sentence and its place, not our calls."""

    def _render_traceback_(self) -> list[str]:
        from IPython import get_ipython

        sentence, places = f"ValueError: {self}", []
        for frame, line in traceback.walk_tb(self.__traceback__):
            if cell := get_ipython().compile.format_code_name(frame.f_code.co_filename):
                places.append(f"Cell {cell[1]}, line {line}")
        return [sentence] if str(self).startswith("Cell ") or not places else [f"{places[-1]}:", sentence]
