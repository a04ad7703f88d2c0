"""Seeded one-line facts about a user and the people around them. The forms and word lists are model-written."""

import random
from collections.abc import Iterator
from itertools import product

from benchmarks.speed.texts import THINGS

_FORMS = (
    "My {relation} {name} lives in {town}.",
    "My {relation} {name} works as a {job} in {town}.",
    "My {relation} {name} is allergic to {food}.",
    "My {relation} {name} has played {game} for {number} years.",
    "I play {game} with {name} every {day}.",
    "I love the {food} from {name}'s shop in {town}.",
    "I met {name}, a {job}, on a trip to {town}.",
    "I owe {name} {number} euros for the {thing}.",
    "We decided that {name} is in charge of the {thing}.",
    "I have a meeting about the {thing} with {name} on {day}s.",
)
_SYLLABLES = ["".join(pair) for pair in product("bdklmnrstv", "aeiou")]
_WORDS = {
    "relation": ["cousin", "friend", "neighbour", "colleague", "aunt", "uncle", "niece", "client", "classmate"],
    "name": ["".join(each).title() for each in product(_SYLLABLES, repeat=3)],
    "town": ["Oslo", "Lyon", "Osaka", "Quito", "Perth", "Turin", "Accra", "Austin", "Ghent", "Pune", "Cork", "Lima"],
    "job": ["nurse", "welder", "pilot", "baker", "lawyer", "teacher", "plumber", "chemist", "tailor", "farmer"],
    "food": ["peanuts", "prawns", "eggs", "plums", "walnuts", "olives", "mussels", "figs", "cherries", "lentils"],
    "game": ["chess", "tennis", "bridge", "squash", "golf", "hockey", "snooker", "cricket", "badminton"],
    "day": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "number": [str(number) for number in range(2, 40)],
    "thing": THINGS,
}


def facts(seed: int) -> Iterator[str]:
    draw = random.Random(seed)
    while True:
        yield draw.choice(_FORMS).format_map({blank: draw.choice(words) for blank, words in _WORDS.items()})
