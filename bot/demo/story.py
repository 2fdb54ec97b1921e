"""The demo's made-up community, and the story that it plays. Every word of it is model-written."""

from pathlib import Path

from bot.sandbox import Sandbox
from bot.sandbox.page import Pane, Step

ROSTER = Path(__file__).parent / "community.jsonl"

QUESTION = "I was diagnosed with type 1 diabetes last month. Why does my blood sugar drop hours after I go running?"
PEER_ANSWER = "Same here in my first year. A snack after my run and a check before bed helped me."
DOCTOR_ANSWER = (
    "Muscles keep taking up glucose for many hours after exercise, so a late dip is common. Note your readings "
    "before and after each run and at bedtime, and take them to your diabetes team, who can adjust your plan."
)


class Characters:
    def __init__(self, sandbox: Sandbox) -> None:
        self.patient = sandbox.person("Otter", id=1001)
        self.doctor = sandbox.person("Dr Owl", id=1002)
        self.peer = sandbox.person("Badger", id=1003)
        self.moderator = sandbox.person("Heron", id=1004)
        self.everyone = [self.patient, self.doctor, self.peer, self.moderator]
        self.group = sandbox.group("Woodland Health", members=self.everyone)

    def panes(self) -> list[Pane]:
        return [
            Pane("group", self.group.title, "The group", self.group, self.everyone),
            Pane("patient", "Otter", "Patient", self.patient, [self.patient]),
            Pane("doctor", "Dr Owl", "Doctor", self.doctor, [self.doctor]),
            Pane("peer", "Badger", "Peer", self.peer, [self.peer]),
            Pane("moderator", "Heron", "Moderator", self.moderator, [self.moderator]),
        ]

    def story(self) -> list[Step]:
        asked = "drop hours after"
        return [
            Step("Otter, newly diagnosed, asks the group.", "group", self.patient, say=f"/ask {QUESTION}"),
            Step("The bot screens it for emergencies and picks a department.", "group", on="Doctors asked"),
            Step("Dr Owl is pinged in private, and told why.", "doctor", on=asked),
            Step("So is Badger, who has lived with diabetes for far longer.", "peer", on=asked),
            Step("Badger replies to the ping.", "peer", say=PEER_ANSWER, on=asked),
            Step("The reply reaches the group, labelled as a peer's.", "group", on="A snack after my run"),
            Step("Dr Owl answers too.", "doctor", say=DOCTOR_ANSWER, on=asked),
            Step("That answer is labelled as a verified clinician's.", "group", on="Muscles keep"),
            Step("Only moderators see each answer's chance of acceptance.", "moderator", on="Diabetes doctor"),
            Step("Otter accepts the doctor's answer.", "group", self.patient, press="Accept", on="Muscles keep"),
            Step("Dr Owl is thanked, and the question is solved.", "doctor", on="Thank you for helping"),
        ]
