"""Extraction that is stopped, and goes on."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import pytest

from eaecli.errors import EaeError
from eaecli.formats.reading import read_documents
from eaecli.formats.writing import write_documents
from eaecli.model.extractor import Extractor
from eaecli.words import words_of
from eaecli.workflows import extract as workflow
from eaecli.workflows.workers import Workers

EARLIER = "an earlier output"
SIGNALLED = """
import os, signal, sys
from eaecli.cli.app import main
from eaecli.model.extractor import Extractor

signal.signal(signal.SIGINT, signal.default_int_handler)
stream, number = Extractor.stream, int(sys.argv.pop())

def signalled(*arguments, **options):
    for count, result in enumerate(stream(*arguments, **options)):
        if count == 5:
            os.kill(os.getpid(), number)
        yield result

Extractor.stream = signalled
main()
"""


@pytest.fixture
def job(eae, triggered, triggered_model, tmp_path, monkeypatch):
    """Twelve documents, with the tokens that RAMS's layout needs. Two are exactly alike."""
    documents = list(read_documents([triggered]))[:11]
    for document in documents:
        words = words_of(document)
        document.sentences = [
            [words.characters((i, i + 1)) for i in range(*span)] for span in words.sentences
        ]
    documents.insert(3, documents[1])
    write_documents(documents, tmp_path / "in.jsonl")
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    stream = Extractor.stream

    def run(*flags, output="out/pred.jsonl", stop=None, meanwhile=None):
        extracted = []

        def watched(*arguments, **options):
            for result in stream(*arguments, **options):
                if len(extracted) == stop:
                    if meanwhile:
                        meanwhile()
                    raise KeyboardInterrupt
                extracted.append(result.id)
                yield result

        monkeypatch.setattr(Extractor, "stream", watched)
        result = eae(*command, "-o", output, *flags)
        result.extracted = len(extracted)
        return result

    def assert_whole(name="pred.jsonl"):
        run(output=name)
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / name).read_bytes()
        assert [path.name for path in (tmp_path / "out").iterdir()] == [name]

    command = "extract", "in.jsonl", "--model", str(triggered_model)
    return SimpleNamespace(
        run=run,
        assert_whole=assert_whole,
        command=command,
        documents=documents,
        output=tmp_path / "out" / "pred.jsonl",
        journal=tmp_path / "out" / ".pred.jsonl.unfinished",
    )


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".jsonlines", ".csv", ".html"])
def test_every_format_is_finished_as_if_never_stopped(job, suffix):
    (output := job.output.with_suffix(suffix)).write_text(EARLIER)
    stopped = job.run(output=output, stop=4)
    assert stopped.status == 130 and "--resume" in stopped.err
    job.run("--resume", output=output, stop=3)
    assert output.read_text() == EARLIER
    last = job.run("--resume", output=output)
    assert (last.status, last.extracted) == (0, 5) and "5 of 12" in last.err
    job.assert_whole(output.name)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_loses_nothing(job, number, status):
    job.output.write_text(EARLIER)
    command = sys.executable, "-c", SIGNALLED, *job.command, "-o", job.output, str(int(number))
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert stopped.returncode == status and "Traceback" not in stopped.stderr
    assert job.output.read_text() == EARLIER
    assert job.run("--resume").extracted == 7
    job.assert_whole()


@pytest.mark.parametrize("share", [0.02, 0.7, 0.999])
def test_a_full_disk_loses_nothing(job, share):
    job.run()
    room, limits = job.output.stat().st_size * share, resource.getrlimit(resource.RLIMIT_FSIZE)
    job.output.write_text(EARLIER)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), limits[1]))
    try:
        stopped = job.run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stopped.status == 1 and "too large" in stopped.err
    assert job.output.read_text() == EARLIER
    assert job.run("--resume").extracted <= 12 - stopped.extracted + 1
    job.assert_whole()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-20],
        lambda content: content[:-20] + bytes(4096),
        lambda content: b'"score": 1'.join(content.rsplit(b'"score": 0', 1)),
    ],
    ids=["cut short", "zeroed", "altered"],
)
def test_a_damaged_result_is_extracted_again(job, damage):
    job.run(stop=6)
    job.journal.write_bytes(damage(job.journal.read_bytes()))
    job.run("--resume", stop=2)
    assert job.run("--resume").extracted == 5
    job.assert_whole()


