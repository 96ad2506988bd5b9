"""Random arrows boards in random skins, and the training of the two arrows models."""
