#include "testing/catch.hpp"
// The cases need the framework's macros.
#include "commands/scan/tests/suites/cases.hpp"
