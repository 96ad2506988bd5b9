# arrowoutd's settings, each with its default. A key that you leave out keeps its default.
# After a change, run `arrowoutd config check`.

# The games to look for in pictures.
# Allowed: a list with a length of at least 1, each item one of arrows, mines, blocks, cells,
# tictactoe.
games: [arrows, mines, blocks, cells, tictactoe]

watch:
  # The folders to watch when the command names none.
  # Allowed: a list, each item a path.
  folders: []

  # The games to look for in a folder and below it, such as {~/robot: [tictactoe]}.
  # Allowed: keys with values, each key a path and each value a list with a length of at least 1, each
  # item one of arrows, mines, blocks, cells, tictactoe.
  folder_games: {}

  # How long a file must be still before it is read. A whole PNG never waits.
  # Allowed: a whole number from 0 to 60000 (ms).
  settle_ms: 150

  # How long an empty or cut-short file must be still before it is reported.
  # Allowed: a number from 0 to 3600 (s).
  grace_s: 5.0

  # The longest time between full scans, which find what events missed.
  # Allowed: a number from 1 to 86400 (s).
  rescan_s: 120.0

  # The most inputs solved at once; 0 is one for each core.
  # Allowed: a whole number from 0 to 256.
  workers: 0

  # The time limit for one input.
  # Allowed: a number from 1 to 3600 (s).
  timeout_s: 60.0

  # A tic-tac-toe frame is compared with the one before if that is no older.
  # Allowed: a number from 0 to 86400 (s).
  follow_s: 600.0

output:
  # When to write the debug image.
  # Allowed: one of always, on_failure, never.
  debug_image: always

  # Write a failure report for a picture that is no puzzle; for folders that hold only puzzles.
  # Allowed: true or false.
  report_ignored: false

log:
  # The least level that is logged.
  # Allowed: one of debug, info, warning, error.
  level: info

  # Log one JSON object a line in place of text.
  # Allowed: true or false.
  json_lines: false

  # The log file is rotated at this size; 0 writes none.
  # Allowed: a number from 0 to 1000 (MB).
  file_mb: 5.0

  # How many rotated log files are kept.
  # Allowed: a whole number from 0 to 100.
  files_kept: 3

hook:
  # A command and its arguments, run without a shell. It gets each result as JSON on stdin.
  # Allowed: a list, each item text.
  on_result: []

  # The time limit for one run of the command.
  # Allowed: a number from 0.1 to 3600 (s).
  timeout_s: 10.0

arrows:
  # An arrow's own body blocks its ray, as in a few clones.
  # Allowed: true or false.
  own_body_blocks: false

  # A fixed board area. In the whole picture, the board is found by itself.
  board_area:
    # Where the search for the board starts.
    # Allowed: a number from 0 to 1 (share of the width).
    left: 0.0

    # Where it ends.
    # Allowed: a number from 0 to 1 (share of the width).
    right: 1.0

    # Where the search for the board starts.
    # Allowed: a number from 0 to 1 (share of the height).
    top: 0.0

    # Where it ends.
    # Allowed: a number from 0 to 1 (share of the height).
    bottom: 1.0

  # Smaller cells get a report that says to zoom in.
  # Allowed: a number from 5 to 1000 (pixels).
  min_pitch: 7.5

  # Larger cells are not looked for.
  # Allowed: a number from 5 to 4000 (pixels).
  max_pitch: 600.0

  # Every arrow must be read at least this surely.
  # Allowed: a number from 0.5 to 0.9999 (probability).
  min_confidence: 0.98

  # How strong a mark must be to count as ink.
  # Allowed: a number from 0.05 to 1 (share of the arrows' contrast).
  ink_contrast: 0.6

  # Greyer pixels are not ink; 0 is no floor.
  # Allowed: a whole number from 0 to 255 (HSV level).
  min_saturation: 0

  # Darker pixels are not ink; 0 is no floor.
  # Allowed: a whole number from 0 to 255 (HSV level).
  min_value: 0

  # The most ink that a cell read as empty may hold.
  # Allowed: a number from 0 to 1 (share of a cell's middle).
  max_unexplained_ink: 0.3

mines:
  # About how long the exact odds may take before they are estimated instead.
  # Allowed: a whole number from 1 to 2000 (ms).
  time_limit_ms: 500

  # The share of cells taken to be mines where there is no counter and no standard size.
  # Allowed: a number from 0.01 to 0.9.
  usual_density: 0.17

  # A picture is refused if any tile is read with less confidence than this.
  # Allowed: a number from 0.5 to 1.
  min_confidence: 0.9

  # Read the mine counter. Without it, nothing certain rests on the total.
  # Allowed: true or false.
  read_counter: true

