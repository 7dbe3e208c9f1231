"""The graph that a network game starts from."""

from fractions import Fraction
from random import Random
from typing import Literal, Self

from pydantic import model_validator
lazy import networkx as nx
lazy from networkx import Graph

from lab.points import Points, Share
from lab.settings import Settings, setting

_USUAL_RING_NEIGHBOURS = 6
_MOST_LINKS = 20_000


class StartingGraph(Settings):
    table_size: int = setting(8, "Players", ge=3, le=1000)
    topology: Literal["watts_strogatz", "barabasi_albert", "erdos_renyi", "fixed"] = setting(
        "watts_strogatz",
        "Starting graph",
        labels={
            "watts_strogatz": "Small world (Watts-Strogatz)",
            "barabasi_albert": "Scale-free (Barabási-Albert)",
            "erdos_renyi": "Random (Erdős-Rényi)",
            "fixed": "The links listed",
        },
    )
    mean_degree: Points | None = setting(
        None, "Mean degree", "Gives every kind of graph the same number of links. Empty: each has its own."
    )
    ring_neighbours: int | None = setting(
        None, "Small world: neighbours", "An even number. Empty: 6, or as many as fit.", ge=2, advanced=True
    )
    shortcut_chance: Share = setting(0.1, "Small world: chance of a shortcut", advanced=True)
    attachments: int = setting(2, "Scale-free: links of a newcomer", ge=1, advanced=True)
    link_chance: Share = setting(0.35, "Random: chance of a link", advanced=True)
    links: list[list[int]] = setting([], "Fixed: links", "A row a link. Player A is 1, B is 2.", advanced=True)

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        size = self.table_size
        if self.mean_degree is not None and self.mean_degree > size - 1:
            raise ValueError(f"mean_degree must be at most {size - 1}, which links everyone")
        if self.ring_neighbours and (self.ring_neighbours % 2 or self.ring_neighbours >= size):
            raise ValueError(f"ring_neighbours must be even and less than {size}")
        if self.attachments >= size:
            raise ValueError(f"attachments must be less than {size}")
        if (self.topology == "fixed") != bool(self.links):
            raise ValueError('a fixed graph needs both topology = "fixed" and links, such as [[1, 2], [2, 3]]')
        if self.links and self.mean_degree is not None:
            raise ValueError("a fixed graph has the links that are listed; remove mean_degree")
        if self._expected_degree() * size / 2 > _MOST_LINKS:
            raise ValueError(f"the graph would start with more than {_MOST_LINKS:,} links; make it smaller or thinner")
        for link in self.links:
            if len(link) != 2 or link[0] == link[1] or not all(1 <= end <= size for end in link):
                raise ValueError(f"links: {link} must be two different players from 1 to {size}")
        return self

    def _expected_degree(self) -> Fraction:
        own = {
            "watts_strogatz": Fraction(self.ring_neighbours or _USUAL_RING_NEIGHBOURS),
            "barabasi_albert": Fraction(2 * self.attachments),
            "erdos_renyi": self.link_chance * (self.table_size - 1),
            "fixed": Fraction(2 * len(self.links), self.table_size),
        }
        return own[self.topology] if self.mean_degree is None else self.mean_degree

    def draw_graph(self, chance: Random) -> Graph:
        """A graph on the nodes 0 to table_size - 1."""
        size, degree = self.table_size, self.mean_degree
        half = None if degree is None else max(1, min(round(degree / 2), (size - 1) // 2))
        if self.topology == "fixed":
            graph = nx.empty_graph(size)
            graph.add_edges_from((one - 1, other - 1) for one, other in self.links)
            return graph
        if self.topology == "watts_strogatz":
            ring = 2 * half if half else self.ring_neighbours or min(_USUAL_RING_NEIGHBOURS, (size - 1) // 2 * 2)
            graph = nx.watts_strogatz_graph(size, ring, float(self.shortcut_chance), chance)
        elif self.topology == "barabasi_albert":
            graph = nx.barabasi_albert_graph(size, half or self.attachments, chance)
        else:
            graph = nx.fast_gnp_random_graph(size, float(self.link_chance if degree is None else 0), chance)
        if degree is not None:
            _set_link_count(graph, round(degree * Fraction(size, 2)), chance)
        # The generators put hubs and neighbours at low and adjacent numbers, which letters must not give away.
        return nx.relabel_nodes(graph, dict(enumerate(chance.sample(range(size), size))))


def _set_link_count(graph: Graph, wanted: int, chance: Random) -> None:
    missing = wanted - graph.number_of_edges()
    graph.remove_edges_from(chance.sample(sorted(graph.edges), max(0, -missing)))
    while missing > 0:
        pair = chance.sample(range(len(graph)), 2)
        missing -= not graph.has_edge(*pair)
        graph.add_edge(*pair)
