"""Any run of decisions, new days, forgetting and undoing leaves other people untouched."""

import json
from dataclasses import asdict

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from social.social_cases import Wearer

from dayprint import social

PICK = st.integers(0, 60)


class Decisions(RuleBasedStateMachine):
    """Ann and Bob share photos. Eve and Ida are grouped as one. Some faces join nobody."""

    @initialize(is_split=st.booleans())
    def begin(self, is_split):
        self.wearer, self.days, self.before_last = Wearer(minutes=45), 0, []
        self.add_a_day()
        if is_split:
            self.split("ida/0/30", ["ida/0/30", "ida/0/31", "ida/0/32"])
            self.add_a_day()

    def look(self):
        """Each face's person, with their name and mark."""
        stored = [json.dumps(asdict(one)) for one in self.wearer.decisions]
        self.wearer.decisions = [social.Decision(**json.loads(one)) for one in stored]
        person = self.wearer.analyse()
        about = {row[0]: row for row in self.wearer.people.people.rows()}
        self.seen = {face: about.get(one) for face, one in person.items()}
        return self.seen

    def someone(self, pick):
        people = self.wearer.people.people.rows()
        return people[pick % len(people)]

    def faces_of(self, someone):
        return [face for face, one in self.seen.items() if one == someone]

    def decide(self, decision, faces, now):
        """Those `faces` are `now` that person, and no other face changes."""
        expected = self.seen | dict.fromkeys(faces, now)
        self.before_last.append(self.seen)
        self.wearer.decisions.append(decision)
        assert self.look() == expected

    def split(self, face, faces):
        split = social.split_person(self.wearer.people, self.seen[face][0], faces)
        self.decide(split, faces, (split.person, None, None))

    @precondition(lambda self: not self.wearer.erased and self.days < 4)
    @rule()
    def add_a_day(self):
        wearer, day, before = self.wearer, self.days, getattr(self, "seen", {})
        wearer.see("ann", range(4), day)
        wearer.see("bob", range(2, 6), day, x=50)
        wearer.see_twins(day, 3, at=(15, 30))
        wearer.see(f"blur {day}", [44], day, score=0.3, sharpness=0.01, w=12, h=14)
        self.days += 1
        assert before.items() <= self.look().items()

    @rule(who=PICK, name=st.sampled_from(["Jo", "Kim", None]))
    def name(self, who, name):
        id_, _, mark = one = self.someone(who)
        decision = social.name_person(self.wearer.people, id_, name)
        self.decide(decision, self.faces_of(one), (id_, name, mark))

    @rule(who=PICK, mark=st.sampled_from(social.MARKS))
    def mark(self, who, mark):
        id_, name, _ = one = self.someone(who)
        decision = social.mark_person(self.wearer.people, id_, mark)
        self.decide(decision, self.faces_of(one), (id_, name, mark))

    @rule(who=PICK, whom=PICK, is_same=st.booleans())
    def merge_or_tell_apart(self, who, whom, is_same):
        one, other = self.someone(who), self.someone(whom)
        if one != other and is_same:
            merge = social.merge_people(self.wearer.people, one[0], other[0], other[1], other[2])
            both = self.faces_of(one) + self.faces_of(other)
            self.decide(merge, both, (one[0], other[1] or one[1], other[2] or one[2]))
        elif one != other:
            self.decide(social.tell_apart(self.wearer.people, one[0], other[0]), [], None)

    @rule(who=PICK, start=PICK)
    def split_some(self, who, start):
        if len(faces := self.faces_of(self.someone(who))) > 2:
            self.split(faces[0], faces[start % len(faces) :][:2])

    @rule(which=PICK, whom=st.none() | PICK, is_ungrouped=st.booleans())
    def move(self, which, whom, is_ungrouped):
        faces = (is_ungrouped and self.faces_of(None)) or list(self.seen)
        face, gainer = faces[which % len(faces)], whom is not None and self.someone(whom)
        if self.seen[face] != gainer:
            move = social.move_faces(self.wearer.people, [face], gainer[0] if gainer else None)
            self.decide(move, [face], gainer or (move.person, None, None))

    @precondition(lambda self: self.wearer.decisions)
    @rule(which=PICK)
    def undo(self, which):
        decisions, before = self.wearer.decisions, self.seen
        index = which % len(decisions)
        is_last = index == len(decisions) - 1 and self.before_last
        concerned = {person for one in decisions[index:] for person in one.people}
        concerned |= {before[f][0] for one in decisions[index:] for f in one.anchors if before[f]}
        self.wearer.undo(index)
        after = self.look()
        assert all(after[f] == one for f, one in before.items() if one and one[0] not in concerned)
        if is_last:
            earlier = self.before_last.pop()
            assert all(after[face] == one for face, one in earlier.items() if face in after)
        else:
            self.before_last = []

    @rule(who=PICK, how=st.sampled_from(["person", "photo", "first day"]))
    def forget(self, who, how):
        photo = {row["face"]: row["photo_id"] for row in self.wearer.rows}
        theirs = [photo[face] for face in self.faces_of(self.someone(who))]
        going = {"person": theirs, "photo": theirs[:1], "first day": range(10_000)}[how]
        expected = {face: one for face, one in self.seen.items() if photo[face] not in going}
        if len({one for one in expected.values() if one}) > 1:
            faces = self.wearer.forget(going)
            assert self.look() == expected
            kept = json.dumps([asdict(one) for one in self.wearer.decisions])
            assert not any(f'"{face}"' in kept for face in faces)
            self.before_last = []

    @precondition(lambda self: self.days > 1)
    @rule()
    def erase(self):
        before, self.wearer.erased = self.seen, True
        assert self.look() == before

    def teardown(self):
        """With every decision undone, everyone is whole again."""
        if not hasattr(self, "wearer"):
            return
        self.wearer.decisions = []
        ids = {}
        for face, one in self.look().items():
            ids.setdefault(face[:3].replace("ida", "eve"), set()).add(one)
        whole = [ids[who] for who in ("ann", "bob", "eve") if who in ids]
        assert [len(one) for one in whole] == [1] * len(whole)
        assert len(set().union(*whole)) == len(whole)


TestDecisions = Decisions.TestCase
TestDecisions.settings = settings(max_examples=15, stateful_step_count=14)
