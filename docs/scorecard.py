"""Put the stored results' scorecard into the README: `make refresh` runs this."""

import re
from pathlib import Path

from reproduce.report import comparison, scorecard
from reproduce.tools import files


def with_scorecard(text: str, data: Path) -> str:
    """The text with the scorecard of the results in `data` between its two marks."""
    rows, claims = comparison.stored(data)
    table = scorecard.markdown(rows.values(), claims.values())
    return re.sub(r"(?s)(?<=<!-- scorecard -->\n).*(?=<!-- end -->)", lambda _: table, text)


if __name__ == "__main__":
    readme = Path("README.md")
    files.write({readme: with_scorecard(readme.read_text(encoding="utf-8"), Path("data"))})
