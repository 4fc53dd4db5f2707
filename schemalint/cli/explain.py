"""`schemalint explain`."""

from collections.abc import Iterator

import click

from schemalint.checks.keyword import UnsupportedKeyword
from schemalint.checks.registry import RULES
from schemalint.cli import config, output
from schemalint.cli.options import config_option
from schemalint.errors import InvalidInput, suggestion
from schemalint.reports.check_text import wrapped
from schemalint.reports.facts import evidence, statement
from schemalint.reports.run import printable
from schemalint.targets.catalog import Catalog
from schemalint.targets.facts import Fact


@click.command()
@click.argument("rule", required=False, shell_complete=lambda _, __, start: [r for r in RULES if r.startswith(start)])
@config_option
def explain(rule: str | None, config_path: str | None) -> None:
    """Say what a rule means, what `transform` does about it, and on what evidence. Without RULE, list them."""
    width = min(output.width(), 100)
    if rule is None:
        return output.say(line for name in RULES for line in (name, *wrapped(RULES[name].summary(), width, "    ")))
    if rule not in RULES:
        raise InvalidInput(f"Unknown rule {rule!r}.{suggestion(rule, RULES)} `schemalint explain` lists them.")
    return output.say(_explanation(rule, config.load(config_path).catalog, width))


def _explanation(rule: str, catalog: Catalog, width: int) -> Iterator[str]:
    yield rule
    for paragraph in RULES[rule].documentation().split("\n\n"):
        yield from ["", *wrapped(" ".join(paragraph.split()), width)]
    for file in catalog.files.values():
        for fact in file.facts.values():
            keywords = _keywords_under(rule, fact)
            if fact.check == rule or keywords:
                yield from ["", *wrapped(printable(f"{file.name}: {statement(fact, keywords)}"), width, "  ")]
                yield from wrapped(printable(evidence(fact)), width, "    ")


def _keywords_under(rule: str, fact: Fact) -> list[str]:
    """One fact on keywords serves every rule that rescues one of them."""
    own = sorted(getattr(RULES[rule], "keywords", ()))
    return list(filter(fact.covers, own)) if fact.check == UnsupportedKeyword.name else []
