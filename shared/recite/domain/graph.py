"""The links among one namespace's notes."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Edge(NamedTuple):
    id: int
    source_id: int
    target_id: int
    relationship: str
    created_at: int


def _age(edge: Edge) -> tuple[int, int]:
    return edge.created_at, edge.id


def _closing_circles(edges: Iterable[Edge]) -> set[Edge]:
    """Those that lead back into their own path, depth first from the newest. The rest form no circle."""
    leaving: dict[int, list[Edge]] = {}
    for edge in sorted(edges, key=_age, reverse=True):
        leaving.setdefault(edge.source_id, []).append(edge)
    closing = set()
    for root in list(leaving):
        path = {root: iter(leaving.pop(root, ()))}
        while path:
            step = next(next(reversed(path.values())), None)
            if step is None:
                path.popitem()
            elif step.target_id in path:
                closing.add(step)
            else:
                path[step.target_id] = iter(leaving.pop(step.target_id, ()))
    return closing


class Graph:
    def __init__(self) -> None:
        self._edges: dict[tuple[int, int, str], Edge] = {}
        self._around: dict[int, set[Edge]] = {}
        self._supersessions: Counter[int] = Counter()
        self._overruled: set[Edge] | None = set()
        """None while it has to be worked out again."""

    def __len__(self) -> int:
        return len(self._edges)

    def __iter__(self) -> Iterator[Edge]:
        return iter(self._edges.values())

    def add(self, edge: Edge) -> None:
        self.remove(edge.source_id, edge.target_id, edge.relationship)
        self._edges[edge.source_id, edge.target_id, edge.relationship] = edge
        # Only a link between two chained notes can close a circle, so the usual one, from a new note, costs nothing.
        may_close = self.is_chained(edge.source_id) and self.is_chained(edge.target_id)
        if edge.relationship == "supersedes" and (may_close or self._overruled):
            self._overruled = None
        for end in (edge.source_id, edge.target_id):
            self._around.setdefault(end, set()).add(edge)
            self._supersessions[end] += edge.relationship == "supersedes"

    def remove(self, source_id: int, target_id: int, relationship: str) -> None:
        if edge := self._edges.pop((source_id, target_id, relationship), None):
            if relationship == "supersedes" and self._overruled:
                self._overruled = None
            for end in (source_id, target_id):
                self._around[end].discard(edge)
                self._supersessions[end] -= relationship == "supersedes"

    def find(self, source_id: int, target_id: int, relationship: str) -> Edge | None:
        return self._edges.get((source_id, target_id, relationship))

    def degree(self, note_id: int) -> int:
        return len(self._around.get(note_id, ()))

    def is_chained(self, note_id: int) -> bool:
        """Whether the note supersedes another, or is superseded."""
        return self._supersessions[note_id] > 0

    def edges(self, note_id: int) -> list[Edge]:
        """In both directions, oldest first."""
        return sorted(self._around.get(note_id, ()), key=_age)

    def neighbours(self, note_id: int) -> list[int]:
        return [edge.source_id if edge.target_id == note_id else edge.target_id for edge in self.edges(note_id)]

    def successors(self, note_id: int) -> list[int]:
        return [edge.source_id for edge in self._in_force(note_id) if edge.target_id == note_id]

    def predecessors(self, note_id: int) -> list[int]:
        return [edge.target_id for edge in self._in_force(note_id) if edge.source_id == note_id]

    def is_overruled(self, edge: Edge) -> bool:
        """In a circle of `supersedes` links the latest wins, and the one back to its source has no effect."""
        if self._overruled is None:
            self._overruled = _closing_circles(each for each in self if each.relationship == "supersedes")
        return edge in self._overruled

    def walk(self, root: int, depth: int) -> Iterator[tuple[int, int]]:
        """Each note within `depth` links of `root`, with its distance, breadth first."""
        seen, queue = {root}, deque([(root, 0)])
        while queue:
            note_id, distance = queue.popleft()
            yield note_id, distance
            for neighbour in self.neighbours(note_id) if distance < depth else ():
                if neighbour not in seen:
                    seen.add(neighbour)
                    queue.append((neighbour, distance + 1))

    def _in_force(self, note_id: int) -> list[Edge]:
        return [e for e in self.edges(note_id) if e.relationship == "supersedes" and not self.is_overruled(e)]
