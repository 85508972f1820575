-- A student is in exactly one team.
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    name TEXT NOT NULL,
    -- A JSON object: the mail address, the number, the user name, and whatever else a list gave.
    keys TEXT NOT NULL
) STRICT;
CREATE INDEX students_by_team ON students (team);
INSERT INTO students (team, name, keys)
SELECT teams.id, value ->> 'name',
    json_patch('{}', json_object('email', nullif(value ->> 'email', ''), 'id', nullif(value ->> 'id', '')))
FROM teams, json_each(members) AS member ORDER BY teams.id, member.key;

-- Each time that a version was put forward. The latest of a team's plays.
CREATE TABLE hand_ins (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions,
    kind TEXT NOT NULL CHECK (kind IN ('team', 'staff', 'dated', 'open', 'choice')),
    received INTEGER NOT NULL,
    -- Its place among the team's. It is the export's own date if the kind is 'dated'.
    time INTEGER NOT NULL
) STRICT;
CREATE INDEX hand_ins_by_version ON hand_ins (version);
INSERT INTO hand_ins (version, kind, received, time)
SELECT id, iif(by_staff, 'staff', 'team'), received, max(received) OVER (PARTITION BY team ORDER BY number)
FROM versions ORDER BY id;
INSERT INTO hand_ins (version, kind, received, time)
SELECT chosen, 'choice', max(received), max(received)
FROM teams JOIN versions ON team = teams.id WHERE chosen IS NOT NULL AND state != 'waiting' GROUP BY team;

-- What the latest export held of each team's.
CREATE TABLE imported (version INTEGER NOT NULL REFERENCES versions, date INTEGER) STRICT;
INSERT INTO imported (version) SELECT max(id) FROM versions WHERE by_staff AND file_name != '' GROUP BY team;

-- Hand-ins of an export whose student is not known. The files are in uploads/.
CREATE TABLE unmatched (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- What tells its sender from the export's others.
    sender TEXT NOT NULL,
    student TEXT NOT NULL,
    hash TEXT NOT NULL,
    date INTEGER,
    reason TEXT NOT NULL,
    dropped INTEGER NOT NULL DEFAULT 0,
    UNIQUE (sender, hash)
) STRICT;

-- Who the staff said that a sender is: a student, or else a team.
CREATE TABLE senders (
    sender TEXT PRIMARY KEY,
    student INTEGER REFERENCES students ON DELETE CASCADE,
    team INTEGER REFERENCES teams
) STRICT;

CREATE TABLE staff (name TEXT PRIMARY KEY COLLATE NOCASE, token TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE log (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL) STRICT;

DROP TRIGGER team_changed;
ALTER TABLE teams DROP COLUMN members;
ALTER TABLE teams DROP COLUMN chosen;
-- A deleted team stays, as games name it.
ALTER TABLE teams ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;
-- Why an import last could not take its files.
ALTER TABLE teams ADD COLUMN refused TEXT;
-- The hash of its unpacked files. Null until it is needed.
ALTER TABLE versions ADD COLUMN content TEXT;
CREATE TRIGGER team_changed AFTER UPDATE OF name, extension, withdrawn ON teams
BEGIN UPDATE league SET changes = changes + 1; END;
CREATE TRIGGER handed_in AFTER INSERT ON hand_ins
WHEN (SELECT state FROM versions WHERE id = new.version) = 'accepted'
BEGIN UPDATE league SET changes = changes + 1; END;
