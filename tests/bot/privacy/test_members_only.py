import pytest

from tests.bot.community import SKIN, having


@pytest.fixture
async def other_group(c):
    group = c.sandbox.group("Meadow Health", members=[c.moderator])
    await c.say(c.moderator, "/setup", group)
    await c.set("Only group members", "yes")
    return group


async def who_may_ask(c):
    outsider = c.sandbox.person("Stoat")
    for person in (c.patient, outsider):
        await c.say(person, SKIN)
    return [person.name for person in (c.patient, outsider) if not having(person, "Only members")]


async def test_it_stays_on_when_one_group_has_removed_the_bot(c, other_group):
    other_group.remove_bot()
    assert await who_may_ask(c) == ["Patient Otter"]


async def test_it_stays_on_when_one_group_has_been_deleted(c, other_group):
    del c.sandbox.world.chats[other_group.id]
    assert await who_may_ask(c) == ["Patient Otter"]


async def test_it_stays_on_when_every_group_has_removed_the_bot(c, other_group):
    other_group.remove_bot()
    c.group.remove_bot()
    assert await who_may_ask(c) == []
