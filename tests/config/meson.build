unit_tests += {
  'config': {
    'sources': files(
      'test_formula.cpp',
      'test_formula_bounds.cpp',
      'test_problem.cpp',
      'test_reference.cpp',
      'test_rejections.cpp',
    ),
  },
}
