"""Version 3 to 4: what a state knew of people and speakers moves from its JSON into the memory.

The layouts of version 4 are spelt out here, so that later changes to the code leave this step true.
"""

from typing import Any

import numpy as np

from entcoref.cues.items import hashed
from entcoref.names.gender import stated_gender
from entcoref.names.people import spelt

Arrays = dict[str, np.ndarray]
_EVENTS = (
    *("person", "plural", "thing"),
    *("named", "full_name", "titled", "given_name", "noun"),
    *("narrated", "narrated_name", "subject", "spoken_of"),
    *("first", "narrating", "second"),
    *("spoke", "tagged", "took_turn", "addressed", "called"),
    *("he", "title_m", "given_m", "then_he", "noun_m", "cast_m"),
    *("she", "title_f", "given_f", "then_she", "noun_f", "cast_f"),
)
_RECORD = {
    "forms.keys": 6,
    "forms.counts": 6,
    "labels": 3,
    "met.keys": 12,
    "met.counts": 12,
    "answerers": 4,
}
_NARRATOR, _NOBODY = "?0", -1
_FAR = -(2**31)  # nobody's id
_WORD = 5  # characters, with a space: times were counted in those
_GROWTH = 32  # slots


def with_discourse(arrays: Arrays, record: dict[str, Any]) -> tuple[Arrays, dict[str, Any]]:
    old = record.pop("discourse")
    if not old:
        return arrays, record | {"cues": None, "identities": None}
    people = dict(old["people"])
    labels = old["labels"] | ({} if old["narrator"] is None else {_NARRATOR: old["narrator"]})
    voices = [each[key] for each in old["voices"] for key in ("speaker", "addressee")]
    named = [entity for entity, person in people.items() if person["names"]]
    wanted = {*named, *labels.values(), *old["roles"].values(), *voices} - {None}
    arrays, slots = _with_slots(arrays, wanted)
    numbers = {entity: int(arrays["ids"][0, slot]) for entity, slot in slots.items()}
    # An id below 0 stands for someone who has not been mentioned, now by the scan's number.
    ids = {entity: entity if entity >= 0 else -1 - numbers[entity] for entity in slots}

    is_turn = old["voices"][0]["speaker"] not in (None, old["narrator"])
    speaker = next((k for k in reversed(labels) if labels[k] == old["voices"][0]["speaker"]), None)
    arrays |= _records(arrays, slots, numbers, labels, old, record) | _voices(slots, old, is_turn)
    quotations = old["voices"][1:]
    cues = {
        "tokeniser": old["tokeniser"],
        "waiting": old["waiting"],
        "forms": [*dict.fromkeys(form for each in people.values() for form in each["names"])],
        "author": old["author"],
        "is_message": bool(old["author"]) and not old["took_turn"],
        "speaker": speaker if is_turn else None,
        "speakers": [key for key in labels if key != _NARRATOR][-3:],
        "marks": [["has_addressee"] * old["voices"][at]["sure_addressee"] for at in (0, 0, 1, 2)],
        "after": ["after_call"] * (old["called"] is not None) + ["after_tag"] * old["tagged"],
        "quotations": [[each["start"], each["end"]] for each in quotations],
        "has_spoken": old["in_turn"],
        "silence": None if quotations[0]["speaker"] is None else old["silence"],
    }
    identities = {
        "ids": [(numbers[entity], id) for entity, id in ids.items()],
        "labels": {key: ids[entity] for key, entity in labels.items()},
        "roles": {role: ids[entity] for role, entity in old["roles"].items()},
        "open": [
            (v["start"], (*(ids.get(v[k], _FAR) for k in ("speaker", "addressee")), v["score"]))
            for v in quotations
            if v["start"] >= 0
        ],
        "count": old["opened"],
    }
    return arrays, record | {"cues": cues, "identities": identities}