blocks:
  # A board's danger is the sum of these, each times its feature. `training.blocks.tune` makes them.
  weights:
    # Added to every board.
    # Allowed: a number from -20 to 20 (log of risk).
    base: -5.2813

    # The number of blocks, squared, over the number of cells.
    # Allowed: a number from -20 to 20 (log of risk).
    crowding: 0.0657

    # Each side that a block shares with an empty cell.
    # Allowed: a number from -20 to 20 (log of risk).
    edges: -0.0617

    # Each side that a block shares with the board's edge.
    # Allowed: a number from -20 to 20 (log of risk).
    rim: 0.0332

    # Each block in a corner of the board.
    # Allowed: a number from -20 to 20 (log of risk).
    corners: 0.2212

    # Each change between block and empty cell along the board's edge.
    # Allowed: a number from -20 to 20 (log of risk).
    rim_breaks: -0.084

    # Each empty cell shut in on two opposite sides.
    # Allowed: a number from -20 to 20 (log of risk).
    slits: 0.052

    # Each inner corner of the empty space.
    # Allowed: a number from -20 to 20 (log of risk).
    nooks: 0.0672

    # Each corner of a block that juts into empty space.
    # Allowed: a number from -20 to 20 (log of risk).
    spikes: 0.041

    # Each empty cell that no bar of three can cover, each way.
    # Allowed: a number from -20 to 20 (log of risk).
    outside_threes: 0.0352

    # Each empty cell that no 2x2 square can cover.
    # Allowed: a number from -20 to 20 (log of risk).
    outside_small_squares: 0.0364

    # Each empty cell that no 3x3 square can cover.
    # Allowed: a number from -20 to 20 (log of risk).
    outside_big_squares: 0.0141

    # Each place for a 3x3 square.
    # Allowed: a number from -20 to 20 (log of risk).
    big_squares: 0.0477

    # One over one more than the places for a 3x3 square.
    # Allowed: a number from -20 to 20 (log of risk).
    few_big_squares: 0.9878

    # The same for a second 3x3 square, with the first in its topmost place.
    # Allowed: a number from -20 to 20 (log of risk).
    few_second_squares: 0.5823

    # Each place for a bar of five.
    # Allowed: a number from -20 to 20 (log of risk).
    fives: -0.0534

    # Each direction in which no bar of five fits.
    # Allowed: a number from -20 to 20 (log of risk).
    no_five: 0.2566

    # Each line that lacks three blocks or fewer.
    # Allowed: a number from -20 to 20 (log of risk).
    nearly_full: -0.0686

    # Each block in a line whose empty cells all lie together.
    # Allowed: a number from -20 to 20 (log of risk).
    one_gap: -0.0309

  # How many of the best plans are tried against the next tray when the board is tight.
  # Allowed: a whole number from 0 to 200 (plans).
  look_ahead: 24

  # A board is tight when the best plan leaves this chance of losing soon.
  # Allowed: a number from 0 to 1 (probability).
  tight_risk: 0.004

  # On a 9x9 board in a picture, full 3x3 boxes clear too.
  # Allowed: true or false.
  boxes: true

  # A block's colour differs from an empty cell's by at least this.
  # Allowed: a number from 4 to 80 (levels of 255).
  least_contrast: 12.0

  # A board is refused when pop-ups lie over more empty cells than this.
  # Allowed: a whole number from 0 to 100 (cells).
  most_covered_cells: 8

cells:
  # The limit for `cells run` and `cells view`.
  # Allowed: a whole number from 1 to 1e+15 (cells x steps).
  max_work: 10000000000

  # The limit in watched folders and for `solve`.
  # Allowed: a whole number from 1 to 1e+15 (cells x steps).
  watched_max_work: 100000000

  # There, a run whose pace shows that it needs longer is refused. Keep it under watch.timeout_s.
  # Allowed: a number from 0.1 to 3600 (s).
  watched_max_s: 30.0

tictactoe:
  # Who moves when both sides have as many pieces. X is the crosses or the dark discs.
  # Allowed: one of X, O.
  first_player: X

  # The side to answer for. With X or O, no move is given on the other side's turn.
  # Allowed: one of X, O, either.
  side: either

  # The cell to play on an empty board, numbered row by row; null plays the best one.
  # Allowed: a whole number from 1 to 9, or null.
  opening_cell: null

  # A picture is refused when any cell is read with less confidence. Without discs, only 40% of that
  # doubt is allowed.
  # Allowed: a number from 0.5 to 1 (probability).
  min_confidence: 0.9
