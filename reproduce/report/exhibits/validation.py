"""The table of the models' cycle counts beside their judges'."""

import pandas as pd

from reproduce.papers.results import Table


def exhibits(lines: Table) -> dict[str, pd.DataFrame]:
    return {"validation": pd.DataFrame(lines).round(2)}
