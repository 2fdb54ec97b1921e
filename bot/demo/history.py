"""A made-up past for the demo's console: put together at random from model-written phrases."""

import random
from datetime import datetime, timedelta

from engines.records import Answer, Member, Question
from storage.store import Store

QUESTIONS = 160
DAYS = 28
COMPLAINTS = {
    "endocrinology": ["my morning glucose keeps rising", "my thyroid tablets leave me tired", "insulin stings lately"],
    "dermatology": ["my eczema is itchy at night", "a dry rash keeps coming back", "my acne has flared"],
    "cardiology": ["my blood pressure is a little high", "my statin gives me aches", "my ankles swell by evening"],
    "orthopaedics": ["my knee is stiff on the stairs", "my lower back aches at my desk"],
    "gastroenterology": ["I get heartburn after supper", "I feel bloated most days"],
    "nutrition": ["I struggle to plan low-salt meals"],
}
DOCTORS = {"Dr Owl": "endocrinology", "Dr Stoat": "dermatology", "Nurse Wren": "cardiology", "Dr Newt": "orthopaedics"}
PEERS = ["Badger", "Hare", "Dormouse"]
THOROUGH = [
    "Keep a short diary of when it happens and what you did that day, and take it to your next appointment.",
    "That is common. Ask your own team to review your medicines, and go sooner if it gets worse.",
    "It is worth an examination. Write down how long it lasts and anything that helps, so that they can see a pattern.",
]
BRIEF = ["Hugs!", "Same here.", "Hope it settles soon.", "I had that too, and it passed."]


def _id(name: str) -> str:
    return name.split()[-1].lower()


def add_history(store: Store, now: datetime) -> None:
    """Adds the made-up questions and helpers. Those have no Telegram account, so nobody unseen is pinged."""
    chance = random.Random(7)
    with store.transaction():
        for name in [*DOCTORS, *PEERS]:
            if store.members.get(_id(name)) is None:
                role = {"role": "doctor", "departments": [DOCTORS[name]]} if name in DOCTORS else {"role": "peer"}
                fields = {"id": _id(name), "name": name, "verified": True, "joined_at": now - timedelta(days=400)}
                store.members.save(Member.model_validate(fields | role))
        for number in range(QUESTIONS):
            store.history.save(
                _question(chance, number, now - timedelta(days=DAYS * (1 - number / QUESTIONS))), "import"
            )


def _question(chance: random.Random, number: int, asked_at: datetime) -> Question:
    (department,) = chance.choices(list(COMPLAINTS), [len(texts) ** 2 for texts in COMPLAINTS.values()])
    doctor = next((name for name, own in DOCTORS.items() if own == department), "Dr Owl")
    posted = [(chance.choice(PEERS), chance.choice(BRIEF))] * (chance.random() < 0.6)
    posted += [(doctor, chance.choice(THOROUGH))] * (chance.random() < 0.85)
    chance.shuffle(posted)
    accepted = chance.choices([*posted, None], [*(6 if name in DOCTORS else 1 for name, _ in posted), 2])[0]
    delays = sorted(min(chance.lognormvariate(3.8, 1.2), 240) for _ in posted)
    answers = [
        Answer(
            id=str(at),
            author=_id(one[0]),
            text=one[1],
            answered_at=asked_at + timedelta(minutes=delay),
            accepted=one == accepted,
        )
        for at, (one, delay) in enumerate(zip(posted, delays, strict=True))
    ]
    text = f"For {chance.randint(2, 4)} weeks now, {chance.choice(COMPLAINTS[department])}. What could I try?"
    author = f"made-up-{chance.randrange(90)}"
    return Question(
        id=f"made-up-{number}",
        author=author,
        asked_at=asked_at,
        text=text,
        department=department,
        answers=tuple(answers),
    )
