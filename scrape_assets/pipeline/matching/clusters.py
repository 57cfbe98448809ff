"""Join judged pairs into clusters, without letting weak links chain."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import product
from typing import NamedTuple

from scrape_assets.pipeline.matching.names import ONE_NAME, Name
from scrape_assets.pipeline.matching.places import NEARBY_METRES, SAME_SPOT_METRES, Place, distance
from scrape_assets.pipeline.matching.profiles import Profile
from scrape_assets.pipeline.matching.rarity import Rarity
from scrape_assets.pipeline.matching.reach import BRANCH_MARGIN
from scrape_assets.pipeline.matching.rules import (
    RIVAL_NAMES,
    RIVAL_PLACES,
    Judgement,
    PairOutcome,
    judge,
)

# How many other rows a link is checked against.
_MAX_CHECKS = 8
# Without a cap, a hundred doctors who share a phone would flood the review list.
_REVIEWS_PER_LEAD = 3
_PART_NAMES = (Name.LONGER, Name.INSIDE, Name.DEPARTMENT, Name.UNKNOWN)
_VAGUE_PLACES = (Place.SAME_STREET, Place.SAME_AREA, Place.UNKNOWN)


class Link(NamedTuple):
    first: int
    second: int
    reason: str


class UserDecision(NamedTuple):
    """The user's decision to merge two rows or keep them apart."""

    first: int
    second: int
    same: bool


class _Clusters:
    def __init__(self, rows: Iterable[int]) -> None:
        self.members = {row: [row] for row in rows}
        self.split_from: dict[int, set[int]] = {}

    def is_settled(self, first: int, second: int) -> bool:
        """Whether the two are together already, or the user has split their clusters."""
        fewer, more = self.members[first], self.members[second]
        if fewer is more or not self.split_from:
            return fewer is more
        fewer, more = sorted((fewer, more), key=len)
        return any(
            self.members[other] is more for row in fewer for other in self.split_from.get(row, ())
        )

    def join(self, first: int, second: int) -> None:
        more, fewer = sorted((self.members[first], self.members[second]), key=len, reverse=True)
        more.extend(fewer)
        for row in fewer:
            self.members[row] = more

    def apply_decisions(self, decisions: Iterable[UserDecision]) -> list[Link]:
        """Apply the decisions in order, skipping any already settled, and return the merges."""
        merges = []
        for first, second, same in decisions:
            if self.is_settled(first, second):
                continue
            if same:
                self.join(first, second)
                merges.append(Link(first, second, "merged by the user"))
            else:
                self.split_from.setdefault(first, set()).add(second)
                self.split_from.setdefault(second, set()).add(first)
        return merges


class _Evidence:
    """The verdicts on a group's pairs, with checks of each link against the other rows."""

    def __init__(
        self, profiles: Mapping[int, Profile], pairs: Iterable[tuple[int, int]], common: Set[str]
    ) -> None:
        self.profiles, self.common = profiles, common
        self.verdicts = {(a, b): judge(profiles[a], profiles[b], common) for a, b in pairs}
        self.ranked = sorted(
            (verdict.rank, pair)
            for pair, verdict in self.verdicts.items()
            if verdict.outcome is not PairOutcome.SEPARATE
        )
        self.fuller: dict[int, list[int]] = defaultdict(list)
        """For a row with a shorter name or a vaguer place, the rows that it could be."""
        for _, (first, second) in self.ranked:
            verdict = self.verdicts[first, second]
            for row, other in ((first, second), (second, first)):
                if _is_vaguer(profiles[row], profiles[other], verdict):
                    self.fuller[row].append(other)
        self.namesakes: dict[int, list[int]] = defaultdict(list)
        """For each row, the rows that may be other branches of its business."""
        for (first, second), verdict in self.verdicts.items():
            is_chain = Rarity.CHAIN in (profiles[first].rarity, profiles[second].rarity)
            # A chain's branch often adds its street or district to the name.
            if verdict.name in ONE_NAME or (verdict.name is Name.LONGER and is_chain):
                self.namesakes[first].append(second)
                self.namesakes[second].append(first)

    def verdict(self, a: int, b: int) -> Judgement:
        pair = (a, b) if a < b else (b, a)
        if pair not in self.verdicts:
            self.verdicts[pair] = judge(self.profiles[a], self.profiles[b], self.common)
        return self.verdicts[pair]

    def ambiguity(self, first: int, second: int) -> str | None:
        """Why not to link a vague row, such as a mall's, that matches several businesses."""
        for row, match in ((first, second), (second, first)):
            candidates = self.fuller.get(row, ())
            if match in candidates and any(
                other != match and _are_rivals(self.verdict(match, other))
                for other in candidates[:_MAX_CHECKS]
            ):
                return "one of them fits another business as well"
        return None

    def other_branch(self, first: int, second: int) -> str | None:
        """Why not to link two rows for being near each other: a namesake is near as well."""
        if not self.verdict(first, second).rests_on_distance:
            return None
        ends = self.profiles[first], self.profiles[second]
        apart = distance(*ends) or 0
        radius = BRANCH_MARGIN * max(apart, SAME_SPOT_METRES)
        # A place with a second listing is no stray point. Two such places are two branches, and
        # far apart, one is enough to think so.
        most_confirmed = 1 if apart <= NEARBY_METRES else 0
        is_chain = any(end.rarity <= Rarity.CHAIN for end in ends)
        confirmed = set()
        for other in {*self.namesakes[first], *self.namesakes[second]} - {first, second}:
            away = (distance(self.profiles[other], end) for end in ends)
            if not any(metres is not None and metres <= radius for metres in away):
                continue
            verdicts = {end: self.verdict(other, end) for end in (first, second)}
            merged = [end for end, each in verdicts.items() if each.outcome is PairOutcome.MERGE]
            twins = [end for end in merged if not verdicts[end].rests_on_distance]
            if len(twins) == 1:
                confirmed.update(twins)
            is_branch = not twins and (is_chain or len(merged) < 2)
            if is_branch or len(confirmed) > most_confirmed:
                return "another branch is near"
        return None

    def objection(self, ours: Sequence[int], theirs: Sequence[int]) -> str | None:
        """Why two clusters should not join, although one pair between them matches."""
        if len(ours) == len(theirs) == 1:
            return None
        across = list(product(ours[:_MAX_CHECKS], theirs[:_MAX_CHECKS]))
        unmerged = [
            verdict
            for pair in across
            if (verdict := self.verdict(*pair)).outcome is not PairOutcome.MERGE
            or self.other_branch(*pair)
        ]
        if any(
            verdict.is_contradicted or verdict.place in (Place.NEARBY, *RIVAL_PLACES)
            for verdict in unmerged
        ):
            return "that would join different places"
        rivals = [verdict.name for verdict in unmerged if verdict.name in RIVAL_NAMES]
        # Co-tenants count double: a name that fits both is no reason to join them.
        if 2 * (len(rivals) + rivals.count(Name.CO_TENANT)) > len(across):
            return "that would join different names"
        return None


