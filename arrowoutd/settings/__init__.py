"""Every setting: the shared sections, and one section for each game in the registry."""

from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from arrowoutd import games as registry
from arrowoutd.schema import Strict, setting
from arrowoutd.settings.daemon import HookSettings, LogSettings, WatchSettings
from arrowoutd.settings.games import Games
from arrowoutd.settings.output import OutputSettings


class _Shared(Strict):
    games: Games = setting(registry.NAMES, "The games to look for in pictures.")
    watch: WatchSettings = Field(default_factory=WatchSettings)
    output: OutputSettings = Field(default_factory=OutputSettings)
    log: LogSettings = Field(default_factory=LogSettings)
    hook: HookSettings = Field(default_factory=HookSettings)

    def of(self, game: str) -> Any:
        """That game's own section."""
        return getattr(self, game)


if TYPE_CHECKING:
    Settings = _Shared
else:
    Settings = create_model(
        "Settings",
        __base__=_Shared,
        __module__=__name__,
        **{
            name: (registry.settings_type(name), Field(default_factory=registry.settings_type(name)))
            for name in registry.NAMES
        },
    )