def test_changed_added_moved_and_removed_inputs_are_noticed(job, tmp_path):
    job.run(stop=8)
    now = job.documents[::-1]
    now[4] = replace(now[4], text=now[4].text + " ")
    now[5] = replace(now[5], events=[replace(now[5].events[0], type="other")])
    now[6] = replace(now[6], id="new")
    del now[7]
    write_documents(now, tmp_path / "in.jsonl")
    assert job.run("--resume").extracted == 4 + 3
    job.assert_whole()


def test_another_job_is_refused_and_loses_nothing(
    job, pooled_model, triggered_model, tmp_path, monkeypatch
):
    job.run(stop=8)
    (tmp_path / "schema.txt").write_text("bombing Victim 1\n")
    for flags in (
        ["--model", pooled_model],
        ["--threshold", 0.123],
        ["--merge", "none"],
        ["--type-constrained", "--schema", "schema.txt"],
    ):
        refused = job.run("--resume", *flags)
        assert refused.status == 2 and "cannot resume" in refused.err
    with monkeypatch.context() as patch:
        patch.setattr(workflow, "release", lambda: "99")
        assert job.run("--resume").status == 2
    assert "--resume could go on" in job.run("--merge", "none", stop=10).err
    moved = shutil.copytree(triggered_model, tmp_path / "moved")
    assert job.run("--resume", "--model", moved).extracted == 4
    job.assert_whole()


def test_missing_inputs_cost_neither_the_output_nor_the_work_done(job, tmp_path):
    job.output.write_text(EARLIER)
    job.run(stop=8)
    away = (tmp_path / "in.jsonl").rename("away")
    assert job.run("--resume").status == 1 and job.output.read_text() == EARLIER
    away.rename("in.jsonl")
    assert job.run("--resume").extracted == 4


def test_a_document_that_fails_takes_no_other_ones_result(job, monkeypatch):
    def failing(self, documents, on_error, **_):
        for document in documents:
            if document.id == job.documents[5].id:
                on_error(EaeError("unfit"))
            else:
                yield document

    monkeypatch.setattr(Extractor, "stream", failing)
    errors = []
    extraction = workflow.Extraction(job.command[-1], on_error=errors.append)
    extraction.write(["in.jsonl"], job.output)
    ids = [json.loads(line)["id"] for line in job.output.read_text().splitlines()]
    assert ids == [one.id for one in job.documents if one is not job.documents[5]]
    assert len(errors) == 1


def test_two_runs_cannot_write_one_output(job):
    def second():
        with pytest.raises(EaeError, match="another run is writing"):
            workflow.Extraction(job.command[-1]).write(["in.jsonl"], job.output, resume=True)

    assert job.run(stop=2, meanwhile=second).status == 130


def test_another_programs_file_is_not_taken_for_a_journal(job):
    job.journal.write_text("notes")
    assert job.run().status == 1 and job.journal.read_text() == "notes"


@pytest.mark.parametrize("source", ["-", "fifo", "in.jsonl"])
def test_only_files_are_read_ahead_of_the_results(job, monkeypatch, source):
    os.mkfifo("fifo")
    unread = iter(documents := job.documents * 1000)
    monkeypatch.setattr(workflow, "read_documents", lambda *_, **__: unread)
    next(workflow.Extraction(job.command[-1], workers=Workers("cpu")).stream([source]))
    read = len(documents) - len(list(unread))
    assert 1 < read < len(documents) if source == "in.jsonl" else read == 1


def test_documents_do_not_pile_up_in_memory(job, monkeypatch):
    monkeypatch.setattr(Extractor, "stream", lambda self, documents, **_: documents)

    def peak(count):
        first = replace(job.documents[0], sentences=None, candidates=None)
        many = (replace(first, id=str(n), text=f"{n:10000}") for n in range(count))
        monkeypatch.setattr(workflow, "read_documents", lambda *_, **__: many)
        tracemalloc.start()
        workflow.Extraction(job.command[-1]).write(["-"], job.output)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(300) < peak(20) + 1_000_000  # A third of their text.
