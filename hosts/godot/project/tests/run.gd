extends SceneTree
## Runs every test_ method of the suites that the command line names. A logged error that no test expects fails it.


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var errors: Suite.ErrorLog = Suite.ErrorLog.new()
	OS.add_logger(errors)
	var count: int = 0
	var failures: int = 0
	for suite_name: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s.gd" % suite_name)
		if script == null or not script.can_instantiate():
			failures += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var test: String = method["name"]
			if test.begins_with("test_"):
				var suite: Suite = script.new()
				suite.errors = errors
				await suite.call(test)
				count += 1
				if not errors.messages.is_empty():
					print("FAILED %s: %s" % [test, "; ".join(errors.messages)])
					errors.messages.clear()
					failures += 1
	OS.remove_logger(errors)
	print("Godot: %d tests, %d failed, with Ledger %s" % [count, failures, Ledger.get_version()])
	quit(0 if count > 0 and failures == 0 else 1)