def _with_slots(arrays: Arrays, wanted: set[int]) -> tuple[Arrays, dict[int, int]]:
    """Each entity's slot. One who was known outside the memory gets a blank one, or a new one."""
    taken = arrays["slots.kinds"][0].any(-1)
    slots = {int(arrays["ids"][0, slot]): int(slot) for slot in np.flatnonzero(taken)}
    missing = sorted(wanted - slots.keys())
    more = -(-max(len(missing) - int((~taken).sum()), 0) // _GROWTH) * _GROWTH
    free = np.flatnonzero(np.append(~taken, np.ones(more, bool)))[: len(missing)]
    arrays = {name: array.copy() for name, array in arrays.items()}
    for name, array in arrays.items():
        if name.startswith(("slots.", "names.", "ids")):
            arrays[name] = np.pad(array, [(0, 0), (0, more)] + [(0, 0)] * (array.ndim - 2))
            arrays[name][0, free] = 0
    for entity, slot in zip(missing, free.tolist(), strict=True):
        slots[entity] = slot
        arrays["ids"][0, slot] = entity if entity >= 0 else arrays["opened"][0]
        arrays["opened"] += entity < 0
    return arrays, slots


def _records(
    arrays: Arrays,
    slots: dict[int, int],
    numbers: dict[int, int],
    labels: dict[str, int],
    old: dict[str, Any],
    record: dict[str, Any],
) -> Arrays:
    size, now = arrays["ids"].shape[1], record["backlog"]["words"]
    here = old["waiting"][0][1] if old["waiting"] else record["fed"]
    widths = {"counts": len(_EVENTS), "times": len(_EVENTS), **_RECORD}
    made: Arrays = {name: np.zeros((size, width), np.int32) for name, width in widths.items()}
    made["role"] = np.zeros(size, np.int32)

    def note(entity: int | None, event: str, count: int = 1, at: int | None = None) -> None:
        if entity in slots and count > 0:
            place = slots[entity], _EVENTS.index(event)
            made["counts"][place] += count
            word = now - (here - at) // _WORD if at is not None else now
            made["times"][place] = max(word, 0) + 1

    def fill(name: str, entity: int, values: list[int]) -> None:
        values = values[: _RECORD[name]]
        made[name][slots[entity], : len(values)] = values

    people = {entity: person for entity, person in old["people"] if entity in slots}
    for entity, person in people.items():
        names, at = sorted(person["names"].items(), key=lambda e: -e[1]), person["described"]
        fill("forms.keys", entity, [hashed(form) for form, _ in names])
        fill("forms.counts", entity, [uses for _, uses in names])
        met, answerers = (
            [numbers[e] + 1 for e in person[k][::-1] if e in numbers] for k in ("met", "answerers")
        )
        fill("met.keys", entity, met)
        fill("met.counts", entity, [1] * len(met))
        fill("answerers", entity, answerers)
        note(entity, "person", max(int(arrays["slots.kinds"][0, slots[entity]].sum()), 1))
        for form, uses in names:
            name = spelt(form)
            note(entity, "named", uses, at)
            note(entity, "full_name", uses * bool(name.parts[1:]), at)
            note(entity, "titled", uses * bool(name.title), at)
            note(entity, "given_name", uses * name.has_given, at)
            note(entity, "narrated_name", uses * person["narrated"], at)
            if name.gender:
                note(
                    entity, f"{'title' if stated_gender(name) else 'given'}_{name.gender[0]}", uses
                )
        note(entity, "she" if person["pronouns"] > 0 else "he", abs(person["pronouns"]))
        note(entity, "then_she" if person["cues"] > 0 else "then_he", abs(person["cues"]))
        note(entity, "narrated", person["seen"] > 0, person["seen"])
        if person["stated"]:
            note(entity, f"cast_{person['stated'][0]}")
    for entity, (at, _) in old["described"]:
        note(entity, "noun", not people.get(entity, {}).get("names"), at)
    for entity in old["speakers"]:
        note(entity, "spoke")
    note(old["narrator"], "narrating", max(old["narrating"], 1))
    for entity in set(labels.values()):
        own = [key for key in reversed(labels) if labels[key] == entity]
        fill("labels", entity, list(map(hashed, own)))
        note(entity, "took_turn", own != [_NARRATOR] and (old["took_turn"] or not old["author"]))
    for role, entity in old["roles"].items():
        made["role"][slots[entity]] = hashed(role)
    return {f"discourse.records.{name}": array[None] for name, array in made.items()}


def _voices(slots: dict[int, int], old: dict[str, Any], is_turn: bool) -> Arrays:
    """The voice outside quotations was one, and is now narration's or a turn's."""
    outside, *quoted = old["voices"]
    silent: dict[str, Any] = {"speaker": None, "addressee": None, "score": 1.0}
    narration = silent | {"speaker": old["narrator"]} if is_turn else outside
    voices = [narration, outside if is_turn else silent, *quoted]
    speakers = np.full((len(voices), 4), _NOBODY, np.int32)
    for row, voice in enumerate(voices):
        earlier = old["speakers"][::-1] if row in (1, 2) and voice["speaker"] is not None else []
        latest = [slots[e] for e in dict.fromkeys([voice["speaker"], *earlier]) if e in slots][:4]
        speakers[row, : len(latest)] = latest
    made = {
        "speakers": speakers,
        "addressees": np.array([slots.get(v["addressee"], _NOBODY) for v in voices], np.int32),
        "scores": np.array([voice["score"] for voice in voices], np.float32),
        "stayed": np.array(False),
    }
    return {f"discourse.voices.{name}": array[None] for name, array in made.items()}
