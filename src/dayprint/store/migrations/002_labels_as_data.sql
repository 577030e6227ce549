-- Times are microseconds since 1970, on whichever clock the column says.

-- A source is one card or one table, and no longer a path: several may lie at one path in turn.
CREATE TABLE new_sources (
    id INTEGER PRIMARY KEY,
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    path TEXT NOT NULL,
    date TEXT,  -- the --date that its photos were last given
    digest TEXT,  -- of a table's file
    columns TEXT  -- JSON: the label columns that a table had
);
INSERT INTO new_sources (id, wearer, path, date) SELECT id, wearer, path, date FROM sources;
DROP TABLE sources;
ALTER TABLE new_sources RENAME TO sources;

-- The time of what was skipped, where it is known, so that it can be forgotten with that time.
ALTER TABLE skipped ADD COLUMN stamp INTEGER;
ALTER TABLE skipped ADD COLUMN stamp_is_utc INTEGER;
ALTER TABLE skipped ADD COLUMN stated_offset INTEGER;

-- A photo, a frame of video, or a row of a label table (which has no file).
CREATE TABLE new_photos (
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
    -- The wall clock is derived from these, so zones and shifts can change.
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
    faces INTEGER,
    face_models TEXT,
    labels TEXT NOT NULL DEFAULT '{}',  -- JSON, by field: from a model or a table
    corrections TEXT NOT NULL DEFAULT '{}',  -- JSON, by field: from a person
    approved INTEGER NOT NULL DEFAULT 0,  -- the wearer saw it and signed off
    summer_shift INTEGER NOT NULL DEFAULT 0,  -- seconds in `stamp` that a fixed clock left out
    skimmed INTEGER NOT NULL DEFAULT 0,  -- a quick run did all but run the image model on it
    UNIQUE (key, wearer)
);
INSERT INTO new_photos
SELECT
    id, wearer, source, key, mark, photo, file, size, modified, frame, orientation,
    stamp, stamp_is_utc, stated_offset, span, time_source, camera, state, set_aside,
    -- A file that is out of reach waits, and nothing is wrong with it.
    CASE WHEN problem NOT GLOB 'the file is not there now*'
        AND problem NOT GLOB 'the file has changed*' THEN problem END,
    width, height, unusable, still, change, faces, face_models,
    json_patch('{}', json_object(
        'scene', scene,
        'activity', activity,
        'objects', json(CASE WHEN objects = '' THEN '[]' WHEN objects NOT NULL
            THEN '[' || replace(json_quote(objects), '|', '","') || ']' END),
        'people', json(CASE WHEN people = '' THEN '[]' WHEN people NOT NULL
            THEN '[' || replace(json_quote(people), '|', '","') || ']' END)
    )),
    json_patch('{}', json_object(
        'scene', corrected_scene,
        'activity', corrected_activity,
        'objects', json(CASE WHEN corrected_objects = '' THEN '[]' WHEN corrected_objects NOT NULL
            THEN '[' || replace(json_quote(corrected_objects), '|', '","') || ']' END)
    )),
    state = 'new' AND width NOT NULL
        AND wearer IN (SELECT id FROM wearers WHERE signed_off NOT NULL),
    0, 0
FROM photos;
DELETE FROM sqlite_sequence WHERE name = 'new_photos';
UPDATE sqlite_sequence SET name = 'new_photos' WHERE name = 'photos';
DROP TABLE photos;
ALTER TABLE new_photos RENAME TO photos;
CREATE INDEX photos_by_wearer ON photos (wearer);
CREATE INDEX photos_by_source ON photos (source);

ALTER TABLE views RENAME TO embeddings;

-- What was read of each photo's event, before corrections and company. It outlasts erasure.
CREATE TABLE readings (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    basis TEXT NOT NULL,  -- a digest of the day as it was read
    confidence REAL NOT NULL,
    person_near REAL NOT NULL,
    labels TEXT NOT NULL  -- JSON, by field
);
-- Without embeddings no day can be read, so an erased study keeps each photo's own labels.
INSERT OR REPLACE INTO settings
SELECT 'analysis', json_set(
    coalesce((SELECT value FROM settings WHERE name = 'analysis'), '{}'), '$.reading', 'photo'
)
FROM settings WHERE name = 'erased' AND value = 'true';

