import pytest

HEAD = "id,question,answer_author,answered_at,answer\n"


def history(*answers):
    return HEAD + "".join(f"q,Itch,{answer}\n" for answer in answers)


def texts(store):
    return [answer.text for answer in store.history["q"].answers]


@pytest.mark.parametrize(
    ("first", "corrected"),
    [
        ("d7,2024-03-01,Take 50 mg", "d7,2024-03-01,Take 5 mg"),
        ("d7,,Cream", "d7,,Use a moisturiser"),
        (",,Craem", ",,Cream"),
        ("d8,2024-03-01,Cream", "d7,2024-03-01,Cream"),
        ("d7,2024-03-01,Cream", "d7,2024-03-02,Cream"),
    ],
)
def test_a_corrected_answer_with_no_id_replaces_the_old_one(load, store, first, corrected):
    load(history(first, "p3,,Rest"), "h.csv")
    report = load(history("p3,,Rest", corrected), "h.csv")
    assert (report.new, report.changed, report.corrected_answers) == (0, 1, 1)
    assert texts(store) == [corrected.split(",")[2], "Rest"]
    again = load(history(corrected, "p3,,Rest"), "h.csv")
    assert (again.new, again.changed, again.corrected_answers) == (0, 0, 0)


def test_a_correction_finds_its_own_among_one_authors_answers(load, store):
    load(history("d7,,Take 50 mg", "d7,,Rest wel"), "h.csv")
    load(history("d7,,Come back in May", "d7,,Rest well", "d7,,Take 5 mg"), "h.csv")
    assert texts(store) == ["Take 5 mg", "Rest well", "Come back in May"]


def test_the_wording_from_before_a_correction_can_come_back_as_another_answer(load, store):
    for answers in (["d7,,A"], ["d7,,B"], ["d7,,A", "d7,,B"], ["d7,,B", "d7,,A"]):
        load(history(*answers), "h.csv")
    assert texts(store) == ["B", "A"]


def test_a_later_file_of_further_answers_replaces_nothing(load, store):
    load(history("d7,2024-03-01,Cream", ",,Rest"), "h.csv")
    load("question_id,author,answered_at,text\nq,d7,2024-04-01,Any better?\nq,,,Me too\n", "more.csv")
    assert texts(store) == ["Cream", "Rest", "Any better?", "Me too"]


def test_an_answer_that_has_an_id_is_never_taken_for_a_correction(load, store):
    load("id,question,answer_id,answer\nq,Itch,a1,Cream\n", "h.csv")
    load(history(",,Rest"), "h.csv")
    assert texts(store) == ["Cream", "Rest"]
