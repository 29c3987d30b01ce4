import datetime

import pytest

from kairos_extractors.text import LANGUAGES, extractor_for
from kairos_kg.model.evidence import Document

WEDNESDAY = datetime.date(2024, 3, 6)


@pytest.fixture(scope="session")
def extractors():
    return {code: extractor_for(code) for code in LANGUAGES}


@pytest.fixture(scope="session")
def extract(extractors):
    def extract(code, text, extractor=None):
        document = Document(name="story.txt", text=text, language=code, date=WEDNESDAY)
        return (extractor or extractors[code]).extract(document)

    return extract


@pytest.fixture(scope="session")
def event():
    def event(evidence, word):
        (found,) = (e for e in evidence.events if word in e.span.of(evidence.document.text).split())
        return found

    return event


@pytest.fixture(scope="session")
def roles(event):
    def roles(evidence, word):
        heads = {entity.span: entity.head for entity in evidence.entities}
        return {
            (argument.name, heads[argument.filler].of(evidence.document.text))
            for argument in event(evidence, word).arguments
            if argument.filler in heads and not argument.inferred
        }

    return roles
