"""Turns what each corpus says into labels for the tagger's heads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import networkx

from kairos_extractors.text.lemmas import lemma_rule
from kairos_kg.encoders.tagger_spec import TaggerSpec, Tasks
from training.corpora.annotated import Annotated
from training.corpora.frames import Roleset

ATTACHMENT_TASKS = ("role", "time")
_RAREST_ROLE = 20
_IMPLIED_REACH = 3
_ROLE_REACH = 2
_ROLE_CLASSES = {
    "ARG0": "Attacker Communicator Killer Investigator Jailer JudgeCourt Transporter Injurer "
    "Identifier Perpetrator Prosecutor Giver Observer ManufacturerAssembler Demonstrator "
    "Researcher Destroyer Treater Victor Impeder Preventer Learner DamagerDestroyer "
    "TeacherTrainer Dismantler Damager Disabler Participant",
    "ARG1": "Victim Target Defendant Detainee Artifact PassengerArtifact Topic AcquiredEntity "
    "IdentifiedObject ObservedEntity Patient Subject Employee Defeated CrashObject ArtifactMoney",
    "ARGM-LOC": "Place PlaceOfEmployment",
    "ARGM-MNR": "ExplosiveDevice Instrument Components Vehicle",
    "ARGM-GOL": "Destination Recipient",
    "ARGM-DIR": "Origin",
}
_ROLE_CLASS = {role: label for label, roles in _ROLE_CLASSES.items() for role in roles.split()}


def label_words(document: Annotated, task: str, found: dict[int, str]) -> None:
    """Tag the words that were found, and all the other labelled words as "no"."""
    sentences = document.labelled_sentences or document.sentences
    document.tags[task] = {w: found.get(w, "no") for sentence in sentences for w in sentence}


def label_treebank(document: Annotated) -> None:
    for word, lemma in document.lemmas.items():
        document.tags["lemma"][word] = lemma_rule(document.words[word], lemma)
    if document.entities:
        label_words(document, "entity", {e.head: e.kind for e in document.entities})


def label_triggers(document: Annotated) -> None:
    """A trigger's first word, its next words, and the first word of each later piece."""
    found = {}
    for event in document.events:
        for word in event.words[1:]:
            found[word] = "inside" if word - 1 in event.words else "resumed"
    label_words(document, "trigger", found | {e.words[0]: "first" for e in document.events})


def label_news_events(document: Annotated) -> None:
    """ECB+, EventStoryLine and MEANTIME agree on what an event is. The first two give classes."""
    found = {word: "inside" for event in document.events for word in event.words[1:]}
    label_words(document, "news_event", found | {e.words[0]: "first" for e in document.events})
    for event in document.events:
        if event.kind:
            document.tags["class"][event.words[0]] = event.kind.rsplit("_", 1)[-1].lower()
            document.tags["polarity"][event.words[0]] = "neg" if "NEG" in event.kind else "pos"
    for entity in document.entities:
        document.tags["participant"][entity.head] = entity.kind.lower()
    instances = sorted((e.words[0], e.instance) for e in document.events if e.instance)
    for (one, instance), (other, its_instance) in combinations(instances, 2):
        document.pairs["same"][one, other] = "yes" if instance == its_instance else "no"


def label_marked_news(document: Annotated) -> None:
    """Our own news marks every event, so it teaches both kinds of trigger."""
    label_triggers(document)
    document.tags["news_event"] = dict(document.tags["trigger"])
    label_words(document, "entity", {e.head: e.kind for e in document.entities})


def label_typed_events(document: Annotated) -> None:
    """WikiEvents' types, and its roles as the PropBank labels nearest to them."""
    kinds = {e.words[0]: ".".join(e.kind.split(".")[:2]) for e in document.events}
    label_words(document, "kairos_event", kinds)
    for event in document.events:
        trigger = event.words[0]
        number = document.sentence_of(trigger)
        for sentence in document.sentences[max(0, number - _ROLE_REACH) : number + 2]:
            document.pairs["role"].update({(trigger, word): "no" for word in sentence})
        for role in event.roles:
            for word in role.words:
                if (trigger, word) in document.pairs["role"] and role.label in _ROLE_CLASS:
                    document.pairs["role"][trigger, word] = _ROLE_CLASS[role.label]


def label_timeline(document: Annotated) -> None:
    """TDG's events, the times that they do not fall in, and the order that its edges imply."""
    events = sorted(event.words[0] for event in document.events)
    label_words(document, "timeline_event", dict.fromkeys(events, "yes"))
    timed = document.tags.pop("time")
    times = [w for w in timed if w - 1 not in timed and w not in document.sentences[0]]
    within = {pair for pair, relation in document.pairs["time"].items() if relation == "included"}
    document.pairs["time"] = {
        (event, time): "yes" if (event, time) in within else "no"
        for event in events
        for time in times
    }
    edges = [p if o == "before" else p[::-1] for p, o in document.pairs["order"].items()]
    for event, tense in document.tags["tense"].items():
        edges += {"before": [(event, -1)], "after": [(-1, event)]}.get(tense, [])
    implied = networkx.transitive_closure(networkx.DiGraph(edges))
    for earlier, later in sorted(implied.edges):
        apart = abs(document.sentence_of(earlier) - document.sentence_of(later))
        near = min(earlier, later) >= 0 and apart <= _IMPLIED_REACH
        if near and not implied.has_edge(later, earlier):
            document.order(earlier, later)


def make_spec(
    encoder: str, documents: Sequence[Annotated], rolesets: Sequence[Roleset]
) -> TaggerSpec:
    """The labels that the documents use, and the rolesets that each lemma may evoke."""
    words = _inventory(item for d in documents for item in d.tags.items())
    words |= {task: ["value"] for d in documents for task in d.values}
    pairs = _inventory(item for d in documents for item in d.pairs.items())
    roles = Counter(r.label for d in documents if d.parents for p in d.predicates for r in p.roles)
    numbers = {roleset.name: number for number, roleset in enumerate(rolesets)}
    senses = defaultdict(set)
    for number, roleset in enumerate(rolesets):
        for alias in roleset.aliases:
            senses[alias.lower().split("_")[0]].add(number)
    for document in documents:
        for predicate in document.predicates:
            if predicate.kind in numbers and predicate.words[0] in document.lemmas:
                senses[document.lemmas[predicate.words[0]]].add(numbers[predicate.kind])
    common = sorted(role for role, count in roles.items() if count >= _RAREST_ROLE)
    return TaggerSpec(
        encoder,
        Tasks(words),
        Tasks({task: labels for task, labels in pairs.items() if task not in ATTACHMENT_TASKS}),
        Tasks({task: labels for task, labels in pairs.items() if task in ATTACHMENT_TASKS}),
        ["O", *(f"{part}-{role}" for role in common for part in "BI")],
        list(numbers),
        {lemma: sorted(found) for lemma, found in sorted(senses.items())},
    )


def _inventory(
    labelled: Iterable[tuple[str, dict[int, str] | dict[tuple[int, int], str]]],
) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for task, labels in labelled:
        counts[task].update(labels.values())
    # A label seen once or twice is a typing mistake more often than a class.
    return {
        task: sorted(label for label, count in seen.items() if count > 2)
        for task, seen in sorted(counts.items())
    }
