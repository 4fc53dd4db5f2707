"""Cycles among definitions. Iterative, since a chain of references can be thousands long."""

from collections.abc import Collection, Iterator, Mapping

Graph = Mapping[str, Collection[str]]


def leaves_first(graph: Graph, starts: Collection[str]) -> list[str]:
    """The vertices that the starts lead to, each after those that it points to, cycles aside."""
    seen: set[str] = set()
    return [vertex for start in starts for vertex in _finished(graph, start, seen)]


def on_cycles(graph: Graph) -> set[str]:
    """The vertices that lead back to themselves (Kosaraju's algorithm)."""
    if not any(graph.values()):
        return set()
    reverse: dict[str, list[str]] = {vertex: [] for vertex in graph}
    for vertex, successors in graph.items():
        for successor in successors:
            reverse[successor].append(vertex)
    seen: set[str] = set()
    cyclic: set[str] = set()
    for start in reversed(leaves_first(graph, graph)):
        component = list(_finished(reverse, start, seen))
        if len(component) > 1 or start in graph[start]:
            cyclic.update(component)
    return cyclic


def _finished(graph: Graph, start: str, seen: set[str]) -> Iterator[str]:
    if start in seen:
        return
    seen.add(start)
    stack = [(start, iter(graph[start]))]
    while stack:
        vertex, successors = stack[-1]
        successor = next((each for each in successors if each not in seen), None)
        if successor is None:
            stack.pop()
            yield vertex
        else:
            seen.add(successor)
            stack.append((successor, iter(graph[successor])))
