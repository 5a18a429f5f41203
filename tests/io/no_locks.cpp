// Preloaded into the solver, it imitates a file system without byte-range locks.
#include <dlfcn.h>
#include <fcntl.h>

#include <cerrno>
#include <cstdarg>

// With 64-bit file offsets, as the project is built, this defines fcntl64.
extern "C" int fcntl(int fd, int cmd, ...) {
  if (cmd == F_OFD_SETLK) {
    errno = ENOLCK;
    return -1;
  }
  std::va_list arguments;
  va_start(arguments, cmd);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  return reinterpret_cast<decltype(&fcntl)>(dlsym(RTLD_NEXT, "fcntl64"))(fd, cmd, argument);
}
