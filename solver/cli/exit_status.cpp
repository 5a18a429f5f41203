#include "cli/exit_status.hpp"

#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "common/error.hpp"
#include "devices/program.hpp"

namespace halocline {

Failure describe_failure(const std::exception_ptr& thrown) {
  using namespace exit_status;
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    return {bad_input, error.what()};
  } catch (const DivergenceError& error) {
    return {diverged, error.what()};
  } catch (const SystemError& error) {
    return {system_failure, error.what()};
  } catch (const BuildError& error) {
    return {system_failure,
            fmt::format("the driver rejected one of the solver's own kernels; try another device\n{}", error.what())};
  } catch (const cl::Error& error) {
    return {system_failure, describe(error) + "; test the devices with `solver devices --probe`"};
  } catch (const std::filesystem::filesystem_error& error) {
    return {system_failure, Location{error.path1().string()}.prefix() + error.code().message() +
                                "; check the path, its permissions and the free space"};
  } catch (const std::system_error& error) {
    return {error.code() == std::errc::broken_pipe ? stopped_by(SIGPIPE) : system_failure, error.what()};
  } catch (const std::bad_alloc&) {
    return {system_failure, "the host ran out of memory; use fewer cells, or precision = float"};
  } catch (const std::exception& error) {
    return {system_failure,
            fmt::format("internal error: {}; please report it with the config and plugin", error.what())};
  }
}

}  // namespace halocline
