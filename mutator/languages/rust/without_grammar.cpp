#include "mutator/languages/rust/syntax.hpp"
#include "support/error.hpp"

namespace reproof::scan::rust {

Syntax parse(std::string_view) {
  throw Error(
      "this reproof was built without its parser of Rust; run `scripts/setup release`, and build it again");
}

}  // namespace reproof::scan::rust
