"""Opens a page in headless Chromium, and talks to it over the DevTools pipe."""

import base64
import contextlib
import fcntl
import itertools
import json
import os
import select
import shutil
import subprocess
import tempfile

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND"]

# The pixels of each chart that are in a strong colour, which its axes and grid are not.
INK = """[...document.querySelectorAll('.plot')].map(plot => {
  const canvas = plot.querySelector('canvas');
  const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let coloured = 0;
  for (let i = 0; i < data.length; i += 4) {
    coloured += data[i + 3] > 200 && Math.abs(data[i] - data[i + 2]) > 28;
  }
  return coloured;
})"""


class Browser:
    def __init__(self, commands, replies):
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.numbers = itertools.count(1)
        self.events = []
        self.session = {}
        page = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **page)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 900)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], 120)[0], "Chromium does not answer"
            chunk = os.read(self.replies, 1 << 20)
            assert chunk, "Chromium exited"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        number = next(self.numbers)
        message = {"id": number, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != number:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def open(self, path):
        """Loads the page, and checks that it is sound."""
        self.events.clear()
        self.url = path.resolve().as_uri()
        self.call("Page.navigate", url=self.url)
        while not self.seen("Page.loadEventFired"):
            self.receive()
        self.check()

    def check(self):
        """No script failed, nothing was fetched, and every chart has something in colour."""
        assert all(pixels > 20 for pixels in self.evaluate(INK))
        assert not self.seen("Runtime.exceptionThrown")
        assert not self.seen("Runtime.consoleAPICalled")
        assert not [log for log in self.seen("Log.entryAdded")
                    if log["entry"]["level"] == "error"]
        fetched = {event["request"]["url"] for event in self.seen("Network.requestWillBeSent")}
        assert {url for url in fetched if not url.startswith("data:")} == {self.url}
        text = self.text("main")
        assert not [word for word in ("undefined", "NaN", "null", "[object") if word in text]

    def evaluate(self, expression):
        outcome = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in outcome, outcome
        return outcome["result"].get("value")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.innerText)")

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def screenshot(self, path, **options):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot", **options)["data"]))


@contextlib.contextmanager
def open_browser():
    (their_input, commands), (replies, their_output) = os.pipe(), os.pipe()

    def put_pipes_at_3_and_4():
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (their_input, their_output)]
        os.dup2(ends[0], 3)
        os.dup2(ends[1], 4)

    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        process = subprocess.Popen(
            [CHROMIUM, *FLAGS, *sandbox, f"--user-data-dir={profile}"], close_fds=False,
            preexec_fn=put_pipes_at_3_and_4, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        try:
            yield Browser(commands, replies)
        finally:
            # Chromium exits when its pipe closes.
            os.close(commands)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()
            os.close(replies)
