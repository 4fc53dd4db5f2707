"""A target's facts in words."""

from collections.abc import Sequence

from schemalint.targets.facts import Fact

_NOT_CONDITIONS = ("check", "outcome", "grade", "conflict", "source", "note")


def statement(fact: Fact, keywords: Sequence[str] = ()) -> str:
    options = {key: value for key, value in fact.options.items() if key not in _NOT_CONDITIONS}
    if keywords:
        options = {"keywords": list(keywords)} | {k: v for k, v in options.items() if k not in ("keywords", "only")}
    details = [
        f"{'all but' if key == 'only' else key} {' '.join(value) or 'none' if isinstance(value, list) else value}"
        for key, value in options.items()
    ]
    return f"{'; '.join([fact.outcome, *details])}. {fact.get('note', '')}".strip()


def evidence(fact: Fact) -> str:
    grade = f"{fact.grade}, conflicting" if fact.get("conflict") else fact.grade
    return f"Evidence ({grade}): {fact.source}, as of {fact.date}" if fact.source else "No source is given."
