"""How long a marker waits for the next answer in a large class. Needs Playwright and Chromium.

python -m benchmarks.term.marking [--students 2000] [--answers 100] [LESSON]
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
import typer
from playwright.sync_api import sync_playwright

from autograder.store.folder import Course
from autograder.store.marks import Status, read_slots
from benchmarks.grading.classes import LessonArgument, lesson_named, make_class
from benchmarks.grading.tables import heading, row
from benchmarks.term.classes import copy_the_first, grade_the_first

PAUSE_MS = 300
# From the key until the frame that shows another answer has been drawn.
_TIME_ONE = """async () => {
  const pane = document.getElementById("answer"), before = pane.dataset.id;
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "f", bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (!pane.dataset.id || pane.dataset.id === before);
  await new Promise(setTimeout);
  return performance.now() - start;
}"""


def _waits(address: str, count: int) -> tuple[list[float], float]:
    """In milliseconds: each wait, and the CPU time that the page's thread takes for an answer."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(address)
        page.keyboard.type("Benchmark\n")
        page.wait_for_selector("#answer p")
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})
        waits = []
        for _ in range(count):
            page.wait_for_timeout(PAUSE_MS)
            waits.append(page.evaluate(_TIME_ONE))
        page.get_by_text("All saved").wait_for()
        used = {
            one["name"]: one["value"] for one in meter.send("Performance.getMetrics")["metrics"]
        }
        return waits, 1000 * used["TaskDuration"] / count


def _measure(course: Course, lesson: str, count: int) -> None:
    words = [sys.executable, "-m", "autograder", "mark", lesson, "--no-browser"]
    with subprocess.Popen(words, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, process = server.stdout.readline().split()[-1], psutil.Process(server.pid)
            starting = sum(process.cpu_times()[:2])
            waits, in_page = _waits(address, count)
            serving = sum(process.cpu_times()[:2]) - starting
        finally:
            server.kill()
    saved = sum(slot.mark.status is Status.MARKED for slot in read_slots(course, lesson).values())
    heading(f"{lesson}, {saved} marks saved", "time")
    for label, share in (("median", 50), ("95th percentile", 95), ("longest", 100)):
        row(f"wait for the next answer, {label}", f"{np.percentile(waits, share):.0f} ms")
    row("CPU time for an answer, in the page", f"{in_page:.0f} ms")
    row("CPU time for an answer, in the server", f"{1000 * serving / count:.0f} ms")
    row("CPU time to start `mark`", f"{starting:.1f} s")


def main(lesson: LessonArgument = "01", students: int = 2000, answers: int = 100) -> None:
    lesson = lesson_named(lesson).name
    with tempfile.TemporaryDirectory() as folder:
        course = make_class(Path(folder, "course"), lesson, 1)
        grade_the_first(course, lesson)
        copy_the_first(course, lesson, (f"copy{number}" for number in range(1, students)))
        _measure(course, lesson, answers)


if __name__ == "__main__":
    typer.run(main)
