"""The per-model report as one page that loads nothing.

Users' text reaches the page only as JSON data, which its script puts into text nodes.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from schemalint.reports import matrix_json
from schemalint.reports.matrix import MEANINGS, Matrix


def render(matrix: Matrix) -> str:
    page, style, script = (
        Path(__file__).with_name(f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    data = json.dumps(matrix_json.render(matrix) | {"meanings": MEANINGS}, separators=(",", ":"), default=str)
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    return page.format(policy=policy, style=style, script=script, data=data.replace("<", "\\u003c"))


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
