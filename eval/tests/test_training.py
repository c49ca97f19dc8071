import subprocess

import pytest

from eval.train.repositories import may_read_recorded, training_corpora


def clone(folder, name):
    (folder / name).mkdir()
    (folder / name / "a.py").write_text("def a(): ...\n")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *arguments], cwd=folder / name, check=True)


def test_only_listed_clones_are_trained_on(tmp_path, capsys):
    clone(tmp_path, "mise")
    with pytest.raises(SystemExit, match="no clone that may be trained on"):
        training_corpora(tmp_path)
    clone(tmp_path, "click")
    clone(tmp_path, "flask")
    corpora = training_corpora(tmp_path)
    assert [(corpus.name, may_read_recorded(corpus)) for corpus in corpora] == [("click", True), ("flask", False)]
    assert "left out: mise" in capsys.readouterr().err
