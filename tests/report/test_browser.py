"""The page in a real browser, from a local file."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from agentic_research import render_report
from tests.report.samples import HOSTILE, NOTATION, claim, everywhere

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
# The report allows no script, so it is measured from a page around it.
PROBE = """<!DOCTYPE html><meta charset="utf-8">
<iframe width="1100" srcdoc="PAGE"></iframe><iframe width="360" srcdoc="PAGE"></iframe>
<script>
onload = () => document.body.textContent = JSON.stringify([frames[0], frames[1]].map(frame => {
  const page = frame.document, box = element => element.getBoundingClientRect();
  page.querySelectorAll("details").forEach(each => each.open = true);
  const [above, below] = [...page.querySelector("mfrac").children].map(box);
  const [statement, formal] = [...page.querySelector(".pair").children].map(box);
  return {
    title: page.title,
    active: page.querySelectorAll("script, img, link, iframe, [onclick], [onerror]").length,
    links: [...page.links].every(link => /^(#|data:text.plain)/.test(link.getAttribute("href"))),
    fetched: frame.performance.getEntriesByType("resource").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    stacked: above.bottom <= below.top,
    beside: statement.right <= formal.left,
  };
}));
</script>"""


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_the_page_is_typeset_inert_and_fits_a_phone():
    hostile = everywhere(HOSTILE + "x" * 300)
    long = " + ".join(f"{k}n^{k}" for k in range(2, 30)) + " >= 0"
    page = render_report(
        hostile.model_copy(update={"results": (*hostile.results, *map(claim, [*NOTATION, long]))})
    )
    probe = Path("probe.html").absolute()
    probe.write_text(PROBE.replace("PAGE", html.escape(page)), encoding="utf-8")
    flags = [
        *FLAGS.split(),
        f"--user-data-dir={probe.parent}/profile",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    done = subprocess.run(
        [BROWSER, *flags, "--dump-dom", probe.as_uri()], capture_output=True, text=True, timeout=200
    )
    wide, narrow = json.loads(re.search(r"<body>(\[.*\])", done.stdout)[1])
    expected = {
        "title": "Conjectures and verdicts",
        "active": 0,
        "links": True,
        "fetched": 0,
        "overflow": 0,
        "stacked": True,
    }
    assert wide == expected | {"beside": True}
    assert narrow == expected | {"beside": False}
