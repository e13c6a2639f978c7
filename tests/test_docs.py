"""The manual's examples run, and its tables are complete."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from cnncore.layers import LAYER_TYPES
from convscope import limits
from convscope.settings import Settings
from tests.app.calls import ok

ROOT = Path(__file__).parents[1]
PAGES = {
    file: file.read_text(encoding="utf-8")
    for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "\n".join(PAGES.values())
EXAMPLES = [
    pytest.param(language, code, id=f"{file.stem}-{number}")
    for file, text in PAGES.items()
    for number, (language, code) in enumerate(re.findall(r"```(python|sh)\n(.*?)```", text, re.S))
    if language == "python" or code.startswith("curl")
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_the_example_runs(server, language, code):
    code = code.replace("http://127.0.0.1:8000", server.url).replace("curl ", "curl -sS --fail ")
    runner = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
    subprocess.run([*runner, code], cwd=ROOT, check=True)


def test_every_route_is_in_the_manual(api, server):
    paths = (
        path.removeprefix("/api/v1") for path in ok(api.get(f"{server.url}/openapi.json"))["paths"]
    )
    assert [path for path in paths if f"{path}`" not in MANUAL] == []


def test_every_setting_limit_and_layer_type_is_in_the_manual():
    stated = [
        f"{each.most:,} {each.unit}"
        for each in vars(limits).values()
        if isinstance(each, limits.Limit)
    ]
    named = [f"`CONVSCOPE_{name.upper()}`" for name in Settings.model_fields]
    assert [text for text in stated + named if text not in PAGES[ROOT / "docs/operating.md"]] == []
    assert [
        name for name in LAYER_TYPES if f"`{name}`" not in PAGES[ROOT / "docs/cnncore.md"]
    ] == []


def test_every_link_leads_somewhere():
    for file, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (file.parent / target).exists(), (file.name, target)
