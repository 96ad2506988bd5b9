"""The type of a setting that lists games."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from arrowoutd.games import NAMES


def _as_list(names: Any) -> Any:
    """`games: arrows` and `games: Arrows, mines` mean what they say."""
    listed = names.split(",") if isinstance(names, str) else names
    if not isinstance(listed, list):
        return listed
    return [name.strip().lower() if isinstance(name, str) else name for name in listed]


if TYPE_CHECKING:
    _Name = str
else:
    _Name = Literal[NAMES]

Games = Annotated[
    tuple[_Name, ...],
    Field(min_length=1),
    BeforeValidator(_as_list),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]
