import pytest

from loomle_core.skills import Skills


def skill(folder, content):
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(content.encode())
    return folder


def test_a_skill_saved_on_windows(tmp_path):
    folder = skill(tmp_path / "tidy", '\ufeff---\r\nname: tidy\r\ndescription: "Tidy: größer"\r\n---\r\nBody\r\n')
    tidy = Skills([folder]).by_name["tidy"]
    assert tidy.description == "Tidy: größer"
    assert tidy.files() == {"SKILL.md": '---\nname: tidy\ndescription: "Tidy: größer"\n---\nBody\n'}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Only a body", "front matter"),
        ("---\nname: tidy\ndescription: x\nauthor: y\n---\n", "front matter"),
        ("---\nname: other\ndescription: x\n---\n", "its folder"),
        (f"---\nname: tidy\ndescription: {'x' * 1025}\n---\n", "1024"),
    ],
    ids=["none", "extra key", "wrong name", "too long"],
)
def test_a_malformed_skill_is_skipped_with_its_cause(tmp_path, content, cause):
    skills = Skills([skill(tmp_path / "tidy", content)])
    assert not skills.by_name and cause in skills.problems[0]


def test_the_first_of_two_skills_with_one_name_is_kept(tmp_path):
    folders = [skill(tmp_path / name / "tidy", f"---\nname: tidy\ndescription: {name}\n---\n") for name in "ab"]
    skills = Skills(folders)
    assert skills.by_name["tidy"].description == "a" and "same name" in skills.problems[0]
