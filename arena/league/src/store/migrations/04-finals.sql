-- A final is any number of runs.
CREATE TABLE finals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Each run's folder starts with this.
    folder TEXT NOT NULL,
    rules TEXT NOT NULL,
    -- The flags of `arena run` that set a cup's format. Empty for a round robin.
    format TEXT NOT NULL,
    games INTEGER NOT NULL,
    -- JSON lists of versions: those that play, best first, and one for each failure to load.
    versions TEXT NOT NULL,
    failures TEXT NOT NULL DEFAULT '[]',
    state TEXT NOT NULL DEFAULT 'unfinished' CHECK (state IN ('unfinished', 'finished', 'discarded')),
    -- Whether it has all its runs from the start, and so no budget.
    fixed INTEGER NOT NULL DEFAULT 0,
    cancelled INTEGER NOT NULL DEFAULT 0,
    played INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    expected_seconds REAL NOT NULL DEFAULT 0
) STRICT;

ALTER TABLE rounds ADD COLUMN final INTEGER REFERENCES finals;
-- For a final's run: whether it is less than whole passes of the round robin, and the time that
-- it has taken and may take.
ALTER TABLE rounds ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rounds ADD COLUMN seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE rounds ADD COLUMN allowed_seconds REAL;

INSERT INTO finals (id, folder, rules, format, games, versions, fixed, state)
SELECT id, folder, rules,
    coalesce((SELECT group_concat(word.value, ' ' ORDER BY word.key) FROM json_each(arguments) AS flag, json_each(arguments) AS word
        WHERE flag.value = '--format' AND word.key >= flag.key), ''),
    (SELECT CAST(word.value AS INTEGER) FROM json_each(arguments) AS flag, json_each(arguments) AS word
        WHERE flag.value = '--games' AND word.key = flag.key + 1),
    (SELECT json_group_array(version) FROM entrants WHERE round = first.id), 1,
    iif(games IS NULL OR EXISTS (SELECT 1 FROM rounds WHERE id = first.id + 1 AND kind = 'marks' AND games IS NULL),
        'unfinished', 'finished')
FROM rounds AS first WHERE kind IN ('final', 'cup');
UPDATE rounds SET final = iif(kind = 'marks', id - 1, id) WHERE kind != 'round';
CREATE INDEX rounds_by_final ON rounds (final) WHERE final IS NOT NULL;
