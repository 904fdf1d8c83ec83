"""A rule-based coreference resolver. It reads tags and trees, and never relies on capitals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from eaecli.annotate.annotations import Annotations
from eaecli.annotate.trees import NOUNS, Tree
from eaecli.document import Span
from eaecli.words import Words

_RECENT = 8
"""How many earlier phrases with its head a mention is compared with. It keeps the work linear."""
_PRONOUN_REACH = 2
"""How many sentences back a pronoun looks."""

_PRONOUNS = {
    form: kind
    for kind, forms in {
        "he": "he him his himself",
        "she": "she her hers herself",
        "it": "it its itself",
        "they": "they them their theirs themselves",
    }.items()
    for form in forms.split()
}
_AGREES = {
    "he": {"he", "person", "unknown"},
    "she": {"she", "person", "unknown"},
    "it": {"it", "unknown"},
    "they": {"they"},
}
_KINDS = {
    noun: kind
    for kind, nouns in {
        "he": "mr. man boy father son brother husband king priest spokesman chairman policeman",
        "she": "mrs. ms. woman girl mother daughter sister wife queen nun spokeswoman chairwoman",
        "person": "president minister mayor governor senator judge leader official officer colonel "
        "col. general gen. commander soldier driver doctor dr. student teacher journalist "
        "suspect victim witness gunman attacker guard peasant child person ambassador",
        "they": "people police",
    }.items()
    for noun in nouns.split()
}
_NOT_THINGS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY"})
_INDEFINITE = frozenset({"a", "an", "another", "other", "some", "several", "many", "no", "any"})
_SMALL_WORDS = frozenset({"of", "for", "and", "the", "de", "del", "la", "-", "'s"})
_SUBJECTS = frozenset({"nsubj", "nsubjpass"})

Link = tuple[int, int]
"""Two mentions, by their place in the list of mentions."""


@dataclass(frozen=True)
class _Mention:
    span: Span
    head: int
    words: tuple[str, ...]
    """Lower-cased, without determiners. The last is the noun, or a name's last part."""
    kind: str
    """he, she, person, it, they or unknown."""
    is_pronoun: bool
    is_indefinite: bool


def resolve(words: Words, parse: Annotations) -> list[list[Span]]:
    """The chains of two or more mentions, in text order."""
    tree = Tree(parse)
    forms = [form.lower() for form in words.forms]
    mentions = list(_mentions(forms, tree))
    entities = DisjointSet(range(len(mentions)))
    for links in (
        _same_words(mentions),
        _acronyms(mentions),
        _appositions(mentions, tree),
        _pronouns(mentions, words, tree),
    ):
        for link in links:
            entities.merge(*link)
    chains = (sorted({mentions[i].span for i in entity}) for entity in entities.subsets())
    return sorted(chain for chain in chains if len(chain) > 1)


def _mentions(forms: Sequence[str], tree: Tree) -> Iterator[_Mention]:
    """Third-person pronouns and base noun phrases, in the order of their heads."""
    parse = tree.parse
    types = {word: kind for start, end, kind in parse.entities for word in range(start, end)}
    for head, (form, tag) in enumerate(zip(forms, parse.tags, strict=True)):
        if tag == "PRON" and form in _PRONOUNS:
            yield _Mention((head, head + 1), head, (form,), _PRONOUNS[form], True, False)
        elif tag in NOUNS and not tree.is_inside_name(head) and types.get(head) not in _NOT_THINGS:
            start, end = tree.chunk(head)
            content = tuple(
                forms[i] for i in range(start, end) if parse.tags[i] not in ("DET", "PUNCT")
            )
            if tag == "NOUN" and parse.lemmas[head].lower() != form:
                kind = "they"
            elif known := _KINDS.get(form) or (tag == "PROPN" and _KINDS.get(content[0])):
                kind = known
            elif head in types:
                kind = "person" if types[head] == "PERSON" else "it"
            else:
                kind = "unknown" if tag == "PROPN" else "it"
            yield _Mention((start, end), head, content, kind, False, forms[start] in _INDEFINITE)


def _same_words(mentions: Sequence[_Mention]) -> Iterator[Link]:
    """Same string, else same head with no new modifier: "the red car", then "the car".

    An indefinite phrase brings in something new, so it never looks back.
    """
    by_string: dict[tuple[str, ...], int] = {}
    by_head: dict[str, list[int]] = {}
    for i, mention in enumerate(mentions):
        if mention.is_pronoun:
            continue
        earlier = by_head.setdefault(mention.words[-1], [])
        if not mention.is_indefinite:
            wanted = set(mention.words)
            fuller = (j for j in earlier[: -_RECENT - 1 : -1] if wanted <= set(mentions[j].words))
            if (j := next(fuller, by_string.get(mention.words))) is not None:
                yield j, i
        by_string[mention.words] = i
        earlier.append(i)


def _acronyms(mentions: Sequence[_Mention]) -> Iterator[Link]:
    """A noun that spells a phrase's initials. A pronoun may do so by chance: "it", "he"."""
    spelled = {
        "".join(word[0] for word in mention.words if word not in _SMALL_WORDS): i
        for i, mention in enumerate(mentions)
    }
    for i, mention in enumerate(mentions):
        if len(mention.words) == 1 and not mention.is_pronoun:
            letters = mention.words[0].replace(".", "")
            if len(letters) > 1 and letters in spelled:
                yield spelled[letters], i


def _appositions(mentions: Sequence[_Mention], tree: Tree) -> Iterator[Link]:
    """As in "the mayor, Ana Ruiz". Both schemes hang the second phrase from the first."""
    at = {mention.head: i for i, mention in enumerate(mentions)}
    for head, i in at.items():
        j = at.get(tree.parse.heads[head]) if tree.relations[head] == "appos" else None
        if j is not None and (mentions[i].kind == "they") == (mentions[j].kind == "they"):
            yield j, i


def _pronouns(mentions: Sequence[_Mention], words: Words, tree: Tree) -> Iterator[Link]:
    """The nearest mention that agrees in number and gender. A subject goes first."""
    latest: dict[tuple[str, bool], int] = {}
    for i, mention in enumerate(mentions):
        if mention.is_pronoun:
            ranked = [
                (words.sentence_of[mentions[j].head], is_subject, j)
                for (kind, is_subject), j in latest.items()
                if kind in _AGREES[mention.kind]
            ]
            if ranked and max(ranked)[0] >= words.sentence_of[mention.head] - _PRONOUN_REACH:
                yield max(ranked)[2], i
        latest[mention.kind, tree.relations[mention.head] in _SUBJECTS] = i
