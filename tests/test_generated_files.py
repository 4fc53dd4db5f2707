import json
import runpy

import pytest

from support import CORPUS, ROOT
from support.generated_files import FILES


@pytest.mark.parametrize("name", FILES)
def test_up_to_date(name):
    assert (ROOT / name).read_text(encoding="utf-8") == FILES[name](), "stale: run `tox -e generated`"


def test_the_pydantic_tools_come_from_their_source():
    models = runpy.run_path(str(CORPUS / "sources/orders.py"))["MODELS"]
    written = {tool["name"]: tool["inputSchema"] for tool in json.loads((CORPUS / "orders.json").read_text())["tools"]}
    assert written == {name: model.model_json_schema() for name, model in models.items()}
