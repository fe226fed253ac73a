import json

from harness.programs import ADARARE, SOURCE, run


def test_it_lists_the_profiles_and_resolves_one():
    result = json.loads(
        run(ADARARE, "profiles", "--json", "no-a6", env={"AFL_ADARARE_ALPHA": 1.5}).stdout)
    assert {profile["name"] for profile in result["profiles"] if profile["purpose"]} == {
        file.stem for file in (SOURCE / "profiles").glob("*.env")}
    assert result["settings"]["AFL_ADARARE_ALPHA"] == {"value": 1.5, "source": "environment"}
    assert result["settings"]["AFL_ADARARE_ENABLE_A6"] == {"value": False, "source": "profile"}


def test_the_text_marks_the_profile_in_use():
    text = run(ADARARE, "profiles", env={"ADARARE_PROFILE": "shadow"}).stdout
    assert "\n* shadow " in text
    assert "AFL_ADARARE_MODE=shadow  # from the profile\n" in text
    assert "AFL_BANDIT_WINDOW_MS=5000\n" in text
