#include "relay/protocols/framer.hpp"

#include <stdexcept>

namespace reproof::relay {

std::unique_ptr<Framer> make_framer(Protocol protocol) {
  switch (protocol) {
    case Protocol::Http:
      return make_http_framer();
    case Protocol::Lines:
      return make_lines_framer();
    case Protocol::Mongodb:
      return make_mongodb_framer();
    case Protocol::Nats:
      return make_nats_framer();
    case Protocol::Postgres:
      return make_postgres_framer();
    case Protocol::Raw:
      return make_raw_framer();
    case Protocol::Redis:
      return make_redis_framer();
  }
  throw std::invalid_argument("not a Protocol");
}

}  // namespace reproof::relay
