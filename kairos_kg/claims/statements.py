"""What an attribution reports, as English sentences that stand alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kairos_kg.claims.attribution import Attribution
from kairos_kg.claims.speakers import best_mention
from kairos_kg.claims.text import Text
from kairos_kg.claims.words import PHRASES, Act
from kairos_kg.model.evidence import EntityMention, Form, Span

_THIRD_PERSON = frozenset(("he", "she", "him", "they", "them"))
_LONGEST_DESCRIPTION = 10
# What a clause with no subject becomes, given one. The first pattern that fits is used.
_OWNED = (
    (r"(?:any |full )?(?:responsibility|blame) for (.*)", "{subject} {was} responsible for {0}"),
    (r"(?:any )?involvement(.*)", "{subject} {was} involved{0}"),
)
_SUBJECTLESS = (
    *_OWNED,
    (r"(?:(?:of|to|for) )?hav(?:e|ing) (\w+(?:ed|en)\b.*)", "{subject} had {0}"),
    (r"(?:(?:of|to|for) )?being (.*)", "{subject} {was} {0}"),
    (r"(?:(?:of|to|for) )?((?:not |ever |\w+ly )?\w+(?<!th)ing\b.*)", "{subject} {was} {0}"),
    (r"to (.*)", "{subject} would {0}"),
)
_ACCUSED = (
    (r"of (.*)", "{subject} {was} guilty of {0}"),
    (r"for (.*)", "{subject} caused {0}"),
    (r"on (.*)", "{0} caused {subject}"),
    (r"(.*)", "{subject} {0}"),
)


def by_sentence(text: Text, found: Attribution) -> Iterator[tuple[Span, list[Span]]]:
    """Each sentence with the reported words in it, so that a long quotation is several claims."""
    for sentence in text.sentences_at(Span(found.parts[0].start, found.parts[-1].end)):
        cut = ((max(p.start, sentence.start), min(p.end, sentence.end)) for p in found.parts)
        pieces = [text.trimmed(start, end) for start, end in cut if start < end]
        if pieces := [each for each in pieces if re.search(r"\w", each.of(text.text))]:
            yield sentence, pieces


def name_of(text: Text, mention: EntityMention) -> str:
    """A name without its titles, or a description without its longer clauses."""
    words = re.split(r",? (?:that|who|which) |, ", text.evidence.english(mention.span))[0]
    short = short_name(text, mention)
    # The tagger may take a title for the head: "Home Secretary Ann Lee".
    goes_on = text.text[mention.head.end : mention.span.end][1:2].isupper()
    is_whole = (mention.form is not Form.NAME or goes_on) and len(
        words.split()
    ) <= _LONGEST_DESCRIPTION
    return words if is_whole and short in words else short


def short_name(text: Text, mention: EntityMention) -> str:
    start = mention.head.start if mention.form is Form.NAME else mention.span.start
    return text.evidence.english(Span(start, mention.head.end))


def statement(
    text: Text, found: Attribution, pieces: Sequence[Span], speaker: EntityMention | None
) -> str:
    words = _resolved(text, pieces[0], found.source)
    for last, piece in pairwise(pieces):
        is_pause = re.search("[,:]", text.text[last.end : piece.start])
        words += ("," if is_pause else "") + " " + _resolved(text, piece, found.source)
    if not any(each.holds(found.cue) for each in text.sentences_at(pieces[0])):
        return _sentence(words)
    if found.act is Act.JUDGES and speaker:
        return _sentence(f"{name_of(text, speaker)} {words}")
    if text.quotations_at(Span(pieces[0].start, pieces[0].start + 1)) and not found.subject:
        return _sentence(words)
    for phrase in ("opening", "hearsay"):
        if lead := PHRASES[phrase].match(words):
            words = words[lead.end() :].lstrip(" ,")
    subject = _resolved(text, found.subject, None) if found.subject else ""
    is_owned = any(re.fullmatch(pattern, words) for pattern, _ in _OWNED)
    if not subject and speaker and (is_owned or _lacks_subject(text, found, pieces[0])):
        subject = short_name(text, speaker)
    return _sentence(_with_subject(words, subject, found) if subject else words)


def _lacks_subject(text: Text, found: Attribution, piece: Span) -> bool:
    """ "Denied causing it" lacks one, and "said flooding closed it" does not."""
    if not found.event or piece.start < found.cue.end:
        return False
    events = text.events_in(piece)
    arguments = (a for each in events for a in each.arguments if not a.inferred)
    lead = PHRASES["opening"].match(piece.of(text.text))
    if lead and not text.evidence.glosses:
        return False
    start = piece.start + (lead.end() + 1 if lead else 0)
    return all(each.span.start != start for each in arguments)


def _with_subject(words: str, subject: str, found: Attribution) -> str:
    was = "were" if re.search(r"(?i)([^su]s|police|people|men)$", subject) else "was"
    for pattern, form in (*_SUBJECTLESS, *(_ACCUSED if found.subject else ())):
        if fit := re.fullmatch(pattern, words):
            return form.format(fit[1], subject=subject, was=was)
    # Other languages leave a subject out before a finite verb too.
    return (
        f"{subject} {words}" if re.match(r"[a-z]+ed ", words) and found.act is Act.DENIES else words
    )


def _resolved(text: Text, span: Span, source: EntityMention | None) -> str:
    """With a name for each pronoun that is its referent's first mention."""
    pieces, done, told = list[str](), span.start, set[int]()
    for mention in text.entities_in(span):
        word = mention.span.of(text.text).lower()
        is_source = word == "it" and source is not None and mention.chain == source.chain
        is_cut = text.text[mention.span.end : mention.span.end + 1] in ("'", "’")
        is_new = mention.chain not in told and not text.text.endswith("of ", 0, mention.span.start)
        told.add(mention.chain)
        if (word in _THIRD_PERSON or is_source) and is_new and not is_cut:
            best = best_mention(text, mention)
            if best.form is not Form.PRONOUN:
                pieces += text.evidence.english(Span(done, mention.span.start)), name_of(text, best)
                done = mention.span.end
    joined = " ".join(filter(None, [*pieces, text.evidence.english(Span(done, span.end))]))
    return re.sub(r' (?=[,.;:])|["“”«»„]', "", joined)


def _sentence(words: str) -> str:
    words = " ".join(words.split())
    return words[:1].upper() + words[1:] + "." * (words[-1:] not in "!?.")
