"""A TOML file of experiments, as the runs that they take. A list of values stands for each."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from patentriage.eqe.papers import library
from patentriage.eqe.runs.setup import Plan, Setup, Syllabus
from patentriage.errors import UserError
from patentriage.intake.decoding import decode

MAX_BYTES = 1_000_000
MAX_SETUPS = 1000  # the study has about 60

T = TypeVar("T")
OneOrMore = Annotated[
    list[T],
    BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
    Field(min_length=1),
]
Count = Annotated[int, Field(ge=1, strict=True)]
Temperature = Annotated[float, Field(ge=0, le=2, strict=True)]
_lower = BeforeValidator(lambda given: given.lower() if isinstance(given, str) else given)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Server(_Table):
    llm: str
    base_url: str | None = None


Platform = Annotated[
    _Server, BeforeValidator(lambda given: {"llm": given} if isinstance(given, str) else given)
]


class _Experiment(_Table):
    models: OneOrMore[str] | None = None  # None: all that [models] names
    years: OneOrMore[str] | None = None
    part: Annotated[Literal["legal", "claims", "all"], _lower] = "all"
    questions: OneOrMore[Count] = []
    repeats: Annotated[Count, Field(le=1000)] = 1
    max_tokens: Count | None = None
    temperature: OneOrMore[Temperature | None] = [None]
    justify: OneOrMore[bool] = [True]
    regime: OneOrMore[Annotated[Literal["question", "ten", "paper"], _lower]] = ["question"]
    grounded: OneOrMore[bool] = [False]


class _Sweep(_Table):
    models: dict[str, OneOrMore[Platform]] = {}
    experiment: OneOrMore[dict[str, Any]] = [{}]


def read(path: Path, overrides: Mapping[str, Any]) -> list[Plan]:
    """A key at the top holds for each [[experiment]] that lacks it. `overrides` beat both."""
    shared = _load(path)
    named = ["models"] * isinstance(shared.get("models"), dict)
    tables = {key: shared.pop(key) for key in [*named, "experiment"] if key in shared}
    if misplaced := tables.get("models", {}).keys() & _Experiment.model_fields:
        raise UserError(f"{path.name}: move {min(misplaced)} above [models], or it names a model.")
    sweep = _checked(_Sweep, tables, path.name)
    _checked(_Experiment, shared, path.name)

    plans: dict[Plan, None] = {}
    for number, own in enumerate(sweep.experiment, 1):
        place = f"{path.name}, experiment {number}" if own else path.name
        experiment = _checked(_Experiment, {**shared, **own, **overrides}, place)
        for plan in _plans(experiment, sweep.models, place):
            plans[plan] = None
            if len(plans) > MAX_SETUPS:
                raise UserError(f"{path.name} asks for more than {MAX_SETUPS:,} setups.")
    return list(plans)


def _load(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is too large to be a file of experiments.")
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path.name} is not valid TOML: {error}") from error


Checked = TypeVar("Checked", bound=_Table)


def _checked(kind: type[Checked], given: Mapping[str, Any], place: str) -> Checked:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        keys = [part for part in fault["loc"] if isinstance(part, str)]
        if fault["type"] == "extra_forbidden":
            known = ", ".join((_Server if len(keys) > 1 else _Experiment).model_fields)
            raise UserError(f"{place}: {keys[-1]} is not one of the keys {known}.") from error
        raise UserError(f"{place}, {'.'.join(keys)}: {fault['msg']}.") from error


def _plans(wish: _Experiment, known: dict[str, list[_Server]], place: str) -> Iterator[Plan]:
    names = wish.models or list(known)
    if not names or not wish.years:
        raise UserError(f"{place} needs {'years' if names else 'models'}.")
    exams = library.expand(tuple(wish.years))
    syllabus = Syllabus(tuple(exams), wish.part, tuple(wish.questions), wish.repeats)
    for name in names:
        if known and name not in known and not Setup(name).is_baseline and "/" not in name:
            raise UserError(f'{place}: "{name}" is not under [models], nor PROVIDER/MODEL.')
        servers = known.get(name) or [_Server(llm=name)]
        model = name if name in known else None
        for server, regime, justify, temperature, grounded in product(
            servers, wish.regime, wish.justify, wish.temperature, wish.grounded
        ):
            how = regime, justify, temperature, wish.max_tokens, grounded
            yield Setup(server.llm, server.base_url, *how, model), syllabus
