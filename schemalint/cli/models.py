"""`schemalint models`."""

from collections.abc import Iterator

import click

from schemalint.cli import config, output
from schemalint.cli.options import config_option
from schemalint.reports.check_text import wrapped
from schemalint.reports.facts import evidence, statement
from schemalint.reports.run import printable
from schemalint.targets.catalog import Catalog

_VARIANTS = {
    "strict": "a strict tool",
    "protobuf": "a declaration with `parameters`",
    "json_schema": "a declaration with `parametersJsonSchema`",
}


@click.command()
@click.argument("name", required=False)
@config_option
def models(name: str | None, config_path: str | None) -> None:
    """List the targets and their models, or show the facts that apply to one."""
    catalog = config.load(config_path).catalog
    lines = _facts(catalog, name) if name else _targets(catalog)
    output.say(each for indent, line in lines for each in wrapped(printable(line), output.width(), " " * indent))


def _targets(catalog: Catalog) -> Iterator[tuple[int, str]]:
    for name in sorted(catalog.files, key=lambda name: (not name.startswith("shannon"), name)):
        header = catalog.files[name].header
        yield 0, f"{name}: {header.get('title', '')}"
        served = [f"{header['hosts'][0]}/..."] if header.get("serves") and header.get("hosts") else []
        if names := [*header.get("models", ()), *served]:
            yield 4, ", ".join(names)
        if base := header.get("strict_variant_of"):
            yield 4, f"{', '.join(header.get('variant_for', [base]))}, for a strict tool"
        if base := header.get("protobuf_variant_of"):
            yield 4, f"the models of {base}, for a declaration that uses `parameters`"
        if base := header.get("json_schema_variant_of"):
            yield 4, f"the models of {base}, for a declaration that uses `parametersJsonSchema`"


def _facts(catalog: Catalog, name: str) -> Iterator[tuple[int, str]]:
    target = catalog.resolve(name)
    for part in target.name.split("+"):
        header = catalog.files[part].header
        yield (
            0,
            f"{part}: {header.get('title', '')}{' (as of ' + header['version'] + ')' if 'version' in header else ''}",
        )
    for variant, when in _VARIANTS.items():
        if (other := target.variant(variant).name) != target.name:
            yield 0, f"For {when}, see {other}."
    for fact in target.facts:
        yield 0, ""
        yield 2, f"{fact.id} [{fact.check}]: {statement(fact)}"
        yield 4, evidence(fact)
