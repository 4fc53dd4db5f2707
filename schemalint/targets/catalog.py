"""Resolves a model id, a `host/model` pair or a target's name to a target."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any

from schemalint.errors import InvalidTarget, UnknownModel, suggestion
from schemalint.schema.values import Object
from schemalint.targets.facts import Fact
from schemalint.targets.files import TargetFile, built_in_folder
from schemalint.targets.target import Target

Model = str | Target | Sequence[str | Target]
DEFAULT_MODELS = ("shannon-subset", "openai", "anthropic", "gemini-json-schema")
_INHERITED = ("envelope", "strict", "protobuf")
_EXACT = 1000
_TAG = r"(latest|instruct|text|(\d+x)?[\d.]+[bm])(-|$)"
_TAGGED = r"(?!ft:)[^:]+:(?!\d+$)[^:]+"  # a Bedrock id ends in `:0`
_ANY_HOST = "For a host that is not listed, use `generic`, or measure it with `schemalint probe`."


class Catalog:
    """The built-in targets and the user's own. A file of the user's replaces a built-in one of its name."""

    def __init__(self, files: Iterable[str | os.PathLike[str]] = (), aliases: Mapping[str, str] | None = None) -> None:
        self._own = [TargetFile(os.fspath(path)) for path in files]
        self._aliases = {alias.lower(): model for alias, model in (aliases or {}).items()}
        self._resolved: dict[tuple[object, str | None], Target] = {}

    def __reduce__(self) -> str | tuple[Any, ...]:
        """The user's files go along as they were read, since another process may not have them."""
        return "BUILT_IN" if self is BUILT_IN else (Catalog, (), {"_own": self._own, "_aliases": self._aliases})

    @cached_property
    def files(self) -> dict[str, TargetFile]:
        for file in self._own:
            if file.name in self._built_in:  # an override answers to the same models
                file.header = self._built_in[file.name].header | {"extends": None, "remove": ()} | file.header
        return self._built_in | {file.name: file for file in self._own}

    @cached_property
    def _built_in(self) -> dict[str, TargetFile]:
        folder = built_in_folder()
        names = sorted(name for name in os.listdir(folder) if name.endswith(".toml"))
        return {name[:-5]: TargetFile(os.path.join(folder, name), is_built_in=True) for name in names}

    def resolve(self, model: Model, variant: str | None = None) -> Target:
        """The target for a model. For several, one target with the rules of them all."""
        key = (model if type(model) is str else each_model(model), variant)
        if (target := self._resolved.get(key)) is None:
            models = each_model(model)
            if len(self._resolved) > 1000:  # a gateway may be sent any number of names
                self._resolved.clear()
            target = self._one(models[0], variant) if len(models) == 1 else self._all(models, variant)
            self._resolved[key] = target
        return target

    def host_at(self, address: str) -> str | None:
        """The prefix, as in `host/model`, for whoever serves at a URL's host and port."""
        return next((host for pattern, host in self._addresses if fnmatchcase(address.lower(), pattern)), None)

    def id_at_host(self, model: str) -> str:
        """A name without the prefix of a host that serves any model. A maker's prefix may be part of the id."""
        host, _, id = model.partition("/")
        headers = [file.header for file in self.files.values() if host.lower() in file.header.get("hosts", ())]
        return id if id and any("*" in header.get("serves", ()) for header in headers) else model

    @cached_property
    def _addresses(self) -> list[tuple[str, str]]:
        headers = [file.header for file in self.files.values() if file.header.get("hosts")]
        return [(pattern, header["hosts"][0]) for header in headers for pattern in header.get("addresses", ())]

    def _all(self, models: tuple[str | Target, ...], variant: str | None) -> Target:
        given = [self.resolve(model, variant) for model in models]
        targets = sorted(given, key=lambda target: target.name)  # so that their order cannot matter
        settings = {
            "envelope": given[0].envelope,
            "members": targets,
            "strict": any(target.is_strict for target in targets),
            "protobuf": all(target.is_protobuf for target in targets),
            "combined": len({target.name for target in targets}) > 1 or targets[0].is_combined,
        }
        combined = Target(
            "+".join(dict.fromkeys(target.name for target in given)),
            list({fact: None for target in targets for fact in target.facts}),
            settings,
            partial(self.resolve, models),
        )
        combined.refuse_conflicts()
        return combined

    def _one(self, model: str | Target, variant: str | None) -> Target:
        if isinstance(model, Target):
            return model.variant(variant) if variant else model
        name = self._aliases.get(model.lower(), model).strip().lower()
        if "," in name:
            raise UnknownModel(f"{model!r} names several models. Pass them as a list.")
        found, id = self._find(name, model)
        files = [self._variant_of(file, id, variant) for file in found]
        if variant and files == found:
            return self.resolve(model)
        lineages = [self._inherited(file, ()) for file in files]
        facts = [f for facts, _ in lineages for f in facts.values() if _score(id, f.get("models", ["*"]))]
        title = "+".join(file.name for file in files)
        settings = lineages[0][1] | {
            "combined": len(files) > 1,
            "strict": any(each.get("strict") for _, each in lineages),
        }
        return Target(title, facts, settings, partial(self.resolve, model))

    def _find(self, name: str, given: str) -> tuple[list[TargetFile], str]:
        """The host's file, then the vendor's if its rules apply too; and the model's id."""
        if name in self.files:
            return [self.files[name]], ""
        everyone = list(self.files.values())
        name = self._with_slash(name)
        host, _, id = name.partition("/")
        at_host = [file for file in everyone if id and host in file.header.get("hosts", ())]
        is_served = any(_score(id, file.header.get("serves", ())) for file in at_host)
        if not is_served and self._is_open_weight(name):
            raise UnknownModel(
                f"{given} is an open-weight model, and the rules depend on who serves it. {self._hosts_of(name, given)}"
            )
        if at_host:
            if not (file := _best(id, at_host, ("models", "serves"))):  # a host may put a path before the model
                id = id.rpartition("/")[2]
                file = _best(id, at_host, ("models", "serves"))
        else:
            id, file = name, _best(name, everyone, ("models",))
            if re.fullmatch(_TAGGED, name) and (file is None or file.is_built_in):
                raise UnknownModel(
                    f"Unknown model {given!r}. If that is an Ollama tag, write ollama/{given}. {_ANY_HOST}"
                )
        if file:
            return [file, *self._vendor(file, id)], id
        known = [*self.files, *(m for f in everyone for m in f.header.get("models", ()) if "*" not in m)]
        raise UnknownModel(
            f"Unknown model {given!r}.{suggestion(name, known)} `schemalint models` lists them. {_ANY_HOST}"
        )

    def _with_slash(self, name: str) -> str:
        """LangChain and pydantic-ai write `host:model`. To Ollama, `mistral:7b` is a model and its tag."""
        host, _, id = name.partition(":")
        is_host = any(host in file.header.get("hosts", ()) for file in self.files.values())
        return f"{host}/{id}" if id and is_host and not re.match(_TAG, id) else name

    def _hosts_of(self, name: str, given: str) -> str:
        servers = [file for file in self.files.values() if _score(name, file.header.get("serves", ()))]
        servers.sort(
            key=lambda file: (-min(_score(name, file.header["serves"]), 2), file.name != "ollama" or ":" not in name)
        )
        hosts = [host for file in servers for host in file.header.get("hosts", [file.name])[:1]]
        return f"Name the host, as in {hosts[0]}/{given}. Known hosts: {', '.join(dict.fromkeys(hosts))}."

    def _vendor(self, host: TargetFile, id: str) -> list[TargetFile]:
        """The maker of a model that a host names as, say, `us.anthropic.claude-opus-4-7`."""
        makers = [self.files[name] for name in host.header.get("vendors", ()) if name in self.files]
        maker = (
            makers and not self._is_open_weight(id.rpartition("/")[2]) and _best(id, makers, ("models",), anywhere=True)
        )
        return [maker] if maker else []

    def _is_open_weight(self, id: str) -> bool:
        headers = [file.header for file in self.files.values()]
        served = max(_score(id, header.get("serves", ())) for header in headers)
        return served > max(1, *(_score(id, header.get("models", ())) for header in headers))

    def _variant_of(self, file: TargetFile, id: str, variant: str | None) -> TargetFile:
        if variant == "non-strict":
            return self.files.get(file.header.get("strict_variant_of", ""), file)
        if variant is None:
            return file
        variants = [f for f in self.files.values() if f.header.get(f"{variant}_variant_of") == file.name]
        general = next((f for f in variants if "variant_for" not in f.header), file)
        return _best(id, variants, ("variant_for",), anywhere=True) or general

    def _inherited(self, file: TargetFile, heirs: tuple[TargetFile, ...]) -> tuple[dict[str, Fact], Object]:
        facts: dict[str, Fact] = {}
        settings: Object = {}
        if base := file.header.get("extends"):
            parent = self._built_in.get(base) if base == file.name else self.files.get(base)
            if parent is None or parent in heirs:
                cause = "extends it in turn" if parent else f"is no target.{suggestion(base, self.files)}"
                raise InvalidTarget(f"{file.path}: it extends {base!r}, which {cause}")
            facts, settings = self._inherited(parent, (*heirs, file))
        for id in file.header.get("remove", ()):
            if facts.pop(id, None) is None:
                raise InvalidTarget(f"{file.path}: there is no fact {id!r} to remove.{suggestion(id, facts)}")
        return facts | file.facts, settings | {key: file.header[key] for key in _INHERITED if key in file.header}


