"""Departments are renamed, and doctors move between them. All texts are model-written."""

import pytest

from tests.bot.community import HEART, SKIN, having, newest, pinged


async def tap(c, person, label):
    picker = newest(person, "Tap a department")
    while not picker.button(label):
        await c.press(person, picker, picker.buttons[-1])
    return await c.press(person, picker, label)


async def test_new_departments_apply_as_soon_as_they_are_confirmed(c):
    await c.set("Departments", "Skin, Heart, Teeth")
    assert having(c.moderator, "✓ Departments: Skin, Heart, Teeth")
    assert "· Skin" in (await c.ask()).text


def descriptions(c):
    return {one.label: one.description for one in c.store.departments.all()}


async def test_a_sentence_for_each_department_steers_questions(c):
    await c.set(
        "Departments", "Oak room: eczema, rashes and itching\n\nAsh room：benefits, grants: and bills\nHeart, Teeth"
    )
    assert list(descriptions(c).values()) == ["eczema, rashes and itching", "benefits, grants: and bills", "", ""]
    assert having(c.moderator, "no medical question to: Ash room.")
    assert "· Oak room" in (await c.ask()).text


async def test_a_sentence_is_changed_by_itself_and_outlasts_a_rename_and_a_new_list(c):
    await c.set("Departments", "Oak room: eczema\nHeart: angina\nTeeth: fillings")
    await c.set("Departments", "oak room: rashes\nTeeth: none")
    await c.set("Departments", "Oak room -> Elm room")
    await c.set("Departments", "Elm room, Heart, Teeth, Eyes")
    assert descriptions(c) == {"Elm room": "rashes", "Heart": "angina", "Teeth": "", "Eyes": ""}


async def test_a_new_sentence_keeps_what_was_merged_in(c):
    await c.set("Departments", "Dermatology, Heart, Teeth, Billing")
    await c.set("Departments", "Dermatology -> Billing")
    await c.set("Departments", "Billing: invoices and refunds")
    assert "no medical question" not in c.moderator.received[-1].text
    assert "· Billing" in (await c.ask()).text


@pytest.mark.parametrize("line", [": no name", "Skin, Hair: two names", "Skin: " + "long " * 70])
async def test_a_sentence_needs_one_name_and_an_end(c, line):
    await c.set("Departments", f"Heart, Teeth, Eyes\n{line}")
    assert "I could not use that" in c.moderator.received[-1].text and not descriptions(c)


async def test_a_rename_carries_doctors_and_open_questions(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.set("Departments", "Dermatology -> Woodpecker ward, Cardiology, Dental")
    assert having(c.moderator, "Dermatology → Woodpecker ward")
    assert "Woodpecker ward" in card.text and "you cover Woodpecker ward" in newest(doctor, SKIN).text


async def test_doctors_follow_a_list_that_is_written_anew_and_back(c):
    skin, heart = c.doctor(), c.doctor("Dr Pulse", "cardiology")
    await c.set("Departments", "Skin, Heart, Teeth")
    await c.ask()
    assert "you cover Skin" in newest(skin, SKIN).text
    await c.set("Departments", "Skin clinic, Heart clinic, Teeth")
    assert having(c.moderator, "Heart → Heart clinic")
    await c.set("Departments", "none")
    await c.pause_typing()
    await c.ask(HEART)
    assert "you cover Cardiology" in newest(heart, HEART).text


async def test_names_that_differ_only_in_case_are_one_department(c):
    await c.set("Departments", "Skin, Heart, skin, Teeth")
    assert having(c.moderator, "✓ Departments: Skin, Heart, Teeth")


async def test_a_list_that_merges_to_too_few_changes_nothing(c):
    await c.set("Departments", "Dermatology -> All, Cardiology -> All, Dental")
    assert "I could not use that" in c.moderator.received[-1].text
    assert "Dermatology" in (await c.ask()).text


async def test_a_moderator_gives_a_doctor_a_department_and_its_waiting_question(c):
    doctor = c.doctor("Dr Tooth", "dental")
    await c.ask()
    assert not pinged([doctor])
    await c.say(c.moderator, "/people")
    await c.press(c.moderator, newest(c.moderator, "Helpers and moderators"), "Dr Tooth")
    await c.press(c.moderator, newest(c.moderator, "Open questions"), "Departments")
    await tap(c, c.moderator, "Dermatology")
    assert "you cover Dermatology" in newest(doctor, SKIN).text


async def test_a_doctor_changes_their_own_and_a_double_tap_does_not_undo_it(c):
    doctor = c.doctor("Dr Pulse", "cardiology")
    await c.say(doctor, "/departments")
    assert "at least one" in await tap(c, doctor, "Cardiology")
    picker = newest(doctor, "Tap a department")
    label = next(label for label in picker.buttons if "✓" not in label)
    doctor.press(picker, label)
    await c.press(doctor, picker, label)
    assert f"✓ {label}" in picker.buttons


async def test_only_clinicians_and_moderators_change_departments(c):
    doctor, other = c.doctors(2)
    await c.say(doctor, "/departments")
    picker = newest(doctor, "Tap a department")
    shown = picker.buttons
    await c.forge(other, picker, picker.keyboard[0][0]["callback_data"])
    await c.say(c.patient, "/departments")
    assert picker.buttons == shown and having(c.patient, "approved clinicians")


async def test_a_list_is_read_as_people_type_it_and_needs_no_reply(c):
    await c.say(c.moderator, "/settings")
    await c.press(c.moderator, newest(c.moderator, "Settings"), "Departments")
    lines = "1. Diabetes: insulin and pumps", "2) Cancer - chemo, and its side effects", "• Family: caring for someone"
    await c.say(c.moderator, "\n".join(lines))
    assert descriptions(c) == {
        "Diabetes": "insulin and pumps",
        "Cancer": "chemo, and its side effects",
        "Family": "caring for someone",
    }


async def test_one_new_line_joins_the_list(c):
    await c.set("Departments", "Oak room, Heart, Teeth")
    await c.set("Departments", "Travel: holidays")
    assert descriptions(c) == {"Oak room": "", "Heart": "", "Teeth": "", "Travel": "holidays"}
