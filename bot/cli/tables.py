"""Tables for the terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from engines.trainable import Figures, tabled_measures

MEASURES_ABREAST = 6


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    # In a file or a pipe there is no width to squeeze the figures into.
    Console(markup=False, highlight=False, width=None if Console().is_terminal else 200).print(table)


def print_figures(figures: Mapping[str, Figures]) -> None:
    measures = tabled_measures(figures)
    for start in range(0, len(measures), MEASURES_ABREAST):
        shown = measures[start : start + MEASURES_ABREAST]
        rows = [[name, *(f"{row[one]:.3f}" if one in row else "" for one in shown)] for name, row in figures.items()]
        print_table(["model", *shown], rows)
