"""The demo's made-up community, and the story that it plays. Every word of it is model-written."""

from pathlib import Path

from bot.sandbox import Sandbox
from bot.sandbox.page import Pane, Step

ROSTER = Path(__file__).parent / "community.jsonl"

QUESTION = "I was diagnosed with type 1 diabetes last month. Why does my blood sugar drop hours after I go running?"
RISKY_ANSWER = "Just stop taking your insulin on the days that you run."
PEER_ANSWER = "Same here in my first year. A snack after my run and a check before bed helped me."
DOCTOR_ANSWER = (
    "Muscles keep taking up glucose for many hours after exercise, so a late dip is common. Note your readings "
    "before and after exercise and at bedtime, and take them to your diabetes team, who can adjust your plan."
)
GENERAL_QUESTION = "Why does blood sugar drop hours after exercise?"
SAME_QUESTION = "How come my blood sugar drops hours after I exercise?"


class Characters:
    def __init__(self, sandbox: Sandbox) -> None:
        self.patient = sandbox.person("Otter", id=1001)
        self.doctor = sandbox.person("Dr Owl", id=1002)
        self.peer = sandbox.person("Badger", id=1003)
        self.moderator = sandbox.person("Heron", id=1004)
        self.second_doctor = sandbox.person("Dr Lynx", id=1005)
        self.second_patient = sandbox.person("Vole", id=1006)
        self.everyone = [self.patient, self.second_patient, self.doctor, self.second_doctor, self.peer, self.moderator]
        self.group = sandbox.group("Woodland Health", members=self.everyone)

    def panes(self) -> list[Pane]:
        roles = {
            "patient": "Patient",
            "second-patient": "Patient",
            "doctor": "Doctor",
            "second-doctor": "Doctor",
            "peer": "Peer",
            "moderator": "Moderator",
        }
        return [Pane("group", self.group.title, "The group", self.group, self.everyone)] + [
            Pane(key, person.name, role, person, [person], column=role)
            for (key, role), person in zip(roles.items(), self.everyone, strict=True)
        ]

    def story(self) -> list[Step]:
        """Returns the steps. They go by people's words and buttons' actions, which no language changes."""
        otter = self.patient
        lynx = "second-doctor"
        vole = "second-patient"
        asked = "after I go running"
        risky = "stop taking your insulin"
        shared = "A snack after my run"
        advice = "Muscles keep"
        return [
            Step("Otter, newly diagnosed, asks the group.", "group", otter, say=f"/ask {QUESTION}"),
            Step("The bot screens it for emergencies and picks a department.", "group", on=asked, having="withdraw"),
            Step("Dr Owl is pinged in private, and told why.", "doctor", on=asked, having="pass"),
            Step("Dr Owl is busy today, and passes.", "doctor", on=asked, press="pass"),
            Step("The question is handed to Dr Lynx at once.", lynx, on=asked, having="answer"),
            Step("Badger, who has had diabetes for years, is pinged too.", "peer", on=asked, having="answer"),
            Step("Badger replies with risky advice.", "peer", say=RISKY_ANSWER, on=asked, having="answer"),
            Step("It is held, for Dr Lynx or a moderator to publish or reject.", lynx, on=risky, having="publish"),
            Step("Heron, a moderator, rejects it. Otter never sees it.", "moderator", on=risky, press="reject"),
            Step("Badger shares what helped instead.", "peer", say=PEER_ANSWER, on=asked, having="answer"),
            Step("That is checked too, and Dr Lynx publishes it.", lynx, on=shared, press="publish"),
            Step("It reaches the group, labelled as a peer's.", "group", on=shared),
            Step("Dr Lynx answers too.", lynx, say=DOCTOR_ANSWER, on=asked, having="answer"),
            Step("Otter accepts the verified clinician's answer.", "group", otter, on=advice, press="accept"),
            Step("Many people ask this, so Dr Lynx adds it to the library.", lynx, on=advice, press="entry-from"),
            Step("Dr Lynx writes the question as anyone might ask it.", lynx, say=GENERAL_QUESTION, prompted=True),
            Step("Dr Lynx approves the entry for everyone.", lynx, on=GENERAL_QUESTION, press="entry-approve"),
            Step("The entry is now in the library.", lynx, on=GENERAL_QUESTION, having="entry-edit"),
            Step("Vole, another patient, asks the same in private.", vole, say=SAME_QUESTION),
            Step("The library answers at once.", vole, on=advice, having="enough"),
            Step("That answers it, so the question is closed.", vole, on=advice, press="enough"),
        ]