def _is_vaguer(ours: Profile, theirs: Profile, verdict: Judgement) -> bool:
    if (
        verdict.place in _VAGUE_PLACES
        and ours.house is None
        and verdict.outcome is PairOutcome.MERGE
    ):
        return True
    return verdict.name in _PART_NAMES and len(ours.name or "") < len(theirs.name or "")


def _are_rivals(verdict: Judgement) -> bool:
    is_unlike = verdict.name in RIVAL_NAMES or verdict.place in RIVAL_PLACES
    return verdict.name is Name.CO_TENANT or (is_unlike and verdict.outcome is PairOutcome.SEPARATE)


def link_rows(
    profiles: Mapping[int, Profile],
    pairs: Iterable[tuple[int, int]],
    decisions: Iterable[UserDecision],
    common: Set[str],
) -> tuple[list[Link], list[Link]]:
    """The links that join `profiles` into clusters, and the doubtful ones between clusters.

    Each pair has its lower row first. `decisions` come latest first, and outrank the rules.
    """
    evidence, clusters = _Evidence(profiles, pairs, common), _Clusters(profiles)
    merges, doubts = clusters.apply_decisions(decisions), []
    # A listing need not resemble one that only the user's decision put in the same lead.
    by_rule = _Clusters(profiles) if merges else clusters
    for _, (first, second) in evidence.ranked:
        if clusters.is_settled(first, second):
            continue
        verdict = evidence.verdict(first, second)
        ours, theirs = by_rule.members[first], by_rule.members[second]
        if verdict.outcome is PairOutcome.REVIEW:
            doubts.append(Link(first, second, verdict.reason))
        elif but := (
            evidence.other_branch(first, second)
            or evidence.ambiguity(first, second)
            or evidence.objection(ours, theirs)
        ):
            doubts.append(Link(first, second, f"{verdict.reason}; but {but}"))
        else:
            for each in {clusters, by_rule}:
                each.join(first, second)
            alone = ", no other branch near" if verdict.rests_on_distance else ""
            merges.append(Link(first, second, verdict.reason + alone))
    return merges, _open_doubts(doubts, clusters)


def _open_doubts(doubts: Iterable[Link], clusters: _Clusters) -> list[Link]:
    """The first link to review for each pair of clusters that stayed apart."""
    kept: dict[frozenset[int], Link] = {}
    counts: Counter[int] = Counter()
    for doubt in doubts:
        heads = frozenset(clusters.members[row][0] for row in (doubt.first, doubt.second))
        is_new = heads not in kept and not clusters.is_settled(doubt.first, doubt.second)
        if is_new and min(counts[head] for head in heads) < _REVIEWS_PER_LEAD:
            kept[heads] = doubt
            counts.update(heads)
    return list(kept.values())
