"""`--run`."""

import os
from multiprocessing.pool import ThreadPool

from schemalint.cli.found import Found, Read
from schemalint.sources.base import Spot, Unreadable
from schemalint.sources.notebooks import Notebook
from schemalint.sources.python_text import PythonSource
from schemalint.sources.running.results import RunModule
from schemalint.sources.running.runner import run


def after_running(files: list[Read], python: str | None, seconds: float) -> tuple[list[Read], list[Unreadable]]:
    """The files with the real tools in place of the spots, as far as importing gives them, and what went wrong."""
    failures: list[Unreadable] = []

    def attempt(file: Read) -> Read:
        source, sets = file
        if not isinstance(source, PythonSource) or isinstance(source, Notebook) or not os.path.isfile(source.name):
            return file
        try:
            return source, _with_real_tools(source, sets, python, seconds)
        except Unreadable as error:
            failures.append(error)
            return file

    with ThreadPool(min(os.cpu_count() or 1, 8)) as pool:
        return pool.map(attempt, files, chunksize=1), sorted(failures, key=str)


def _with_real_tools(source: PythonSource, sets: list[Found], python: str | None, seconds: float) -> list[Found]:
    partly_read = {tool: spot for found in sets for tool in found.tools.tools if (spot := found.spot_of(tool))}
    holding: dict[object, Spot] = {
        tool: spot._replace(symbol=source.symbol_at(spot.line)) for tool, spot in partly_read.items()
    }
    if not (spots := [*source.spots, *holding.values()]):
        return sets
    tools = [spot for spot in spots if not spot.output_key]
    wanted = {
        "names": [spot.name for spot in tools if spot.name],
        "symbols": list(dict.fromkeys(spot.symbol for spot in tools if spot.symbol)),
        "plain": [spot.symbol for spot in source.spots if spot.is_plain],
        "outputs": [spot.symbol for spot in spots if spot.output_key],
    }
    module = RunModule(source, run(source, wanted, python, seconds), spots)
    source.was_run, source.spots = True, [spot for spot in source.spots if spot not in module.covered]
    # A literal that was read whole has the more exact lines, so its twin from the run gives way.
    for found in sets:
        found.tools.drop([tool for tool in found.tools.tools if holding.get(tool) in module.covered])
    whole = [(tool.name, tool.schema) for found in sets for tool in found.tools.tools if tool not in holding]
    for _, made in module.sets:
        made.drop([tool for tool in made.tools if (tool.name, tool.schema) in whole])
    every = [*sets, *(Found(module, *each) for each in module.sets)]
    return [found for found in every if found.tools.tools or found.tools.outputs]
