-- Version 1 of league.db. Times are seconds since 1970. Tokens and sessions are stored as hashes.

CREATE TABLE league (
    id TEXT NOT NULL,
    created INTEGER NOT NULL,
    staff_token TEXT NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0,
    final_wanted INTEGER NOT NULL DEFAULT 0,
    -- Rises with every change that the standings depend on.
    changes INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A staff bot is a team with no token, whose pseudonym is its name.
CREATE TABLE teams (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name without differences of case, spacing or width.
    key TEXT NOT NULL UNIQUE,
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT UNIQUE,
    -- A JSON list.
    members TEXT NOT NULL DEFAULT '[]',
    extension INTEGER,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    -- The version that the team chose. Without one, its newest plays.
    chosen INTEGER REFERENCES versions
) STRICT;

CREATE TABLE sessions (id TEXT PRIMARY KEY, token TEXT NOT NULL, expires INTEGER NOT NULL) STRICT;

-- An upload, or a build of a staff bot.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    number INTEGER NOT NULL,
    -- Empty if there is no file in uploads/.
    file_name TEXT NOT NULL,
    hash TEXT NOT NULL,
    received INTEGER NOT NULL,
    by_staff INTEGER NOT NULL,
    needs_build INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'accepted', 'rejected')),
    reason TEXT,
    -- The argument that names it to `arena run`, from the league's folder.
    bot TEXT,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    seconds_a_game REAL NOT NULL DEFAULT 0.01,
    -- The time of the rounds that were planned around it.
    seconds_led REAL NOT NULL DEFAULT 0,
    games INTEGER NOT NULL DEFAULT 0,
    wins REAL NOT NULL DEFAULT 0,
    forfeits INTEGER NOT NULL DEFAULT 0,
    elo REAL,
    elo_low REAL,
    elo_high REAL,
    UNIQUE (team, number)
) STRICT;
CREATE INDEX waiting ON versions (id) WHERE state = 'waiting';

CREATE TABLE check_logs (version INTEGER PRIMARY KEY REFERENCES versions, log TEXT NOT NULL) STRICT;

-- One `arena run`.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL CHECK (kind IN ('round', 'final', 'cup', 'marks')),
    folder TEXT NOT NULL,
    -- The flags of the game and the limits, and a JSON list of the other arguments.
    rules TEXT NOT NULL,
    arguments TEXT NOT NULL,
    started INTEGER NOT NULL,
    -- Null until its games are counted.
    games INTEGER
) STRICT;
CREATE INDEX rounds_by_kind ON rounds (kind, id);

CREATE TABLE entrants (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    version INTEGER NOT NULL REFERENCES versions,
    PRIMARY KEY (round, version)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_version ON entrants (version, round);

-- The index of games: a row for each stretch of whole deals among the same bots.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    round INTEGER NOT NULL REFERENCES rounds,
    first_game INTEGER NOT NULL,
    first_deal INTEGER NOT NULL,
    -- Their ids in rising order, each as 8 bytes, little-endian.
    versions BLOB NOT NULL,
    -- Two bytes a game, each with a bit for each of `versions`: who shares the win, and who forfeited.
    outcomes BLOB NOT NULL,
    UNIQUE (round, first_game)
) STRICT;

CREATE TABLE matches_by_version (
    version INTEGER NOT NULL,
    match INTEGER NOT NULL,
    is_lowest INTEGER NOT NULL,
    has_forfeit INTEGER NOT NULL,
    PRIMARY KEY (version, match)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    time INTEGER NOT NULL,
    team INTEGER NOT NULL,
    elo REAL NOT NULL,
    PRIMARY KEY (time, team)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER team_changed AFTER UPDATE OF extension, withdrawn, chosen ON teams
BEGIN UPDATE league SET changes = changes + 1; END;
CREATE TRIGGER version_changed AFTER UPDATE OF state, withdrawn ON versions WHEN new.state = 'accepted'
BEGIN UPDATE league SET changes = changes + 1; END;
CREATE TRIGGER version_added AFTER INSERT ON versions WHEN new.state = 'accepted'
BEGIN UPDATE league SET changes = changes + 1; END;
CREATE TRIGGER round_counted AFTER UPDATE OF games ON rounds
BEGIN UPDATE league SET changes = changes + 1; END;
