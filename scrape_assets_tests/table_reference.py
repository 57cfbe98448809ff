"""Rewrites the column reference in docs/tables.md from the declarations: `make docs`."""

from pathlib import Path

import yaml

from scrape_assets.warehouse.tables import ALL_TABLES, ALL_VIEWS

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "tables.md"
MARTS = yaml.safe_load((ROOT / "dbt_quality/models/marts/marts.yml").read_text("utf-8"))["models"]
MARKER = "<!-- Below here, `make docs` writes the page from the tables' declarations. -->\n"


def page():
    lines = [PAGE.read_text("utf-8").split(MARKER)[0] + MARKER, "## Pipeline tables"]
    described = {}
    for table in (*ALL_TABLES, *ALL_VIEWS):
        lines += [
            "",
            f"### {table.name}",
            "",
            f"{'A view, with one' if table.view else 'One'} row per {table.grain}.",
        ]
        repeated = [column for column in table.columns if column in described]
        # The lead tables carry long runs of an earlier table's columns.
        if len(repeated) > 10:
            for earlier in dict.fromkeys(described[column] for column in repeated):
                names = ", ".join(
                    f"`{each.name}`" for each in repeated if described[each] == earlier
                )
                lines += ["", f"As in `{earlier}`: {names}."]
        else:
            repeated = []
        if len(repeated) < len(table.columns):
            lines += ["", "| Column | Type | Meaning |", "|---|---|---|"]
        for column in table.columns:
            if column not in repeated:
                described.setdefault(column, table.name)
                choices = ", ".join(f"`{choice}`" for choice in column.choices or ())
                meaning = f"{column.doc} One of {choices}." if choices else column.doc
                lines.append(f"| `{column.name}` | {column.kind.value} | {meaning} |")
    lines += ["", "## Quality marts"]
    for mart in MARTS:
        lines += ["", f"### {mart['name']}", "", mart["description"]]
        lines += ["", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{each['name']}` | {each['description']} |" for each in mart["columns"]]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
