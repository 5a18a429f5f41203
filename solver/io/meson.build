io_sources = files(
  'array_layout.cpp', 'array_source.cpp', 'atomic_file.cpp', 'csv.cpp', 'csv_cells.cpp', 'field_file_reader.cpp',
  'digest.cpp', 'directory_lock.cpp', 'manifest.cpp',
  'field_file_writer.cpp', 'file.cpp', 'final_files.cpp', 'hdf5_array.cpp', 'hdf5_library.cpp',
  'npy.cpp', 'png_array.cpp', 'result_folder.cpp', 'signal.cpp', 'step_table.cpp', 'summary.cpp', 'xdmf_index.cpp')

# Only the header is used, so the executable does not need the library.
xxhash = dependency('libxxhash', include_type: 'system').partial_dependency(compile_args: true, includes: true)

# GCC vectorises the loops that check and convert values only when asked.
io = declare_dependency(
  link_with: static_library('io', io_sources, cpp_args: '-ftree-vectorize',
    dependencies: [common, hdf5, json, png, xxhash]),
  dependencies: [common, hdf5, png])
