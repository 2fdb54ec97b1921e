"""Prints the starter's accuracy on the model-written questions of routing_draws/, a file for each language.

    python -m benchmarks.routing_languages

A line holds a department, a tab and a question. Do not add a question's words to the lexicon because it is missed.
"""

from pathlib import Path
from statistics import mean

from benchmarks.routing import print_heading, print_row
from engines.lexicon import load_lexicon
from engines.records import Question
from engines.routing.starter import StarterRouter
from engines.text.encoder_cache import load_encoder
from engines.text.reading import Reader

DRAWS = Path(__file__).with_name("routing_draws")


def main() -> None:
    lexicon = load_lexicon()
    reader = Reader(load_encoder(), lexicon.terms)
    starter = StarterRouter(lexicon.departments, lexicon, reader)
    print_heading("Language", "top-1", "top-3")
    for path in sorted(DRAWS.glob("*.tsv")):
        cases = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        places = [
            list(starter.route(Question(id="q", text=text), reader.read(text))).index(right) for right, text in cases
        ]
        print_row(f"{path.stem}, {len(cases)} questions", [mean(place < top for place in places) for top in (1, 3)])


if __name__ == "__main__":
    main()
