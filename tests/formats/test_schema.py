import pytest

from eaecli.errors import EaeError
from eaecli.formats.schema import read_schema


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("\ufeff\r\nmeet\tperson 1 place 1 person 1\r\n", {"person": 2, "place": 1}),
        ('{"meet": {"person": 2, "place": null}}', {"person": 2, "place": None}),
        ('{"meet": ["person", "place"]}', {"person": None, "place": None}),
        ('{"meet": {"template": "<arg1> met", "roles": ["person"]}}', {"person": None}),
    ],
)
def test_each_layout(write, text, roles):
    assert read_schema(write("roles", text)) == {"meet": roles}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", " the schema has no event type"),
        ("meet person 2\nfight person", "2: expected an event type, then each role and its count"),
        ("meet person two", "1: expected"),
        ("meet person 1\nmeet place 1", "2: the type 'meet' is listed twice"),
        ('{"meet":\n{"person": -1}}', "2: meet.person must not be negative"),
        ('["person"]', "1: the record must be an object"),
    ],
)
def test_a_mistake_is_named(write, text, message):
    with pytest.raises(EaeError, match=f"^roles:{message}"):
        read_schema(write("roles", text))


def test_a_json_file_is_not_taken_for_multiplicities(write):
    with pytest.raises(EaeError, match=r"not valid JSON: .*// roles"):
        read_schema(write("roles.json", '// roles\n{"meet": []}'))
