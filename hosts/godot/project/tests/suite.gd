class_name Suite
extends RefCounted
## The checks that tests share.

var errors: ErrorLog


class ErrorLog:
	extends Logger

	var messages: PackedStringArray = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


func expect(actual: Variant, expected: Variant = true) -> void:
	if typeof(actual) != typeof(expected) or actual != expected:
		push_error("expected %s, found %s" % [var_to_str(expected), var_to_str(actual)])


## The call that gave `result` has returned an empty value, and logged an error with these words.
func expect_error(result: Variant, words: String) -> void:
	var message: String = Ledger.take_error()
	var was_logged: bool = not errors.messages.is_empty() and words in errors.messages[-1]
	if not result and words in message and was_logged:
		errors.messages.remove_at(errors.messages.size() - 1)
	else:
		push_error("expected an error with '%s', found %s and '%s'" % [words, result, message])
