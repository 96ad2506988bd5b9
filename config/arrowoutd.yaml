# arrowoutd's settings, each with its default. A key that you leave out keeps its default.
# After a change, run `arrowoutd config check`.

# The games to look for in pictures.
# Allowed: a list with a length of at least 1, each item one of arrows, mines.
games: [arrows, mines]

watch:
  # The folders to watch when the command names none.
  # Allowed: a list, each item a path.
  folders: []

  # The games to look for in a folder and below it, such as {~/robot: [tictactoe]}.
  # Allowed: keys with values, each key a path and each value a list with a length of at least 1, each
  # item one of arrows, mines.
  folder_games: {}

  # How long a file must be still before it is read. A whole PNG never waits.
  # Allowed: a whole number from 0 to 60000 (ms).
  settle_ms: 150

  # How long an empty or cut-short file must be still before it is reported.
  # Allowed: a number from 0 to 3600 (s).
  grace_s: 5.0

  # The longest time between full scans, which find what events missed.
  # Allowed: a number from 1 to 86400 (s).
  rescan_s: 60.0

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
  min_confidence: 0.95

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
