"""The HTML report in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import STRING, TAGGED, chat, one

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--"


@pytest.fixture
def page(project, cli):
    tools = [TAGGED, chat(MARKUP, one({"multipleOf": 2}), description=MARKUP)]
    path = project("t.json", tools + [chat(f"plain_{n}", one(STRING)) for n in range(998)])
    cli("report", "t.json", "-m", "shannon-2-pro", "-m", "shannon-3", "-o", "report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        opened, mishaps, address = browser.new_page(), [], path.with_name("report.html").resolve().as_uri()
        opened.on("pageerror", lambda error: mishaps.append(error))
        opened.on("console", lambda message: mishaps.append(message.text))
        opened.on("request", lambda request: request.url == address or mishaps.append(request.url))
        opened.goto(address)
        yield opened
        assert mishaps == []


def test_filters(page):
    rows = page.locator("tbody tr:visible")
    expect(rows).to_have_count(1000)
    page.select_option("#severity", "warning")
    expect(rows).to_have_count(2)
    page.fill("#text", "CONST")
    expect(rows.locator("th")).to_have_text(["tag"])
    page.select_option("#model", label="shannon-3")
    expect(page.locator("#count")).to_have_text("0 of 1000 tools")
    expect(page.locator("thead th:visible")).to_have_count(2)


def test_a_cell_opens_three_panes_with_the_differences_marked(page):
    page.get_by_role("button", name="? hidden → ✓ fine").click()
    expect(page.locator(".panes h3")).to_have_text(["As written", "As the model sees it", "After transform"])
    expect(page.locator("del")).to_have_text(['"const": "é"'])
    expect(page.locator("ins")).to_have_text(['"enum": ["é"]'])


def test_by_keyboard_and_markup_stays_text(page):
    page.focus("#text")
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail h2")).to_have_text(f"{MARKUP} on shannon-subset")
    expect(page.locator("#detail")).to_contain_text(f"  {MARKUP}")
    assert (page.locator("img").count(), page.title()) == (0, "What each model sees")
    for key in ("Escape", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail h2")).to_contain_text("on shannon-full")


def test_dark(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(13, 17, 23)")
