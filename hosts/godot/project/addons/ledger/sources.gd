@tool
extends RefCounted
## Finds the project's .ledger files, and which of them include which.


## The files, other than these, that include one of these at any depth.
static func includers_of(paths: PackedStringArray) -> PackedStringArray:
	var includers: PackedStringArray = []
	if not Array(paths).any(_is_source):
		return includers
	for source: String in _sources_under("res://"):
		var build: LedgerBuild = null if source in paths else LedgerBuild.compile(source)
		if build != null and Array(build.files).any(func(file: String) -> bool: return file in paths):
			includers.append(source)
	return includers


## Whether this file is a part of another: one includes it, and isn't included back.
static func is_part(path: String, build: LedgerBuild) -> bool:
	return Array(includers_of([path])).any(func(includer: String) -> bool: return includer not in build.files)


static func _is_source(path: String) -> bool:
	return path.get_extension().to_lower() == "ledger"


static func _sources_under(folder: String) -> PackedStringArray:
	var sources: PackedStringArray = []
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return sources
	for file: String in DirAccess.get_files_at(folder):
		if _is_source(file):
			sources.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		sources.append_array(_sources_under(folder.path_join(child)))
	return sources
