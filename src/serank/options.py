"""The options of each analysis, shared by the command line, config.yml and the notebooks."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from serank.errors import InputError

Columns = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str | int) else v)]
Weights = dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Options(BaseModel):
    """Settings in which a misspelt name is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def checked(cls, settings: Any) -> Self:
        """Build from a mapping, or raise an InputError that names each faulty setting."""
        try:
            return cls.model_validate(settings)
        except ValidationError as error:
            raise InputError("\n".join(map(_describe, error.errors()))) from None


def _describe(fault: Any) -> str:
    setting = ".".join(map(str, fault["loc"])) or "settings"
    if fault["type"] == "extra_forbidden":
        return f"{setting}: no such setting. Check its spelling, or remove it."
    return f"{setting}: {fault['msg'].removeprefix('Value error, ')}."


class RankOptions(Options):
    direction: Literal["higher", "lower", "ranks", "orderings"] | None = None
    id: Columns = []
    ignore: Columns = []
    keep: Columns = []
    long: tuple[str, str] | None = None
    run: str | None = None
    average: bool = False
    count: str | None = None
    missing: str | None = None
    blank: Literal["absent", "last"] = "absent"
    prior: Annotated[float, Field(ge=0.01, le=1e6)] = 1.0
    seed: Seed = 0


class DecideOptions(Options):
    cost: Columns = []
    benefit: Columns = []
    ignore: Columns = []
    weights: Weights = {}
    seed: Seed = 0


class RecommendOptions(Options):
    target: str
    ignore: Columns = []
    keep: Columns = []
    category: Columns = []
    missing: str | None = None
    group: str | None = None
    time: str | None = None
    baseline: str | None = None
    weights: Weights = {}
    seed: Seed = 0
