"""Where the focus stands by its average, and how much of its leads one dataset carries."""

from dataclasses import dataclass

from smilebench.reporting.results import Results, best_in_row, leaders
from smilebench.reporting.statistics.tests import ROPE
from smilebench.reporting.text import tenths


class Placing:
    """Where the focus stands among the methods by one metric. If it has no average, the best stands in."""

    def __init__(self, results: Results) -> None:
        means, focus = results.counted.means[results.methods], results.provenance.focus
        self.averages = results.averages.filter(results.methods).sort_values(ascending=False, kind="stable")
        self.method: str | None = focus if focus in self.averages else next(iter(self.averages.index), None)
        printed = self.averages.map(tenths)
        self.place = 1 + int((printed > printed.get(self.method, 0)).sum())
        self.best_others = leaders(self.averages[self.averages.index != self.method])
        self.is_level = self.place == 1 and len(leaders(self.averages)) > 1
        self.without_metric = [method for method in results.methods if results.lacks_metric(method)]
        others = [*self.averages.index, *self.without_metric]
        self.lacking = [method for method in results.methods if method not in others]  # a dataset, and so an average
        best = best_in_row(means)
        self.n_best, self.n_best_alone = best.sum(), best[best.sum(axis=1) == 1].sum()  # by method


@dataclass(frozen=True)
class CarriedLead:
    """A mean lead of the focus, of practical size, that vanishes or turns without one dataset."""

    rival: str
    dataset: str
    n_datasets: int
    lead: float
    without: float


def carried_leads(results: Results) -> list[CarriedLead]:
    """The focus's leads that rest on one dataset."""
    means, focus, found = results.counted.means, results.provenance.focus, []
    for rival in means if focus in means else []:
        leads = (means[focus] - means[rival]).dropna()
        if len(leads) >= 3 and abs(leads.mean()) >= ROPE:
            largest = (leads * leads.mean()).idxmax()
            found.append(CarriedLead(rival, largest, len(leads), leads.mean(), leads.drop(largest).mean()))
    return [each for each in found if each.lead * each.without <= 0]
