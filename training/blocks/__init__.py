"""The randomised renderer and the self-play tuner for Block Blast."""
