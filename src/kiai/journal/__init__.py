"""A history in one SQLite file, with undo and redo. A fight and a saga are each kept in one."""
