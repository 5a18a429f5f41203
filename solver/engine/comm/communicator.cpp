#include "engine/comm/communicator.hpp"

#include <sys/utsname.h>

namespace halocline {

std::string get_host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::size_t get_host_id() { return std::hash<std::string>{}(get_host_name()); }

}  // namespace halocline
