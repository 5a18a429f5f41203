// The entry point of the MPI module. The module links Open MPI and is loaded only under an MPI launcher, so that other
// runs neither wait for that library nor need it installed.
#pragma once

#include "engine/comm/communicator.hpp"

// Initializes MPI. The caller owns the result. Throws SystemError.
extern "C" halocline::Communicator* halocline_create_mpi_communicator();
