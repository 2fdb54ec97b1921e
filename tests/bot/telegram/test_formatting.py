"""Formatting, links, quotes, forwards and replaced media arrive as they were sent. All texts are model-written."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bot.core.outgoing import Message, bold, of_person, quote
from bot.sandbox.markup import parse
from bot.sandbox.text import utf16_length
from bot.telegram.formatting import as_html, rich_text
from bot.telegram.update_fields import EntityFields
from tests.bot.community import CRISIS, SKIN, having, newest, pinged

DOSE = "Take 20 10 mg at night"
LEAFLET = "https://example.org/leaflet?dose=10&unit=mg"
STYLES = ["bold", "italic", "underline", "strikethrough", "spoiler", "text_link"]


def entity(kind, text, words, **more):
    offset = utf16_length(text[: text.index(words)])
    return {"type": kind, "offset": offset, "length": utf16_length(words)} | more


def styled(message, kind):
    units = message.text.encode("utf-16-le")
    found = [one for one in message.content.entities if one["type"] == kind]
    return [units[2 * one["offset"] : 2 * (one["offset"] + one["length"])].decode("utf-16-le") for one in found]


def links(message):
    return [one["url"] for one in message.content.entities if one["type"] == "text_link"]


def photo(name):
    return [{"file_id": name, "file_unique_id": name, "width": 1, "height": 1}]


def photos(chat):
    return [one.extra_fields["photo"][0]["file_id"] for one in chat.received if "photo" in one.extra_fields]


def letters_with_styles(text, entities):
    found, offset = [], 0
    for letter in text:
        over = [one for one in entities if one["offset"] <= offset < one["offset"] + one["length"]]
        found.append((letter, {(one["type"], one.get("url")) for one in over if one["type"] in STYLES}))
        offset += utf16_length(letter)
    return found


def relayed(text, entities):
    words = rich_text(text, [EntityFields(**one) for one in entities])
    return [
        parse(as_html(body["lines"]), "HTML") for body in Message([bold("Title"), quote(words, of_person(1))]).bodies()
    ]


@st.composite
def styled_texts(draw):
    pieces = st.sampled_from(["<", "&", ">", '"', "&amp;", "</b>", "😀", "👩‍⚕️", "药", " ", "\n", "20", "~~", "a"])
    text = draw(st.lists(pieces, min_size=1, max_size=12).map("".join).map(str.strip).filter(bool))
    entities = []
    for kind in draw(st.lists(st.sampled_from(STYLES), max_size=5)):
        start = draw(st.integers(0, len(text) - 1))
        words = text[start : draw(st.integers(start + 1, len(text)))]
        link = {"url": LEAFLET + '&q="<'} if kind == "text_link" else {}
        entities.append({"type": kind, "offset": utf16_length(text[:start]), "length": utf16_length(words)} | link)
    return text, entities


@pytest.mark.quick
@seed(15)
@settings(max_examples=200, deadline=None, database=None)
@given(styled_texts())
def test_any_text_arrives_with_the_same_letters_and_styles(sent):
    (shown,) = relayed(*sent)
    assert letters_with_styles(shown.plain, shown.entities)[len("Title\n") :] == letters_with_styles(*sent)


def test_more_formatting_than_telegram_shows_still_marks_every_strike():
    text = "20 10 " * 120
    (shown,) = relayed(text, [{"type": "strikethrough", "offset": 6 * at, "length": 2} for at in range(120)])
    assert shown.plain.count("~~20~~ 10") == 120


def test_a_text_too_long_for_one_message_keeps_its_strikes_and_links():
    text = "word " * 814 + DOSE
    entities = [entity("strikethrough", text, "20"), entity("text_link", text, "night", url=LEAFLET)]
    shown = " ".join(part.plain for part in relayed(text, entities))
    assert "~~20~~ 10" in shown and LEAFLET in shown


def test_the_senders_own_block_quote_stays_set_apart():
    text = "Double the dose\nThat leaflet is wrong"
    (shown,) = relayed(text, [entity("blockquote", text, "Double the dose")])
    assert "“Double the dose”\nThat leaflet is wrong" in shown.plain


async def test_a_struck_dose_and_a_link_reach_the_patient_and_the_moderator(c):
    doctor = c.doctor()
    await c.ask()
    text = f"😀 {DOSE}, as this leaflet says"
    entities = [entity("strikethrough", text, "20"), entity("text_link", text, "this leaflet", url=LEAFLET)]
    await c.say(doctor, text, reply_to=newest(doctor, SKIN), entities=entities)
    answer = newest(c.group, "Answer to #1")
    assert (styled(answer, "strikethrough"), styled(answer, "text_link")) == (["20"], ["this leaflet"])
    assert links(answer) == [LEAFLET]
    assert not having(c.moderator, "20 10")


async def test_a_question_its_caption_and_its_additions_keep_their_formatting(c):
    doctor = c.doctor()
    text = f"/ask 😀 {SKIN} I take 20 10 mg"
    await c.say(c.patient, None, caption=text, photo=photo("rash"), caption_entities=[entity("bold", text, "elbows")])
    more = "The itching has lasted 3 5 weeks"
    await c.say(c.patient, more, entities=[entity("strikethrough", more, "3")])
    ping = newest(doctor, SKIN)
    assert "elbows" in styled(ping, "bold") and styled(ping, "strikethrough") == ["3"]


async def test_a_moderators_link_reaches_the_person(c):
    await c.say(c.patient, CRISIS)
    await c.press(c.moderator, newest(c.moderator, "Possible suicide"), "Take this")
    await c.say(c.moderator, "Read this", entities=[entity("text_link", "Read this", "this", url=LEAFLET)])
    assert links(newest(c.patient, "From a moderator")) == [LEAFLET]


@pytest.mark.parametrize("change", [{"type": "strikethrough"}, {"type": "text_link", "url": LEAFLET}])
async def test_an_edit_that_only_strikes_or_links_words_sends_a_correction(c, change):
    doctor = c.doctor()
    await c.ask()
    text = "Use a plain moisturiser. Take 40 tablets."
    sent = await c.answer(doctor, text)
    doctor.edit(sent, text, entities=[entity("", text, "Take 40 tablets.") | change])
    await c.settle()
    for message in (newest(c.group, "Correction"), newest(c.group, "Answer to #1")):
        assert styled(message, change["type"]) == ["Take 40 tablets."]


async def test_an_edit_that_only_adds_emphasis_changes_the_answer_quietly(c):
    doctor = c.doctor()
    await c.ask()
    sent = await c.answer(doctor)
    doctor.edit(sent, sent.text, entities=[entity("underline", sent.text, "twice")])
    await c.settle()
    assert styled(newest(c.group, "Answer to #1"), "underline") == ["twice"] and not having(c.group, "Correction")


async def test_words_quoted_from_the_group_reach_the_doctor(c):
    doctor = c.doctor("Dr Owl", "dermatology", "pediatrics", "general")
    talk = await c.say(c.sandbox.person("Vole"), "Lovely day. I put steroid cream on my eczema daily", c.group)
    quoted = {"text": "steroid cream on my eczema", "position": 18}
    await c.say(c.patient, "/ask Is this safe for my son?", c.group, reply_to=talk, quote=quoted)
    assert "“steroid cream on my eczema”" in newest(doctor, "Is this safe for my son?").text


async def test_words_quoted_from_another_chat_reach_the_doctor_without_their_author(c):
    doctor = c.doctor("Dr Owl", "dermatology", "pediatrics", "general")
    elsewhere = {"origin": {"type": "hidden_user", "sender_user_name": "Aunt Stoat", "date": 1}}
    quoted = {"text": "Bleach baths cure eczema", "position": 0}
    await c.say(c.patient, "Is this safe for my son?", quote=quoted, external_reply=elsewhere)
    assert "“Bleach baths cure eczema”" in newest(doctor, "Is this safe for my son?").text
    assert not having(doctor, "Stoat")


async def test_the_part_of_an_answer_that_the_asker_quotes_reaches_its_author(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor)
    quoted = {"text": "twice a day", "position": 0}
    await c.say(c.patient, "Is this safe for my son?", reply_to=newest(c.patient, "Answer to"), quote=quoted)
    assert "“twice a day”" in newest(doctor, "Is this safe for my son?").text


async def test_a_replaced_dose_chart_takes_the_place_of_the_wrong_one(c):
    doctor = c.doctor()
    await c.ask(private=True)
    words = "Follow this dose chart for a week."
    sent = await c.say(doctor, None, reply_to=newest(doctor, SKIN), caption=words, photo=photo("wrong"))
    doctor.edit_nothing(sent)
    await c.settle()
    assert photos(c.patient) == ["wrong"] and not having(c.patient, "Correction")
    doctor.edit(sent, words, photo=photo("right"))
    await c.settle()
    assert photos(c.patient) == ["right"] and having(c.patient, "do not use the earlier one")


async def test_an_askers_replaced_photo_reaches_the_doctor(c):
    doctor = c.doctor()
    sent = await c.say(c.patient, None, caption=SKIN, photo=photo("cat"))
    c.patient.edit(sent, SKIN, photo=photo("rash"))
    await c.settle()
    assert photos(doctor) == ["rash"]


async def test_a_forwarded_command_does_nothing(c):
    vole = c.sandbox.person("Vole")
    await c.say(vole, "/start")
    c.moderator.forward(vole.say(f"/moderator {vole.id}", c.group))
    await c.settle()
    assert not having(vole, "You are now a moderator") and not having(c.moderator, "now a moderator")


async def test_what_a_doctor_forwards_is_not_sent_as_their_answer(c):
    doctor = c.doctor()
    await c.ask(private=True)
    doctor.forward(c.sandbox.person("Vole").say("Use bleach on the rash twice a day.", c.group))
    await c.settle()
    assert not having(c.patient, "bleach")
    assert "A doctor has answered" not in newest(c.patient, "Question #1").text


async def test_a_forwarded_question_is_marked_as_somebody_elses_words(c):
    doctor = c.doctor()
    c.patient.forward(c.sandbox.person("Vole").say(SKIN, c.group))
    await c.settle()
    assert f"↪️ “{SKIN}”" in newest(doctor, SKIN).text and not having(doctor, "Vole")


async def test_a_question_among_a_channels_comments_is_answered_under_its_post(c):
    doctor = c.doctor()
    post = c.group.channel_post("This week's newsletter")
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group, reply_to=post)
    await c.say(c.patient, "The rash is worse at night and it itches", c.group, reply_to=post)
    assert pinged([doctor]) and having(doctor, "worse at night") and not having(doctor, "newsletter")
    await c.answer(doctor)
    assert newest(c.group, "Question #1").reply_to is asked and newest(c.group, "Answer to #1").reply_to is asked
