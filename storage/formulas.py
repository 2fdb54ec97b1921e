"""Which CSV cells a spreadsheet would run as formulas. An export puts an apostrophe before each."""

_SIGNS = tuple("=+-@＝＋－＠")


def needs_escape(cell: str) -> bool:
    # A text that looks escaped already is escaped again, so that it comes back whole.
    text = cell.lstrip("'")
    return text.lstrip().startswith(_SIGNS) or text.startswith(("\t", "\r"))


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if needs_escape(cell) else cell
