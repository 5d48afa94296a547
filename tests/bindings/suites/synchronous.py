import os

import pytest
from jevhost import Jev, JevhostError
from jevhost.types import Options
from playwright.sync_api import Page, expect

TOKEN = "s3cret-token"


@pytest.fixture
def jev_options() -> Options:
    rules = {"use": "rules", "settings": {"deny": ["Delete*"], "deny_requests": ["POST */purge"]}}
    return {"secrets": {"token": TOKEN}, "policies": [rules], "judge": os.environ["SHOP"]}


def reason_of_click(jev: Jev, target: str) -> str | None:
    with pytest.raises(JevhostError) as caught:
        jev.click(target)
    return caught.value.reason


def test_guards_hold_in_the_page_its_frame_and_its_popup(page: Page, jev: Jev) -> None:
    page.goto("/guards/office")
    assert [reason_of_click(jev, target) for target in ["Delete all", "Tidy up", "Empty the till"]] == ["denied"] * 3
    jev.click("Archive", dialog="accept")
    jev.click("Open the desk")
    assert reason_of_click(jev, "Clear the desk") == "denied"
    jev.tab("close")
    assert reason_of_click(jev, "Tidy in a window") == "denied"
    assert page.request.get("/guards/received").json() == ["archived"]


def test_a_secret_reaches_only_its_own_site(page: Page, jev: Jev) -> None:
    page.goto("/secret/office")
    jev.fill("Token", jev.secret("token"))
    jev.click("Send token")
    assert page.request.get("/secret/received").json() == [f"token {TOKEN}"]
    assert jev.ask("Does this office feel welcoming?", as_="mood")["answer"]
    assert jev.steps("- assert: {title: Office}")["outputs"]["mood"]["answer"]
    for text in [page.request.get("/judged").json(), jev.snapshot()]:
        assert "Your token is" in text and TOKEN not in text
    with pytest.raises(JevhostError, match="secret-site"):
        jev.fill("Till code", jev.secret("token"))
    expect(jev.locate("Till code")).to_have_value("")


def test_a_save_whose_connection_drops_is_sent_once(page: Page, jev: Jev) -> None:
    page.goto("/once/office")
    jev.click("Open the desk")
    expect(jev.locate("Book the desk").page).to_have_title("Desk")
    assert reason_of_click(jev, "Pay for the desk") == "effect-unknown"
    assert page.request.get("/once/received").json() == ["lost"]


def test_bad_input_runs_nothing(page: Page, jev: Jev) -> None:
    page.goto("/bad/desk")
    with pytest.raises(JevhostError, match="`within`") as caught:
        jev.click("Book the desk", witin="x")  # type: ignore[call-arg]
    assert caught.value.status is None
    with pytest.raises(TypeError, match="cannot be part of a text"):
        jev.fill("Desk code", f"Bearer {jev.secret('token')}")
    assert page.request.get("/bad/received").json() == []
