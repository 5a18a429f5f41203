// The precompiled header of the unit tests.
#include <doctest/doctest.h>

#include <fstream>
#include <random>

#include "pch/solver_pch.hpp"
