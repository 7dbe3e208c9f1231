from collections.abc import Generator
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, Self

from pydantic import model_validator
lazy import networkx as nx

from lab.fields import Field
from lab.games import Choice, Game, Measure, Points, PositivePoints, Question, Round, Share, Table, View, ask, setting
from lab.games.table import Ask, Facts
from lab.games.topology import StartingGraph
from lab.pages import Block, Graph, Node
from lab.texts import Texts

_OPTIONS = {"keep": ("keep", "cut"), "link": ("link", "pass"), "consent": ("accept", "decline")}
_LARGEST_TABLE_FOR_PAIRS = 200


class NetworkPublicGoods(StartingGraph, Game):
    """One choice covers all neighbours: pay a cost for each, to give each a benefit. Then links can change."""

    name = "network_public_goods"
    citation = "Rand, Arbesman and Christakis (2011), with the parameters of Fardnia et al."
    default_rounds = 16
    stays_together = True
    sanctions = tuple(_OPTIONS)

    budget: Points = setting(1, "Starting budget", "Who cannot pay for all neighbours must defect.")
    cost: PositivePoints = setting(0.05, "Cost for each neighbour")
    benefit: PositivePoints = setting(0.1, "Benefit to each neighbour")
    rewiring: Literal["offers", "pairs", "none"] = setting(
        "offers",
        "Links change",
        labels={"offers": "By offers to each player", "pairs": "In a share of all pairs", "none": "Never"},
    )
    offers: int = setting(1, "Offers to each player", "In each round.", ge=1, le=100, advanced=True)
    pair_share: Share = setting(0.3, "Share of pairs", "0.1 is a viscous network, and 0.3 a fluid one.", advanced=True)
    consent: bool = setting(True, "A new link needs consent", advanced=True)
    reputation: bool = setting(True, "Show a stranger's last action", "When a link is on offer.", advanced=True)
    actions_shown: int = setting(5, "Neighbours' actions shown", "The last so many.", ge=1, le=100, advanced=True)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if self.budget < self.cost:
            raise ValueError("budget must be at least the cost, or nobody can ever cooperate")
        if self.offers >= self.table_size:
            raise ValueError(f"offers must be at most {self.table_size - 1}, one for each other player")
        if self.rewiring == "pairs" and self.table_size > _LARGEST_TABLE_FOR_PAIRS:
            raise ValueError(f'with more than {_LARGEST_TABLE_FOR_PAIRS} players, use rewiring = "offers"')
        return self

    def roles(self) -> tuple[str, ...]:
        return ("player",) * self.table_size

    def arrange(self, table: Table) -> None:
        if not table.state:
            table.state.update(
                graph=nx.relabel_nodes(self.draw_graph(table.chance("graph")), dict(enumerate(table.named))),
                budgets=dict.fromkeys(table.seats, self.budget),
                actions={seat: [] for seat in table.seats},
            )
        for seat in table.seats:
            table.meet(seat, table.by_name(table.state["graph"][seat]))

    def play_round(self, table: Table) -> Round:
        budgets = table.state["budgets"]
        neighbours = {seat: table.others(seat) for seat in table.named}
        actions = yield [self._acting(table, seat) for seat in table.named]
        payoffs = {}
        for seat, others in neighbours.items():
            cooperators = sum(actions[other] == "cooperate" for other in others)
            paid = self.cost * len(others) if actions[seat] == "cooperate" else 0
            payoffs[seat] = self.benefit * cooperators - paid
            budgets[seat] += payoffs[seat]
            table.state["actions"][seat].append(actions[seat])
            table.tell(seat, action=actions[seat], degree=len(others), cooperators=cooperators, balance=budgets[seat])
            table.note(seat, score=budgets[seat], neighbours=len(others))
        self._publish(table, actions)
        if self.rewiring != "none":
            yield from self._rewire(table)
            for seat, others in neighbours.items():
                table.meet(seat, others)
        return payoffs

    def _acting(self, table: Table, seat: int) -> Ask:
        degree, balance, history = len(table.others(seat)), table.state["budgets"][seat], table.histories[seat]
        action = Choice(
            "action",
            ("cooperate", "defect"),
            only="defect" if balance < self.cost * degree else None,
            cue=self.kindness_in(history[-1]) if history else None,
        )
        return ask(seat, action, degree=degree, balance=balance, neighbours=self._neighbourhood(table, seat))

    def _neighbourhood(self, table: Table, seat: int) -> dict[str, list[str]]:
        actions, linked = table.state["actions"], table.by_name(table.state["graph"][seat])
        return {table.name(other): actions[other][-self.actions_shown :] for other in linked}

    def _publish(self, table: Table, actions: dict[int, str]) -> None:
        graph, budgets = table.state["graph"], table.state["budgets"]
        table.publish(
            network={
                "nodes": [{"seat": seat, "state": actions[seat], "size": budgets[seat]} for seat in sorted(graph)],
                "edges": sorted(sorted(edge) for edge in graph.edges),
            },
            cooperation=Fraction(sum(action == "cooperate" for action in actions.values()), self.table_size),
            degree=Fraction(2 * graph.number_of_edges(), self.table_size),
            clustering=round(nx.average_clustering(graph), 12),
        )

    def _offered(self, table: Table) -> dict[int, list[int]]:
        """For each seat, the others whose link with it the seat may change."""
        draw, seats = table.chance("offers"), list(table.named)
        if self.rewiring == "offers":
            return {
                seat: [seats[place - step] for step in draw.sample(range(1, len(seats)), self.offers)]
                for place, seat in enumerate(seats)
            }
        offered: dict[int, list[int]] = {seat: [] for seat in seats}
        pairs = list(combinations(seats, 2))
        for pair in draw.sample(pairs, round(self.pair_share * len(pairs))):
            seat, other = draw.sample(pair, 2)
            offered[seat].append(other)
        return offered

    def _rewire(self, table: Table) -> Generator[list[Ask], Any]:
        graph = table.state["graph"]
        questions = {
            (seat, other): "keep" if graph.has_edge(seat, other) else "link"
            for seat, others in self._offered(table).items()
            for other in others
        }
        wants = yield from self._ask_about_links(table, questions)
        proposed = [pair for pair, question in questions.items() if question == "link" and wants[pair]]
        if self.consent:
            # Whoever was offered the same link has already answered.
            unanswered = {(other, seat): "consent" for seat, other in proposed if (other, seat) not in wants}
            wants |= yield from self._ask_about_links(table, unanswered)
            proposed = [(seat, other) for seat, other in proposed if wants[other, seat]]
        graph.remove_edges_from(pair for pair, question in questions.items() if question == "keep" and not wants[pair])
        graph.add_edges_from(proposed)

    def _ask_about_links(
        self, table: Table, questions: dict[tuple[int, int], str]
    ) -> Generator[list[Ask], Any, dict[tuple[int, int], bool]]:
        """Returns, for each seat and other, whether the seat wants the two to be linked."""
        about: dict[int, list[int]] = {}
        for seat, other in questions:
            about.setdefault(seat, []).append(other)
        asks = []
        for seat, others in about.items():
            table.meet(seat, table.by_name({*table.state["graph"][seat], *others}))
            fields = [self._link_field(table, questions[seat, other], other) for other in others]
            asks.append(ask(seat, fields, neighbours=self._neighbourhood(table, seat), **table.told[seat]))
        answers = yield asks
        return {
            (seat, other): answer == _OPTIONS[questions[seat, other]][0]
            for seat, others in about.items()
            for other, answer in zip(others, answers[seat], strict=True)
        }

    def _link_field(self, table: Table, question: str, other: int) -> Choice:
        seen = question == "keep" or self.reputation
        cue = Fraction(table.state["actions"][other][-1] == "cooperate") if seen else None
        return Choice(question, _OPTIONS[question], case=table.name(other), cue=cue)

    def exhibits(self, view: View, say: Texts) -> list[Block]:
        neighbours = view.facts["neighbours"]
        lines = [
            say("graph.neighbour", name=name, actions=say.value(actions) if actions else "")
            for name, actions in neighbours.items()
        ]
        own = say("page.you")
        pasts = {name: tuple(map(say.value, actions)) for name, actions in neighbours.items()}
        nodes = [Node(name, past[-1] if past else "", past=past) for name, past in pasts.items()]
        edges = tuple((own, name) for name in neighbours)
        return [Graph((Node(own, own=True), *nodes), edges, " ".join(lines) or say("graph.alone"))]

    def measures(self) -> list[Measure]:
        measures = [
            Measure.share("action", "Cooperation", cue="Share of neighbours who cooperated in the last round"),
            Measure("score", "Budget", origin="note"),
            Measure.share("cooperation", "Cooperation in the network", origin="table"),
            Measure("degree", "Mean degree", "links", Fraction(self.table_size - 1), origin="table"),
            Measure("clustering", "Clustering", "coefficient", Fraction(1), origin="table"),
        ]
        if self.rewiring != "none":
            measures += [
                Measure.share("keep", "Kept a link", cue="The neighbour cooperated"),
                Measure.share("link", "Wanted a new link", cue="The other cooperated" if self.reputation else ""),
            ]
        return measures

    def quiz(self) -> list[Question]:
        return [Question("pays", 2 * self.cost, {}), Question("gets", self.benefit, {})]

    def kindness(self, view: View, field: Field) -> Fraction | None:
        return field.cue

    def kindness_in(self, past: Facts) -> Fraction | None:
        return Fraction(past["cooperators"], past["degree"]) if past["degree"] else None
