-- Times are microseconds since 1970, on whichever clock the column says. Lists are joined with |.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- value: JSON

CREATE TABLE wearers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    zone TEXT,
    clock TEXT NOT NULL DEFAULT '{}',  -- JSON: clock shifts, and the roster's window
    people_issued INTEGER NOT NULL DEFAULT 0,
    signed_off TEXT,
    revision INTEGER NOT NULL DEFAULT 0  -- goes up with every change that can alter a result
);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    path TEXT NOT NULL,
    date TEXT,  -- the --date that its photos were last given
    UNIQUE (wearer, path)
);

CREATE TABLE skipped (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    file TEXT NOT NULL,
    reason TEXT NOT NULL
);

-- A photo, a frame of video, or a row of a label table (which has no file).
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources,
    key TEXT NOT NULL,  -- a hash of content and time
    mark TEXT NOT NULL,  -- the hash that is kept if it is forgotten
    photo TEXT,
    file TEXT,
    size INTEGER,
    modified INTEGER,
    frame REAL,
    orientation INTEGER,
    -- The time as it was written. The wall clock is derived, so zones and shifts can change.
    stamp INTEGER NOT NULL,
    stamp_is_utc INTEGER NOT NULL,
    stated_offset INTEGER,
    span REAL NOT NULL DEFAULT 0,
    time_source TEXT,
    camera TEXT,
    state TEXT NOT NULL CHECK (state IN ('held', 'new', 'done')),
    set_aside TEXT,  -- why its time keeps it out of the study
    problem TEXT,  -- why it could not be read
    width INTEGER,
    height INTEGER,
    unusable TEXT,
    still INTEGER NOT NULL DEFAULT 0,
    change REAL,
    scene TEXT,
    activity TEXT,
    objects TEXT,
    people TEXT,
    corrected_scene TEXT,
    corrected_activity TEXT,
    corrected_objects TEXT,
    faces INTEGER,
    face_models TEXT,
    UNIQUE (key, wearer)
);
CREATE INDEX photos_by_wearer ON photos (wearer);
CREATE INDEX photos_by_source ON photos (source);

CREATE TABLE views (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    embedding BLOB NOT NULL,  -- float16
    sketch BLOB NOT NULL  -- a tiny grey copy, to notice a camera lying still
);

CREATE TABLE faces (
    face TEXT NOT NULL UNIQUE,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    -- A face that a later detector misses is kept, unseen, for the decisions that rest on it.
    present INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    w INTEGER NOT NULL,
    h INTEGER NOT NULL,
    score REAL NOT NULL,
    sharpness REAL NOT NULL,
    yaw REAL NOT NULL,
    pitch REAL NOT NULL,
    person TEXT,
    "group" TEXT,
    variation REAL,
    descriptor BLOB  -- float16
);
CREATE INDEX faces_by_photo ON faces (photo);

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    body TEXT NOT NULL  -- JSON
);

-- Patterns are found afresh each time, so a name is tied to photos that were in the pattern.
CREATE TABLE pattern_names (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    name TEXT NOT NULL
);

CREATE TABLE schemes (
    field TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    labels TEXT NOT NULL,  -- JSON
    weights BLOB NOT NULL  -- float32, a row for each label, its bias last
);

CREATE TABLE forgotten_marks (mark TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE forgotten_ranges (
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    first INTEGER NOT NULL,  -- wall clock
    last INTEGER NOT NULL
);

-- The moment before each run of forgotten photos, so that no result bridges it.
CREATE TABLE gaps (
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    stamp INTEGER NOT NULL,
    stamp_is_utc INTEGER NOT NULL,
    stated_offset INTEGER
);

CREATE TABLE deletions (at TEXT NOT NULL, kind TEXT NOT NULL, photos INTEGER NOT NULL);