-- Digests of what the days were last read under, and each face was last given its person under.
ALTER TABLE wearers ADD COLUMN read TEXT;
ALTER TABLE wearers ADD COLUMN assigned TEXT;

CREATE TABLE closed_ranges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    first INTEGER NOT NULL,  -- wall clock
    last INTEGER NOT NULL,
    zone TEXT,  -- the wearer's zone and clock when it was closed
    clock TEXT NOT NULL,
    seen TEXT,  -- JSON: the parts in which the study had photos; NULL if that was not recorded
    reopened INTEGER NOT NULL DEFAULT 0
);
INSERT INTO closed_ranges (wearer, first, last, zone, clock)
SELECT wearer, first, last, zone, clock FROM forgotten_ranges JOIN wearers ON wearer = id
ORDER BY forgotten_ranges.rowid;
DROP TABLE forgotten_ranges;

-- A face that came after a split or a move goes along with the earlier face that it follows.
ALTER TABLE faces ADD COLUMN follows TEXT REFERENCES faces (face) ON DELETE SET NULL;
CREATE INDEX faces_by_leader ON faces (follows) WHERE follows NOT NULL;

-- An erased study's faces stay grouped as they are. Its last settings are the best record of how.
INSERT INTO settings
SELECT 'analysis_at_erasure', value FROM settings
WHERE name = 'analysis' AND EXISTS (SELECT 1 FROM settings WHERE name = 'erased' AND value = 'true');

-- What coders said of photos. Unlike corrections, answers change no label.
CREATE TABLE answers (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    field TEXT NOT NULL,
    coder TEXT NOT NULL,  -- '' for the answer on which the coders settled
    label TEXT NOT NULL,
    PRIMARY KEY (photo, field, coder)
) WITHOUT ROWID;

-- Each photo that could be drawn for coding. With the rounds' rates, this gives its chance.
CREATE TABLE drawable (
    photo INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    first_round INTEGER NOT NULL,
    size REAL NOT NULL  -- its worn seconds then
);

CREATE TABLE draws (
    photo INTEGER PRIMARY KEY REFERENCES drawable ON DELETE CASCADE,
    round INTEGER NOT NULL,
    turn REAL NOT NULL  -- a random number, by which a round's photos are shown
);

-- What coders are asked of a drawn photo.
CREATE TABLE questions (
    photo INTEGER NOT NULL REFERENCES draws ON DELETE CASCADE,
    field TEXT NOT NULL,
    PRIMARY KEY (photo, field)
) WITHOUT ROWID;

-- The label from a classifier that was fitted without the photo's day. It outlasts erasure.
CREATE TABLE cross_fitted (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    field TEXT NOT NULL,
    label TEXT,
    PRIMARY KEY (photo, field)
) WITHOUT ROWID;

-- JSON, by each roster column that `compare_by` names: a list of start, end and value.
ALTER TABLE wearers ADD COLUMN design TEXT NOT NULL DEFAULT '{}';

-- How many of a wearer's revisions changed nothing but corrections.
ALTER TABLE wearers ADD COLUMN corrections INTEGER NOT NULL DEFAULT 0;

-- What each step of correcting replaced. A step is no more than its rows, so it goes with its photos.
CREATE TABLE undo (
    wearer INTEGER NOT NULL REFERENCES wearers ON DELETE CASCADE,
    step INTEGER NOT NULL,  -- the wearer's revision before it
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    kind TEXT NOT NULL,
    earlier TEXT NOT NULL,  -- JSON: each field that it changed, with its correction before or null
    PRIMARY KEY (wearer, step, photo)
) WITHOUT ROWID;
CREATE INDEX undo_by_photo ON undo (photo);

-- The photos that were named together share a number, so that two patterns can have one name.
ALTER TABLE pattern_names ADD COLUMN naming INTEGER NOT NULL DEFAULT 0;

CREATE INDEX skimmed_photos ON photos (wearer) WHERE skimmed;
