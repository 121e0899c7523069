"""A person with no mouse. They reach everything with Tab, and must be able to see where they are."""

from playwright.sync_api import expect

_MOST_TABS = 250
_IS_FOCUSED = "element => element === document.activeElement"


class Keyboard:
    def __init__(self, page):
        self.page = page

    def reach(self, target):
        expect(target).to_be_attached()
        for _ in range(_MOST_TABS):
            if target.evaluate(_IS_FOCUSED):
                # A field that is hidden inside its label shows its focus on the label.
                expect(target.locator("xpath=ancestor::label").or_(target).first).to_be_in_viewport()
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}.")

    def use(self, target, key="Enter"):
        self.reach(target)
        self.page.keyboard.press(key)

    def press(self, name, within=None):
        self.use((within or self.page).get_by_role("button", name=name, exact=True).first)

    def follow(self, name, within=None):
        self._leave_by((within or self.page).get_by_role("link", name=name).first)

    def submit(self, name):
        """A button that leads to another page."""
        self._leave_by(self.page.get_by_role("button", name=name, exact=True).first)

    def fill(self, label, text):
        self.use(self.page.get_by_label(label, exact=True), "ControlOrMeta+a")
        self.page.keyboard.type(text)

    def choose_file(self, target, path):
        with self.page.expect_file_chooser() as chooser:
            self.use(target)
        chooser.value.set_files(path)

    def _leave_by(self, target):
        self.reach(target)
        with self.page.expect_event("load"):
            self.page.keyboard.press("Enter")
        expect(self.page.locator("body[data-connected], body:not(:has(#live))")).to_be_attached()
