#include "relay/explore/schedule.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::explore {

std::string_view name_of(Fault fault) {
  return fault == Fault::None ? "" : fault == Fault::LostRequest ? "lost-request" : "lost-reply";
}

const Step* Trace::queued_behind(size_t step) const {
  const auto next = std::ranges::find(steps, step, &Step::previous);
  return next != steps.end() && next->arrived <= steps[step].delivered ? &*next : nullptr;
}

Fault parse_fault(std::string_view name) {
  for (const Fault fault : {Fault::LostRequest, Fault::LostReply}) {
    if (name == name_of(fault)) return fault;
  }
  throw Error("there is no fault \"" + printable(shortened(name, 60)) +
              "\"; choose from lost-request, lost-reply");
}

}  // namespace reproof::explore
