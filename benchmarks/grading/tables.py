"""Markdown tables, printed a row at a time."""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: object) -> None:
    row(*titles)
    row(*["---"] * len(titles))
