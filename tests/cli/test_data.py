import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from eaecli.workflows import download

SPLITS = ("train", "dev", "test")
RAMS_MEMBERS = [
    *(f"RAMS_1.0c/data/{split}.jsonlines" for split in SPLITS),
    "RAMS_1.0c/scorer/event_role_multiplicities.txt",
    "RAMS_1.0c/LICENSE",
    "RAMS_1.0c/LICENSE_info",
]


def archive(files=RAMS_MEMBERS, links=()):
    """Each file holds its own name."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name in files:
            member = tarfile.TarInfo(name)
            member.size = len(name)
            tar.addfile(member, io.BytesIO(name.encode()))
        for name in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, "LICENSE"
            tar.addfile(member)
    return packed.getvalue()


def answer(body, status="200 OK", **headers):
    headers = {"Content_Length": len(body)} | headers
    lines = [f"{key.replace('_', '-')}: {value}" for key, value in headers.items()]
    return "\r\n".join([f"HTTP/1.1 {status}", *lines, "", ""]).encode() + body


class Publisher(BaseHTTPRequestHandler):
    """A file holds its own address, unless the server has an answer for its name."""

    def do_GET(self):
        self.server.asked.append(self.path)
        reply = self.server.answers.get(self.path.split("/")[-1], answer(self.path.encode()))
        if reply is None:
            self.rfile.read()  # Silence, until the client leaves.
        else:
            self.wfile.write(reply)


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Stands in for every publisher."""
    server = HTTPServer(("127.0.0.1", 0), Publisher)
    server.asked, server.answers = [], {"RAMS_1.0c.tar.gz": answer(archive())}

    def local(address):
        return address and address.replace("https://", f"http://127.0.0.1:{server.server_port}/")

    for name, known in download.DATA_SETS.items():
        files = {file: local(origin) for file, origin in known.files.items()}
        served = replace(known, files=files, archive=local(known.archive))
        monkeypatch.setitem(download.DATA_SETS, name, served)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if not path.is_dir())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_muc4_comes_from_two_repositories(eae, tmp_path):
    result = eae("data", "get", "muc4")
    files = files_in(tmp_path)
    assert (result.status, len(files)) == (0, 6)
    assert sorted(result.out.splitlines()) == sorted(files)
    assert "MIT licence" in result.err
    for task, repository in ("roles", "grit_doc_event_entity"), ("templates", "gtt"):
        for split in SPLITS:
            address = files[f"data/muc4/{task}/{split}.json"]
            assert f"/xinyadu/{repository}/" in address
            assert address.endswith(f"/data/muc/processed/{split}.json")


def test_wikievents_comes_with_its_clusters_and_schema(eae, tmp_path):
    assert eae("data", "get", "wikievents", "-o", "my/sets").status == 0
    files = files_in(tmp_path / "my/sets/wikievents")
    assert files.keys() == {
        "event_role_KAIROS.json",
        *(f"{split}.jsonl" for split in SPLITS),
        *(f"coref/{split}.jsonlines" for split in SPLITS),
    }
    assert all(address.endswith(name) for name, address in files.items())


def test_only_the_wanted_files_leave_the_archive(eae, server, tmp_path):
    others = ["RAMS_1.0c/scorer/scorer.py", "../outside", str(tmp_path / "absolute")]
    server.answers["RAMS_1.0c.tar.gz"] = answer(archive([*others, *RAMS_MEMBERS], ["link"]))
    result = eae("data", "get", "rams")
    assert result.status == 0
    assert "CC BY-SA 4.0" in result.err
    assert files_in(tmp_path) == {f"data/rams/{m.split('/')[-1]}": m for m in RAMS_MEMBERS}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"text", "not a .tar.gz"),
        (archive()[:-20], "damaged"),
        (archive()[:-8] + bytes(8), "CRC"),
        (archive(RAMS_MEMBERS[:-1]), "holds no file RAMS_1.0c/LICENSE_info"),
        (archive(RAMS_MEMBERS[:-1], RAMS_MEMBERS[-1:]), "holds no file RAMS_1.0c/LICENSE_info"),
    ],
    ids=["text", "cut", "checksum", "absent", "link"],
)
def test_a_bad_archive_leaves_nothing(eae, server, tmp_path, body, message):
    server.answers["RAMS_1.0c.tar.gz"] = answer(body)
    result = eae("data", "get", "rams")
    assert (result.status, result.out, files_in(tmp_path)) == (1, "", {})
    assert message in result.err


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (answer(b"half", Content_Length=8), "closed after 4 of 8 bytes"),
        (answer(b"8\r\nhalf", Transfer_Encoding="chunked"), "IncompleteRead"),
        (answer(b"", "404 Not Found"), "404"),
        (answer(b"<p>Sign in", Content_Type="text/html; charset=utf-8"), "a web page"),
        (b"", "without response"),
    ],
    ids=["short", "chunked", "404", "page", "closed"],
)
def test_a_failure_leaves_no_part_and_a_second_run_goes_on(eae, server, tmp_path, reply, message):
    server.answers["dev.json"] = reply
    result = eae("data", "get", "muc4")
    assert (result.status, list(files_in(tmp_path))) == (1, ["data/muc4/roles/train.json"])
    assert "cannot download" in result.err
    assert message in result.err.partition("dev.json: ")[2]
    server.answers.clear()
    server.asked.clear()
    assert eae("data", "get", "muc4").status == 0
    assert (len(server.asked), len(files_in(tmp_path))) == (5, 6)


def test_a_silent_server_is_given_up(eae, server, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    server.answers["train.json"] = None
    result = eae("data", "get", "muc4")
    assert result.status == 1
    assert "timed out" in result.err


def test_files_that_are_there_are_kept(eae, server, tmp_path):
    eae("data", "get", "rams")
    (tmp_path / "data/rams/dev.jsonlines").write_text("mine")
    assert "Keeping the 6 of 6 files" in eae("data", "get", "rams").err
    assert len(server.asked) == 1
    (tmp_path / "data/rams/test.jsonlines").unlink()
    eae("data", "get", "rams")
    files = files_in(tmp_path / "data/rams")
    assert (len(files), files["dev.jsonlines"]) == (6, "mine")


def test_a_wrong_name_or_folder_is_refused_before_any_download(eae, server, tmp_path):
    unknown = eae("data", "get", "bnb")
    assert unknown.status == 2
    assert "choose from muc4, rams, wikievents" in unknown.err
    (tmp_path / "taken").touch()
    taken = eae("data", "get", "rams", "-o", "taken")
    assert taken.status == 1
    assert "taken/rams: Not a directory" in taken.err
    assert not server.asked
