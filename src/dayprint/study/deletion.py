"""Delete so that nothing is left to recover, even if the deletion itself is interrupted.

The rows go in one transaction, which also notes that a scrub is due. The scrub then clears the
files and the database's free pages; whoever writes next finishes an unfinished one.
"""

from datetime import UTC, datetime

import polars as pl

from dayprint.study import folder as files
from dayprint.study.store import Store
from dayprint.study.wearers import drop_empty_sources, touch

_SCRUB_DUE = "scrub_due"


def delete_photos(store: Store, wearer_id: int, ids: pl.Series, kind: str) -> None:
    """Delete photos for good: they are refused if they are ever imported again."""
    with store.transaction():
        store.execute("CREATE TEMP TABLE going (id INTEGER PRIMARY KEY)")
        store.insert("going", ids.to_frame("id"))
        going = "photos WHERE id IN going"
        # A shared card lists these photos under its other wearers too, as outside their window.
        theirs = f"{going} AND set_aside IS NULL"
        listed = f"photos WHERE set_aside IS NOT NULL AND key IN (SELECT key FROM {theirs})"
        store.execute(f"INSERT OR IGNORE INTO forgotten_marks SELECT mark FROM {theirs}")
        store.execute(
            f"UPDATE wearers SET revision = revision + 1 WHERE id IN (SELECT wearer FROM {listed})"
        )
        store.execute(f"DELETE FROM {listed}")
        store.execute(f"DELETE FROM {going}")
        store.execute("DROP TABLE going")
        drop_empty_sources(store)
        touch(store, wearer_id)
        _log(store, kind, len(ids))


def erase_pictures(store: Store) -> None:
    """Delete all that shows or identifies anyone, and keep what the numbers rest on."""
    with store.transaction():
        store.execute("DELETE FROM views")
        store.execute("DELETE FROM schemes")
        store.execute("UPDATE faces SET descriptor = NULL")
        store.remember("erased", True)
        _log(store, "pictures", store.value("SELECT count(file) FROM photos"))


def clear_demo(store: Store) -> None:
    """Empty a study of simulated wearers, who must never be counted beside real ones."""
    with store.transaction():
        for table in ("wearers", "settings", "deletions", "forgotten_marks"):
            store.execute(f"DELETE FROM {table}")
        schedule_scrub(store)


def schedule_scrub(store: Store) -> None:
    store.remember(_SCRUB_DUE, True)


def scrub_is_due(store: Store) -> bool:
    return bool(store.setting(_SCRUB_DUE))


def finish_deletions(store: Store) -> bool:
    """Scrub if that is due, and say whether it was."""
    if not scrub_is_due(store):
        return False
    files.remove_results(store.folder)
    current = {f"{id_}-{rev}" for id_, rev in store.execute("SELECT id, revision FROM wearers")}
    for cached in store.folder.glob(f"{files.CACHE}/*"):
        if cached.name.rpartition("-")[0] not in current:
            files.remove(cached)
    _remove_orphan_thumbnails(store)
    store.execute("VACUUM")
    store.remember(_SCRUB_DUE, False)
    return True


def read_log(store: Store) -> pl.DataFrame:
    return store.frame({"at": pl.String, "kind": pl.String, "photos": pl.Int64}, "deletions")


def _log(store: Store, kind: str, photos: int) -> None:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    store.execute("INSERT INTO deletions VALUES (?, ?, ?)", (now, kind, photos))
    schedule_scrub(store)


def _remove_orphan_thumbnails(store: Store) -> None:
    if store.setting("erased"):
        files.remove(store.folder / files.THUMBNAILS)
    for shelf in store.folder.glob(f"{files.THUMBNAILS}/*/"):
        decoded = "SELECT key FROM photos WHERE key GLOB ? AND width IS NOT NULL"
        rows = store.execute(decoded, (f"{shelf.name}*",))
        kept = {key for (key,) in rows}
        for path in shelf.iterdir():
            if path.stem.partition("-")[0] not in kept:
                files.remove(path)
