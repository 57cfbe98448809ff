"""Refusing a file one row over the limit: `python -m benchmarks.long_files [KIND...]`."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

from scrape_assets.core.settings import ENV_PREFIX
from scrape_assets.pipeline.listings.files.limits import ROWS

_RECORD = '{"name": "Acme %d", "city": "York"}'
_WIDE = (
    '"Acme %d, Ltd",12 Elm Street,York,YO1 7HH,GB,020 7946 0018,https://www.acme.example/,'
    'hello@acme.example,Dentist,4.5,"Open late\non Fridays"'
)
# The start of the file, a row, what is between rows, and the end.
TEXTS = {
    "csv": ("name,city\n", "Acme %d,York", "\n", "\n"),
    "csv-wide": (
        "name,address,city,zip,country,phone,url,email,type,rating,notes\n",
        _WIDE,
        "\n",
        "",
    ),
    "csv-stray-quote": ('name,city\n"Acme" Ltd,York\n', "Acme %d,York", "\n", "\n"),
    "addresses": ("", "https://acme%d.example/", "\n", "\n"),
    "json": ("[", _RECORD, ",", "]"),
    "json-by-id": ("{", '"%d": {"name": "Acme", "city": "York"}', ",", "}"),
    "json-lines": ("", _RECORD, "\n", "\n"),
    "geojson": (
        '{"type": "FeatureCollection", "features": [',
        f'{{"type": "Feature", "properties": {_RECORD}, "geometry": null}}',
        ",\n",
        "]}",
    ),
}
KINDS = (*TEXTS, "xlsx", "parquet")


def write_text(file, start, row, between, end, rows):
    file.write(start.encode())
    for first in range(0, rows, 10_000):
        part = between.join(row % number for number in range(first, min(first + 10_000, rows)))
        file.write((between + part if first else part).encode())
    file.write(end.encode())


def write_workbook(path, rows):
    """Spreadsheet programs stop at 1,048,576 rows, so the sheet's markup is written here."""
    empty, sheet = path.with_name("empty.xlsx"), "xl/worksheets/sheet1.xml"
    openpyxl.Workbook().save(empty)
    row = '<row><c t="inlineStr"><is><t>%s</t></is></c></row>'
    start = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    with ZipFile(empty) as parts, ZipFile(path, "w", ZIP_DEFLATED) as book:
        for name in set(parts.namelist()) - {sheet}:
            book.writestr(name, parts.read(name))
        with book.open(sheet, "w") as file:
            start += "<sheetData>" + row % "name"
            write_text(file, start, row % "Acme %d", "", "</sheetData></worksheet>", rows)


def write(kind, path, rows):
    if kind == "xlsx":
        write_workbook(path, rows)
    elif kind == "parquet":
        # In a process of its own: a child's peak memory starts from its parent's.
        names = f"SELECT 'Acme ' || range AS name FROM range({rows})"
        query = f"COPY ({names}) TO '{path}' (FORMAT parquet)"
        script = "import duckdb, sys; duckdb.execute(sys.argv[1])"
        subprocess.run([sys.executable, "-c", script, query], check=True, stdout=subprocess.DEVNULL)
    else:
        with path.open("wb") as file:
            write_text(file, *TEXTS[kind], rows)


def refusal(path):
    """The CPU seconds and peak megabytes of the command."""
    command = [sys.executable, "-m", "scrape_assets", "run", path.name, "--offline"]
    with TemporaryDirectory() as home:
        environment = {**os.environ, f"{ENV_PREFIX}HOME": home}
        with subprocess.Popen(
            command, cwd=path.parent, env=environment, stderr=subprocess.PIPE, text=True
        ) as process:
            message = process.stderr.read()
            _, _, usage = os.wait4(process.pid, 0)
    assert "its length is over the limit" in message, message
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    for kind in sys.argv[1:] or KINDS:
        with TemporaryDirectory() as folder:
            path = Path(folder, "long.dat")
            write(kind, path, ROWS + 1)
            seconds, megabytes = refusal(path)
            size = path.stat().st_size / 1e6
            print(f"{kind}, {size:.0f} MB: {seconds:.1f} CPU s, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
