"""A schema's step as a question: "Crews dig a firebreak." becomes "Will crews dig a firebreak?"."""

import re

from kairos_kg.model.schema import Step
from kairos_kg.questions import words
from kairos_kg.questions.words import forms, joined, lemmas

_LONGEST_SUBJECT = 9
_LONGEST_DESCRIPTION = 22
_NOMINAL = re.compile(r"(?:[a-z]+ ){0,2}[a-z]+(?:ion|ment|ance|ence|ity|ery|age|ure|ism)")
_NO_NOUNS = words.SMALL - {"those", "they"}
_ARTICLES = words.listed("a an the its their his her")


def step_question(step: Step, is_ahead: bool) -> str:
    """From its description if that is a plain sentence, and else from its name."""
    if wording := _inverted(step.description, is_ahead):
        return wording
    name = " ".join((step.name or step.id).replace("_", " ").split())
    first = name.partition(" ")[0].lower()
    if _NOMINAL.fullmatch(name.lower()) and first not in lemmas(first, "VERB"):
        return f"{'Will there be' if is_ahead else 'Has there been'} any {name.lower()}?"
    return f'{"Will" if is_ahead else "Did"} the step "{name}" take place?'


def _inverted(description: str, is_ahead: bool) -> str:
    """
    >>> _inverted("The aircraft stalls, dives or sinks below a safe height.", is_ahead=True)
    'Will the aircraft stall, dive or sink below a safe height?'
    >>> _inverted("Unexploded bombs are made safe.", is_ahead=False)
    'Were unexploded bombs made safe?'
    >>> _inverted("termination of employment", is_ahead=False)
    ''
    """
    tokens = description.strip(" -\n").removesuffix(".").split()
    if not 1 < len(tokens) <= _LONGEST_DESCRIPTION or re.search(r'[.;:?!"]', " ".join(tokens)):
        return ""
    tokens[0] = tokens[0].lower() if tokens[0].istitle() else tokens[0]
    place = _finite_verb(tokens)
    if place is None:
        return ""
    subject, verb, rest = " ".join(tokens[:place]), tokens[place], tokens[place + 1 :]
    if _has_second_clause(rest):
        return ""
    if verb in ("is", "are"):
        past = "Was" if verb == "is" else "Were"
        return joined(*(("Will", subject, "be") if is_ahead else (past, subject)), *rest) + "?"
    predicate = rest if verb == "will" else _without_tense([verb, *rest])
    return joined("Will" if is_ahead else "Did", subject, *predicate) + "?"


def _is_singular_verb(token: str) -> bool:
    word = token.rstrip(",")
    return any(word in forms(each, "VBZ") for each in lemmas(word, "VERB"))


def _is_plain_verb(token: str) -> bool:
    word = token.rstrip(",")
    return word in lemmas(word, "VERB") and word not in words.SMALL


def _finite_verb(tokens: list[str]) -> int | None:
    """The first word that agrees, as a verb in the present tense, with a noun before it."""
    if tokens[0].endswith("ing") or (
        _is_plain_verb(tokens[0]) and tokens[1] in words.SMALL - {"is"}
    ):
        return None
    for place, token in enumerate(tokens[1 : _LONGEST_SUBJECT + 1], 1):
        last, following = tokens[place - 1], joined(*tokens[place + 1 : place + 2])
        if token in ("is", "are", "will"):
            return place
        if token in words.JOINERS - {"and", "or"} or token in words.HAVE | words.MODALS:
            return None
        is_noun = last[-1].isalpha() and (lemmas(last, "NOUN") or last in ("someone", "those"))
        if last in _NO_NOUNS or not is_noun or following in ("is", "are", "of"):
            continue
        if _is_plain_verb(token) and words.is_plural(last):
            return place
        # In "fire crews attack" and "passengers and crews get", the plural is still the subject.
        is_subject = _is_plain_verb(following) and bool(lemmas(token, "NOUN"))
        if _is_singular_verb(token) and not is_subject and not words.is_plural(last):
            return place
    return None


def _has_second_clause(rest: list[str]) -> bool:
    """ "… and sanctions are imposed" would need a question of its own."""
    joins = [place for place, token in enumerate(rest) if token in ("and", "or", "but")]
    return bool(joins) and not (words.BE | words.HAVE).isdisjoint(rest[joins[0] :])


def _without_tense(tokens: list[str]) -> list[str]:
    """The verb, and those that are joined to it, in their plain form."""
    if not _is_singular_verb(tokens[0]):
        return tokens
    plain, chained = [], True
    for place, token in enumerate(tokens):
        word = token.rstrip(",")
        is_joined = place and (tokens[place - 1] in ("and", "or") or tokens[place - 1][-1] == ",")
        has_object = joined(*tokens[place + 1 : place + 2]) in _ARTICLES | {"it", "them"}
        is_verb = not place or (is_joined and (chained or has_object or not lemmas(word, "NOUN")))
        if is_verb and _is_singular_verb(token):
            plain.append(token.replace(word, lemmas(word, "VERB")[0]))
        else:
            plain.append(token)
            chained = chained and token in ("and", "or")
    return plain
