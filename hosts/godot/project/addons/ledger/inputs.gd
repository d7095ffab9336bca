@tool
extends RefCounted
## Remembers the tables and the included files that each .ledger file was imported with.
## Godot tells of no change to a file that it doesn't import, and of no file that is deleted while it is closed.

const RECORD: String = "res://.godot/ledger_inputs.cfg"


## `files` are all that were read for `source`.
static func remember(source: String, files: PackedStringArray) -> void:
	var record: ConfigFile = _read()
	var versions: Dictionary[String, String] = {}
	for file: String in files:
		if file != source:
			versions[file] = _version(file)
	record.set_value("sources", source, versions)
	record.save(RECORD)


## The .ledger files of which an input has changed, come or gone since they were imported.
static func stale_sources() -> PackedStringArray:
	var record: ConfigFile = _read()
	var stale: PackedStringArray = []
	for source: String in record.get_section_keys("sources") if record.has_section("sources") else PackedStringArray():
		var versions: Dictionary = record.get_value("sources", source)
		var has_changed: Callable = func(file: String) -> bool: return versions[file] != _version(file)
		if FileAccess.file_exists(source) and versions.keys().any(has_changed):
			stale.append(source)
	return stale


static func _version(file: String) -> String:
	return FileAccess.get_md5(file) if FileAccess.file_exists(file) else ""


static func _read() -> ConfigFile:
	var record: ConfigFile = ConfigFile.new()
	if FileAccess.file_exists(RECORD):
		record.load(RECORD)
	return record
