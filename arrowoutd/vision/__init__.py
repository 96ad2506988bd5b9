"""What the picture games share: decoding, lattices, the network runner and drawing."""
