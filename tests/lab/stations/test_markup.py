from playwright.async_api import expect

from tests.support.agents import agents
from tests.support.fake_endpoint import valid_answer
from tests.support.rooms import hosted, humans
from tests.support.sessions import design_of

MARKUP = "<img src=x><b>bold</b>"


async def test_a_label_and_what_a_person_and_a_model_say_stay_text(browser, fake, tmp_path):
    fake.respond = lambda body: {k: MARKUP if isinstance(v, str) else v for k, v in valid_answer(body).items()}
    part = {"chat": "every_round", "chat_turns": 1}
    design = design_of("public_goods", [humans(1), agents(3)], part, disclosure={"pace_seconds": 0.01})
    async with hosted(tmp_path / "a.lab", design, fake.write_endpoints(tmp_path / "e.toml")) as host:
        page = await browser.new_page()
        await page.goto(host.room.server.bookmark(MARKUP))
        await page.click("#join button")
        await expect(page.locator("#label")).to_contain_text(MARKUP, timeout=30_000)
        await host.start()
        await page.click("#desk[data-kind=instructions] #answers button")
        await page.locator("#desk[data-kind=chat]").get_by_role("textbox").fill(MARKUP)
        await page.click("#answers button")
        await expect(page.locator("#desk[data-kind=decision]").get_by_text(MARKUP)).to_have_count(4, timeout=30_000)
        assert await page.locator("b, img[src=x]").count() == 0
