from playwright.sync_api import expect

from inspectors.diagnosis.catalogue import catalogue
from tests.helpers import write
from tests.rigs.dashboard import serve, visit


def search(page, text):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def test_it_lists_every_rule_and_a_link_opens_one(page, url):
    expect(visit(page, f"{url}/rules").locator("details.rule")).to_have_count(len(catalogue()))
    expect(visit(page, f"{url}/rules?rule=gpu-lost").locator("details.rule[open]").first).to_contain_text("off the bus")


def test_a_pasted_error_is_diagnosed(page, url):
    search(visit(page, f"{url}/rules"), "Failed to initialize NVML: Driver/library version mismatch")
    expect(page.locator("h3")).to_contain_text("kernel module")
    search(page, "zqzqz <b>")
    expect(page.get_by_test_id("stMain")).to_contain_text("No rule knows this text")


def test_a_teams_rule_is_listed_and_explains_a_source(page, tmp_path):
    case = "{message: moon is full, title: Full moon, explanation: Why., fix: Wait.}"
    rule = f"summary: The <b>moon</b> is full.\ncases: [{case}]\n"
    write(tmp_path, {"rules/full-moon.yaml": rule, "server.log": "RuntimeError: the moon is full\n"})
    with serve(tmp_path, "--rules", "rules", "server.log") as dashboard:
        expect(visit(page, dashboard.url).get_by_test_id("stMain")).to_contain_text("Full moon")
        entry = visit(page, f"{dashboard.url}/rules?rule=full-moon").locator("details.rule[open]").first
        expect(entry).to_contain_text("The <b>moon</b> is full.")
        expect(entry).to_contain_text("Full moon. Why. Wait.")
