"""What every page is held to, in light and dark, on a desktop and on a phone."""

from axe_playwright_python.sync_playwright import Axe

LOOKS = {
    "desktop-light": ({"width": 1440, "height": 900}, "light"),
    "phone-dark": ({"width": 360, "height": 640}, "dark"),
}
# Colours do not depend on the width, so these two would find no other fault.
ONLY_PICTURED = {
    "desktop-dark": ({"width": 1440, "height": 900}, "dark"),
    "phone-light": ({"width": 360, "height": 640}, "light"),
}
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


class Audit:
    """`faults` gathers what axe finds serious or critical, and each page that scrolls sideways."""

    def __init__(self, screenshots):
        self.faults = []
        self._screenshots = screenshots

    def __call__(self, page, name):
        own_size = page.viewport_size
        for look, (size, scheme) in (LOOKS | (ONLY_PICTURED if self._screenshots else {})).items():
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            if self._screenshots:
                page.screenshot(
                    path=self._screenshots / f"{name}.{look}.png", full_page=True, caret="initial"
                )
            if look in LOOKS:
                self.faults += [f"{name}, {look}: {fault}" for fault in _faults(page)]
        page.set_viewport_size(own_size)
        page.emulate_media(color_scheme="light")


def _faults(page):
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield "it scrolls sideways"
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    # Left to preload, axe would fetch the style sheets again.
    options = {"runOnly": _WCAG, "resultTypes": ["violations"], "preload": False}
    for found in page.evaluate("async options => (await axe.run(options)).violations", options):
        for node in found["nodes"]:
            if node["impact"] in {"serious", "critical"}:
                yield f"{found['id']} at {node['target']}: {node['failureSummary']}"
