"""The HTML report in headless Chromium."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import INTEGER, STRING, TAGGED, TARGETS, chat, obj, one

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--"
SHANNON = ("-m", "shannon-2-pro")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def report(browser, project, cli):
    """Opens the report on the project, after putting any tools in it."""
    context, mishaps = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []

    def opened(tools, *options):
        if tools:
            project("const/t.json", tools)
        cli("report", ".", *options, "-o", "report.html")
        page, address = context.new_page(), Path("report.html").resolve().as_uri()
        page.on("pageerror", lambda error: mishaps.append(error))
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("request", lambda request: request.url.startswith(address) or mishaps.append(request.url))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert mishaps == []


@pytest.fixture
def page(report):
    tools = [TAGGED, chat(MARKUP, one({"multipleOf": 2}), description=MARKUP)]
    return report(tools + [chat(f"plain_{n}", one(STRING)) for n in range(998)], *SHANNON, "-m", "shannon-3")


def with_first_cell_open(page):
    page.locator("tbody button").first.click()
    return page


def test_filters(page):
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(200)
    page.click("#more")
    expect(rows).to_have_count(1000)
    page.select_option("#severity", "warning")
    expect(rows).to_have_count(2)
    page.select_option("#model", label="shannon-3")
    expect(page.locator("#count")).to_have_text("0 of 1,000 tools")
    expect(page.locator("thead th")).to_have_count(2)


@pytest.mark.parametrize("word", ["CONST", "one-value enum"])
def test_a_search_finds_findings_and_changes_and_not_the_path(page, word):
    page.fill("#text", word)
    expect(page.locator("tbody th")).to_have_text(["tag"])


def test_each_model_has_a_headline_its_causes_and_a_next_step(page):
    subset, full = page.locator("#headlines > div").all()
    expect(subset).to_contain_text("Of 1,000 tools: 1 with a hidden parameter, 1 loosened.")
    expect(subset.locator("code").last).to_have_text("client = schemalint.wrap(client)")
    expect(full).to_have_text("shannon-3No fault in 1,000 tools.")
    subset.get_by_role("link").first.click()
    expect(page.locator("tbody th")).to_have_text(["tag"])


def test_a_cell_opens_three_panes_with_the_differences_marked(page):
    expect(page.locator("tbody button").first).to_have_text("? hidden → ✓ fine54 → 55")
    with_first_cell_open(page)
    expect(page.locator(".panes h3")).to_have_text(["As written", "As the model sees it", "After transform"])
    expect(page.locator("del")).to_have_text(['"const": "é"'])
    expect(page.locator("ins")).to_contain_text(['"enum": ["é"]'])
    expect(page.locator("#detail")).not_to_contain_text("`")
    expect(page.locator("#detail li code").nth(1)).to_have_text("const")


def test_a_schema_is_exact_valid_json_and_can_be_copied(report):
    odd = {"enum": ['a"], {', "\\"], "type": "string", "default": {"x: ": [[], {}, [1, {"y": None}]]}}
    schema = obj({"9": INTEGER | {"const": 2**53 + 1}, "1": odd})
    page = with_first_cell_open(report([chat("f", schema)], "-m", "shannon-3"))
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    for text in (page.locator("pre").last.inner_text(), page.evaluate("navigator.clipboard.readText()")):
        assert json.dumps(json.loads(text)) == json.dumps(schema)


def test_the_view_survives_a_reload_and_back(page):
    page.select_option("#severity", "warning")
    page.locator("#text").press_sequentially("multiple")
    with_first_cell_open(page).reload()
    expect(page.locator("#text")).to_have_value("multiple")
    expect(page.locator("#detail h2")).to_have_text(f"{MARKUP} on shannon-subset")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.go_back()
    expect(page.locator("#detail")).to_be_hidden()
    page.go_back()
    expect(page.locator("#text")).to_have_value("")
    expect(page.locator("#severity")).to_have_value("warning")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_an_address_that_was_sent_on_opens_its_cell_even_far_down(page):
    other = page.context.new_page()
    other.goto(f"{page.url}#cell=900.1&model=7")
    expect(other.locator("#detail h2")).to_have_text("plain_898 on shannon-full")
    expect(other.locator('[aria-pressed="true"]')).to_have_count(1)


def test_the_branches_of_a_one_of_are_not_marked_as_lost(report):
    page = with_first_cell_open(report([chat("f", one({"oneOf": [STRING, INTEGER]}))], *SHANNON))
    expect(page.locator("del")).to_have_text(['"oneOf": [', "]"])


def test_the_cause_of_a_rejection_is_marked(report):
    schema = obj({"a/b": STRING | {"pattern": r"\p{L}"}})
    expect(with_first_cell_open(report([chat("f", schema)], "-m", "gpt-5")).locator("mark")).to_have_text(
        [r'"pattern": "\\p{L}"']
    )


def test_rules_on_the_request_count(report):
    page = report([TAGGED, TAGGED], "-m", "gpt-5")
    expect(page.locator("tbody button").last).to_contain_text("✕ rejected → ✕ rejected")


def test_infinity_is_a_finding(report, project):
    project("t.yaml", "name: f\ninput_schema: {type: object, properties: {n: {type: number, maximum: .inf}}}\n")
    expect(with_first_cell_open(report(None, "-m", "gpt-5")).locator("mark")).to_have_text(['"maximum": Infinity'])


def test_examples_say_what_was_not_verified_and_why_a_fine_cell_has_one(report, project):
    project("schemalint.toml", 'ignore = ["unsupported-const"]')
    page = report(
        [chat("none", one(INTEGER | {"minimum": 2, "maximum": 1})), chat("f", one({"const": 1}))],
        *SHANNON,
        "--examples",
    )
    expect(with_first_cell_open(page).locator("#detail")).to_contain_text("Not verified")
    page.locator("tbody button").last.click()
    expect(page.locator("#detail")).to_contain_text("The verdict is fine all the same")


def test_a_partial_report_says_so_and_has_rows_for_outputs_and_unchecked_tools(report, project):
    project("broken.json", '{"name": "f", "input_schema": {')
    project("app.py", "from agents import function_tool\n\n@function_tool\ndef weather(city: str): ...\n")
    answer = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": one(STRING)}}
    page = report({"model": "gpt-5", "messages": [], "response_format": answer})
    expect(page.locator("#gaps")).to_contain_text("This report is partial.")
    expect(page.locator("#gaps li")).to_contain_text(["broken.json", "1 tool"])
    expect(page.locator("tbody tr")).to_contain_text(["verdict", "weatherNot checked"])


def test_tool_names_stay_in_view_in_a_wide_matrix(report):
    page = report([TAGGED], "-m", ",".join(TARGETS))
    page.locator("tbody button").last.scroll_into_view_if_needed()
    assert page.evaluate("document.getElementById('scroller').scrollLeft") > 1000
    expect(page.locator("tbody th")).to_be_in_viewport()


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
