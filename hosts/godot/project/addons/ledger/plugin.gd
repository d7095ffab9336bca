@tool
extends EditorPlugin
## Adds the importer, and imports a file again when one that it includes, or one of its tables, has changed or gone.

const Importer := preload("importer.gd")
const Inputs := preload("inputs.gd")
const Sources := preload("sources.gd")

var _importer: Importer = Importer.new()


func _enter_tree() -> void:
	add_import_plugin(_importer)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_refresh_includers)
	EditorInterface.get_resource_filesystem().sources_changed.connect(_refresh_stale)
	EditorInterface.get_file_system_dock().file_removed.connect(_refresh_stale, CONNECT_DEFERRED)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().resources_reimported.disconnect(_refresh_includers)
	EditorInterface.get_resource_filesystem().sources_changed.disconnect(_refresh_stale)
	EditorInterface.get_file_system_dock().file_removed.disconnect(_refresh_stale)
	remove_import_plugin(_importer)


func _refresh_includers(imported: PackedStringArray) -> void:
	# Includes are followed to any depth, so the import that this starts leaves nothing more to do.
	var stale: PackedStringArray = Sources.includers_of(imported)
	if not stale.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(stale)


# Godot looks for changes as the project opens, and whenever its window gets the focus.
func _refresh_stale(_signalled: Variant) -> void:
	var stale: PackedStringArray = Inputs.stale_sources()
	if not stale.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(stale)
