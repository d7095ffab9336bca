@tool
extends EditorImportPlugin
## Turns .ledger and .lbc files into LedgerBundle resources, which is all that an exported game holds of them.

const Sources := preload("sources.gd")
const Inputs := preload("inputs.gd")


func _get_importer_name() -> String:
	return "ledger.bundle"


func _get_visible_name() -> String:
	return "Ledger rules"


func _get_recognized_extensions() -> PackedStringArray:
	return ["ledger", "lbc"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "LedgerBundle"


# Godot imports again when this rises, so it follows the release: another compiler may make another bundle.
func _get_format_version() -> int:
	var version: int = 0
	for part: String in Ledger.get_version().split("."):
		version = 1000 * version + part.to_int()
	return version


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return [{"name": "moddable", "default_value": false}]


func _import(
	path: String, save_path: String, options: Dictionary, _variants: Array[String], _generated: Array[String]
) -> Error:
	var destination: String = "%s.%s" % [save_path, _get_save_extension()]
	var bundle: LedgerBundle
	if path.get_extension().to_lower() == "lbc":
		bundle = LedgerBundle.from_bytes(FileAccess.get_file_as_bytes(path))
	else:
		bundle = _compile(path, options)
	return ERR_PARSE_ERROR if bundle == null else ResourceSaver.save(bundle, destination)


func _compile(path: String, options: Dictionary) -> LedgerBundle:
	var build: LedgerBuild = LedgerBuild.compile(path, {"moddable": options.get("moddable", false)})
	if build == null:
		return null
	Inputs.remember(path, build.files)
	# A part may lean on names from the file that includes it, and that file reports its real mistakes.
	if not build.diagnostics.is_empty() and Sources.is_part(path, build):
		return build.bundle if build.bundle != null else LedgerBundle.new()
	for diagnostic: Dictionary in build.diagnostics:
		var text: String = diagnostic["text"]
		if diagnostic["severity"] == "error":
			push_error(text)
		else:
			push_warning(text)
	return build.bundle
