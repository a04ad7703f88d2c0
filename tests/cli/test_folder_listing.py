"""Which of a folder's files are documents, and under which ids."""

import os
import subprocess

import click
import pytest

from recite_cli.folder.listing import list_folder

RULES = {".gitignore": "*.log\n/top.md\nbuild/\n", "sub/.gitignore": "!keep.log\r\ndraft*\r\n"}
KEPT = ["a.md", "sub/keep.log", "sub/top.md", "draft.md", ".github/guide.md"]
IGNORED = ["top.md", "x.log", "sub/y.log", "sub/deep/draft 1.md", "build/b.md", "sub/build/c.png"]


@pytest.fixture(autouse=True)
def _no_personal_rules(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "none"))


def fill(root, names=(), texts=None):
    for name, text in (dict.fromkeys(names, "Text.") | (texts or {})).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("repository", [None, "", "docs", "docs/sub"])
def test_nested_rules_hold_wherever_the_repository_is(tmp_path, repository):
    root = fill(tmp_path / "docs", [*KEPT, *IGNORED, ".DS_Store"], RULES)
    if repository is not None:
        git(tmp_path / repository, "init")
        fill(tmp_path / repository, [".git/notes.md"])
    listing = list_folder(root)
    # To git, a repository inside another owes nothing to the outer rules.
    own_rules = ["sub/y.log"] if repository == "docs/sub" else []
    assert list(listing.files) == sorted(KEPT + own_rules)
    assert list(listing.problems) == (["sub/build/c.png"] if own_rules else [])
    assert "top.md" in list_folder(root, use_git=False).files


def test_a_repository_adds_the_rules_above_the_folder_and_spares_tracked_files(tmp_path):
    fill(tmp_path, ["docs/a.md", "docs/b.log", "docs/c.log", "docs/d.txt"], {".gitignore": "*.log"})
    git(tmp_path, "init")
    git(tmp_path, "add", "--force", "docs/c.log")
    fill(tmp_path, texts={".git/info/exclude": "d.txt"})
    assert list(list_folder(tmp_path / "docs").files) == ["a.md", "c.log"]


@pytest.mark.parametrize("rule", ["site/", "out", "site/*", "*"])
def test_an_ignored_folder_is_read_when_it_is_named(tmp_path, rule):
    fill(tmp_path, ["out/site/a.md", "out/site/b.md"], {".gitignore": f"**/{rule}", "out/site/.gitignore": "b.md"})
    git(tmp_path, "init")
    assert list(list_folder(tmp_path / "out/site").files) == ([] if rule == "site/*" else ["a.md"])


def test_git_is_needed_only_where_there_are_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert list(list_folder(fill(tmp_path, ["a.md"])).files) == ["a.md"]
    with pytest.raises(click.UsageError, match=r"git is needed.*--no-ignore"):
        list_folder(fill(tmp_path, ["sub/.gitignore"]))


def test_links_and_special_files_end_in_a_cause_or_are_passed_over(tmp_path):
    root = fill(tmp_path / "docs", ["a.md", "sub/b.md", "photo.png", "../secret.txt"])
    links = {"alias.md": "a.md", "sub/up": "..", "loop.md": "loop.md", "lost.md": "x.md", "out.txt": "../secret.txt"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.txt")
    listing = list_folder(root)
    assert list(listing.files) == ["a.md", "alias.md", "sub/b.md"]
    causes = {"loop.md": "links", "lost.md": "No such", "out.txt": "out of", "pipe.txt": "pipe", "photo.png": "unsupp"}
    assert listing.problems.keys() == causes.keys()
    assert all(cause in listing.problems[name] for name, cause in causes.items())
    assert listing.may_hold("sub/up/old.md") and listing.may_hold("lost.md") and not listing.may_hold("sub/old.md")


def test_a_folder_that_cannot_be_read_may_still_hold_its_documents(tmp_path, monkeypatch):
    def listdir(folder, real=os.listdir):
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return real(folder)

    monkeypatch.setattr(os, "listdir", listdir)
    listing = list_folder(fill(tmp_path, ["locked/deep/a.md"]))
    assert listing.problems == {"locked": "The folder cannot be read: Permission denied."}
    assert listing.may_hold("locked/deep/a.md") and not listing.may_hold("locked-out.md")


def test_an_id_is_the_same_in_either_unicode_form(tmp_path):
    listing = list_folder(fill(tmp_path, ["e\u0301te\u0301/cafe\u0301.md", "cle\u0301/a.md"]), ["cl\u00e9/"])
    assert list(listing.files) == ["\u00e9t\u00e9/caf\u00e9.md"]


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="Other systems cannot store these names.")
def test_names_that_give_no_id_of_their_own_are_refused(tmp_path):
    listing = list_folder(fill(tmp_path, ["e\u0301.md", "\u00e9.md", os.fsdecode(b"caf\xe9.md")]))
    assert listing.files == {}
    assert "Unicode forms" in listing.problems["\u00e9.md"] and "UTF-8" in listing.problems["caf\udce9.md"]
