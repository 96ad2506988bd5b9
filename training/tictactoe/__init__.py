"""Renders tic-tac-toe boards and their look-alikes, and trains the two networks that read them."""
