unit_tests += {
  'devices': {
    'sources': files(
      'test_program.cpp',
      'test_selection.cpp',
    ),
    'env': {'POCL_DEVICES': 'pthread pthread'},
  },
}

fake_driver = shared_module('fake_driver', 'fake_driver.cpp', dependencies: opencl.partial_dependency(includes: true),
  override_options: unoptimized)
