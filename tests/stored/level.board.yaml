# level.board.yaml
game: arrows
board:
  arrows:
    - {dir: E, cells: [[1, 0], [0, 0], [0, 1]]}   # a snake, head first
    - {dir: S, gx: 2, gy: 0}                      # a single cell
    - {dir: NE, gx: 1, gy: 2}
  walls: [[0, 2]]
