def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula."""
    return "'" + cell if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r")) else cell
