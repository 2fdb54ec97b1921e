"""Voice notes, through the real Whisper model."""

import io
import json
import logging
import os
import signal
from datetime import timedelta
from pathlib import Path

import av
import numpy as np
import pytest

from benchmarks.synthetic_speech import as_opus
from bot.telegram import listener
from tests.bot.community import EMERGENCY, HEART, SKIN, having, newest, pinged

RECORDINGS = Path(__file__).parents[2] / "recordings"
RASH = "red rash on the skin"
AUTOMATIC = "Automatic transcript"
UNHEARD = "could not make out words"
ON = {"speech_model": "base"}


def sound(name):
    return (RECORDINGS / f"{name}.ogg").read_bytes()


@pytest.fixture
async def v(unopened, caplog):
    await unopened.open(settings=ON)
    yield unopened
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


async def speak(c, person, recording, chat=None, seconds=5, **options):
    message = person.speak(sound(recording) if isinstance(recording, str) else recording, seconds, chat, **options)
    await c.settle(120)
    return message


def recordings_in(chat):
    return [one for one in chat.received if one.extra_fields.keys() & {"voice", "video_note"}]


def stored(c):
    return "\n".join(c.store.database.conn.iterdump())


async def test_a_spoken_question_is_answered_at_once_and_then_routed_like_a_typed_one(v):
    skin, heart = v.doctor("Dr Owl", "dermatology"), v.doctor("Dr Crane", "cardiology")
    v.sandbox.delay(1, "download")
    v.patient.speak(sound("question"), 5)
    (first,) = await v.sandbox.until(lambda: having(v.patient, "Listening"))
    await v.settle(120)
    assert first is newest(v.patient, "Question #1") and "Dermatology" in first.text
    assert RASH in first.text and AUTOMATIC in first.text and first.button("Correct the transcript")
    assert AUTOMATIC in newest(skin, RASH).text and recordings_in(skin) and not pinged([heart], RASH)
    assert not having(v.patient, "cannot read") and not having(v.patient, "add a few words")
    assert not [path for path in v.store.folder.rglob("*") if path.is_file() and b"OggS" in path.read_bytes()]


async def test_a_correction_replaces_the_transcript_and_a_remark_is_added_to_it(v):
    skin, heart = v.doctor("Dr Owl", "dermatology"), v.doctor("Dr Crane", "cardiology")
    note = await speak(v, v.patient, "question")
    card = newest(v.patient, "Question #1")
    await v.press(v.patient, card, "Correct the transcript")
    await v.say(v.patient, "two months, not weeks")
    ping = newest(skin, RASH)
    assert "✏️ two months, not weeks" in ping.text and AUTOMATIC in ping.text

    retyped = (
        "I have had a fast heart and high blood pressure for two weeks, which pills should I use. Two months, not weeks"
    )
    await v.press(v.patient, card, "Correct the transcript")
    await v.say(v.patient, retyped, reply_to=v.patient.received[-1])
    v.patient.edit_nothing(note)
    await v.settle()
    assert "Cardiology" in card.text and retyped in card.text and AUTOMATIC not in card.text and RASH not in card.text
    assert pinged([heart], retyped) and recordings_in(heart) and v.store.threads.get(2) is None


async def test_a_prompt_to_correct_lapses_once_the_bot_has_written_again(v):
    doctor, other = v.doctor(), v.sandbox.person("Other Stoat")
    await v.ask(private=True)
    await speak(v, doctor, "answer", reply_to=newest(doctor, SKIN))
    await v.press(doctor, newest(doctor, "twice a day"), "Correct the transcript")
    await v.pause_typing()
    await v.ask("What helps against acne on my back and face?", other, private=True)
    await v.say(doctor, "Put a benzoyl peroxide gel on the skin once a day, and avoid the sun.")
    assert not having(v.patient, "benzoyl") and (having(other, "benzoyl") or having(doctor, "Where does this belong"))


async def test_a_peer_cannot_correct_harm_out_of_sight_of_its_reviewer(v):
    peer = v.peer()
    await v.ask()
    await speak(v, peer, "harmful", reply_to=newest(peer, SKIN))
    await v.press(peer, newest(peer, "insulin"), "Correct the transcript")
    await v.say(peer, "You should keep taking all your tablets. You do need them.")
    review = newest(v.moderator, "needs checking")
    assert "stop taking all your insulin" in review.text and "keep taking" in review.text and review.button("Publish")


async def test_a_peers_recording_that_cannot_be_checked_is_held(v):
    peer = v.peer()
    await v.ask()
    await speak(v, peer, "harmful", seconds=301, reply_to=newest(peer, SKIN))
    assert "could not be checked" in newest(v.moderator, "needs checking").text and not recordings_in(v.group)


async def test_an_answer_that_is_spoken_in_the_group_gets_its_transcript_and_the_warning(v):
    doctor = v.doctor()
    await speak(v, doctor, "answer", v.group, reply_to=await v.ask())
    answer = newest(v.group, "Answer to #1")
    assert "twice a day" in answer.text and AUTOMATIC in answer.text and answer.button("Correct the transcript")


