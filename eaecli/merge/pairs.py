"""The matcher's training pairs, all drawn from the training gold."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from eaecli.document import Document
from eaecli.merge.names import LINKS, Name, acronyms, name_of, nested

Pair = tuple[Name, Name]
Example = tuple[Pair, bool]
"""Two names, and whether they name one entity."""

_MOST_PAIRS = 4000
"""Of each kind, which bounds the training time on a large corpus."""
_FOLLOWING = 8
"""An entity is contrasted with this many of its role and document."""
_LONGEST_PROPER_NAME = 5


def training_pairs(documents: Sequence[Document], seed: int) -> list[Example]:
    """The gold's own pairs and made-up ones. None if no entity has two names."""
    rng = random.Random(seed)
    positives: list[Pair] = []
    negatives: list[Pair] = []
    names: dict[str, list[Name]] = defaultdict(list)
    for document in documents:
        for role, entities in _entities(document).items():
            names[role] += [name for entity in entities for name in entity]
            positives += [pair for entity in entities for pair in combinations(entity, 2)]
            for i, entity in enumerate(entities):
                for other in entities[i + 1 : i + 1 + _FOLLOWING]:
                    if set(entity).isdisjoint(other):
                        negatives.append((rng.choice(entity), rng.choice(other)))
    if not positives:
        return []
    joined = {frozenset(pair) for pair in positives}
    # The gold may join "armed men" with "hooded men". Only other nouns are told apart by a word.
    loose = {a[-1] for a, b in positives if a[-1] == b[-1] and not nested(a, b)}
    made_up = [
        (pair, same)
        for of_role in names.values()
        for pair, same in _made_up(of_role, loose, rng)
        if same or not (frozenset(pair) in joined or nested(*pair))
    ]
    kinds = [
        [(pair, True) for pair in positives * 2],
        [(pair, False) for pair in negatives],
        [example for example in made_up if example[1]],
        [example for example in made_up if not example[1]],
    ]
    return [example for kind in kinds for example in rng.sample(kind, min(len(kind), _MOST_PAIRS))]


def _entities(document: Document) -> dict[str, list[tuple[Name, ...]]]:
    """By role, each entity's distinct names."""
    entities = defaultdict(list)
    for event in document.events:
        for argument in event.arguments:
            entities[argument.role].append(tuple(dict.fromkeys(map(name_of, argument.strings))))
    return {role: list(dict.fromkeys(found)) for role, found in entities.items()}


def _made_up(names: list[Name], loose: set[str], rng: random.Random) -> Iterator[Example]:
    """Each name of a role with a random other, and each proper name with altered forms."""
    distinct = list(dict.fromkeys(names))
    proper = [n for n in distinct if 1 < len(n) <= _LONGEST_PROPER_NAME and "".join(n).isalpha()]
    for name in distinct:
        yield (name, rng.choice(names)), False
    for name in proper:
        other = rng.choice(proper)
        if initials := acronyms(name):
            yield (name, (rng.choice(initials),)), True
            yield (other, (initials[0],)), False
        if LINKS.isdisjoint(name):
            yield (name, name[rng.randrange(1, len(name)) :]), True
            yield (name, (*name[:-1], other[-1])), False
            if name[-1] not in loose:
                yield (name, (other[0], *name[1:])), False
                yield ((name[0], name[-1]), (other[0], name[-1])), False
