"""Speed and memory. Each module has `measure()`, which gives (what, figure, target, whether it is met)."""

Line = tuple[str, float, str, bool]
