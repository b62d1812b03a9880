// Takes the place of parser.cpp in a build that has no libclang headers.

#include "mutator/languages/c/parser.hpp"
#include "support/error.hpp"

namespace reproof::scan {
namespace {

[[noreturn]] void refuse() {
  throw Error(
      "reading C and C++ needs libclang, and this reproof was built without it; install libclang's headers "
      "and build again with -DREPROOF_SCAN=ON");
}

}  // namespace

std::vector<Syntax> parse(const Unit&, const WantedSource&, GuardMacros, std::vector<std::string>*) {
  refuse();
}

std::vector<Range> tokens_of(const std::shared_ptr<const Source>&) { refuse(); }

std::string describe_libclang() { refuse(); }

}  // namespace reproof::scan