async def test_a_correction_that_shows_an_emergency_raises_the_alarm(v):
    await speak(v, v.patient, "question")
    await v.press(v.patient, newest(v.patient, "Question #1"), "Correct the transcript")
    await v.say(v.patient, EMERGENCY)
    assert having(v.patient, "could be an emergency") and EMERGENCY in newest(v.moderator, "Possible emergency").text


async def test_only_its_speaker_can_correct_a_transcript_in_a_group(v):
    other = v.sandbox.person("Other Stoat")
    await speak(v, v.patient, "question", v.group, caption="/ask")
    card = newest(v.group, "Question #1")
    assert "somebody else" in await v.press(other, card, "Correct the transcript")
    await v.press(v.patient, card, "Correct the transcript")
    await v.say(other, HEART, v.group, reply_to=newest(v.group, "Reply with what you said"))
    assert RASH in card.text and HEART not in card.text


@pytest.mark.parametrize("in_group", [False, True])
async def test_a_spoken_emergency_gets_advice_and_an_alert(v, in_group):
    chat = v.group if in_group else v.patient
    doctor = v.doctor("Dr Crane", "cardiology")
    await speak(v, v.patient, "emergency", chat)
    advice = newest(chat, "could be an emergency")
    alert = newest(v.moderator, "Possible emergency")
    assert "chest pain" in alert.text and AUTOMATIC in alert.text
    if in_group:
        await v.press(v.patient, advice, "Also ask the doctors")
        await v.settle(120)
    assert "May be urgent" in newest(doctor, "chest pain").text and recordings_in(doctor)


async def test_a_video_note_is_heard_too(v):
    video = io.BytesIO()
    with av.open(io.BytesIO(sound("emergency"))) as source, av.open(video, "w", "mp4") as target:
        picture = target.add_stream("mpeg4", rate=1, width=64, height=64)
        track = target.add_stream("aac", rate=48_000, layout="mono")
        target.mux(picture.encode(av.VideoFrame(64, 64, "yuv420p")))
        for frame in (*source.decode(audio=0), None):
            target.mux(track.encode(frame))
    await speak(v, v.patient, video.getvalue(), v.group, kind="video_note")
    assert having(v.group, "could be an emergency")


async def test_spoken_talk_is_not_answered_or_kept_until_its_speaker_asks(v):
    doctor = v.doctor()
    await v.settle()
    said_before = len(v.group.received)
    note = await speak(v, v.patient, "question", v.group)
    assert len(v.group.received) == said_before and RASH not in stored(v)
    v.patient.say("/ask", v.group, reply_to=note)
    await v.settle(120)
    assert pinged([doctor], RASH) and recordings_in(doctor)


async def test_nothing_is_downloaded_from_a_group_that_is_turned_off(v):
    await speak(v, v.patient, "emergency", v.sandbox.group("Elsewhere"))
    assert "getFile" not in {call.method for call in v.sandbox.calls}


async def test_spoken_thanks_ping_nobody_and_a_reaction_to_them_is_no_edit(v):
    note = await speak(v, v.patient, "thanks")
    assert (
        having(v.patient, "You are welcome") and v.store.threads.get(1) is None and not having(v.patient, "Listening")
    )
    count = len(v.patient.received)
    v.patient.edit_nothing(note)
    await v.settle()
    assert len(v.patient.received) == count


async def test_a_spoken_answer_arrives_with_its_recording_and_a_warning_and_can_be_corrected(v):
    doctor = v.doctor()
    await v.ask(private=True)
    await speak(v, doctor, "answer", reply_to=newest(doctor, SKIN))
    answer = newest(v.patient, "Answer to #1")
    assert "twice a day" in answer.text and "Doses and the names of medicines may be misheard" in answer.text
    assert recordings_in(v.patient) and answer.button("Accept")
    await v.press(doctor, newest(doctor, "twice a day"), "Correct the transcript")
    await v.say(doctor, "Put a plain cream on the skin three times a day, and avoid hot showers.")
    assert "three times" in newest(v.patient, "Correction to the answer").text and AUTOMATIC not in answer.text
    assert len(v.store.replies.of_thread(1)) == 1


async def test_a_peers_harmful_recording_is_held_with_its_words(v):
    peer = v.peer()
    await v.ask()
    await speak(v, peer, "harmful", reply_to=newest(peer, SKIN))
    assert "insulin" in newest(v.moderator, "needs checking").text and recordings_in(v.moderator)
    assert not recordings_in(v.group) and not having(v.group, "insulin")


def _silence():
    return as_opus(np.zeros(80_000), 16_000)


def _noise():
    return as_opus(np.random.default_rng(0).normal(0, 0.1, 80_000), 16_000)


def _longer_than_it_says():
    with av.open(io.BytesIO(sound("emergency"))) as source:
        speech = np.concatenate([frame.to_ndarray()[0] for frame in source.decode(audio=0)])[::3]
    return as_opus(np.concatenate([speech, np.zeros(305 * 16_000)]), 16_000)


