"""How many of the tool-calling ids in litellm's list of models resolve to a target.

python benchmarks/model_names.py model_prices_and_context_window.json
"""

import json
import sys
from collections import Counter
from pathlib import Path

from schemalint import Catalog, UnknownModel


def outcome(catalog, id):
    try:
        return "a target with facts" if catalog.resolve(id).facts else "a target without facts"
    except UnknownModel:
        return "unknown"


if __name__ == "__main__":
    models, catalog = json.loads(Path(sys.argv[1]).read_bytes()), Catalog()
    ids = [id for id, entry in models.items() if entry.get("supports_function_calling") and id != "sample_spec"]
    for kind, count in Counter(outcome(catalog, id) for id in ids).most_common():
        print(f"{kind}: {count:,} of {len(ids):,}, {count / len(ids):.1%}")
