from playwright.async_api import expect

from engines.records import Member
from tests.bot.community import HEART, SKIN, having, pinged
from tests.bot.console.visiting import click, confirm, logged, sign_in, visit
from tests.bot.members.test_roles import apply_as_nurse


def row(page, name):
    return page.get_by_role("listitem").filter(has_text=name)


async def test_people_are_approved_declined_paused_revoked_and_reinstated(c, screen):
    declined, nurse = await apply_as_nurse(c), await apply_as_nurse(c)
    await visit(c, screen, "/people")
    await confirm(c, screen, "Decline")
    await click(c, screen, "Approve")
    await click(c, screen, "Pause")
    await c.ask()
    assert having(declined, "did not approve") and not pinged([nurse])
    await click(c, screen, "Resume")
    assert pinged([nurse])
    await confirm(c, screen, "Revoke")
    assert not pinged([nurse])
    await click(c, screen, "Reinstate")
    assert c.store.members.of_person(nurse.id).verified


async def test_new_revoked_and_banned_helpers_are_told_apart(c, screen):
    c.doctor("Dr New", verified=False)
    revoked, banned = c.doctor("Dr Gone"), c.peer("Weasel")
    await c.say(c.moderator, f"/revoke {revoked.id}")
    await c.say(c.moderator, f"/ban {banned.id}")
    await visit(c, screen, "/people")
    for name, standing, action in [
        ("Dr New", "waiting for approval", "Approve"),
        ("Dr Gone", "revoked", "Reinstate"),
        ("Weasel", "banned", "Lift the ban"),
    ]:
        await expect(row(screen, name)).to_contain_text(standing)
        await expect(row(screen, name).get_by_role("button")).to_have_text([action])
    await click(c, screen, "Lift the ban")
    await expect(row(screen, "Weasel")).to_contain_text("revoked")


async def test_a_moderator_can_revoke_another_and_undo_it_but_not_themselves_or_the_owner(c, console):
    other = c.sandbox.person("Moderator Crane")
    await c.say(other, "/start")
    for person in (c.patient, other):
        await c.say(c.moderator, f"/moderator {person.id}")
    await sign_in(c, console, c.patient)
    await visit(c, console, "/people")
    await expect(console.get_by_role("button", name="Revoke")).to_have_count(1)
    await confirm(c, row(console, "Crane"), "Revoke")
    assert not c.store.people[other.id].moderator
    await click(c, console, "Undo")
    assert c.store.people[other.id].moderator


async def test_an_imported_helper_who_has_not_started_the_bot_can_be_approved_and_revoked(c, screen):
    with c.store.transaction():
        c.store.members.save(Member(id="d 7/é", role="doctor", name="Dr Hart", departments=["cardiology"]))
    await visit(c, screen, "/people")
    await click(c, screen, "Approve")
    assert c.store.members.get("d 7/é").verified
    await confirm(c, screen, "Revoke")
    assert not c.store.members.get("d 7/é").verified and not c.store.members.invitations()
    await click(c, screen, "Undo")
    await screen.get_by_role("link", name="Departments", exact=True).click()
    await screen.get_by_label("Allergy").check()
    await click(c, screen, "Save")
    assert list(c.store.members.get("d 7/é").departments) == ["allergy", "cardiology"]
    await visit(c, screen, "/log")
    await expect(screen.get_by_text("Revoked someone · Dr Hart")).to_be_visible()


async def test_a_clinicians_departments_are_changed_and_the_log_forgets_them_when_asked(c, screen):
    doctor = c.doctor()
    await c.settle()
    await visit(c, screen, "/people/departments?id=Dr Owl")
    await screen.get_by_label("Dermatology").uncheck()
    assert await click(c, screen, "Save") == "Pick at least one department."
    await screen.get_by_label("Cardiology").check()
    await click(c, screen, "Save")
    await c.ask(HEART)
    assert pinged([doctor], HEART)
    with c.store.transaction():
        c.store.erasure.forget(doctor.id, c.now())
    assert [(one.person, one.member) for one in logged(c, "set-departments")] == [(None, None)]


async def test_renaming_and_merging_departments_carry_doctors_questions_and_applications(c, screen):
    c.doctor()
    await c.ask()
    nurse = await apply_as_nurse(c)
    await visit(c, screen, "/departments")
    await screen.get_by_label("Department to rename").select_option("dermatology")
    for name, outcome in [("cardiology", "already has that name"), ("Skin, hair", "no comma"), ("Skin", "Renamed.")]:
        await screen.get_by_label("New name").fill(name)
        assert outcome in await click(c, screen, "Rename")
    await expect(screen.get_by_role("row", name="Skin").get_by_role("cell")).to_have_text(["1", "1"])

    await screen.get_by_label("Department to merge").select_option("Skin")
    await screen.get_by_label("Into").select_option("Skin")
    assert await confirm(c, screen, "Merge") == "Pick two different departments."
    await screen.get_by_label("Into").select_option("allergy")
    await confirm(c, screen, "Merge")
    await expect(screen.get_by_role("row", name="Allergy").get_by_role("cell")).to_have_text(["1", "1"])
    await expect(screen.get_by_role("row", name="Skin")).to_have_count(0)
    assert c.store.applications.undecided(nurse.id).fields["departments"] == ["allergy"]
    await visit(c, screen, "/log")
    for words in ("Renamed a department · Dermatology → Skin", "Merged departments · Skin → Allergy"):
        await expect(row(screen, words)).to_be_visible()


async def test_departments_are_not_merged_below_three(c, console):
    await c.set("Departments", "dermatology, cardiology, general")
    await visit(c, console, "/departments")
    await console.get_by_label("Department to merge").select_option("dermatology")
    await console.get_by_label("Into").select_option("general")
    assert "at least three" in await confirm(c, console, "Merge")
    assert len(c.store.departments.all()) == 3


async def test_a_merged_department_gets_the_new_questions_of_both(c, console):
    async def department_of(text):
        await c.ask(text, c.sandbox.person("Vole"), private=True)
        return c.store.threads.all_open()[-1].department

    doctor = c.doctor("Dr Pulse", "cardiology")
    await visit(c, console, "/departments")
    await console.get_by_label("Department to merge").select_option("cardiology")
    await console.get_by_label("Into").select_option("respiratory")
    await confirm(c, console, "Merge")
    murmur = "My cholesterol is high and I have a heart murmur, do I need statins?"
    for text in (HEART, murmur, "Which inhaler is best for mild asthma?"):
        assert await department_of(text) == "respiratory"
    assert pinged([doctor], HEART) and await department_of(SKIN) == "dermatology"

    await c.set("Departments", "Respiratory medicine -> Oak room")
    assert await department_of(murmur) == "Oak room"
    await c.set("Departments", "Oak room -> Dermatology")
    assert await department_of(murmur) == "dermatology"
    await c.set("Departments", "Dermatology, Cardiology, Dentistry")
    assert await department_of(murmur) == "cardiology"
