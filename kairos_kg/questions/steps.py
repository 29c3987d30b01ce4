"""A schema's step as a question: "Crews dig a firebreak." becomes "Will crews dig a firebreak?"."""

import re

from kairos_kg.model.schema import Step
from kairos_kg.questions import words
from kairos_kg.questions.words import forms, joined, lemmas

_LONGEST_SUBJECT = 9
_LONGEST_DESCRIPTION = 22
_NOMINAL = re.compile(r"[a-z]+(?:ion|ment|ance|ence|ity|ery|ism|ing)s?")
_NO_NOUNS = words.SMALL - {"those", "they"}
_ARTICLES = words.listed("a an the its their his her")
_TENSED = words.listed("is are was were will")
# The dictionary has these as plural nouns too.
_SURE_VERBS = words.listed("takes gives makes goes comes dies gets puts sets runs causes loses")
_SETTING = re.compile(r"^(?:During|After|Initially|Then|Finally|Eventually)\b[^,]*, ")


def step_question(step: Step, is_ahead: bool) -> str:
    """From its description if that is a plain sentence, and else from its name."""
    name = " ".join((step.name or step.id).replace("_", " ").split())
    plain = " ".join(word.lower() if word.istitle() else word for word in name.split())
    return (
        _inverted(step.description, is_ahead)
        or _of_name(plain, is_ahead)
        or f'{"Will" if is_ahead else "Did"} the step "{name}" take place?'
    )


def _of_name(name: str, is_ahead: bool) -> str:
    """A name may be a sentence, an imperative or a noun.

    >>> [_of_name(each, False) for each in ("refugees return", "warn residents", "trial")]
    ['Did refugees return?', 'Did anyone warn residents?', 'Has there been any trial?']
    """
    if not re.fullmatch(r"[A-Za-z' -]+", name):
        return ""
    first, *rest = tokens = name.split()
    is_noun = bool(lemmas(tokens[-1], "NOUN")) and words.SMALL.isdisjoint(tokens)
    if wording := not _is_plain_verb(first) and _inverted(name, is_ahead):
        return wording
    is_compound = bool(lemmas(first, "NOUN")) and is_noun and _NOMINAL.fullmatch(tokens[-1])
    if _is_plain_verb(first) and rest and rest[0] not in ("and", "or", "of") and not is_compound:
        return _inverted(name, is_ahead) or f"{'Will' if is_ahead else 'Did'} anyone {name}?"
    if _is_plain_verb(first) and not rest and (not is_noun or first == "die"):
        return f"{'Will' if is_ahead else 'Did'} anyone {name}?"
    if not is_noun or (rest and first.endswith("ing")):
        return ""
    have = "Have" if words.is_plural(tokens[-1]) else "Has"
    return f"{'Will there be' if is_ahead else f'{have} there been'} any {name}?"


def _inverted(description: str, is_ahead: bool) -> str:
    """
    >>> _inverted("The aircraft stalls, dives or sinks below a safe height.", is_ahead=True)
    'Will the aircraft stall, dive or sink below a safe height?'
    >>> _inverted("Unexploded bombs are made safe.", is_ahead=False)
    'Were unexploded bombs made safe?'
    >>> _inverted("termination of employment", is_ahead=False)
    ''
    """
    tokens = _SETTING.sub("", description.strip(" -\n")).removesuffix(".").split()
    if not 1 < len(tokens) <= _LONGEST_DESCRIPTION or re.search(r'[.;:?!"]', " ".join(tokens)):
        return ""
    tokens[0] = tokens[0].lower() if tokens[0].istitle() else tokens[0]
    place = _finite_verb(tokens)
    if place is None:
        return ""
    subject, verb, rest = " ".join(tokens[:place]), tokens[place], tokens[place + 1 :]
    if _has_second_clause(rest):
        return ""
    if verb == "will":
        return joined("Will", subject, *rest) + "?"
    if verb in _TENSED:
        past = "Was" if verb in ("is", "was") else "Were"
        return joined(*(("Will", subject, "be") if is_ahead else (past, subject)), *rest) + "?"
    return joined("Will" if is_ahead else "Did", subject, *_without_tense([verb, *rest])) + "?"


def _is_singular_verb(token: str) -> bool:
    word = token.rstrip(",")
    return any(word in forms(each, "VBZ") for each in lemmas(word, "VERB"))


def _is_sure_verb(token: str) -> bool:
    return _is_singular_verb(token) and (token in _SURE_VERBS or not lemmas(token, "NOUN"))


def _is_plain_verb(token: str) -> bool:
    word = token.rstrip(",")
    return word in lemmas(word, "VERB") and word not in words.SMALL


def _finite_verb(tokens: list[str]) -> int | None:
    """The first word that agrees, as a verb in the present tense, with a noun before it."""
    first = tokens[0]
    is_imperative = _is_plain_verb(first) and tokens[1] in words.PREPOSITIONS | _ARTICLES
    is_gerund = first.endswith("ing") and not words.is_plural(tokens[1])
    is_aside = first in words.PREPOSITIONS | words.JOINERS or first == "once"
    if is_aside or is_gerund or (is_imperative and not words.is_plural(first)):
        return None
    for place, token in enumerate(tokens[1 : _LONGEST_SUBJECT + 1], 1):
        last, following = tokens[place - 1], joined(*tokens[place + 1 : place + 2])
        if token in _TENSED:
            return place
        if token in words.JOINERS - {"and", "or"} or token in words.HAVE | words.MODALS:
            return None
        is_noun = last[-1].isalpha() and (lemmas(last, "NOUN") or not words.is_known(last))
        if last in _NO_NOUNS or not is_noun or following in _TENSED | {"of"}:
            continue
        if _is_plain_verb(token) and words.is_plural(last):
            return place
        # In "fire crews attack" and "passengers and crews get", the plural is still the subject.
        is_subject = (_is_plain_verb(following) or len(tokens) == 2) and not _is_sure_verb(token)
        if _is_singular_verb(token) and not is_subject and not words.is_plural(last):
            return place
    return None


def _has_second_clause(rest: list[str]) -> bool:
    """ "… and sanctions are imposed" would need a question of its own."""
    joins = [place for place, token in enumerate(rest) if token in ("and", "or", "but")]
    later = rest[joins[0] :] if joins else []
    has_subject = any(
        a in _ARTICLES and _is_sure_verb(b) for a, b in zip(later, later[2:], strict=False)
    )
    has_subject |= len(later) > 3 and words.is_plural(later[1]) and _is_plain_verb(later[2])
    return has_subject or not (words.BE | words.HAVE).isdisjoint(later)


def _without_tense(tokens: list[str]) -> list[str]:
    """The verb, and those that are joined to it, in their plain form."""
    if not _is_singular_verb(tokens[0]):
        return tokens
    plain, chained = [], True
    for place, token in enumerate(tokens):
        word = token.rstrip(",")
        is_joined = place and (tokens[place - 1] in ("and", "or") or tokens[place - 1][-1] == ",")
        has_object = joined(*tokens[place + 1 : place + 2]) in _ARTICLES | {"it", "them"}
        is_verb = not place or (is_joined and (chained or has_object or _is_sure_verb(word)))
        if is_verb and _is_singular_verb(token):
            plain.append(token.replace(word, lemmas(word, "VERB")[0]))
        else:
            plain.append(token)
            chained = chained and token in ("and", "or")
    return plain