def each_model(model: Model) -> tuple[str | Target, ...]:
    models = tuple(model) if isinstance(model, list | tuple) else (model,)
    if not models or not all(isinstance(each, str | Target) for each in models):
        raise UnknownModel(f"`model` must be a name or a list of names, not {type(model).__name__}.")
    return models


def _best(id: str, files: Iterable[TargetFile], keys: Sequence[str], anywhere: bool = False) -> TargetFile | None:
    steps = id.replace("/", ".").split(".")
    ids = [id, *(".".join(steps[start:]) for start in range(1, len(steps)))] if anywhere else [id]
    scored = [
        (
            _score(each, [pattern for key in keys for pattern in file.header.get(key, ())]),
            not file.is_built_in,
            file,
        )
        for file in files
        for each in ids
    ]
    score, _, file = max(scored, key=lambda entry: entry[:2], default=(0, False, None))
    return file if score else None


def _score(id: str, patterns: Iterable[str]) -> int:
    """How closely the best pattern fits an id: 0 for none, and most for an exact id."""
    best = 0
    for pattern in map(str.lower, patterns):
        if pattern.startswith("!"):
            if fnmatchcase(id, pattern[1:]):
                return 0
        elif pattern == id:
            best = _EXACT
        elif "*" in pattern and id.startswith(pattern.partition("*")[0]) and fnmatchcase(id, pattern):
            best = max(best, len(pattern.replace("*", "")) + 1)
    return best


BUILT_IN = Catalog()
