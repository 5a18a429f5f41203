# A directory includes only those before it. tests/cli/test_layering.py checks that.
subdir('comm')
subdir('model')
subdir('stepping')
subdir('planning')
subdir('codegen')
subdir('runtime')
subdir('tuning')
subdir('driver')
