-- The files in each team's editor.
CREATE TABLE drafts (
    team INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (team, name)
) STRICT;

-- How a version fared beside the one before it, as JSON.
CREATE TABLE comparisons (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    result TEXT NOT NULL
) STRICT;
