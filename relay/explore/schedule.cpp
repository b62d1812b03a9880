#include "relay/explore/schedule.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::explore {

std::string_view name_of(Fault fault) {
  return fault == Fault::None ? "" : fault == Fault::LostRequest ? "lost-request" : "lost-reply";
}

Fault parse_fault(std::string_view name) {
  for (const Fault fault : {Fault::LostRequest, Fault::LostReply}) {
    if (name == name_of(fault)) return fault;
  }
  throw Error("there is no fault \"" + printable(shortened(name, 60)) +
              "\"; choose from lost-request, lost-reply");
}

}  // namespace reproof::explore
