"""What is known of each cell of a training sample."""

import numpy as np

UNKNOWN = -1
TRUTH = np.dtype([
    ("kind", "i1"),
    ("links", "i1", 4),
    ("head", "i1"),  # 0 for none, else 1 + the direction
    ("clipped", "i1"),
    ("buried", "i1"),
    ("under_bar", "i1"),
    ("node", "i1"),
    ("is_vague", "?"),  # at the edge of clutter, where empty and foreign are a matter of degree
    ("offset", "f2", 2),
])  # fmt: skip
