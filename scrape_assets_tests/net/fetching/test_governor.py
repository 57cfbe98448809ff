import pytest

from scrape_assets.net.governor import Governor
from scrape_assets.net.traffic import Traffic


class Crawl:
    def __init__(self):
        self.governor, self.traffic, self.memory = Governor(100, max_memory=1000), Traffic(), 1000

    def limit_after(self, ticks, *, errors=(), latency=0.2, lag=0, growth=0):
        for _ in range(ticks):
            self.traffic.errors.update(errors)
            for _ in range(30):
                self.traffic.note_reply(latency)
            self.memory += growth
            self.governor.adjust(self.traffic, lag=lag, memory=self.memory)
        return self.governor.limit


@pytest.mark.parametrize(
    "strain",
    [{"errors": ["timeout"] * 30}, {"latency": 10}, {"lag": 2}, {"growth": 1}],
    ids=["errors", "latency", "lag", "memory"],
)
def test_backs_off_to_one_and_recovers(strain):
    crawl = Crawl()
    assert crawl.limit_after(10) == 100
    assert crawl.limit_after(15, **strain) == 1
    assert crawl.limit_after(30) == 100


def test_dead_sites_and_lasting_slowness_are_no_strain():
    crawl = Crawl()
    assert crawl.limit_after(10, errors=["no_such_name", "http_404", "refused"] * 30) == 100
    assert crawl.limit_after(80, latency=5) == 100


def test_percentiles_of_two_processes_add_up():
    first, second = Traffic(), Traffic()
    for number in range(1, 101):
        (first if number % 2 else second).note_reply(number / 100)
    first.add(second)
    assert [first.latency_ms(p) for p in (0.5, 0.99)] == pytest.approx([500, 990], rel=0.03)
