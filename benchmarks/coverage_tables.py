"""The Markdown tables that the parts of `coverage.py` print."""

Cells = dict[str, str]  # a column of a table, by the name of each line


def print_table(title: str, columns: dict[str, list[Cells]]) -> None:
    """Print one column for each population. Its cells for several sizes stand together, as "a / b"."""
    print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
    for line in next(iter(columns.values()))[0]:
        cells = (" / ".join(size[line] for size in sizes) for sizes in columns.values())
        print(f"| {line} | {' | '.join(cells)} |", flush=True)
