"""`tracer: python` in a manifest."""

import json
import os
import subprocess
import sys

import pytest

MANIFEST = """
kernels:
  top:
    source: top.py
    tracer: python
    inputs: {x: s8}
    params: {offset: 1}
    uses: [":double"]
  double: {source: double.py, inputs: {x: s8}}
  outer: {source: outer.py, inputs: {x: s8}, uses: [":top"]}
"""

SOURCE = """
import os, statistics
from pathlib import Path
import helper, scaling

print("this must not reach the compiler")

def top(x, offset):
    gain = statistics.median(map(int, Path("gains" + ".txt").read_text().split()))
    extra = len(os.listdir("extra")) + Path("fl" + chr(97) + "g").exists() + int(os.environ.get("BIAS", 0))
    return double(x) * gain + helper.BIAS + scaling.BIAS + offset + extra
"""


class Workspace:
    def __init__(self, root, program):
        self.root, self.program = root, program
        self.env = {**os.environ, "ALKAID_PYTHON": sys.executable, "PYTHONPATH": str(root / "site")}

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_text(text)

    def run(self, *args):
        return subprocess.run([self.program, *args], cwd=self.root, env=self.env, capture_output=True, text=True)

    def result(self, label=":top"):
        done = self.run("run", label, "-i", "x.csv", "-o", "y.csv")
        assert done.returncode == 0, done.stderr
        return int((self.root / "y.csv").read_text())

    def executed(self):
        return json.loads(self.run("build", "--json").stdout)["executed"]


@pytest.fixture
def workspace(tmp_path, program):
    w = Workspace(tmp_path, program)
    w.write({"alkaid.yaml": MANIFEST, "top.py": SOURCE, "helper.py": "BIAS = 1", "gains.txt": "1 3 9", "x.csv": "10"})
    w.write({"double.py": "def double(x): return 2 * x", "outer.py": "def outer(x): return -top(x)", "extra/a": ""})
    w.write({"site/scaling.py": "BIAS = 0", "site/scaling-1.0.dist-info/RECORD": "", "y.csv": "", "notes.txt": ""})
    return w


def test_every_change_is_seen(workspace):
    assert (workspace.result(), workspace.result(":outer")) == (63, -63)
    changes = [
        ({"gains.txt": "1 4 9"}, 83),
        ({"helper.py": "BIAS = 2"}, 84),
        ({"double.py": "def double(x): return x"}, 44),
        ({"extra/b": ""}, 45),
        ({"flag": ""}, 46),
        ({"site/scaling.py": "BIAS = 1"}, 47),
        ({"scaling.py": "BIAS = 2"}, 48),  # which hides the other
    ]
    for files, want in changes:
        workspace.write(files)
        assert workspace.result() == want, files
    workspace.env["BIAS"] = "2"
    assert workspace.result() == 50


def test_an_empty_variable_and_a_file_that_the_source_made(workspace):
    source = """
import os
from pathlib import Path
def top(x, offset):
    if not Path("gain").exists():
        Path("gain").write_text("2")
    return x * int(Path("gain").read_text()) + ("ROUND_UP" in os.environ)
"""
    workspace.write({"top.py": source})
    assert workspace.result() == 20
    workspace.write({"gain": "3"})
    assert workspace.result() == 30
    workspace.env["ROUND_UP"] = ""
    assert workspace.result() == 31


@pytest.mark.parametrize("copy", ["os.environ.copy()", "{**os.environ}", "dict(os.environ.items())"])
def test_a_variable_read_from_a_copy(workspace, copy):
    workspace.write({"top.py": f"import os\ndef top(x, offset): return x + int({copy}.get('BIAS', 0))"})
    assert workspace.result() == 10
    workspace.env["BIAS"] = "2"
    assert workspace.result() == 12


@pytest.mark.parametrize(
    "status", ["os.stat(name)", "os.lstat(name)", "Path(name).stat()", "next(os.scandir('extra')).stat()"]
)
def test_a_files_size_and_date(workspace, status):
    body = f"x + {status}.st_size + int({status}.st_mtime)"
    workspace.write(
        {"top.py": f"import os\nfrom pathlib import Path\nname = 'extra/' + chr(97)\ntop = lambda x, offset: {body}"}
    )
    for text, date in [("", 1), ("", 2), ("abc", 2)]:
        workspace.write({"extra/a": text})
        os.utime(workspace.root / "extra/a", (date, date))
        assert workspace.result() == 10 + len(text) + date


def test_is_cached_until_a_package_changes(workspace):
    assert workspace.executed() > 0
    workspace.write({"notes.txt": "unrelated", "more.txt": ""})
    assert workspace.executed() == 0
    (workspace.root / "site/scaling-1.0.dist-info").rename(workspace.root / "site/scaling-1.1.dist-info")
    assert workspace.executed() == 1


def test_each_checkout_has_its_own_neighbours(tmp_path, program):
    source = "def top(x): return x * int(open('../gain.txt').read())"
    manifest = "kernels: {top: {source: top.py, tracer: python, inputs: {x: s8}}}"
    for gain in (3, 5):
        (tmp_path / str(gain)).mkdir()
        w = Workspace(tmp_path / str(gain) / "hardware", program)
        del w.env["PYTHONPATH"]  # which would keep the two apart
        w.write({"alkaid.yaml": manifest, "top.py": source, "x.csv": "10", "../gain.txt": str(gain)})
        assert w.result() == 10 * gain


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("def top(x, offset):\n  return x if x else 0", "top.py:2: Python needs the truth"),
        ("def top(x, offset):\n  return {}[3]", "top.py:2: KeyError: 3"),
        ("\nimport absent", "top.py:2: ModuleNotFoundError"),
        ("\ndef top(:", "top.py:2: SyntaxError"),
        ("def other(x): pass", "has no function or model named top"),
        ("\n\ndef top(x, offset): pass", "top.py:3: output y is None"),
        ("import sys; sys.exit('enough')", "enough"),
    ],
)
def test_errors(workspace, source, error):
    workspace.write({"top.py": source})
    done = workspace.run("build", ":top")
    assert done.returncode == 1 and error in done.stderr, done.stderr


def test_an_interrupt_leaves_no_process_or_file(workspace):
    source = """
import os, pathlib, signal, time
pathlib.Path("pid").write_text(str(os.getpid()))
os.kill(os.getppid(), signal.SIGINT)
time.sleep(30)
"""
    workspace.write({"top.py": source, "temporary/kept": ""})
    workspace.env["TMPDIR"] = str(workspace.root / "temporary")
    assert workspace.run("build", ":top").returncode != 0
    assert os.listdir(workspace.root / "temporary") == ["kept"]
    with pytest.raises(ProcessLookupError):
        os.kill(int((workspace.root / "pid").read_text()), 0)


def test_needs_an_interpreter(workspace):
    workspace.env["ALKAID_PYTHON"] = "no-such-python"
    assert "ALKAID_PYTHON" in workspace.run("build", ":top").stderr
