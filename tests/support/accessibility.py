"""Checks that hold for every page, for tests that use the `page` fixture."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 844}


def assert_accessible(page):
    """In light and dark: no serious axe-core violation. On a phone: nothing wider than the screen."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations = [
            f"{violation['id']} ({scheme}): {[node['html'][:200] for node in violation['nodes'][:3]]}"
            for violation in Axe().run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not violations, violations
    desktop = page.viewport_size
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(desktop)
    assert width <= PHONE["width"], f"the page is {width} pixels wide on a phone"
