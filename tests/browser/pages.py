"""The site as people use it: by the words on the screen."""

from playwright.sync_api import expect


class Browsing:
    """Opens a browser profile for each person, and notes script errors and requests to other hosts."""

    def __init__(self, chromium, site):
        self.chromium, self.site, self.contexts, self.faults = chromium, site, [], []
        self.own = [site.url]

    def anonymous(self, **options):
        context = self.chromium.new_context(base_url=self.site.url, viewport={"width": 1280, "height": 900}, **options)
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", self._note_console)
        context.on("request", lambda r: r.url.startswith(tuple(self.own)) or self.faults.append(r.url))
        context.on("response", lambda r: r.status < 500 or self.faults.append(f"{r.status} from {r.url}"))
        self.contexts.append(context)
        return Tab(context.new_page())

    def sign_in(self, person, **options):
        tab = self.anonymous(**options)
        tab.page.goto("/")
        tab.sign_in(person)
        return tab

    def close(self):
        for context in self.contexts:
            context.close()

    def _note_console(self, message):
        # Chromium logs each refused or dropped request, and tests cause those on purpose.
        if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
            self.faults.append(message.text)


class Tab:
    def __init__(self, page):
        self.page = page
        self.status, self.notice = page.locator("#save-status"), page.locator("#notice")
        self.takeaway = page.locator("#b-takeaway").get_by_role("textbox")
        self.slider = page.get_by_role("slider")

    def sign_in(self, person):
        self.page.get_by_label("Login").fill(person.login)
        self.page.get_by_label("Password").fill(person.password)
        self.page.get_by_role("button", name="Sign in", exact=True).click()
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()

    def open(self, course, lab):
        self.page.goto(f"/courses/{course}/labs/{lab}/")
        return self

    def another(self):
        tab = Tab(self.page.context.new_page())
        tab.page.goto(self.page.url)
        return tab

    def mute_pulse(self):
        """From now on the page learns of changes only through its own writes."""
        self.page.route("**/pulse/", lambda route: route.fulfill(json={}))

    def block(self, id):
        return self.page.locator(f"#b-{id}")

    def tile(self, name):
        return self.page.locator(".tiles > div", has=self.page.get_by_text(name, exact=True)).locator(".value")

    def press(self, name, within=None):
        """Press a button, and wait until the page has dealt with it."""
        (within or self.page).get_by_role("button", name=name).click()
        expect(self.page.locator("button[aria-disabled]")).to_have_count(0)

    def predict(self, option):
        self.block("call").get_by_label(option).check()
        self.press("Commit to this")

    def record(self, value):
        self.page.get_by_role("spinbutton").fill(value)
        self.press("Record this position")

    def check(self, id, text):
        self.block(id).get_by_role("textbox").fill(text)
        self.press("Check", self.block(id))

    def expect_saved(self):
        expect(self.status).to_have_text("Saved")

    def saved_answers(self):
        return self.page.request.get(self.page.url.replace("/courses/", "/api/v1/courses/") + "attempt/").json()[
            "answers"
        ]


class Editor:
    def __init__(self, page):
        self.page, self.text, self.preview = page, page.locator(".cm-content"), page.frame_locator("#preview")
        self.saved, self.checked = page.locator("#saved"), page.locator("#checked")
        expect(self.saved).not_to_be_empty()

    def replace(self, source):
        self.text.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def insert(self, sample):
        before = self.text.text_content()
        self.page.get_by_label("Sample").select_option(sample)
        self.page.get_by_role("button", name="Insert").click()
        expect(self.text).not_to_have_text(before)

    @property
    def source(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download").click()
        return download.value.path().read_text()
