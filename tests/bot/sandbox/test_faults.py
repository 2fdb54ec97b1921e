import asyncio

import pytest
from telegram.error import NetworkError, RetryAfter, TimedOut

from bot.sandbox import Sandbox
from bot.sandbox.flood import FloodLimits
from bot.sandbox.wire import ApiError

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


@pytest.mark.parametrize(
    ("allowed", "refused", "retry_after"),
    [
        ([(7, 0)] * 4, (7, 0.5), 1),
        ([(7, 0)] * 4 + [(7, second) for second in range(1, 40)], (7, 39.5), 1),
        ([(-7, second) for second in range(20)], (-7, 20), 40),
        ([(chat_id, 0) for chat_id in range(1, 31)], (31, 0.9), 1),
    ],
    ids=["burst", "steady", "group", "overall"],
)
def test_flood_limits(allowed, refused, retry_after):
    limits = FloodLimits()
    for chat_id, now in allowed:
        limits.spend(chat_id, now)
    chat_id, now = refused
    with pytest.raises(ApiError) as refusal:
        limits.spend(chat_id, now)
    assert refusal.value.parameters == {"retry_after": retry_after}
    limits.spend(chat_id, now + retry_after)


async def test_edits_count_towards_the_flood_limits(connect):
    async with Sandbox() as sandbox:
        bot = await connect(sandbox)
        sent = await bot.send_message(sandbox.group("Circle").id, "Card")
        with pytest.raises(RetryAfter):
            for number in range(25):
                await sent.edit_text(f"Card {number}")


async def test_failures_hit_one_chat_a_number_of_times(sandbox, bot, ann):
    group = sandbox.group("Circle")
    sandbox.fail(chat_id=ann.id, status=502, times=2)
    sandbox.fail(chat_id=ann.id, retry_after=7)
    await bot.send_message(group.id, "Unaffected")
    for error in (NetworkError, NetworkError, RetryAfter):
        with pytest.raises(error):
            await bot.send_message(ann.id, "Hi")
    await bot.send_message(ann.id, "Hi")
    assert [call.status for call in sandbox.calls if call.parameters.get("chat_id") == ann.id] == [502, 502, 429, 200]
    assert len(ann.received) == 1


@pytest.mark.parametrize(("accepted", "delivered"), [(True, 1), (False, 0)])
async def test_a_timed_out_send_may_have_arrived(sandbox, bot, ann, accepted, delivered):
    sandbox.delay(30, accepted=accepted)
    with pytest.raises(TimedOut):
        await bot.send_message(ann.id, "Hi", read_timeout=0.1)
    await sandbox.until(lambda: len(ann.received) == delivered)


async def test_a_slow_server_still_delivers_to_a_patient_caller(sandbox, bot, ann):
    sandbox.delay(0.02, times=None, accepted=False)
    await asyncio.gather(*(bot.send_message(ann.id, "Hi") for _ in range(3)))
    assert len(ann.received) == 3


async def test_until_gives_up(sandbox):
    with pytest.raises(TimeoutError):
        await sandbox.until(lambda: [], timeout=0.02)
