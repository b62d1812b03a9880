// A smoke that starts things and then waits to be killed.

#include <unistd.h>

#include <iostream>

#include "smoke/servers.hpp"

int main() {
  using namespace reproof;
  try {
    const smoke::NatsServer broker;
    smoke::Child family(shell("sleep 600 & echo started; wait"));
    family.await_ready("started");
    std::cout << "ready\n" << std::flush;
    ::sleep(600);
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
  }
  return 1;
}
