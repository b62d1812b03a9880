#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

TEST_CASE("every report shows the message of a kill, and not that of an earlier failure") {
  const SampleProject project;
  project.fixture(
      {injecting("echo '  FAIL small: first'; echo \"  FAIL limit: got $((6 * 7)) more\"; exit 1")});
  const Words formats{"junit", "markdown", "html"};
  Words flags;
  for (const std::string& format : formats)
    flags.insert(flags.end(), {"--" + format, project.outside / format});
  const Outcome outcome = project.run(flags);
  CHECK_THAT(outcome.at("/cells/0/why"), Has("red at \"limit\": got 42 more"));
  CHECK_THAT(outcome.text, Has("got 42 more"));
  for (const std::string& format : formats) {
    CAPTURE(format);
    CHECK_THAT(read_file(project.outside / format), Has("got 42 more"));
  }
}
