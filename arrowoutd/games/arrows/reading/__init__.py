"""Pixels to a board: the scout proposes lattices, a network reads the cells, and checks decide."""
