"""The project's assets, kept in SQLite and compared with the disk before every answer."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import TypeVar

from loomle_core.cache import writing
from loomle_core.package import PackageError
from loomle_core.parallel import in_batches
from loomle_core.progress import report_progress
from loomle_core.project.index import texts as index_texts
from loomle_core.project.index import uses as index_uses
from loomle_core.project.index import words as index_words
from loomle_core.project.index.records import COLUMNS, AssetRecord, Unreadable, read_records
from loomle_core.project.index.search import Selection, search
from loomle_core.project.index.sync import FEW_FILES, IndexSync

__all__ = ["AssetIndex", "AssetRecord", "Selection", "Unreadable"]

T = TypeVar("T")

_SECONDS_FOR_A_GROUP = 0.02
_SECONDS_FOR_A_HEADER = 0.0002


class AssetIndex(IndexSync):
    """The questions that the index answers."""

    _counted: tuple[object, tuple[object, int, int]] = None, (None, 0, 0)

    def search(self, text: str = "", selection: Selection | None = None) -> Iterator[tuple[int, AssetRecord]]:
        """(score, asset) for the assets that hold `text`: best first, then by path, and read as they are asked for."""
        found = search(self._ask, text, selection or Selection())
        self.refresh()
        return found

    def assets(
        self, class_paths: Collection[str] | None = None, tag: str | None = None, *, refresh: bool = True
    ) -> Iterator[AssetRecord]:
        """The assets of one of these exact classes that have this tag, ordered by path."""
        if refresh:
            self.refresh()
        found = search(self._ask, "", Selection(class_paths, in_tags=[tag] if tag else ()))
        return (record for _, record in found if tag is None or tag in record.tags)

    def get(self, package_name: str) -> AssetRecord | None:
        """The main asset of a saved package; None if there is none that can be read."""
        found = self._project.mounts.is_mounted(package_name) and self._project.mounts.locate(package_name)
        try:
            return next(iter(read_records(*found)[1]), None) if found else None
        except (PackageError, OSError):
            return None

    def unreadable(self, *, refresh: bool = True) -> list[Unreadable]:
        """The packages and folders that searches leave out. Right after a search there is no need to `refresh`."""
        if refresh:
            self.refresh()
        query = "SELECT file, cause, problem FROM packages WHERE cause IS NOT NULL ORDER BY file"
        rows = self._ask(lambda db: db.execute(query).fetchall())
        found = [Unreadable(file.decode(errors="replace").rpartition(".")[0], *rest) for file, *rest in rows]
        return found + [Unreadable.no_access(name, reason) for name, reason in self._closed_folders.items()]

    def newest_release(self) -> tuple[int, int] | None:
        """The newest Unreal release, as (major, minor), that saved a package of /Game; else of any other mount."""
        self.refresh()
        query = """SELECT coalesce(max(release) FILTER (WHERE file BETWEEN CAST('/Game/' AS BLOB)
            AND CAST('/Game0' AS BLOB)), max(release)) FROM packages"""
        (release,) = self._ask(lambda db: db.execute(query).fetchone())
        return divmod(release, 1000) if release else None

    def generation(self) -> tuple[object, int, int]:
        """A value that changes when any package file does: (the database and folders, the last id, the count)."""
        self.refresh()

        def ask(db: sqlite3.Connection) -> tuple[object, int, int]:
            # Counting takes a while, so first see whether anyone has written at all.
            place = db, self._contents
            writes = place, db.total_changes, db.execute("PRAGMA data_version").fetchone()
            if writes != self._counted[0]:
                query = "SELECT (SELECT coalesce(max(id), 0) FROM packages), (SELECT count(*) FROM packages)"
                last_id, count = db.execute(query).fetchone()
                self._counted = writes, (place, last_id, count)
            return self._counted[1]

        return self._ask(ask)

    def stamps(self) -> list[tuple[str, int]]:
        """(package name with its suffix, stamp) for each readable package, as of the last question."""
        return [(key, stamp) for key, stamp, is_readable in self.files_after(0) if is_readable]

    def files_after(self, package_id: int) -> list[tuple[str, int, bool]]:
        """(name, stamp, whether it is readable) for each package that was indexed after `package_id`."""
        query = "SELECT file, stamp, cause IS NULL FROM packages WHERE id > ?"
        rows = self._ask(lambda db: db.execute(query, (package_id,)).fetchall())
        return [(file.decode("utf-8", "surrogatepass"), stamp, is_readable) for file, stamp, is_readable in rows]

    def assets_after(self, package_id: int, class_paths: Collection[str], tag: str) -> list[AssetRecord]:
        """The assets indexed after `package_id` that are of one of these classes, or may have this tag."""
        query = f"""SELECT {COLUMNS} FROM assets WHERE package_id > ? AND (instr(tags, ?) OR instr(other_tags, ?)
            OR class_path IN (SELECT value FROM json_each(?)))"""
        values = package_id, tag, tag, json.dumps(list(class_paths))
        return list(map(AssetRecord._make, self._ask(lambda db: db.execute(query, values).fetchall())))

    def main_classes(self, packages: Collection[str]) -> dict[str, str]:
        """The class path of each package's main asset, as of the last question."""
        query = "SELECT class_path FROM assets WHERE path > ?1 || '.' AND path < ?1 || '/' ORDER BY path LIMIT 1"
        return self._ask(lambda db: {name: found for name in packages for (found,) in db.execute(query, (name,))})

    def near(self, path: str, limit: int = 3) -> list[str]:
        """The object paths that a mistaken path or name most likely means."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        self.refresh()
        name = path.rpartition("/")[2].partition(".")[0].casefold()
        names = self._ask(lambda db: [row[0] for row in db.execute("SELECT DISTINCT name_key FROM assets")])
        close = process.extract(name, names, scorer=OSA.normalized_similarity, score_cutoff=0.7, limit=limit)
        query = "SELECT path FROM assets WHERE name_key = ? ORDER BY path"
        paths = self._ask(lambda db: [[row[0] for row in db.execute(query, (each[0],))] for each in close])
        ranked = (sorted(same, key=lambda each: OSA.distance(each.casefold(), path.casefold())) for same in paths)
        return [each for same in ranked for each in same][:limit]

    def packages_naming(self, *names: str) -> list[str]:
        """The saved packages whose name table holds all these names, ignoring case; very rarely one more.

        Every import, property and member that a package refers to has its name there.
        """
        self.refresh()
        return sorted(row.package for row in self.ask_headers(lambda db, _: index_uses.packages_naming(db, names)))

    def packages_holding(self, text: str, basis: str) -> list[tuple[str, int]]:
        """The project's saved packages that may hold a text, as of the last question, with their ids for `kept_of`."""
        return self._ask_words(lambda db: index_texts.packages_holding(db, basis, text))

    def kept_of(self, name: str, package_id: int, basis: str) -> bytes | None:
        """What `keep_texts` stored of a package, if that still holds."""
        return self._ask(lambda db: index_texts.kept_of(db, basis, self._contents or {}, name, package_id))

    def was_searched(self) -> bool:
        return bool(self._ask(lambda db: db.execute("SELECT 1 FROM words LIMIT 1").fetchone()))

    def keep_texts(self, basis: str, read: Callable[[str, str], bytes | None], texts_in: index_texts.TextsIn) -> None:
        """Store what `read` gives for the name and file of each package that has not been tried. It can be resumed."""

        def keep(db: sqlite3.Connection) -> bool:
            has_read = False
            while found := index_texts.next_group(db, basis):
                (group, rows), has_read = found, True
                for row in rows:
                    index_texts.store(db, basis, row, read(row.package, row.file(self._contents or {})))
                with writing(db):
                    index_texts.store_lines(db, basis, group, texts_in)
            return has_read

        if self._ask_words(keep):
            self.refresh()  # opening many files makes the watcher look at every folder, once

    def _ask_words(self, question: Callable[[sqlite3.Connection], T]) -> T:
        engine = tuple(f"/{mount.name}/" for mount in self._project.mounts.current() if mount.is_engine)

        def answer(db: sqlite3.Connection) -> T:
            groups, read = index_words.unread_groups(db, engine), partial(index_words.read_groups, self._contents or {})
            with in_batches(read, groups, _SECONDS_FOR_A_GROUP) as batches:
                for done, found in batches:
                    with writing(db):
                        self._to_retry |= index_words.store_groups(db, found)
                    if len(groups) > 1:
                        report_progress("Indexing words", done + len(found), len(groups))
            if groups:
                with writing(db):
                    index_words.drop_outdated(db)
            return question(db)

        return self._ask(answer)

    def ask_headers(self, question: Callable[[sqlite3.Connection, Mapping[str, str]], T]) -> T:
        """Answer from the tables of `index_uses` and the Content folders, as of the latest `refresh`."""

        def answer(db: sqlite3.Connection) -> T:
            contents = self._contents or {}
            rows = index_uses.without_header(db)
            with in_batches(partial(index_uses.read_headers, contents), rows, _SECONDS_FOR_A_HEADER) as batches:
                for done, headers in batches:
                    with writing(db):
                        self._to_retry |= index_uses.store_headers(db, headers)
                    if len(rows) > FEW_FILES:
                        report_progress("Indexing references", done + len(headers), len(rows))
            return question(db, contents)

        return self._ask(answer)
