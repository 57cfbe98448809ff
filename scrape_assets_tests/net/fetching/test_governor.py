"""The governor against a model of a link, in simulated time."""

import random
from dataclasses import dataclass

import pytest

from scrape_assets.net.governor import Governor
from scrape_assets.net.traffic import Traffic

STEP = 0.05
PAGE_BYTES = 80_000
PAGES = 3


@dataclass
class Visit:
    asked_at: float
    latency: float
    pages: int = PAGES
    bytes_left: float = PAGE_BYTES


class Crawl:
    """Downloads share the link evenly. A silent site keeps its place for a minute."""

    def __init__(self):
        self.governor = Governor(32, 1000, max_memory=1000)
        self.visits, self.now, self.received, self.memory = [], 0, 0, 1000
        self.random = random.Random(1)

    def run(self, seconds, *, link=1e9, latency=0.2, silent=0, lag=0, growth=0):
        """The share of the link that was used, and the slowest page."""
        before, slowest = self.received, 0
        for step in range(round(seconds / STEP)):
            self.now += STEP
            while len(self.visits) < self.governor.limit:
                wait = latency * self.random.uniform(0.5, 1.5)
                self.visits.append(Visit(self.now, 1e9 if self.random.random() < silent else wait))
            self.governor.open_visits = len(self.visits)
            loading = [each for each in self.visits if self.now > each.asked_at + each.latency]
            for visit in loading:
                share = min(link * STEP / len(loading), visit.bytes_left)
                self.received += share
                visit.bytes_left -= share
                if not visit.bytes_left:
                    self.governor.note_page(self.now - visit.asked_at)
                    slowest = max(slowest, self.now - visit.asked_at)
                    visit.pages -= 1
                    visit.asked_at, visit.bytes_left = self.now + 0.5, PAGE_BYTES
            self.visits = [v for v in self.visits if v.pages and self.now < v.asked_at + 60]
            if step % 5 == 0:
                self.memory += growth
                self.governor.adjust(self.now, received=self.received, lag=lag, memory=self.memory)
        return (self.received - before) / link / seconds, slowest


@pytest.mark.parametrize("silent", [0, 0.2])
@pytest.mark.parametrize("link", [250_000, 1_000_000, 5_000_000])
def test_a_narrow_link_is_filled_and_no_page_comes_near_a_timeout(link, silent):
    used, slowest = Crawl().run(90, link=link, silent=silent)
    assert used > 0.8
    assert slowest < 15


@pytest.mark.parametrize(
    ("sites", "seconds"),
    [({}, 5), ({"silent": 0.3}, 8), ({"silent": 1}, 12), ({"latency": 5}, 40)],
    ids=["quick", "some-silent", "all-silent", "slow"],
)
def test_sites_own_faults_do_not_hold_the_crawl_down(sites, seconds):
    crawl = Crawl()
    crawl.run(seconds, **sites)
    assert crawl.governor.limit == 1000


def test_follows_a_link_that_narrows_and_widens_again():
    crawl = Crawl()
    crawl.run(30, link=4_000_000)
    crawl.run(90, link=1_000_000)
    assert crawl.governor.congested_at > 30
    assert crawl.run(30, link=1_000_000)[1] < 12
    crawl.run(20)
    assert crawl.governor.limit == 1000


@pytest.mark.parametrize("strain", [{"lag": 2}, {"growth": 1}], ids=["lag", "memory"])
def test_backs_off_to_one_and_recovers(strain):
    crawl = Crawl()
    crawl.run(30, **strain)
    assert crawl.governor.limit <= 2
    crawl.run(25)
    assert crawl.governor.limit == 1000


def test_percentiles_of_two_processes_add_up():
    first, second = Traffic(), Traffic()
    for number in range(1, 101):
        (first if number % 2 else second).note_reply(number / 100)
    first.add(second)
    assert [first.latency_ms(p) for p in (0.5, 0.99)] == pytest.approx([500, 990], rel=0.03)