UNHEARD_RECORDINGS = {
    "silence": _silence,
    "noise": _noise,
    "corrupt": lambda: b"OggS" + np.random.default_rng(0).bytes(4000),
    "playlist": lambda: b"ffconcat version 1.0\nfile question.ogg\n",
    "too long": lambda: sound("emergency"),
    "longer than it says": _longer_than_it_says,
    "failed download": lambda: sound("emergency"),
}


@pytest.mark.parametrize("fault", UNHEARD_RECORDINGS)
async def test_what_cannot_be_heard_is_passed_on_with_no_words_invented(v, fault, monkeypatch, caplog):
    monkeypatch.setattr(listener, "SECONDS_BETWEEN_DOWNLOADS", (0, 0))
    Path("question.ogg").write_bytes(sound("question"))
    doctor = v.doctor("Dr Owl", "general")
    if fault == "failed download":
        v.sandbox.fail("download", times=None)
    await speak(v, v.patient, UNHEARD_RECORDINGS[fault](), seconds=301 if fault == "too long" else 5)
    assert "5 minutes" in newest(v.patient, UNHEARD).text and not having(v.patient, "Listening")
    assert v.store.history[v.store.threads[1].question].text == "" and recordings_in(doctor)
    assert not having(doctor, AUTOMATIC) and v.sandbox.token not in caplog.text.partition("bot.telegram")[2]


async def test_a_download_is_tried_again_and_a_dead_transcriber_is_replaced(v):
    await speak(v, v.patient, "thanks")
    process = v.service.listener.process
    os.kill(process._process.pid, signal.SIGKILL)
    await v.sandbox.until(lambda: not process.is_loaded)
    v.sandbox.fail("download")
    await speak(v, v.patient, "question")
    assert RASH in newest(v.patient, "Question #1").text


async def test_the_model_is_unloaded_when_idle(v, monkeypatch):
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.1)
    await speak(v, v.patient, "thanks")
    await v.sandbox.until(lambda: not v.service.listener.process.is_loaded)
    await speak(v, v.patient, "question")
    assert RASH in newest(v.patient, "Question #1").text


async def test_others_do_not_wait_for_a_recording_and_its_speakers_next_words_join_it(v):
    doctor, other = v.doctor(), v.sandbox.person("Other Stoat")
    v.sandbox.delay(600, "download")
    v.patient.speak(sound("question"), 5)
    v.patient.say("It is worse at night")
    other.say(HEART)
    await v.sandbox.until(lambda: having(other, "Question #1") and having(v.patient, "Listening"))
    await v.restart(ON)
    await v.settle(120)
    assert "worse at night" in newest(doctor, RASH).text and v.store.threads.get(3) is None


async def test_a_typed_emergency_does_not_wait_long_behind_its_senders_slow_recording(v):
    v.sandbox.delay(600, "download")
    v.patient.speak(sound("question"), 5)
    v.patient.say(EMERGENCY)
    await v.sandbox.until(lambda: having(v.patient, "could be an emergency") and having(v.patient, "Listening"))
    v.time_passed += timedelta(seconds=21)
    await v.service.background.run_deadlines()
    await v.sandbox.until(lambda: having(v.moderator, "Possible emergency"))


@pytest.mark.parametrize("way", ["forget", "withdraw"])
async def test_erasure_and_withdrawal_take_the_transcripts_too(v, way):
    doctor = v.doctor()
    await v.ask(private=True)
    await v.pause_typing()
    card = newest(v.patient, "Question #1")
    await speak(v, v.patient, "question", reply_to=card)
    await v.press(v.patient, newest(v.patient, RASH), "Correct the transcript")
    assert len(having(v.patient, RASH)) == 2 and having(doctor, RASH)
    if way == "withdraw":
        await v.press(v.patient, card, "Withdraw")
    else:
        await v.say(v.patient, "/mydata")
        assert RASH in json.dumps(list(map(bytes.decode, list(v.sandbox.world.files.values())[1:])))
        await v.say(v.patient, "/forget")
        await v.press(v.patient, v.patient.received[-1], "Erase everything")
        assert RASH not in stored(v)
    assert not (having(v.patient, RASH) or having(doctor, RASH) or recordings_in(doctor))


async def test_talk_that_is_still_being_transcribed_is_erased_with_its_speaker(v):
    v.sandbox.delay(2, "download")
    v.patient.speak(sound("emergency"), 5, v.group)
    v.patient.say("/forget")
    (offer,) = await v.sandbox.until(lambda: having(v.patient, "This erases"))
    await v.press(v.patient, offer, "Erase everything")
    # It is heard after the first, so by then the first is done with.
    await speak(v, v.moderator, "thanks")
    assert "chest pain" not in stored(v) and not having(v.moderator, "chest pain")


async def test_a_model_that_cannot_be_had_leaves_the_bot_running(unopened, tmp_path, caplog):
    (empty := tmp_path / "no-model").mkdir()
    await unopened.open(settings={"speech_model": str(empty)})
    await speak(unopened, unopened.patient, "question")
    assert having(unopened.patient, "cannot read or listen") and having(unopened.patient, "Question #1")
    assert "Could not convert the speech model" in caplog.text
