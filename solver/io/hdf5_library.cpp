#include "io/hdf5_library.hpp"

#include "common/error.hpp"

namespace halocline {

std::unique_lock<std::recursive_mutex> lock_hdf5() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  H5dont_atexit();  // the library's exit handler crashes on a file that a full disk kept from closing
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // a setting of each thread
  return lock;
}

Hdf5Id::~Hdf5Id() {
  if (!valid()) return;
  const auto lock = lock_hdf5();
  H5Idec_ref(id_);
}

hid_t hdf5_real_type(Precision precision) {
  return precision == Precision::single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Hdf5Id hdf5_file_access() {
  Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(*access, false, true);
  return access;
}

bool is_stored_in_file(const Hdf5Id& dataset) {
  const Hdf5Id properties(H5Dget_create_plist(*dataset));
  return H5Pget_layout(*properties) != H5D_VIRTUAL && H5Pget_external_count(*properties) == 0;
}

Hdf5Id open_hdf5_file(const std::filesystem::path& path) {
  const auto lock = lock_hdf5();
  [[maybe_unused]] static const herr_t external_links_disabled = H5Lunregister(H5L_TYPE_EXTERNAL);
  Hdf5Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *hdf5_file_access()));
  if (!file.valid()) {
    throw InputError({path.string()},
                     "this is not a whole HDF5 file; close the program that writes it, or save it again");
  }
  return file;
}

}  // namespace halocline
