"""The tables of the index's SQLite file."""

from loomle_core.cache import Schema

FORMAT = 12
"""Raise it when the tables change, or what is read into them."""

# Ids are never used again, so a table of later facts about a package can tell that its rows are out of date.
_TABLES = """
CREATE TABLE packages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file BLOB NOT NULL UNIQUE, stamp INTEGER NOT NULL,
    release INTEGER, cause TEXT, problem TEXT);
CREATE INDEX unreadable ON packages (file) WHERE cause IS NOT NULL;
CREATE TABLE assets (
    id INTEGER PRIMARY KEY AUTOINCREMENT, package_id INTEGER NOT NULL, path TEXT NOT NULL, path_key TEXT NOT NULL,
    name_key TEXT NOT NULL, class_path TEXT NOT NULL, package TEXT NOT NULL, ue4 INTEGER, ue5 INTEGER,
    tags TEXT NOT NULL, tags_key TEXT, other_tags TEXT, search_data_size INTEGER NOT NULL);
CREATE INDEX by_package ON assets (package_id);
CREATE INDEX by_name ON assets (name_key);
CREATE INDEX by_path ON assets (path, path_key, class_path);
CREATE INDEX with_other_tags ON assets (id) WHERE other_tags IS NOT NULL;
-- Every tag name and value ever indexed, once. Most repeat, so this tells quickly that no tag holds a text.
CREATE TABLE tag_texts (text TEXT PRIMARY KEY) WITHOUT ROWID;
-- The same for classes, and for the steps of paths that are not an asset's name, with the paths that they lie between.
CREATE TABLE path_texts (text TEXT PRIMARY KEY, first TEXT, last TEXT) WITHOUT ROWID;
CREATE TABLE headers (package_id INTEGER PRIMARY KEY, names BLOB NOT NULL, cause TEXT, problem TEXT);
CREATE INDEX unreadable_headers ON headers (package_id) WHERE cause IS NOT NULL;
CREATE TABLE links (target TEXT, package_id INTEGER, is_soft INTEGER, PRIMARY KEY (target, package_id, is_soft))
    WITHOUT ROWID;
CREATE INDEX links_by_package ON links (package_id);
CREATE TABLE readings (
    package_id INTEGER, reader TEXT, cause TEXT, problem TEXT, PRIMARY KEY (package_id, reader)) WITHOUT ROWID;
CREATE INDEX failed_readings ON readings (package_id) WHERE cause IS NOT NULL;
CREATE TABLE uses (
    package_id INTEGER, reader TEXT, name_key TEXT, owner TEXT, name TEXT, family TEXT, site TEXT, field TEXT,
    guid TEXT, scope TEXT, role TEXT, declarer TEXT);
CREATE INDEX uses_by_package ON uses (package_id);
CREATE INDEX uses_by_name ON uses (name_key);
CREATE INDEX uses_by_guid ON uses (guid) WHERE guid != '';
CREATE TABLE words (last_id INTEGER PRIMARY KEY, ids TEXT, unknown BLOB, words BLOB);
CREATE TABLE lines (last_id INTEGER PRIMARY KEY, basis TEXT, others BLOB, ids TEXT, names BLOB, lines BLOB);
CREATE TABLE texts (package_id INTEGER PRIMARY KEY, basis TEXT, kept BLOB);
CREATE TABLE state AS SELECT 0 AS purges, 0 AS headers_up_to;
"""

SCHEMA = Schema(FORMAT, _TABLES, page_size=16384)
