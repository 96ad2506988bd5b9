game: tictactoe
board:
  rows: ["X..", ".O.", "..X"]
