"""Whether one tool's figures are above another's, by the two statistics that the paper uses."""

from collections import Counter
from collections.abc import Sequence


def wilcoxon(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The exact two-sided p of the signed-rank test. Equal pairs are dropped, and ties share their mean rank."""
    differences = [d for d in (round(a - b, 9) for a, b in zip(ours, theirs, strict=True)) if d != 0]
    sizes = sorted(map(abs, differences))
    # Doubled, so that a mean rank is a whole number.
    ranks = [2 * sizes.index(abs(d)) + sizes.count(abs(d)) + 1 for d in differences]
    above = sum(rank for rank, d in zip(ranks, differences, strict=True) if d > 0)
    observed = min(above, sum(ranks) - above)

    ways_to_sum = Counter({0: 1})
    for rank in ranks:
        ways_to_sum += Counter({total + rank: ways for total, ways in ways_to_sum.items() if total + rank <= observed})
    return min(1.0, 2 * ways_to_sum.total() / (1 << len(ranks)))


def a12(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Vargha and Delaney's effect size: the chance that one of ours is above one of theirs, a tie counting half."""
    return sum((a > b) + (a == b) / 2 for a in ours for b in theirs) / (len(ours) * len(theirs))
