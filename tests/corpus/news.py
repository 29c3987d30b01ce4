"""Short invented reports: two floods, two strikes and a robbery."""

INCIDENTS = {
    "orlo": [
        "Dam bursts at Orlo\n\nThe Velka dam at Orlo burst on Monday and flooded the village of "
        "Brenn. Mayor Ilse Tarn said that 14 people died and 300 were evacuated.",
        "Fourteen dead after Orlo dam failure\n\nRescuers searched Brenn after the Velka dam near "
        "Orlo gave way. The flood killed 14 residents, Mayor Ilse Tarn told reporters.",
        "Orlo flood victims buried\n\nBrenn buried the 14 victims of the Velka dam flood. Ilse "
        "Tarn, the mayor of Orlo, promised an inquiry.",
    ],
    "quito": [
        "River floods Santa Rufina\n\nThe Cobre river flooded Santa Rufina after heavy rain. "
        "Governor Pablo Quesada said that 6 people drowned and 2,000 fled their homes.",
        "Six drown in Santa Rufina\n\nSoldiers brought food to Santa Rufina, where the Cobre "
        "river has left 6 dead and 2,000 homeless, according to Governor Pablo Quesada.",
    ],
    "docks": [
        "Dockers strike in Port Haldane\n\nSome 900 dockers walked out at Port Haldane over pay. "
        "Union leader Marcus Obuya said that Northline Shipping had refused to negotiate.",
        "Port Haldane strike enters second week\n\nNorthline Shipping made a new offer to the 900 "
        "striking dockers of Port Haldane, but Marcus Obuya of the union rejected it.",
    ],
    "museum": [
        "Thieves rob the Lindqvist Museum\n\nTwo masked men stole three paintings from the "
        "Lindqvist Museum in Uppvik. Police arrested a guard on Friday.",
    ],
}
COPY = "(Wire) " + INCIDENTS["orlo"][0].replace("on Monday", "early on Monday")


def write_corpus(folder, incidents=INCIDENTS, numbers=range(9)):
    folder.mkdir(parents=True, exist_ok=True)
    for name in incidents:
        for number, text in enumerate(INCIDENTS[name]):
            if number in numbers:
                (folder / f"{name}-{number}.txt").write_text(text, "utf-8")
    return folder


def grouping(base):
    """The stems of each case's documents."""
    return sorted(
        sorted(name.removesuffix(".txt") for name in base.documents(case.name))
        for case in base.list().cases
    )


def everything(base):
    return base.export(format="nquads", private=True)
