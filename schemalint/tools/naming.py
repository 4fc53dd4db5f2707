"""Stand-ins for tool names that a target refuses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from schemalint.checks.names import legal_spelling
from schemalint.targets.facts import Fact

_LONGEST = 64


def stand_ins(refused: Collection[str], others: Iterable[str], facts: list[Fact]) -> dict[str, str]:
    """A distinct legal name for each refused one. The result does not depend on the order of either."""
    from hashlib import sha256

    plain = {name: legal_spelling(name, facts) for name in refused}
    uses = Counter([*plain.values(), *others])
    chosen = {}
    for name, spelling in sorted(plain.items()):
        attempt = 0
        while uses[spelling] > (attempt == 0) or (attempt == 0 and len(spelling) >= _LONGEST):
            attempt += 1
            digest = sha256(f"{attempt}{name}".encode(errors="surrogatepass")).hexdigest()
            spelling = f"{plain[name][: _LONGEST - 9]}_{digest[:8]}"
        uses[spelling] += attempt > 0
        chosen[name] = spelling
    return chosen
