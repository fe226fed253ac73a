"""Reads the TOML files that describe targets and fuzzers."""

import sys
import tomllib
from pathlib import Path
from typing import Any, Mapping, NoReturn

FORMAT = 1
# Names become file names, table cells and words of comma-separated lists.
NAME = r"\w[\w.+-]*"


class Table:
    """Hands out values of the right type. Any mistake ends the program, and names its place."""

    def __init__(self, place: str, values: object) -> None:
        self.place = place
        if not isinstance(values, dict):
            self.refuse("this must be a table")
        self.values: dict[str, Any] = values
        self.known: list[str] = []

    def refuse(self, problem: str) -> NoReturn:
        sys.exit(f"{self.place}: {problem}")

    def _get(self, key: str, default: object, wanted: str) -> Any:
        self.known.append(key)
        value = self.values.get(key, default)
        if type(value) is not type(default):
            self.refuse(f"{key} must be {wanted}")
        return value

    def text(self, key: str, default: str = "") -> str:
        return str(self._get(key, default, "a string"))

    def switch(self, key: str, default: bool) -> bool:
        return bool(self._get(key, default, "true or false"))

    def count(self, key: str, default: int) -> int:
        value = int(self._get(key, default, "a whole number"))
        if value < 1:
            self.refuse(f"{key} must be at least 1")
        return value

    def words(self, key: str) -> tuple[str, ...]:
        value = self._get(key, [], "a list of strings")
        if not all(isinstance(word, str) for word in value):
            self.refuse(f"{key} must be a list of strings")
        return tuple(value)

    def variables(self, key: str) -> Mapping[str, str]:
        value = self._get(key, {}, "a table of strings")
        if not all(isinstance(word, str) for word in value.values()):
            self.refuse(f"{key} must be a table of strings, with numbers in quotes")
        return dict(value)

    def tables(self, key: str) -> dict[str, "Table"]:
        return {name: Table(f"{self.place}, [{key}.{name}]", values)
                for name, values in self._get(key, {}, "a table").items()}

    def refuse_unread_keys(self) -> None:
        for key in sorted(self.values.keys() - self.known):
            self.refuse(f"{key} is not a key. The keys are {', '.join(sorted(self.known))}")


def read_description(path: Path) -> Table:
    try:
        table = Table(str(path), tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        sys.exit(f"cannot read {path}: {error.strerror}")
    except ValueError as error:
        sys.exit(f"{path} is not TOML: {error}")
    if table.count("format", FORMAT + 1) != FORMAT:
        table.refuse(f"it must say format = {FORMAT}")
    return table
