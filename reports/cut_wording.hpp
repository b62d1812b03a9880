#pragma once

#include <string_view>

#include "reports/result.hpp"

namespace reproof {

/// Why a run is incomplete, as a clause: "the deadline cut the run".
inline std::string_view describe(Cut cut) {
  switch (cut) {
    case Cut::Deadline:
      return "the deadline cut the run";
    case Cut::Signal:
      return "the run was interrupted";
    case Cut::TreeMoved:
      return "the project changed during the run";
    case Cut::TreeUnsafe:
      return "the tree could not be restored; run `reproof recover`";
    case Cut::None:
      break;
  }
  return "the run is incomplete";
}

}  // namespace reproof
