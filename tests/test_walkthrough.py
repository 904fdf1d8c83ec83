"""The commands of docs/own-data.md, as the page gives them."""

import json
import re
import shlex
import shutil
from pathlib import Path

from tests.conftest import ROOT
from tests.formats.samples import read

PAGE = (ROOT / "docs" / "own-data.md").read_text(encoding="utf-8")


def accept_in_label_studio():
    """Stand in for a person who accepts each task's predictions, and exports them."""
    tasks = json.loads(Path("tasks.json").read_bytes())
    for number, task in enumerate(tasks, 1):
        annotation = {"result": task["predictions"][0]["result"], "was_cancelled": False}
        task |= {"id": number, "annotations": [annotation], "predictions": [number]}
    Path("export.json").write_text(json.dumps(tasks))


def found(path):
    events = (event for document in read(path) for event in document.events)
    return {(argument.role, argument.text) for event in events for argument in event.arguments}


def test_the_walk_through_runs_as_typed(eae, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "recalls", tmp_path / "recalls"))
    for command in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines():
        if "export.json" in command and not Path("export.json").exists():
            accept_in_label_studio()
        result = eae(*shlex.split(command, comments=True)[1:])
        assert result.status == 0, f"{command}\n{result.out}{result.err}"
    wanted = {("Company", "Vennicott Kitchenware"), ("Hazard", "fire"), ("Remedy", "full refund")}
    assert wanted <= found("pred.json")
    assert found("export.json") == found("pred.json")
    trained = json.loads(Path("models/recalls-2/config.json").read_bytes())["training"]
    assert sum(trained["documents"].values()) == 55
