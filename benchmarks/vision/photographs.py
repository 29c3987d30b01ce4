"""The real photographs that scikit-image and Matplotlib ship, and model-written news about each."""

import numpy as np
from matplotlib import cbook
from PIL import Image
from skimage import data

from kairos_kg.encoders.pictures import Picture

ABOUT = {
    "rocket": (
        "The company launched a rocket from Florida on Monday.",
        "A Falcon 9 lifted off at dusk.",
        "Engineers fuelled the booster on the pad.",
    ),
    "astronaut": (
        "The astronaut commanded the space shuttle.",
        "NASA named a woman to lead the crew.",
        "She trained for the mission in Houston.",
    ),
    "coffee": (
        "The cafe served espresso to its guests.",
        "Coffee prices rose by a third.",
        "He drank a cup before work.",
    ),
    "chelsea": (
        "Firefighters rescued a cat on Sunday.",
        "A family adopted the tabby.",
        "Vets vaccinated hundreds of pets.",
    ),
    "camera": (
        "A cameraman filmed the match.",
        "The photographer set up his tripod.",
        "Reporters recorded the scene.",
    ),
    "hubble_deep_field": (
        "The telescope photographed thousands of galaxies.",
        "Astronomers discovered a distant cluster.",
        "Hubble observed the deep sky for ten days.",
    ),
    "coins": (
        "Archaeologists found ancient coins in Pompeii.",
        "Thieves stole a hoard of Greek silver.",
        "The museum bought the collection.",
    ),
    "motorcycle": (
        "Thieves stole a red motorcycle from a garage.",
        "A mechanic repaired the bike.",
        "Yamaha recalled thousands of motorbikes.",
    ),
    "hopper": (
        "The navy promoted her to rear admiral.",
        "The officer retired at the age of 79.",
        "The computer pioneer received a medal.",
    ),
}
OTHER_NEWS = (
    "A wildfire destroyed forty houses.",
    "The river flooded the town on Tuesday.",
    "A car bomb exploded at a market.",
    "Police arrested two suspects.",
    "Protesters marched to the parliament.",
    "An earthquake killed at least 12 people.",
    "A passenger plane crashed near the airport.",
    "The president declared a state of emergency.",
    "Doctors treated the wounded.",
    "Voters elected a new mayor.",
    "Soldiers seized the television station.",
    "The virus spread to three provinces.",
    "A court sentenced him to ten years.",
    "Officials began an investigation.",
    "A tanker spilled oil along the coast.",
    "Thousands fled their homes.",
)


def photograph(name: str) -> Picture:
    if name == "hopper":
        image = Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
        return np.asarray(image)
    pixels = data.stereo_motorcycle()[0] if name == "motorcycle" else getattr(data, name)()
    return np.asarray(Image.fromarray(pixels).convert("RGB"))
