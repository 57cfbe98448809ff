"""The dbt project as dbt compiled it, which is all that a run needs of it.

Importing and starting dbt takes as long as the rest of a small run.
"""

from pathlib import Path

from pydantic import BaseModel

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the project inside the package; a checkout keeps it at the top.
PROJECT = next(
    folder
    for folder in (_PACKAGE / "dbt_quality", _PACKAGE.parent / "dbt_quality")
    if folder.is_dir()
)
COMPILED = PROJECT / "compiled.json"


class Mart(BaseModel):
    name: str
    description: str
    columns: dict[str, str]
    """Each column's description."""
    deps: list[str]
    code_version: str
    sql: str


class MartTest(BaseModel):
    name: str
    mart: str
    deps: list[str]
    """The assets that it reads besides its mart."""
    sql: str
    """Selects the rows that fail."""


class CompiledProject(BaseModel):
    marts: list[Mart]
    """Each after those that it reads."""
    tests: list[MartTest]


def load_compiled() -> CompiledProject:
    return CompiledProject.model_validate_json(COMPILED.read_bytes())
