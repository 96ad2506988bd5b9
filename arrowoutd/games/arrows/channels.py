"""What the three networks take and give. Training and reading both go by this."""

from pathlib import Path

CELLS_MODEL = Path(__file__).with_name("cells.onnx")
CLOSE_MODEL = Path(__file__).with_name("close.onnx")
SCOUT_MODEL = Path(__file__).with_name("scout.onnx")

# The cell network sees the picture resampled to this many pixels a cell, and answers for each cell.
CELL_PIXELS = 16
BEYOND_PICTURE = (128, 128, 128)
EMPTY, ARROW, WALL, FOREIGN = range(4)
KIND = slice(0, 4)
LINKS = slice(4, 8)
"""Joined to the north, east, south and west."""
HEAD = 8
DIRECTION = slice(9, 17)
"""Clockwise from north."""
CLIPPED = 17
"""The arrow's ink is cut by the edge of the screen or of a bar."""
OFFSET = slice(18, 20)
"""From the cell's centre to the true one, in pitches."""
BURIED = 20
"""A hand or a pop-up hides an arrow here, in part or wholly."""
UNDER_BAR = 21
"""The board goes on here, under a bar across the screen."""
CELL_CHANNELS = 22

# The close-up network sees one cell and the edges of its neighbours, and answers in the same channels.
CLOSE_PITCH = 32
CLOSE_PIXELS = 56

# The scout sees a thumbnail, and answers for each block of pixels.
BLOCK = 8
NODE_STRIDE = 2
NODES = slice(0, 16)
"""A 4x4 heat map of the corners, ends and glyphs, which all lie on the lattice."""
ON_BOARD = 16
LOG_PITCH = 17
SCOUT_CHANNELS = 18
SHARP_PITCHES = (4.8, 20.0)
"""The pitches, in the thumbnail's pixels, at which the scout finds nodes."""
