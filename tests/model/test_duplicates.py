import random

from kairos_kg.model.duplicates import originals


def story(seed, length=150):
    chance = random.Random(seed)
    return [f"w{chance.randrange(3000)}" for _ in range(length)]


def test_edited_cut_and_rebranded_copies_are_one_story():
    words = story(1)
    edited = ["changed" if n % 14 == 0 else word for n, word in enumerate(words)]
    texts = [story(2), words, edited, words[:50], ["LONDON", "(Wire)", *words, "Read", "more"]]
    assert originals([" ".join(each) for each in texts]) == [0, 1, 1, 1, 1]


def test_reports_that_share_a_statement_or_a_footer_are_independent():
    statement, footer = story(0, 25), story(99, 20)
    texts = [" ".join(story(seed) + statement + footer) for seed in range(1, 41)]
    assert originals([*texts, " ".join(statement)]) == list(range(41))


def test_empty_texts_are_no_copies_of_each_other():
    assert originals(["", " ", "Fire!", "fire"]) == [0, 1, 2, 2]


def test_copies_are_found_among_many_stories_in_any_order():
    chance = random.Random(7)
    seeds = [chance.randrange(120) for _ in range(400)]
    texts = [" ".join(w for w in story(seed) if chance.random() > 0.03) for seed in seeds]
    assert originals(texts) == [seeds.index(seed) for seed in seeds]
