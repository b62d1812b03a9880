#pragma once

#include <string_view>

#include "reports/result.hpp"

namespace reproof {

/// Why a run is incomplete, as a clause: "the deadline cut the run".
inline std::string_view describe(EarlyEnd cut) {
  switch (cut) {
    case EarlyEnd::Deadline:
      return "the deadline cut the run";
    case EarlyEnd::Signal:
      return "the run was interrupted";
    case EarlyEnd::TreeMoved:
      return "the project changed during the run";
    case EarlyEnd::TreeUnsafe:
      return "the tree could not be restored; run `reproof recover`";
    case EarlyEnd::None:
      break;
  }
  return "the run is incomplete";
}

}  // namespace reproof
