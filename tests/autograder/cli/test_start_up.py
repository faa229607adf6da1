import shutil
import sys

from tests.autograder.courses import command

SCRIPT = """
import sys
from autograder.cli import start_up
start_up.prepare()
import autograder.course.grade, nbgrader.utils
print(sorted({"jupyter_server", "setuptools", "rfc3987_syntax"} & sys.modules.keys()))
nbgrader.utils.unzip("work.zip", "unpacked")
from nbgrader.server_extensions.formgrader import formgrader
"""


def test_what_is_left_unloaded_still_works_when_it_is_needed(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "answer.txt").write_text("42")
    (tmp_path / "unpacked").mkdir()
    shutil.make_archive(str(tmp_path / "work"), "zip", tmp_path / "work")
    assert command(sys.executable, "-c", SCRIPT, cwd=tmp_path).startswith("[]\n")
    assert (tmp_path / "unpacked" / "answer.txt").read_text() == "42"
