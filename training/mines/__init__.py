"""Random Minesweeper screenshots, and the training of the tile network."""
