from kairos_kg.matching.weights import tuned_encoder


def test_quantised_encoder_tells_a_paraphrase_from_other_news_on_this_processor():
    crash, paraphrase, other = tuned_encoder().encode(
        [
            "crash: The airliner crashed into a hillside.",
            "Impact: The aircraft hits the ground.",
            "scored: The forward broke the club's scoring record.",
        ]
    )
    assert crash @ other < 0.3 < crash @ paraphrase
