write_shell_help = executable('write_shell_help', 'write_shell_help.cpp', dependencies: halocline,
  override_options: ['optimization=g'])
custom_target('man_page', input: 'solver.1.in', output: 'solver.1', capture: true,
  command: [write_shell_help, 'man', '@INPUT@'], install: true, install_dir: get_option('mandir') / 'man1')
custom_target('completion', input: 'completion.sh', output: 'solver', capture: true,
  command: [write_shell_help, 'bash', '@INPUT@'], install: true, install_dir: 'share/bash-completion/completions')
