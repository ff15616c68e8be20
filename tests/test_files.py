"""The rule about a reader's files."""

import hashlib
import json
import random
from pathlib import Path

import pytest

from mnl_lib.app.files import deliver, write


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and not p.name.startswith(".mnl-"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_book_replaces_the_old_and_nothing_else(tmp_path):
    fill(tmp_path, mine := {"CNAME": b"mine", "_static/logo.svg": b"mine"})
    deliver(dict.fromkeys(["index.html", "old/deep/gone.html", "kept.html"], b"1"), tmp_path)
    fill(tmp_path, edited := {"kept.html": b"edited"})
    deliver(new := {"index.html": b"2", "_static/book.css": b"2"}, tmp_path)
    assert contents(tmp_path) == mine | edited | new
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("name", ["index.html", "edited.html", "_static"])
def test_a_file_in_the_way_stops_the_whole_book(tmp_path, name):
    deliver({"a.html": b"1", "edited.html": b"1"}, tmp_path)
    before = contents(fill(tmp_path, {name: b"mine"}))
    new = dict.fromkeys(["a.html", "edited.html", "index.html", "_static/book.css"], b"2")
    with pytest.raises(ValueError, match=f"changed: {name}"):
        deliver(new, tmp_path)
    assert contents(tmp_path) == before


def test_the_first_release_s_record_is_honoured_but_only_inside_its_folder(tmp_path):
    names = ["index.html", "gone.html", "../outside.html"]
    folder = fill(tmp_path / "site", dict.fromkeys(names, b"1"))
    record = dict.fromkeys(names, hashlib.sha256(b"1").hexdigest())
    (folder / ".mnl-book.json").write_text(json.dumps(record, indent=0, sort_keys=True))
    deliver({"index.html": b"2"}, folder)
    assert contents(tmp_path) == {"site/index.html": b"2", "outside.html": b"1"}


def test_only_what_changed_is_written(tmp_path):
    deliver({"a": b"1", "b": b"1"}, tmp_path)
    inode = (tmp_path / "a").stat().st_ino
    assert deliver({"a": b"1", "b": b"2", "c": b"2"}, tmp_path) == (["c"], ["b"], {})
    assert (tmp_path / "a").stat().st_ino == inode


def test_a_delivery_that_fails_changes_nothing(tmp_path, monkeypatch):
    deliver(old := {"a": b"1", "b": b"1", "gone": b"1"}, tmp_path)
    opened = Path.open

    def fills_up(path, mode="r", *args, **options):
        if mode == "xb" and len(list(tmp_path.glob(".*.part"))) == 2:
            raise OSError(28, "No space left on device")
        return opened(path, mode, *args, **options)

    with monkeypatch.context() as patch, pytest.raises(ValueError, match="No space left"):
        patch.setattr(Path, "open", fills_up)
        deliver({"a": b"2", "b": b"2"}, tmp_path)
    assert contents(tmp_path) == old
    assert deliver({"a": b"3", "b": b"3"}, tmp_path).renewed == ["a", "b"]


def test_a_link_is_hers_and_is_written_through_only_when_she_names_it(tmp_path):
    folder = fill(tmp_path, {"target": b"1"}) / "out"
    deliver({"a": b"1"}, folder, whole=False)
    (folder / "a").unlink()
    (folder / "a").symlink_to(tmp_path / "target")
    assert deliver({"a": b"2"}, folder, whole=False).kept == {"a": "a.new"}
    assert (tmp_path / "target").read_bytes() == b"1"

    (tmp_path / "target").chmod(0o640)
    write(folder / "a", b"3")
    assert (tmp_path / "target").read_bytes() == b"3"
    assert (tmp_path / "target").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("seed", range(20))
def test_whatever_she_does_her_work_survives_and_each_version_reaches_her(tmp_path, seed):
    rng, release = random.Random(seed), {}
    for step in range(25):
        for path in sorted(tmp_path.glob("*.x")):
            if rng.random() < 0.15:
                rng.choice([path.unlink, lambda p=path: p.write_text(f"hers {rng.random()}")])()
        hers = {name: data for name, data in contents(tmp_path).items() if data[:4] == b"hers"}
        news = {name: f"{name} {step}".encode() for name in rng.sample(["a.x", "b.x", "c.x"], 1)}
        release = {name: data for name, data in release.items() if rng.random() < 0.9} | news
        deliver(release, tmp_path, whole=False)
        after = contents(tmp_path)
        assert hers.items() <= after.items()
        assert set(news.values()) <= set(after.values())
        assert all(after[name] == data for name, data in release.items() if name not in hers)
