"""The rules that clones differ in, and the reader's thresholds."""

from arrowoutd.schema import Strict, setting


class Settings(Strict):
    own_body_blocks: bool = setting(False, "An arrow's own body blocks its ray, as in a few clones.")
