games: [arrows, mines, blocks, cells, tictactoe]
watch:
  folders: [~/Sync]
  folder_games: {~/Sync/robot: [tictactoe]}
  settle_ms: 200
  grace_s: 5.0
  rescan_s: 60.0
  workers: 1
  timeout_s: 60.0
  follow_s: 600.0
output: {debug_image: on_failure, report_ignored: false}
log: {level: info, json_lines: false, file_mb: 5.0, files_kept: 3}
hook: {on_result: [notify-send, arrowoutd], timeout_s: 10.0}
arrows: {own_body_blocks: true, min_confidence: 0.95, board_area: {top: 0.1}}
mines: {min_confidence: 0.9}
blocks: {boxes: false}
cells: {max_work: 10000000000, watched_max_work: 100000000, watched_max_s: 30.0}
tictactoe: {first_player: X, side: either}
