"""Tables for the docs."""


def table(rows: list[dict[str, str]]) -> str:
    """Each row has its cells by heading. A column with nothing in it is left out."""
    headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    lines = [headings, ["---"] * len(headings)]
    lines += [[" ".join(row[h].split()).replace("|", r"\|") for h in headings] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
