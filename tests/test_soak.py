"""The soak's crowd, whose count is only as good as its reading of the chats."""

import random

import httpx

from benchmarks.soak import Crowd
from bot.sandbox import Sandbox

QUESTION = "Which cream helps eczema?"


async def test_a_ping_that_follows_a_deleted_message_is_seen(store):
    async with Sandbox(flood_limits=False) as sandbox, httpx.AsyncClient(trust_env=False) as client:
        crowd = Crowd(sandbox, store, iter([QUESTION]), random.Random(0))
        doctor = store.members.get("Doctor 0").telegram_id
        patient = sandbox.person("Patient")
        crowd.asked[patient] = patient.say(QUESTION).text

        async def call(method, **parameters):
            response = await client.post(f"{sandbox.url}/bot{sandbox.token}/{method}", json=parameters)
            crowd._react()
            return response.raise_for_status().json()["result"]

        await call("sendMessage", chat_id=patient.id, text="Question #1")
        earlier = await call("sendMessage", chat_id=doctor, text="A voice note")
        await call("deleteMessage", chat_id=doctor, message_id=earlier["message_id"])
        buttons = {"inline_keyboard": [[{"text": "Answer", "callback_data": "answer:1"}]]}
        await call("sendMessage", chat_id=doctor, text=f"Question #1: {QUESTION}", reply_markup=buttons)
    assert (crowd.fates()["reached a doctor"], crowd.fates()["lost"]) == (1, 0)
