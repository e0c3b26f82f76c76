"""`study.toml`, and the options that say the same things."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.evidence import NetworkKind
from guiltby.core.inputs import Inputs, Source
from guiltby.formats.atomic import atomic_file

FORMAT = 1
SOURCES = ("network", "domains", "complexes", "localization", "orthologs", "expression", "features")
PATHS = ("annotations", "sequences", "hits", "ids")
KINDS = get_args(NetworkKind)
MEANINGS = ("strength", "rank", "pvalue", "distance", "magnitude", "none")
_SCALARS = {"flat": bool, "taxon": int, "search": str, "esm": str}
_SETTINGS = [each.name for each in fields(Source)]

StudyFile = str | os.PathLike[str] | Inputs | None


def gather_inputs(study_file: StudyFile = None, **options: Any) -> Inputs:
    """The inputs that a study file names, with those of the options added.

    A source is a path, a `Source`, a dict of its fields, or text such as
    `net.tsv,column=3,meaning=rank,trusted`. Options that repeat take a list too.
    """
    if not isinstance(study_file, Inputs):
        study_file = Inputs() if study_file is None else _read(Path(study_file))
    return _extend(study_file, options, Path())


def _read(path: Path) -> Inputs:
    if path.is_dir():
        path /= "study.toml"
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (version := _typed("format", table.pop("format", FORMAT), int)) != FORMAT:
            raise GuiltbyError(f"has format {version!r}, but this version reads format {FORMAT}")
        if not table:
            raise GuiltbyError("names no files")
        return _extend(Inputs(), table, path.parent)
    except OSError as error:
        raise GuiltbyError((error.strerror or "cannot be read").lower(), path=path) from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        problem = f"is not a study.toml ({error}); data files go after options such as --network"
        if path.suffix == ".toml":
            problem = f"is not valid TOML ({error}); put text in quotes, and write paths with /"
        raise GuiltbyError(problem, path=path) from error
    except GuiltbyError as error:
        raise GuiltbyError(str(error), path=path) from error


def _extend(inputs: Inputs, options: Mapping[str, Any], folder: Path) -> Inputs:
    changes: dict[str, Any] = {}
    for key, value in options.items():
        if key not in Inputs.__dataclass_fields__:
            raise unknown_choice("input", key, Inputs.__dataclass_fields__)
        if value is None or value is False or value in ((), []):
            continue
        values = value if isinstance(value, list | tuple) else [value]
        if key in SOURCES:
            changes[key] = (*getattr(inputs, key), *(_source(key, v, folder) for v in values))
        elif key in PATHS:
            changes[key] = (*getattr(inputs, key), *(_path(key, v, folder) for v in values))
        elif key in ("ontology", "terms"):
            changes[key] = _path(key, value, folder)
        elif key == "evidence":
            changes[key] = _words(key, values)
        else:
            value = os.fspath(value) if isinstance(value, os.PathLike) else value
            changes[key] = _typed(key, value, _SCALARS[key])
            if key == "esm" and folder != Path() and (folder / value).is_dir():
                changes[key] = str(folder / value)
    return replace(inputs, **changes)


def _typed(key: str, value: Any, kind: type) -> Any:
    if type(value) is not kind:
        expected = {bool: "true or false", int: "a whole number", str: "text"}[kind]
        raise GuiltbyError(f"{key} must be {expected}, not {value!r}")
    return value


def _words(key: str, values: Any) -> tuple[str, ...]:
    values = values if isinstance(values, list | tuple) else [values]
    return tuple(w for v in values for w in re.findall(r"[^,+\s]+", _typed(key, v, str)))


def _path(key: str, value: Any, folder: Path) -> Path:
    if isinstance(value, Source):
        value = value.path
    elif isinstance(value, Mapping) and set(value) == {"path"}:
        value = value["path"]
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise GuiltbyError(f"{key} must be the path of a file, not {value!r}")
    if re.search(r"[\b\t\n\f\r]", str(value)) and not (folder / value).exists():
        raise GuiltbyError(f"a backslash has changed the path {value!r}; write it with /")
    return folder / os.path.expanduser(value)  # noqa: PTH111 (leaves an unknown ~name alone)


def _source(key: str, value: Any, folder: Path) -> Source:
    if isinstance(value, Source):
        given = dict(vars(value))
    elif isinstance(value, Mapping):
        given = dict(value)
    elif isinstance(value, str) and not os.path.exists(folder / value):  # noqa: PTH110 (never raises)
        path, *settings = re.split(r",(?=\w+=|trusted(?:,|$))", value)
        given = {"path": path}
        for name, equals, text in (setting.partition("=") for setting in settings):
            given[name] = {"true": True, "false": False}.get(text, text) if equals else True
    else:
        given = {"path": value}
    given = {name: each for name, each in given.items() if each is not None and each != ()}
    for name, each in given.items():
        if name not in _SETTINGS:
            raise unknown_choice(f"setting of {key}", name, _SETTINGS)
        if name == "channels":
            given[name] = _words(name, each)
        elif name == "column" and type(each) is int:
            given[name] = str(each)
        elif name != "path":
            _typed(name, each, bool if name == "trusted" else str)
    for name, choices in (("kind", KINDS if key == "network" else (key,)), ("meaning", MEANINGS)):
        if given.get(name, choices[0]) not in choices:
            raise unknown_choice(name, given[name], choices)
    return Source(**{**given, "path": _path(key, given.get("path"), folder)})


def named_sources(inputs: Inputs, roles: Iterable[str]) -> Iterator[tuple[str, str, Source]]:
    """Each file of `roles` with its role, and a short name that no other has."""
    given = [
        (role, each if isinstance(each, Source) else Source(each))
        for role in roles
        for each in getattr(inputs, role)
    ]
    taken = [source.name for _, source in given if source.name]
    if repeated := [name for name in taken if taken.count(name) > 1]:
        raise GuiltbyError(f"two sources have the name {repeated[0]!r}")
    for role, source in given:
        name = base = source.name or _short_name(source.path)
        copies = 1
        while not source.name and name in taken:
            copies += 1
            name = f"{base}-{copies}"
        if role not in ("sequences", "hits"):
            taken.append(name)
        yield role, name, source


def _short_name(path: Path) -> str:
    """
    >>> _short_name(Path("4932.protein.physical.links.full.v12.0.txt.gz"))
    'string-physical'
    """
    if re.match(r"\d+\.protein\.(physical\.)?links", path.name):
        return "string-physical" if "physical" in path.name else "string"
    if path.name.startswith("BIOGRID-"):
        return "biogrid"
    return re.sub(r"(\.[A-Za-z][A-Za-z\d]{1,8})+$", "", path.name)[:40] or "source"


def write_study_file(path: Path, inputs: Inputs, *, comment: str = "") -> None:
    """Write `inputs` so that `gather_inputs` reads them back, wherever the folder is moved."""

    def literal(value: Any) -> str:
        if isinstance(value, tuple):
            return f"[{', '.join(map(literal, value))}]"
        if isinstance(value, Path):
            file, folder = value.absolute(), path.parent.absolute()
            value = (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()
        return json.dumps(value, ensure_ascii=False)

    def assignments(values: Mapping[str, Any]) -> list[str]:
        return [f"{key} = {literal(v)}" for key, v in values.items() if v and key not in SOURCES]

    lines = [f"# {line}" for line in comment.splitlines()]
    lines += [f"format = {FORMAT}", *assignments(vars(inputs))]
    for key in SOURCES:
        for source in getattr(inputs, key):
            lines += ["", f"[[{key}]]", *assignments(vars(source))]
    with atomic_file(path) as scratch:
        scratch.write_text("\n".join(lines) + "\n", encoding="utf-8")
