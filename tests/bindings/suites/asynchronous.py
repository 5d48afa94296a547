import asyncio
import os

import jevhost
import pytest
from playwright.async_api import Browser, Page, expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_guards_secrets_and_at_most_once_hold_in_a_frame_and_a_popup(page: Page) -> None:
    await page.goto("/all/office")
    rules = {"use": "rules", "settings": {"deny_requests": ["POST */purge"]}}
    async with jevhost.attach(page, policies=[rules], secrets={"token": "s3cret-token"}) as jev:
        await jev.click("Archive", dialog="accept")
        await jev.fill("Token", jev.secret("token"))
        assert "s3cret-token" not in await jev.snapshot()
        with pytest.raises(jevhost.JevhostError, match="denied"):
            await jev.click("Empty the till")
        await jev.click("Open the desk")
        with pytest.raises(jevhost.JevhostError, match="secret-site"):
            await jev.fill("Desk code", jev.secret("token"))
        await expect(await jev.locate("Desk code")).to_have_value("")
        with pytest.raises(jevhost.JevhostError, match="effect-unknown"):
            await jev.click("Pay for the desk")
    assert await (await page.request.get("/all/received")).json() == ["archived", "lost"]


async def test_a_call_that_is_cancelled_ends_and_the_page_lives_on(page: Page, jev: jevhost.AsyncJev) -> None:
    await page.goto("/cancelled/desk")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(jev.steps("[{wait: {text: Never}, timeout: 1h}, click: Clear the desk]"), 0.5)
    await jev.click("Book the desk")
    assert await (await page.request.get("/cancelled/received")).json() == ["booked"]


async def test_pages_run_side_by_side(browser: Browser) -> None:
    async def book(name: str) -> object:
        async with await browser.new_page(base_url=os.environ["SHOP"]) as page:
            await page.goto(f"/{name}/desk")
            async with jevhost.attach(page) as jev:
                await jev.click("Book the desk")
            return await (await page.request.get(f"/{name}/received")).json()

    assert list(await asyncio.gather(book("left"), book("right"))) == [["booked"], ["booked"]]
