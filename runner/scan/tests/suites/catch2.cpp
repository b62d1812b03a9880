#include "testing/catch.hpp"
// The cases need the framework's macros.
#include "runner/scan/tests/suites/cases.hpp"
