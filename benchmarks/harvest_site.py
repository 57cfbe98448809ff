"""A loopback stand-in for n8n's template API, with invented workflows."""

import json
import random
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from scrape_assets.demo.web import CannedReply

MAX_ROWS = 250
FIRST_ID = 1001
# A real search entry carries about this much in its nodes' icons.
_ICON_BYTES = 26_000


def as_json(value, status=200):
    return CannedReply(json.dumps(value), status, content_type="application/json")


def workflow(number):
    note = {
        "type": "n8n-nodes-base.stickyNote",
        "parameters": {"content": "@[youtube](abcdefghijk)"},
    }
    steps = [
        {"name": f"Step {step}", "type": "n8n-nodes-base.set", "parameters": {"value": "x" * 400}}
        for step in range(12)
    ]
    return {
        "id": number,
        "name": f"Workflow {number}",
        "totalViews": 3 * number,
        "createdAt": "2025-07-22T12:14:21.343Z",
        "description": f"## Use\n\n![flow](https://img.example/{number}.png) ![old](fileId:7)",
        "workflow": {"nodes": [*steps, note], "connections": {}},
        "workflowInfo": {"nodeCount": 13, "nodeTypes": {}},
        "user": {"name": "Example Author", "username": "author", "verified": True},
        "categories": [{"id": 1, "name": "Sales"}],
        "image": [{"id": 1, "url": f"https://img.example/cover/{number}"}],
    }


@dataclass
class TemplateApi:
    """A route for every path. It can enforce a rate, and fail a share of requests at random."""

    count: int
    rate: float | None = None
    failing: float = 0
    latency: float = 0
    seed: int = 0
    workflows: dict = field(init=False)
    failed: int = 0
    throttled: int = 0

    def __post_init__(self):
        self.workflows = {n: workflow(n) for n in range(FIRST_ID, FIRST_ID + self.count)}
        self._random = random.Random(self.seed)
        self._last_at = -float("inf")

    def __call__(self, request):
        gap, self._last_at = request.at - self._last_at, request.at
        if self.rate and gap < 1 / self.rate:
            self.throttled += 1
            return CannedReply("Too many requests", 429, {"Retry-After": "1"})
        if self._random.random() < self.failing:
            self.failed += 1
            fault = self._random.choice([500, 502, 503, None])
            return (
                CannedReply("", fault, delay=self.latency) if fault else CannedReply(fault="reset")
            )
        reply = self._answer(urlsplit(request.path))
        return CannedReply(
            reply.body, reply.status, content_type=reply.content_type, delay=self.latency
        )

    def _answer(self, url):
        if url.path == "/templates/search":
            query = {key: int(value) for key, (value,) in parse_qs(url.query).items()}
            if query["rows"] > MAX_ROWS:
                return as_json({"message": "too many rows"}, 422)
            start = (query["page"] - 1) * query["rows"]
            page = list(self.workflows.values())[start : start + query["rows"]]
            entries = [_entry(each) for each in page]
            return as_json({"totalWorkflows": self.count, "workflows": entries, "filters": []})
        number = url.path.removeprefix("/templates/workflows/")
        if number.isdecimal() and int(number) in self.workflows:
            return as_json({"workflow": self.workflows[int(number)]})
        return as_json({"message": "not found"}, 404)


def _entry(full):
    shared = ("id", "name", "description", "totalViews", "createdAt", "user")
    price = {"price": 9} if full["id"] % 3 == 0 else {}
    nodes = [{"name": "n8n-nodes-base.set", "iconData": {"fileBuffer": "A" * _ICON_BYTES}}]
    return {**{key: full[key] for key in shared}, **price, "purchaseUrl": None, "nodes": nodes}
