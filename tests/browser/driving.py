import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.request import urlopen

import psutil
from playwright.sync_api import expect

from tests.browser.proxy import SlowProxy
from tests.helpers import wait_for

PATIENCE = 60_000  # milliseconds
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class App:
    def __init__(self, browser, address, process, proxy):
        self.address, self.process, self.proxy, self.faults = address, process, proxy, []
        self.reachable, self._browser, self._contexts = (address,), browser, []
        self.context = self.another_browser()

    def another_browser(self):
        # Without the page's own policy, so that an attempt to fetch something is seen.
        size = {"width": 1366, "height": 768}
        context = self._browser.new_context(viewport=size, bypass_csp=True)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda failure: self.faults.append(failure.error.stack))
        context.on("request", self._note_stray)  # a route would turn the browser's cache off
        self._contexts.append(context)
        return context

    def _note_stray(self, request):
        if not request.url.removeprefix("blob:").startswith(self.reachable):
            self.faults.append(f"asked for {request.url}")

    def tab(self, path="/", context=None):
        page = (context or self.context).new_page()
        page.goto(self.address + path)
        return page

    def close(self):
        for context in self._contexts:
            for page in context.pages:
                self.faults += page.get_by_test_id("stException").all_inner_texts()
            context.close()
        with suppress(psutil.NoSuchProcess):
            for process in [*self.process.children(), self.process]:
                process.kill()
        self.process.wait()
        if self.proxy:
            self.proxy.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def start_app(browser, folder, words, cwd=None, command=None, env=None, port=None, round_trip=0):
    """The real server on a free port, with its workspace in `folder`."""
    port = port or free_port()
    own = free_port() if round_trip else port
    proxy = SlowProxy(port, own, round_trip) if round_trip else None
    folder.mkdir(exist_ok=True)
    ours = ["ncrt_core", "app", "--no-browser", "--workspace", folder / "workspace", "--port"]
    process = psutil.Popen(
        [sys.executable, "-m", *map(str, [*(command or ours), own, *words])],
        cwd=cwd or folder,
        env={**os.environ, **(env or {})},
        stdout=subprocess.DEVNULL,
    )
    app = App(browser, f"http://127.0.0.1:{port}", process, proxy)

    def answers():
        assert process.poll() is None, "the server ended"
        with suppress(OSError), urlopen(f"http://127.0.0.1:{own}/_stcore/health"):
            return True

    wait_for(answers)
    return app


def settle(page):
    """Wait until the page has stopped running for a moment."""
    page.evaluate(
        """() => new Promise((done) => {
            let calm = 0;
            const timer = setInterval(() => {
                const app = document.querySelector("[data-testid=stApp]");
                calm = app?.dataset.testScriptState === "notRunning" ? calm + 1 : 0;
                if (calm > 5) done(clearInterval(timer));
            }, 40);
        })"""
    )


def click(page, name, role="button"):
    settle(page)
    page.get_by_role(role, name=re.compile(rf"^(\w+ )?{re.escape(name)}")).filter(
        visible=True
    ).last.click()


def go(page, name):
    page.locator("header").get_by_text(name, exact=True).click()


def choose(page, label, option):
    settle(page)
    box = page.get_by_role("combobox", name=re.compile(rf"{re.escape(label)}$")).last
    box.click()
    box.fill(option)
    page.get_by_role("listbox").get_by_role("option").filter(has_text=option).first.click()
    if page.get_by_role("listbox").count():
        box.blur()
    settle(page)


def download(page, name, folder):
    with page.expect_download() as started:
        click(page, name)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def figure(page, name):
    return page.locator(f".figure.{name} b")


def on_screen(page):
    """The row or group that the keys would act on."""
    bench = page.locator(".workbench")
    expect(bench).to_have_attribute("data-key", re.compile("."))
    return bench.get_attribute("data-key")


def saved(page):
    page.wait_for_function("!Object.keys(localStorage).some((key) => key.startsWith('ncrt:'))")
    settle(page)


def drag(page, target, *points):
    """Through points given as shares of the target's width and height."""
    settle(page)
    box = target.bounding_box()
    first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in points]
    page.mouse.move(*first)
    page.mouse.down()
    for place in rest:
        page.mouse.move(*place, steps=4)
    page.mouse.up()
