CREATE TABLE inputs (
    path BLOB PRIMARY KEY, signature TEXT, sha256 TEXT, status TEXT, game TEXT, code TEXT, message TEXT,
    advice TEXT, total_ms REAL, finished REAL, missing_since REAL, retry INTEGER
) WITHOUT ROWID;
CREATE INDEX to_retry ON inputs (retry) WHERE retry;
INSERT INTO inputs VALUES (
    CAST('/shots/x.png' AS BLOB), '3:1798908217231234722:1798908217231234722:2246200',
    '98ea6e4f216f2fb4b69fff9b3a44842c38686ca685f3f55dc48c5d3fb1107be4', 'failed', NULL, 'not_a_picture',
    'The file is not a picture in a known format.', 'Save the screenshot as PNG, JPEG or WebP.',
    0.1, 1798908233.5, NULL, 0
);
